// Package binding decides what each parameter of a kernel receives. A flag or a pipeline file decides first, then an
// annotation in the source, and otherwise the parameter's type, its use in the body and its name give a guess.
//
// Bind returns a Node, which runs one or more passes. A Pass is a kernel with an Arg for each parameter, and the Arg's
// Role says what it gets. The values that a user sets are the node's controls (Control), which are numbers with a
// widget, and its options (Option), such as lists and samplers. An Override is an annotation from outside the source.
package binding

import (
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Role is what an argument receives.
type Role string

// The roles, named as @bind takes them.
const (
	Input     Role = "input"
	Output    Role = "output"
	InPlace   Role = "inplace"
	Positions Role = "positions"
	Colors    Role = "colors"
	Normals   Role = "normals"
	State     Role = "state"
	Scratch   Role = "scratch"
	Sampler   Role = "sampler"
	List      Role = "list"
	Table     Role = "table"
	Struct    Role = "struct"
	Local     Role = "local"
	Setting   Role = "control"
	Width     Role = "width"
	Height    Role = "height"
	Depth     Role = "depth"
	Size      Role = "size"
	Count     Role = "count"
	Stride    Role = "stride"
	Channels  Role = "channels"
	Frame     Role = "frame"
	Time      Role = "time"
	DT        Role = "dt"
	Mouse     Role = "mouse"
	Round     Role = "round"

	InverseWidth  Role = "inverse_width"
	InverseHeight Role = "inverse_height"
	InverseSize   Role = "inverse_size"

	PictureFile Role = "picture"      // a constant image, read from a file
	Drag        Role = "drag"         // where the pointer last was with its button down, and where that press began
	FeedsShader Role = "feeds_shader" // 1 if the node's picture is read by a node that has this role too, and otherwise 0
	White       Role = "white"        // the value of white in the node's integer images
	ByteCount   Role = "bytes"        // the bytes that are used in a buffer

	TriangleCount Role = "triangle_count" // the triangles of the node's mesh

	// Fields is the role of a struct whose fields are bound one by one. No @bind asks for it.
	Fields Role = "fields"

	// These roles exist only in the text of @bind. Once bound, such an argument has one of the roles above, together
	// with an EarlierPass, a PreviousFrame, or a control that has a Progress.
	earlier        Role = "earlier"
	previous       Role = "previous"
	progress       Role = "progress"
	risingProgress Role = "rising_progress"
)

// Picture reports whether the argument holds pixels.
func (r Role) Picture() bool { return r == Input || r == Output || r == InPlace }

// Geometry reports whether the argument is a buffer that persists from frame to frame.
func (r Role) Geometry() bool { return r == Positions || r == Colors || r == Normals || r == State }

// Option reports whether the argument takes an OptionValue.
func (r Role) Option() bool {
	return r == Sampler || r == List || r == Table || r == Struct || r == Local || r == PictureFile
}

// describesPicture reports whether the argument is a number that can be taken from a particular picture.
func (r Role) describesPicture() bool {
	return r == Width || r == Height || r == Depth || r == Stride || r == Channels || r == InverseWidth || r == InverseHeight || r == InverseSize
}

// Node is one node of a pipeline: one kernel, or several that run as passes and share controls and state by name.
type Node struct {
	Name     string
	Help     string
	Init     *Pass // fills the state before frame 0; may be nil
	Passes   []Pass
	Controls []Control
	Options  []Option
	Outputs  []string // the parameter names of the last pass's output pictures
	Resizes  bool     // it scales its input to its own size
	Warnings []string

	shortcuts   []shortcut
	withoutMesh *Node // the node that WithMesh has made this node from, or nil
}

// Pass is one bound kernel. The fields of its structs follow its own parameters, in both Kernel.Params and Args.
type Pass struct {
	Kernel       signature.Kernel
	Args         []Arg
	ChecksBounds bool       // the launch may be rounded up
	WritesAll    bool       // the output needs no clearing
	Scene        *Scene     // nil for a picture kernel; passes that fill the same scene share the pointer
	Tile         pixel.Size // the pixels that one work-item makes; zero for a single pixel
	GroupTile    pixel.Size // the pixels that one work-group makes, if Tile does not give them; or zero
	Fuses        FusableAccesses
	Sides        [2]PassDimension // the width and height of the pass
	Repeat       int              // zero means once
}

// Arg is one bound parameter.
type Arg struct {
	Role Role
	// Index depends on the role. It is the input's number from 0, or the index in Node.Controls or Node.Options.
	// For Stride it is the elements that a pixel takes, and for Channels the number of channels.
	Index int
	// Format is the format of a pixel buffer or integer image. It is zero for an image that takes any float format.
	Format   pixel.Format
	Border   pixel.Size // the border that the user chose; Pass.BorderOf also knows a border that was inferred
	White    int        // the value of white in an integer picture, if the user chose it
	Of       string     // the picture or buffer that a size, stride, channel count or byte count is taken from
	Volume   bool       // it is a 3D image, or a buffer that holds slice after slice
	Previous *PreviousFrame
	Earlier  *EarlierPass
	Seed     InitialContents
	Field    *Field // nil unless the argument is a field of a struct
	Why      string // the reason for the role, as the user is told it

	// These fields are for geometry, state and scratch buffers.
	Buffer  string     // the buffer's name within the node
	Element int        // the bytes of one element
	Grid    pixel.Size // the number of elements; zero for one element for each pixel or vertex
	// HeaderElements is the further room, in elements, for the members that a storage buffer has before its open array.
	HeaderElements int

	inferred inferredBorder
	numbered bool                // the user chose Index
	channels int                 // the channel count, if the user chose it
	dims     int                 // 2 or 3, if the user chose whether a buffer is a picture or a volume
	progress TransitionDirection // how the control follows a transition
	tag      *signature.Tag      // the @bind or override that chose the role; nil if the role was guessed

	seedAttribute meshAttribute // the part of a mesh that a persistent buffer starts from, if not that of its role
}

// PreviousFrame makes an argument read what another argument held in the previous frame.
type PreviousFrame struct {
	Of     string // the other argument's name
	Output bool   // Index counts the node's outputs instead of its inputs
	Index  int    // which input or output; for a state buffer, which argument
	// PassOutput is set, in place of Output and Index, if the other argument is an output of a pass before the last.
	PassOutput *PassArg
}

// PassArg names an argument of one of a node's passes, by the indices of both.
type PassArg struct{ Pass, Arg int }

// InitialContents is what persistent memory starts from: an input's number from 1, or one of the constants.
type InitialContents int

// The seeds that are not an input.
const (
	Unseeded InitialContents = -iota
	Zeros
	Random
)

// Style is how geometry is drawn.
type Style string

// The styles, named as @draw takes them.
const (
	Points Style = "points"
	Glow   Style = "glow"
	Lines  Style = "lines"
	Strip  Style = "strip"
	Mesh   Style = "mesh"
)

// Scene describes what a geometry kernel fills.
type Scene struct {
	Style Style
	Grid  pixel.Size // H is 1 for a plain list

	styleTag *signature.Tag // the @draw or override that chose the style; nil if the style was guessed
	seed     *MeshSeed      // nil unless WithMesh has given it a mesh
}

// Inputs returns how many pictures the pass reads.
func (p Pass) Inputs() (n int) {
	for _, arg := range p.Args {
		if arg.Reads() {
			n = max(n, arg.Index+1)
		}
		n = max(n, int(arg.Seed))
	}
	return n
}

// Reads reports whether the argument gets this frame's input with the number Index.
func (a Arg) Reads() bool {
	return (a.Role == Input || a.Role == InPlace) && a.Previous == nil && a.Earlier == nil
}

// Writes reports whether the argument is one of the pass's outputs.
func (a Arg) Writes() bool { return a.Role == Output || a.Role == InPlace }

// AllPasses returns the passes, with the init kernel first.
func (n *Node) AllPasses() []Pass {
	if n.Init == nil {
		return n.Passes
	}
	return append([]Pass{*n.Init}, n.Passes...)
}

// Inputs returns how many pictures the node must be given. A later pass gets its first picture from the pass before.
func (n *Node) Inputs() (count int) {
	first := true
	for i, pass := range n.AllPasses() {
		if reads := pass.Inputs(); reads > 1 || first {
			count = max(count, reads)
		}
		first = first && (pass.onlyFillsScratch() || n.Init != nil && i == 0)
	}
	return count
}

// InputName returns the name of the parameter that gets an input, or "" if the input only seeds a buffer.
func (n *Node) InputName(input int) string {
	for _, pass := range n.AllPasses() {
		for i, arg := range pass.Args {
			if arg.Reads() && arg.Index == input {
				return pass.Kernel.Params[i].Name
			}
		}
	}
	return ""
}
