// Package plan turns a graph of bound kernels into the steps of one frame.
//
// Make takes a Request and returns a Plan. A Plan is plain data: it names memory by index and programs by node, and
// holds no handle, so it survives the loss of a device and can be sent to another process. Values holds what changes
// between the frames of one plan, and a Schedule picks the tasks that a frame has to run.
//
// Inside, each concern has its own type:
//
//	graph        resolves the nodes' inputs, sizes and feedback
//	fuser        merges per-pixel nodes into single launches
//	layouts      chooses how each picture is laid out in memory
//	allocator    makes resources, and reuses scratch memory by counting references
//	converter    builds the steps that copy, convert and clear
//	stepBuilder  builds a kernel's launch and its arguments
//	recorder     collects steps into tasks and stages
//
// The planner drives those parts through a frame, and a nodePlanner through one node.
package plan

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/sys/files"
)

// Plan is the memory and the work of one frame.
type Plan struct {
	Resources   []Resource
	Stages      []Stage
	Tasks       []Task
	Conversions []Conversion
	Fusions     []Fusion
	Lists       [][]byte     // the contents of the resources whose lifetime is List
	Swaps       [][2]int     // double buffers, this frame's and the last frame's, which swap when the frame number advances
	Results     []int        // the resource of each target
	Result      int          // Results[0]
	Sizes       []pixel.Size // the size of each node's output, which has a depth if any of its outputs is a volume
	KeptOutputs []int        // by node: the resource that still holds its first output after the frame, or -1
	Animated    bool         // the clock changes the result
	Stateful    bool         // a frame depends on the frames before it
	UsesMouse   bool         // the mouse changes the result
	UsesHover   bool         // the mouse changes the result even while its button is up
	Warnings    []string
}

// Storage is how OpenCL holds a picture.
type Storage uint8

// The kinds of storage.
const (
	Image Storage = iota // a 2D image, or a 3D image if the size has a depth
	Buffer
	Buffered // a read_write image that is emulated in a buffer; the first element holds its size
)

// Layout is the shape of a resource.
type Layout struct {
	Size         pixel.Size
	Format       pixel.Format
	Storage      Storage
	Element      int        // bytes for each pixel or vertex of a buffer; geometry has no Format
	UsedChannels int        // the channels that are used, if the format has been widened
	Border       pixel.Size // pixels within Size, on each side, that repeat the picture's edge
	White        int        // the value of white; zero for the format's own
	Triples      bool       // a buffer of float3, in which each fourth float is padding
}

// Bytes returns the memory that the layout takes.
func (l Layout) Bytes() int {
	elements := l.Size.Pixels()
	if l.Storage == Buffered {
		elements++
	}
	return elements * max(l.Element, l.Format.Bytes())
}

// Stride returns the bytes from one pixel or element to the next.
func (l Layout) Stride() int { return cmp.Or(l.Format.Bytes(), l.Element) }

// UsedBytes returns Bytes without the room that a buffer reserves for channels it does not have.
func (l Layout) UsedBytes() int {
	if l.Storage == Buffer {
		return l.Size.Pixels() * l.Stride()
	}
	return l.Bytes()
}

// BytesLayout returns the layout of a buffer of n plain bytes.
func BytesLayout(n int) Layout {
	return Layout{Size: pixel.Size{W: n, H: 1}, Storage: Buffer, Element: 1}
}

// Lifetime says where a resource's contents come from and how long they last.
type Lifetime uint8

// The lifetimes.
const (
	Scratch Lifetime = iota // written and read within a frame
	Input                   // a file's pixels
	State                   // seeded at frame 0, then carried from frame to frame
	Result                  // a target; a window double-buffers it, so that one picture is shown while the next is written
	Kept                    // a node's output, which later frames read without running the node
	List                    // one of Plan.Lists
	// StateOutput is like Kept, for a node with state in a window. It has a name, so that the next plan need not run the node again.
	StateOutput
)

