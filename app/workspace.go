// Package app holds a workspace, and the two loops that drive one: a window and a headless renderer.
//
// Whatever opens a device runs on a goroutine that is locked to its thread.
package app

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/render"
)

var generatorSize = pixel.Size{W: 1280, H: 720}

// Pipeline is what the user has asked for, as on the command line.
type Pipeline struct {
	Inputs   []string
	Kernels  []string // NAME, FILE or FILE:KERNEL
	Settings []string // [NODE.]ARG=VALUE
	Size     pixel.Size
	Format   pixel.Format
	FPS      float64
}

// Workspace is the whole truth of what is shown. It holds no handle, so a lost device is rebuilt from it.
type Workspace struct {
	Inputs []Input
	Nodes  []*Node
	Frame  int
	FPS    float64

	size     pixel.Size
	format   pixel.Format
	settings []string // until the nodes are first bound
	camera   render.Camera
	mouse    [4]float64
	lastID   int
}

// Input is a picture and where it came from.
type Input struct {
	Name    string
	picture *pixel.Image
}

// Node is a link of the chain.
type Node struct {
	Ref    string        // what the user chose; Kernel lags behind while that does not build
	Kernel *binding.Node // the last that built; nil before the first
	Values [][]float64   // by control

	id     int
	source *source.Source
	entry  string // the kernel that Ref names, if it names one
}

// newWorkspace reads the pipeline's files. Its kernels are bound once a device has built them.
func newWorkspace(p Pipeline) (*Workspace, error) {
	w := &Workspace{FPS: p.FPS, size: p.Size, format: cmp.Or(p.Format, pixel.RGBA32F), settings: p.Settings, camera: render.HomeCamera()}
	for _, ref := range p.Kernels {
		node := w.addNode(ref)
		var err error
		if node.source, node.entry, err = loadKernel(ref); err != nil {
			return nil, err
		}
	}
	for _, path := range p.Inputs {
		picture, err := imagefile.Read(path)
		if err != nil {
			return nil, err
		}
		w.Inputs = append(w.Inputs, Input{path, picture})
	}
	return w, nil
}

func (w *Workspace) addNode(ref string) *Node {
	w.lastID++
	w.Nodes = append(w.Nodes, &Node{Ref: ref, id: w.lastID})
	return w.Nodes[len(w.Nodes)-1]
}

// bind gives the node a kernel. A value that the user has changed stays, if its control does.
func (n *Node) bind(kernel *binding.Node) {
	values := make([][]float64, len(kernel.Controls))
	for i, c := range kernel.Controls {
		values[i] = slices.Clone(c.Default)
		if n.Kernel == nil || n.Kernel.Name != kernel.Name {
			continue
		}
		for j, old := range n.Kernel.Controls {
			if old.Name == c.Name && old.Type == c.Type && !slices.Equal(n.Values[j], old.Default) {
				values[i] = n.Values[j]
			}
		}
	}
	n.Kernel, n.Values = kernel, values
}

// chain is the nodes that can run.
func (w *Workspace) chain() []*Node {
	return slices.DeleteFunc(slices.Clone(w.Nodes), func(n *Node) bool { return n.Kernel == nil })
}

func (w *Workspace) warnings() (all []string) {
	for _, n := range w.chain() {
		all = append(all, n.Kernel.Warnings...)
	}
	return all
}

// depth is the format that keeps all of the inputs' bits.
func depth(inputs []Input) pixel.Format {
	if slices.ContainsFunc(inputs, func(in Input) bool { return in.picture.Format != pixel.RGBA8 }) {
		return pixel.RGBA16
	}
	return pixel.RGBA8
}

// outputSize is the chosen size, or else the first input's.
func (w *Workspace) outputSize(inputs []Input) pixel.Size {
	if len(inputs) > 0 {
		return cmp.Or(w.size, inputs[0].picture.Size)
	}
	return cmp.Or(w.size, generatorSize)
}

// values fills in a frame's values without allocating. A frame that runs again lets no time pass.
func (w *Workspace) values(v *plan.Values, again bool) {
	v.Frame, v.Time, v.DT, v.Mouse = w.Frame, float64(w.Frame)/w.FPS, 1/w.FPS, w.mouse
	if again && w.Frame > 0 {
		v.DT = 0
	}
	v.Controls = v.Controls[:0]
	for _, n := range w.Nodes {
		if n.Kernel != nil {
			v.Controls = append(v.Controls, n.Values)
		}
	}
}
