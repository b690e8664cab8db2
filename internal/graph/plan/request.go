package plan

import (
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// Request is a graph of nodes and the device that will run it. A node may read earlier nodes, and the previous frame
// of any node.
type Request struct {
	Files            []File
	Nodes            []Node
	Targets          []Target
	Size             pixel.Size   // the size of nodes that follow no other node; zero for their file's size
	Default          pixel.Size   // the size of a generator, if Size is zero
	Format           pixel.Format // the format of images between nodes
	Transfer         Transfer
	Interactive      bool // any control may change at any time, so outputs are worth keeping
	AllowUnusedFiles bool // it is no error if no node reads a file
	Checked          bool // kernels are checked, so none writes straight to a result, where integers would hide a NaN
	NoFusion         bool // no nodes are fused
	Device           Device

	ancestries []*ancestry // by node, as far as they are known
}

// File is an input picture.
type File struct {
	Name        string
	Layout      Layout
	Animated    bool             // its pixels change from frame to frame
	Space       colorspace.Space // the resolved colour space, or zero if the values are not colours
	Tagged      bool             // the file states that space itself
	Samples     pixel.SampleType // how the file stores a channel; zero stands for 8 bits
	RawIntegers bool             // kernels get its integers unscaled, instead of as fractions of white
	// Translucent is true if any of its pixels is not opaque.
	Translucent bool
}

// Target is a picture to deliver.
type Target struct {
	Wire   Wire
	Format pixel.Format
	Space  colorspace.Space // the resolved colour space, or zero to keep the kernels' own values
	Raw    bool             // the picture keeps the layout that its node gave it, in memory that GL does not see
}

// Wire names a picture: a node's output, or a file.
type Wire struct {
	Node     int  // the node's index, or FromFile
	Index    int  // which output, or which file
	Previous bool // the picture of the previous frame
}

// FromFile is the Wire.Node of a wire that names an input file.
const FromFile = -1

// Node is a bound node and the settings that the pipeline gives it.
type Node struct {
	*binding.Node
	ID       int                   // an identity that stays the same across reloads
	Place    string                // where its entry is in a pipeline file, if it has one
	Wires    []Wire                // its inputs; nil for those that Chained gives
	Seed     *Wire                 // the picture that its feedback starts from
	Data     []binding.OptionValue // the value of each option
	Values   [][]float64           // the value of each control; the plan depends only on the PlannedControls
	Size     pixel.Size
	Scale    Scale // if Size is zero, it makes the size relative to that of SizeOf, or else of the first input
	SizeOf   *Wire
	Format   pixel.Format
	Shape    Shape
	Round    int  // the round of the group that it is in, from 0
	Repeat   int  // how many times it runs in a frame; zero means once
	Reset    int  // frames after which feedback and state start again; zero for never
	Animated bool // the clock changes its controls
	// WritesNumbers is true if its result is measurements and not colours, whatever its inputs hold.
	WritesNumbers bool
	Alpha         AlphaHandling
}

// Device is what the planner must know of an OpenCL device.
type Device struct {
	Name          string
	GPU           bool
	Formats       []pixel.Format
	MaxImage      pixel.Size
	MaxVolume     pixel.Size // the largest 3D image
	WritesVolumes bool       // kernels can write 3D images
	MaxBytes      int        // the size of the largest allocation
	Memory        int        // bytes in all; zero if that is not known
	MaxItems      [3]int     // the largest work-group along each dimension
	LocalBytes    int
	ConstantBytes int
}
