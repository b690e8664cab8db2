// Package binding decides what each parameter of a kernel receives: by annotation, then by type and name.
package binding

import (
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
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
	Sampler   Role = "sampler"
	Setting   Role = "control"
	Width     Role = "width"
	Height    Role = "height"
	Count     Role = "count"
	Stride    Role = "stride"
	Channels  Role = "channels"
	Frame     Role = "frame"
	Time      Role = "time"
	DT        Role = "dt"
	Mouse     Role = "mouse"
)

// Picture reports whether the argument holds pixels.
func (r Role) Picture() bool { return r == Input || r == Output || r == InPlace }

// Geometry reports whether the argument is a buffer that persists from frame to frame.
func (r Role) Geometry() bool { return r == Positions || r == Colors || r == State }

// Node is one link of a chain: one kernel, or several that run as passes and share controls by name.
type Node struct {
	Name     string
	Help     string
	Passes   []Pass
	Controls []Control
	Warnings []string
}

// Pass is one bound kernel.
type Pass struct {
	Kernel       signature.Kernel
	Args         []Arg
	ChecksBounds bool   // the launch may be rounded up
	WritesAll    bool   // the output needs no clearing
	Scene        *Scene // nil for a picture kernel
}

// Arg is one bound parameter.
type Arg struct {
	Role Role
	// Index is the input's number from 0, the control's place in Node.Controls,
	// for Stride the elements that a pixel takes, or for Channels its channels.
	Index int
	// Format is that of a pixel buffer or integer image; zero for an image that takes any float format.
	Format pixel.Format
}

// Style is how geometry is drawn.
type Style string

// The styles, spelled as @draw takes them.
const (
	Points Style = "points"
	Glow   Style = "glow"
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
		if arg.Role == Input || arg.Role == InPlace {
			n = max(n, arg.Index+1)
		}
	}
	return n
}