// Resource is an image or a buffer. A resource that both GL and OpenCL use is shared through the interop route.
type Resource struct {
	Name         string // for State and StateOutput, the name also identifies the resource in the next plan, which keeps its contents
	Lifetime     Lifetime
	Layout       Layout
	Input        int  // the index of the input file or of the list
	GL, CL       bool // which APIs use it
	Writes       bool // OpenCL writes it
	UsedByShader bool // a shader uses it
	// MeshStamp is that of the mesh which a scene starts from. State that has come from another mesh is not kept.
	MeshStamp files.Stamp
}

// Stage is a run of OpenCL steps between one acquire and one release, followed by GL's work, if any: a draw, and
// then shaders.
type Stage struct {
	Shared  []int // the resources to acquire
	Steps   []Step
	Draw    *Draw
	Shaders []Dispatch
}

// Converter is the Step.Node of the first of Plan.Conversions. Later conversions count down from it.
const Converter = -1

// Step is a clear, a copy and a kernel launch, any of which may be absent.
type Step struct {
	Task   int
	Every  int     // if not zero, the step runs only in frames whose number is a multiple of this
	Clear  []int   // resources to zero
	Copy   *[2]int // the source and the destination, which have the same layout
	Node   int
	Kernel string
	Place  string // where a node's kernel is in its source
	Args   []Arg
	Dims   int
	Global Extent
	Local  Extent // zero leaves it to the driver
	Tuning Tuning
	// Transposed means that dimension 0 of the launch runs over the rows of the picture.
	Transposed bool
	// These fields describe the launch of a node's kernel to the debugger. Pass is an index into the node's passes. Domain is the
	// picture or the grid that the launch covers, and Tile is the part of it that a work-item makes, or zero for one element.
	Pass         int
	Domain, Tile pixel.Size
}

// Tuning says which other work-group sizes give a launch the same result. It is zero if no other size may be tried.
type Tuning struct {
	Items    Extent // Step.Global before any rounding
	RoundsUp bool   // the kernel checks bounds, so the work-group need not divide Items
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
	FromFields
	FromDrag
)

// Arg is one argument of a launch.
type Arg struct {
	Source        Source
	Index         int // the resource, the node's control, the bytes of local memory, or the constant itself
	Node          int // the node that the control belongs to
	Type          signature.Type
	Bytes         []byte
	Sampling      pixel.Sampling
	Name          string
	Fields        []Arg // the fields of a struct, whose size is Index
	Offset        int   // where a field lies in its struct
	IsList        bool  // the numbers of the resource are the user's, who can give more
	ListBytes     int   // the bytes of such numbers, which zeros may follow in the resource
	Uninitialized bool  // an output that holds no picture before the launch
	PerPixel      bool  // a scratch buffer that has an element for each pixel
}

// Written reports whether the argument is memory that the kernel may write.
func (a *Arg) Written() bool {
	return a.Source == FromResource && !a.Type.Const && a.Type.Access != "read_only"
}

// Draw renders geometry into a picture. Positions, Colors, Normals and Target are resources.
type Draw struct {
	Style      binding.Style
	Grid       pixel.Size // H is 1 for a plain list
	Task       int
	Positions  int
	Components int // floats in a position
	Colors     int // -1 for none
	Normals    int // -1 for none
	Target     int

	FromMesh  bool
	Triangles []uint32 // the mesh's
	// Center is the position that is drawn at the origin, and Unit the length that is drawn as 1.
	Center [3]float64
	Unit   float64
}

// Position decodes the x, y and z of the vertex at the start of data from the Positions buffer, and returns where it is drawn.
func (d *Draw) Position(data []byte) (position [3]float64) {
	const floatBytes = 4
	for i := range min(d.Components, len(position)) {
		position[i] = float64(math.Float32frombits(binary.NativeEndian.Uint32(data[i*floatBytes:])))
	}
	for i := range position {
		position[i] = (position[i] - d.Center[i]) / d.Unit
	}
	return position
}

// Values are what changes between frames of one plan.
type Values struct {
	Frame    int
	Time, DT float64
	Period   float64       // the time step of a frame; unlike DT, it is not zero when a frame runs again
	Mouse    [4]float64    // x and y in pixels, and 1 while the button is down
	Drag     [4]float64    // the last x and y with the button down, and then those of that press, negated while the button is up
	Controls [][][]float64 // by node, then control
	Skip     []bool        // by task; nil runs them all
}

// Clone returns a deep copy.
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
