// Package app holds a workspace, and the two loops that drive one: a window and a headless renderer.
//
// Whatever opens a device runs on a goroutine that is locked to its thread.
package app

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/document"
	"example.com/kernelscope/internal/footage"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/render"
)

var generatorSize = pixel.Size{W: 1280, H: 720}

// Workspace is the whole truth of what is shown. It holds no handle, so a lost device is rebuilt from it.
type Workspace struct {
	Inputs []Input
	Nodes  []*Node
	Frame  int
	FPS    float64

	asked   Pipeline // its flags apply when the nodes are first bound
	build   source.Options
	size    pixel.Size
	format  pixel.Format
	linear  bool
	length  int // of the whole run in frames, or zero
	outputs []document.Ref
	names   []string // of a pipeline file's inputs
	camera  render.Camera
	mouse   [4]float64
	lastID  int
}

// Input is a picture and where it came from.
type Input struct {
	Name    string
	picture *pixel.Image // without pixels if it moves
	data    bool
	moves   bool
	place   string // in a pipeline file
}

// readInputs loads the first frame of each input.
func (w *Workspace) readInputs(ctx context.Context) error {
	for i := range w.Inputs {
		in := &w.Inputs[i]
		s, err := footage.Open(ctx, in.Name, in.data)
		if err == nil {
			in.picture, err = s.First(ctx)
		}
		if err != nil {
			return at(in.place, err)
		}
	}
	return nil
}

func (w *Workspace) addNode(ref string) *Node {
	w.lastID++
	w.Nodes = append(w.Nodes, &Node{Ref: ref, id: w.lastID})
	return w.Nodes[len(w.Nodes)-1]
}

// chain is the nodes that can run.
func (w *Workspace) chain() []*Node {
	return slices.DeleteFunc(slices.Clone(w.Nodes), func(n *Node) bool { return n.Kernel == nil })
}

func (w *Workspace) warnings(p *plan.Plan) (all []string) {
	for _, n := range w.chain() {
		all = append(all, n.Kernel.Warnings...)
	}
	if p != nil {
		all = append(all, p.Warnings...)
	}
	return append(all, w.colorWarnings()...)
}

// values fills in a frame's values without allocating. A frame that runs again lets no time pass.
func (w *Workspace) values(v *plan.Values, again bool) {
	v.Frame, v.Time, v.DT, v.Period, v.Mouse = w.Frame, float64(w.Frame)/w.FPS, 1/w.FPS, 1/w.FPS, w.mouse
	if again && w.Frame > 0 {
		v.DT = 0
	}
	v.Controls = v.Controls[:0]
	for _, n := range w.Nodes {
		if n.Kernel != nil {
			n.animate(w.Frame, w.length)
			v.Controls = append(v.Controls, n.Values)
		}
	}
}
