package plan

import (
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// Request is a graph and the device that will run it. A node reads only earlier nodes, or any node's previous frame.
type Request struct {
	Files    []File
	Nodes    []Node
	Targets  []Target
	Size     pixel.Size   // of what has no node before it to follow; zero for its file's
	Default  pixel.Size   // of a generator, if Size is zero
	Format   pixel.Format // of images between nodes
	Transfer Transfer
	Live     bool // any control may change at any time
	Spare    bool // files may go unused
	Checked  bool // no kernel writes straight to a result, where integers would hide a NaN
	Apart    bool // no nodes are fused
	Device   Device
}

// File is an input picture.
type File struct {
	Name    string
	Layout  Layout
	Moves   bool             // its pixels change from frame to frame
	Space   colorspace.Space // resolved, or zero if the values are not colours
	Tagged  bool             // the file states that space itself
	Samples pixel.SampleType // in which it stores a channel; zero stands for 8 bits
	Whole   bool             // kernels get its integers as their own numbers
	// Translucent is whether any of its pixels is not opaque.
	Translucent bool
}

// Target is a picture to deliver.
type Target struct {
	Wire   Wire
	Format pixel.Format
	Space  colorspace.Space // resolved, or zero for the kernels' own values
	Raw    bool             // it stays in the layout that its node gave it, in memory that GL does not see
}

// Wire names a picture: a node's output, or a file.
type Wire struct {
	Node     int // or FromFile
	Index    int // which output, or which file
	Previous bool
}

// FromFile stands in Wire.Node for the files.
const FromFile = -1

// Node is a bound node with an identity that outlasts reloads.
type Node struct {
	*binding.Node
	ID     int
	Place  string // of its entry in a pipeline file, if it has one
	Wires  []Wire // its inputs; nil for the node before it and then the further files
	Seed   *Wire  // what its previous frames start from
	Data   []binding.Datum
	Size   pixel.Size
	Format pixel.Format
	Shape  Shape
	Repeat int  // runs a frame; zero is one
	Reset  int  // frames after which feedback and state start again; zero for never
	Keyed  bool // the clock changes its controls
	// Numbers is whether its result is measurements, whatever its inputs hold.
	Numbers bool
	Alpha   AlphaHandling
}

// Device is what the planner must know of an OpenCL device.
type Device struct {
	Name          string
	GPU           bool
	Formats       []pixel.Format
	MaxImage      pixel.Size
	MaxBytes      int // of one allocation
	Memory        int // bytes in all; zero if that is not known
	MaxItems      [2]int
	LocalBytes    int
	ConstantBytes int
}
