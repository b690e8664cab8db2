// Package plan turns a graph of bound kernels into the steps of one frame.
//
// A Plan is plain data. It names memory by index and programs by node, and holds no handle,
// so it survives the loss of a device and can be sent to another process.
package plan

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Plan is the memory and the work of one frame.
type Plan struct {
	Resources   []Resource
	Stages      []Stage
	Tasks       []Task
	Conversions []Conversion
	Fusions     []Fusion
	Lists       [][]byte
	Swaps       [][2]int     // resources that trade contents when the clock moves on: this frame's, and the last's
	Results     []int        // by target
	Result      int          // the first of them
	Sizes       []pixel.Size // of each node's output
	Animated    bool         // the clock changes the result
	Stateful    bool         // a frame depends on the frames before it
	Pointed     bool         // the pointer changes the result
	Warnings    []string
}

// Storage is how OpenCL holds a picture.
type Storage uint8

// The storages.
const (
	Image Storage = iota
	Buffer
	Buffered // a read_write image in a buffer, after one element that holds its size
	Cube     // a 3D image whose side is Size.W
)

// Layout is the shape of a resource.
type Layout struct {
	Size    pixel.Size
	Format  pixel.Format
	Storage Storage
	Element int        // bytes a pixel or vertex, in a buffer; geometry has no Format
	Narrow  int        // the channels that count, if the format has been widened
	Border  pixel.Size // pixels within Size, on each side, that repeat the picture's edge
	White   int        // if not the format's
	Triples bool       // a buffer of float3, whose fourth float means nothing
}

// Bytes is the memory that the layout takes.
func (l Layout) Bytes() int {
	elements := l.Size.Pixels()
	if l.Storage == Buffered {
		elements++
	}
	return elements * max(l.Element, l.Format.Bytes())
}

// Stride is the bytes from one pixel or element to the next.
func (l Layout) Stride() int { return cmp.Or(l.Format.Bytes(), l.Element) }

// Used is Bytes without the room that a buffer has for channels beyond its own.
func (l Layout) Used() int {
	if l.Storage == Buffer {
		return l.Size.Pixels() * l.Stride()
	}
	return l.Bytes()
}

// BytesLayout is a buffer of plain bytes.
func BytesLayout(n int) Layout {
	return Layout{Size: pixel.Size{W: n, H: 1}, Storage: Buffer, Element: 1}
}

// Life says where a resource's contents come from and how long they last.
type Life uint8

// The lives.
const (
	Scratch Life = iota // written and read within a frame
	Input               // a file's pixels
	State               // seeded at frame 0, then carried from frame to frame
	Result              // doubled in a window, so that one can be shown while the other is written
	Kept                // a node's output, which later frames read without running the node
	List                // one of Plan.Lists
)

// Resource is an image or buffer. One that both sides use is shared through the route.
type Resource struct {
	Name   string // for State, the identity that carries it into the next plan
	Life   Life
	Layout Layout
	Input  int // which input or list
	GL, CL bool
	Writes bool // OpenCL writes it
	Shaded bool // a shader uses it
}

// Stage is a run of OpenCL steps under one acquire and one release, and then perhaps GL's work: a draw, and shaders.
type Stage struct {
	Shared  []int // the resources to acquire
	Steps   []Step
	Draw    *Draw
	Shaders []Dispatch
}

// Converter is the Step.Node of the first of Plan.Conversions. The later ones count down from it.
const Converter = -1

// Step is a clearing, a copy and a launch, any of which may be missing.
type Step struct {
	Task   int
	Every  int     // if not zero, it runs only on frames that are a multiple of this
	Clear  []int   // resources to zero
	Copy   *[2]int // from and to, of one layout
	Node   int
	Kernel string
	Place  string // of a node's kernel in its source
	Args   []Arg
	Dims   int
	Global [2]int
	Local  [2]int // zero leaves it to the driver
	Tuning Tuning
}

// Tuning says which other work-groups give a launch the same result. It is zero if none may be tried.
type Tuning struct {
	Items    [2]int // Step.Global before any rounding
	RoundsUp bool
}

// Source is where an argument's value comes from.
type Source uint8

// The sources.
const (
	FromResource Source = iota
	FromConstant
	FromControl
	FromSampler
	FromFrame
	FromTime
	FromDT
	FromMouse
	FromBytes
	FromLocal
	FromPeriod
)

// Arg is one argument of a launch.
type Arg struct {
	Source   Source
	Index    int // the resource, the node's control, the bytes of local memory, or the constant itself
	Node     int // whose control it is
	Type     signature.Type
	Bytes    []byte
	Sampling pixel.Sampling
	Name     string
	Fresh    bool // an output that starts with no picture in it
}

// Written reports whether the argument is memory that the kernel may write.
func (a *Arg) Written() bool {
	return a.Source == FromResource && !a.Type.Const && a.Type.Access != "read_only"
}

// Draw turns geometry into a picture.
type Draw struct {
	binding.Scene
	Task       int
	Positions  int
	Components int // floats in a position
	Colors     int // -1 for none
	Target     int
}

// Values are what changes between frames of one plan.
type Values struct {
	Frame    int
	Time, DT float64
	Period   float64       // DT, even in a frame that runs again
	Mouse    [4]float64    // x and y in pixels, and 1 while the button is down
	Controls [][][]float64 // by node, then control
	Skip     []bool        // by task; nil runs them all
}

// Clone returns values that later changes to these do not reach.
func (v *Values) Clone() Values {
	c := *v
	c.Skip = slices.Clone(v.Skip)
	c.Controls = make([][][]float64, len(v.Controls))
	for node, controls := range v.Controls {
		for _, values := range controls {
			c.Controls[node] = append(c.Controls[node], slices.Clone(values))
		}
	}
	return c
}

// Skips reports whether the task is left out of this frame.
func (v *Values) Skips(task int) bool { return v.Skip != nil && v.Skip[task] }

// Runs reports whether the step is part of this frame.
func (v *Values) Runs(s *Step) bool {
	return !v.Skips(s.Task) && (s.Every == 0 || v.Frame%s.Every == 0)
}
