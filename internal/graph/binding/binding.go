// Package binding decides what each parameter of a kernel receives: by flag, by annotation, then by type and name.
package binding

import (
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Role is what an argument receives.
type Role string

// The roles, spelled as @bind takes them.
const (
	Input     Role = "input"
	Output    Role = "output"
	InPlace   Role = "inplace"
	Positions Role = "positions"
	Colors    Role = "colors"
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
	Size      Role = "size"
	Count     Role = "count"
	Stride    Role = "stride"
	Channels  Role = "channels"
	Frame     Role = "frame"
	Time      Role = "time"
	DT        Role = "dt"
	Mouse     Role = "mouse"

	// These are only spellings: a bound argument has another role, and an Earlier, a Past or a control that fades.
	earlier  Role = "earlier"
	previous Role = "previous"
	progress Role = "progress"
)

// Picture reports whether the argument holds pixels.
func (r Role) Picture() bool { return r == Input || r == Output || r == InPlace }

// Geometry reports whether the argument is a buffer that persists from frame to frame.
func (r Role) Geometry() bool { return r == Positions || r == Colors || r == State }

// Option reports whether the argument takes a Datum.
func (r Role) Option() bool {
	return r == Sampler || r == List || r == Table || r == Struct || r == Local
}

func (r Role) measures() bool { return r == Width || r == Height || r == Stride || r == Channels }

// Node is one link of a chain: one kernel, or several that run as passes and share controls and state by name.
type Node struct {
	Name     string
	Help     string
	Init     *Pass // fills the state before frame 0
	Passes   []Pass
	Controls []Control
	Options  []Option
	Outputs  []string // the last pass's pictures, by parameter
	Resizes  bool     // it scales its input to its own size
	Warnings []string

	shortcut *shortcut
}

// Pass is one bound kernel.
type Pass struct {
	Kernel       signature.Kernel
	Args         []Arg
	ChecksBounds bool       // the launch may be rounded up
	WritesAll    bool       // the output needs no clearing
	Scene        *Scene     // nil for a picture kernel; passes that fill one scene share it
	Tile         pixel.Size // the pixels that one work-item makes; zero for one
	Sides        [2]Span
	Repeat       int // zero is one
}

// Arg is one bound parameter.
type Arg struct {
	Role Role
	// Index is the input's number from 0, the place in Node.Controls or Node.Options,
	// for Stride the elements that a pixel takes, or for Channels its channels.
	Index int
	// Format is that of a pixel buffer or integer image; zero for an image that takes any float format.
	Format  pixel.Format
	Border  pixel.Size // by which an input buffer reaches beyond each edge
	White   int        // of a picture of integers, if the user chose it
	Of      string     // the picture that a size, stride or count of channels is taken from
	Past    *Past
	Earlier *Earlier
	Seed    Seed
	Why     string

	// For geometry, state and scratch.
	Buffer  string     // its name among the node's
	Element int        // bytes
	Grid    pixel.Size // zero for one element a pixel or vertex

	numbered bool // the user chose Index
	channels int  // the user's choice
	fades    bool
	tag      *signature.Tag
}

// Past makes an argument read what another held a frame ago.
type Past struct {
	Of     string
	Output bool // Index counts the node's outputs rather than its inputs
	Index  int
}

// Seed is what persistent memory starts from: an input's number from 1, or one of the constants.
type Seed int

// The seeds that are no input.
const (
	Unseeded Seed = -iota
	Zeros
	Random
)

// Style is how geometry is drawn.
type Style string

// The styles, spelled as @draw takes them.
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
}

// Inputs is how many pictures the pass reads.
func (p Pass) Inputs() (n int) {
	for _, arg := range p.Args {
		if arg.Reads() {
			n = max(n, arg.Index+1)
		}
		n = max(n, int(arg.Seed))
	}
	return n
}

// Reads reports whether the argument gets input number Index of this frame.
func (a Arg) Reads() bool {
	return (a.Role == Input || a.Role == InPlace) && a.Past == nil && a.Earlier == nil
}

// Writes reports whether the argument is one of the pass's outputs.
func (a Arg) Writes() bool { return a.Role == Output || a.Role == InPlace }

// All returns the passes, with the init kernel first.
func (n *Node) All() []Pass {
	if n.Init == nil {
		return n.Passes
	}
	return append([]Pass{*n.Init}, n.Passes...)
}

// Inputs is how many pictures the node is given. Later passes get their first from the pass before.
func (n *Node) Inputs() (count int) {
	first := true
	for i, pass := range n.All() {
		if reads := pass.Inputs(); reads > 1 || first {
			count = max(count, reads)
		}
		first = first && (pass.prepares() || n.Init != nil && i == 0)
	}
	return count
}

// InputName is the parameter that gets an input, or empty if it only seeds one.
func (n *Node) InputName(input int) string {
	for _, pass := range n.All() {
		for i, arg := range pass.Args {
			if arg.Reads() && arg.Index == input {
				return pass.Kernel.Params[i].Name
			}
		}
	}
	return ""
}
