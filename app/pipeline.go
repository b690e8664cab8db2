package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/render"
)

// Pipeline is what the user has asked for, as on the command line. The other fields override what File says.
type Pipeline struct {
	File      string   // a pipeline file, if there is one
	Inputs    []string // they replace the file's, in order
	Data      []string // the inputs that are not colours, by number from 1 or by name
	Layers    []nodeflag.Layer
	Kernels   []string // NAME, FILE or FILE:KERNEL; they follow the file's
	Flags     nodeflag.Flags
	Defines   []string
	Includes  []string
	Size      pixel.Size
	Format    pixel.Format
	FPS       float64 // zero for the file's, a video's or the default
	Transfer  plan.Transfer
	Unclamped bool      // users' kernels too get a video's values outside 0..1
	Length    int       // frames in the whole run, of which a transition takes its progress
	Camera    []float64 // yaw, pitch and distance
	Mouse     []float64 // x, y, and 1 for a button that is down
}

// at puts a place in a pipeline file before an error.
func at(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}

// newWorkspace reads the pipeline file and the kernels. They are bound once a device has built them.
func newWorkspace(p Pipeline) (*Workspace, error) { return origins{Pipeline: p}.load() }

// origins is all that a new workspace is made from, but for the files that it names.
type origins struct {
	Pipeline
	Text    string            // stands in for the pipeline file
	unsaved map[string]string // as source.Options has it
	lastID  int
}

func (o origins) document() (*pipelinefile.Document, error) {
	err := o.check()
	switch {
	case err != nil:
		return nil, err
	case o.Text != "":
		return pipelinefile.Parse("the restored pipeline", []byte(o.Text))
	case o.File != "":
		return pipelinefile.Read(o.File)
	}
	return new(pipelinefile.Document), nil
}

func (o origins) load() (*Workspace, error) {
	p := o.Pipeline
	d, err := o.document()
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		FPS: cmp.Or(p.FPS, d.FPS), asked: p, build: source.Options{Defines: p.Defines, Includes: p.Includes, Unsaved: o.unsaved},
		size: cmp.Or(p.Size, d.Size), format: cmp.Or(p.Format, d.Format, pixel.RGBA32F), transfer: cmp.Or(p.Transfer, d.Transfer),
		length: cmp.Or(p.Length, d.Frames), outputs: d.Outputs, camera: render.HomeCamera(), lastID: o.lastID,
		unclamped: p.Unclamped || d.Unclamped,
	}
	for _, c := range [][]float64{d.Camera, p.Camera} {
		if c != nil {
			w.camera = render.Camera{Yaw: c[0], Pitch: c[1], Distance: c[2]}
		}
	}
	for _, m := range [][]float64{d.Mouse, p.Mouse} {
		if m != nil {
			w.mouse = [4]float64{m[0], m[1], m[2], m[2]}
		}
	}
	if err := w.addInputs(d.Inputs); err != nil {
		return nil, err
	}
	for _, spec := range d.Nodes {
		w.addNode(spec.Kernel.Text).spec = spec
	}
	for _, ref := range p.Kernels {
		w.addNode(ref)
	}
	for _, n := range w.Nodes {
		n.source, n.entry, err = loadKernel(n.Ref, w.buildOptions(n))
		if err != nil {
			return nil, at(n.spec.Kernel.Place, err)
		}
	}
	w.handOutTables()
	return w, nil
}

func (w *Workspace) buildOptions(n *Node) source.Options {
	return source.Options{
		Defines: slices.Concat(n.spec.Build.Defines, w.build.Defines), Includes: slices.Concat(w.build.Includes, n.spec.Build.Includes),
		Unsaved: w.build.Unsaved,
	}
}

// defaultKernel is for a pipeline that names none.
func (p Pipeline) defaultKernel() []string {
	switch {
	case len(p.Kernels) > 0 || p.File != "":
		return p.Kernels
	case len(p.Inputs) > 1 && slices.ContainsFunc(p.Inputs, footage.IsTable):
		return []string{"lut"}
	}
	return []string{"copy"}
}

func (w *Workspace) addInputs(declared []pipelinefile.Input) error {
	given := w.asked.Inputs
	if len(given) > len(declared) && len(declared) > 0 && len(w.asked.Kernels) == 0 {
		return UsageError{fmt.Errorf("%d inputs were given, and %s has %d for them to replace", len(given), w.asked.File, len(declared))}
	}
	for _, in := range declared {
		w.Inputs = append(w.Inputs, Input{Name: in.File, data: in.Data, layer: in.Layer, place: in.Place})
		w.names = append(w.names, in.Name)
	}
	for i, path := range given {
		if i == len(w.Inputs) {
			w.Inputs = append(w.Inputs, Input{})
		}
		w.Inputs[i].Name, w.Inputs[i].place = path, ""
	}
	for _, in := range w.Inputs {
		if in.Name == "" && in.place != "" {
			return fmt.Errorf("%s: it has no file; name one there, or give one with -i", in.place)
		}
	}
	for _, name := range w.asked.Data {
		i := w.findInput(name)
		if i < 0 {
			return UsageError{fmt.Errorf("--data %s: there is no such input; give its number from 1, or its name as after -i", name)}
		}
		w.Inputs[i].data = true
	}
	return w.chooseLayers()
}

// findInput takes an input's number from 1, its file, or its name in the pipeline file. It returns -1 if there is no such input.
func (w *Workspace) findInput(name string) int {
	i := slices.IndexFunc(w.Inputs, func(in Input) bool { return in.Name == name })
	if n, err := strconv.Atoi(name); i < 0 && err == nil {
		i = n - 1
	} else if i < 0 {
		i = slices.Index(w.names, name)
	}
	if i >= len(w.Inputs) {
		return -1
	}
	return max(i, -1)
}

// chooseLayers applies --layer.
func (w *Workspace) chooseLayers() error {
	for _, layer := range w.asked.Layers {
		i := w.findInput(layer.Input)
		if i < 0 {
			return UsageError{fmt.Errorf("%s: there is no input %s; give its number from 1, or its name as after -i", layer.Place, layer.Input)}
		}
		w.Inputs[i].layer = layer.Name
	}
	return nil
}
