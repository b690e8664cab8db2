// Package plan turns a chain of bound kernels into the steps of one frame.
//
// A Plan is plain data. It names memory by index and programs by node, and holds no handle,
// so it survives the loss of a device and can be sent to another process.
package plan

import (
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
)

// Plan is the memory and the work of one frame.
type Plan struct {
	Resources []Resource
	Stages    []Stage
	Result    int  // the resource that holds the finished picture
	Animated  bool // the clock changes the result
	Stateful  bool // a frame depends on the frames before it
	Pointed   bool // the pointer changes the result
}

// Storage is how OpenCL holds a picture.
type Storage uint8

// The storages.
const (
	Image Storage = iota
	Buffer
)

// Layout is the shape of a resource.
type Layout struct {
	Size    pixel.Size
	Format  pixel.Format
	Storage Storage
	Element int // bytes a pixel or vertex, in a buffer; geometry has no Format
}

// Bytes is the memory that the layout takes.
func (l Layout) Bytes() int { return l.Size.Pixels() * max(l.Element, l.Format.Bytes()) }

// Life says where a resource's contents come from and how long they last.
type Life uint8

// The lives.
const (
	Scratch Life = iota // written and read within a frame
	Input               // a file's pixels
	State               // zero at frame 0, then kept
	Result              // doubled, so that one can be shown while the other is written
)

// Resource is an image or buffer. One that both sides use is shared through the route.
type Resource struct {
	Name   string // for State, the identity that carries it into the next plan
	Life   Life
	Layout Layout
	Input  int // which input, for Life Input
	GL, CL bool
	Writes bool // OpenCL writes it
}

// Stage is a run of OpenCL steps under one acquire and one release, and then perhaps a GL draw.
type Stage struct {
	Shared []int // the resources to acquire
	Steps  []Step
	Draw   *Draw
}

// Converter stands in Step.Node for the program that converts between layouts.
const Converter = -1

// Step is one launch.
type Step struct {
	Node   int
	Kernel string
	Clear  []int // resources to zero first
	Args   []Arg
	Dims   int
	Global [2]int
	Local  [2]int // zero leaves it to the driver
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
)

// Arg is one argument of a launch.
type Arg struct {
	Source Source
	Index  int // the resource, the node's control, or the constant itself
	Type   signature.Type
}

// Draw turns geometry into a picture.
type Draw struct {
	binding.Scene
	Positions  int
	Components int // floats in a position
	Colors     int // -1 for none
	Target     int
}

// Values are what changes between frames of one plan.
type Values struct {
	Frame    int
	Time, DT float64
	Mouse    [4]float64    // x and y in pixels, and 1 while the button is down
	Controls [][][]float64 // by node, then control
}
