// Package app holds a workspace, and the two loops that drive one: a window and a headless renderer.
//
// Whatever opens a device runs on a goroutine that is locked to its thread.
package app

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/render"
)

var generatorSize = pixel.Size{W: 1280, H: 720}

// Workspace is the whole truth of what is shown. It holds no handle, so a lost device is rebuilt from it.
type Workspace struct {
	Inputs []Input
	Nodes  []*Node
	Frame  int
	FPS    float64

	asked     Pipeline // its flags apply when the nodes are first bound
	build     source.Options
	size      pixel.Size
	format    pixel.Format
	transfer  plan.Transfer
	unclamped bool // users' kernels too get a video's values outside 0..1
	length    int  // of the whole run in frames, or zero
	outputs   []pipelinefile.Ref
	names     []string // of a pipeline file's inputs
	camera    render.Camera
	mouse     [4]float64
	lastID    int

	explicit bool              // every node has a name and lists its inputs
	lenient  bool              // what no longer fits the kernels is dropped, and no error
	raw      bool              // results keep the kernels' values, with no change to or from sRGB
	shown    *pipelinefile.Ref // in place of the outputs
	file     string            // where the pipeline is saved
	rate     float64           // the FPS that the user has chosen, if any
}

// Input is a picture and where it came from.
type Input struct {
	Name        string
	picture     *pixel.Image // without pixels if it moves
	data        bool
	layer       string // that kernels get; empty for the file's main picture
	translucent bool   // its picture is not opaque
	moves       bool
	place       string // in a pipeline file

	footage *footage.Source // nil for the sample
	frame   int             // that picture is of, or noFrame
}

// noFrame marks a picture that must be read again.
const noFrame = -1

func (in Input) options() footage.Options { return footage.Options{Data: in.data, Layer: in.layer} }

// clip is nil unless the input is a video.
func (in Input) clip() *video.Clip {
	if in.footage == nil {
		return nil
	}
	return in.footage.Clip
}

// Layers returns what the input's file has for kernels to get, and which of those they get now. Most files have none.
func (in Input) Layers() (names []string, chosen string) {
	if in.picture == nil {
		return nil, ""
	}
	return imagefile.Layers(in.picture)
}

// readInputs loads the first frame of each input that is not among the known ones.
func (w *Workspace) readInputs(ctx context.Context, known []Input) error {
	for i := range w.Inputs {
		in := &w.Inputs[i]
		if j := slices.IndexFunc(known, func(k Input) bool { return k.Name == in.Name && k.options() == in.options() }); j >= 0 {
			*in = known[j]
		} else if err := in.read(ctx); err != nil {
			return at(in.place, err)
		}
	}
	return nil
}

func (in *Input) read(ctx context.Context) (err error) {
	if in.Name == sampleFile(samplePicture) {
		*in, err = sampleInput()
		return err
	}
	in.footage, err = footage.Open(ctx, in.Name, in.options())
	if err != nil {
		return err
	}
	in.moves = in.footage.Frames > 1
	return in.readFirstFrame(ctx)
}

func (in *Input) readFirstFrame(ctx context.Context) error {
	picture, err := in.footage.First(ctx)
	if err != nil {
		return err
	}
	in.picture = picture
	in.frame = 0
	in.translucent = hasAlpha(in.footage, picture)
	return nil
}

func hasAlpha(source *footage.Source, picture *pixel.Image) bool {
	return !source.Opaque && !picture.Opaque()
}

// inputNotes lists what reading the inputs has had to say.
func (w *Workspace) inputNotes() (notes []string) {
	for _, in := range w.Inputs {
		if in.footage != nil {
			notes = append(notes, in.footage.Notes()...)
		}
	}
	return notes
}

func (w *Workspace) addNode(ref string) *Node {
	w.lastID++
	w.Nodes = append(w.Nodes, &Node{Ref: ref, id: w.lastID})
	return w.Nodes[len(w.Nodes)-1]
}

// chain is the nodes that can run.
func (w *Workspace) chain() []*Node {
	return slices.DeleteFunc(slices.Clone(w.Nodes), func(n *Node) bool { return !n.runs() })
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
		if n.runs() {
			n.animate(w.Frame, w.span())
			v.Controls = append(v.Controls, n.Values)
		}
	}
}
