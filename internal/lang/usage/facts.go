// Package usage finds out how a kernel uses its parameters, from clang's tree.
//
// Of runs through the kernel once, and through a helper at each call, with symbols in place of values. A number is
// then a polynomial over the work-item's place, the arguments, and loop counters with known ranges:
//
//	in[(y + i) * width + x]   becomes the offset   16*y*width + 16*i*width + 16*x,   with i from 0 to taps - 1
//
// What multiplies y is a row's length, what multiplies x is a pixel's size, and the counters' ranges give the reach.
// The results are Facts, which are plain data. They are evidence for a guess, and prove nothing about safety.
package usage

import "regexp"

// Axis says which parts of the work-item's place a value comes from.
type Axis uint8

// The axes.
const (
	NoAxis Axis = 0
	X      Axis = 1
	Y      Axis = 2
	XY     Axis = X | Y // both sides of a pair, or an index that is made from both dimensions
	Z      Axis = 4     // the third dimension alone
)

// Facts is what a kernel's body shows about one parameter, or about one field of a struct.
type Facts struct {
	// These facts are about a pointer.

	Factor      int    // the scalars from one pixel to the next if that is 2 to 4, as for interleaved channels; else 1
	Scalar      string // half, float or ushort, if a pointer to bytes is only ever used as a pointer to that type
	IndexedIn2D bool   // it is indexed by rows and columns, or by a counter that runs on through loops
	IndexedByZ  bool   // its index depends on the work-item's place in the third dimension
	HasSlices   bool   // its index has a multiple of two sizes, such as width * height, that is not the work-item's row or column
	OnlyRead    bool   // it is read, and nothing can write it
	OnlyWritten bool   // it is written, and nothing can read it
	Rows        []Row
	Unguarded   bool // nothing in the kernel tests or clamps a row's number
	// LastIndices holds the largest index of each access whose index is bounded by constants and arguments.
	LastIndices []Formula
	// LeastLength is the number of elements that the kernel is certain to reach, whatever its arguments are.
	LeastLength int

	// These facts are about an image or a pointer.

	AsksChannelType bool // the kernel chooses by an image's channel type how to read or write it
	UsedAsFloats    bool // some call reads or writes the image as floats

	// These facts are about a number or a vector.

	Bound Axis // the part of the work-item's place that is compared with it
	// IsSide is true if the kernel writes only where its place is below the number, or clamps its place to below it.
	IsSide  bool
	Inverse Axis // the part of the place that it scales into a normalized coordinate
	// SplitsGroups is the dimension whose group ID it divides, to find a picture in a batch. Of takes that quotient to be 0.
	SplitsGroups Axis
	UsedAsRadius bool // a loop starts at minus the number
	OnlyAdded    bool // it is added to a pixel or a place, and is used only as a term of sums

	OneStruct bool // it is a pointer to constant structs, of which the kernel reads only the first
	// FieldFacts has the facts about a struct's fields, by paths such as "size" and "info.dims[1]".
	FieldFacts map[string]Facts
}

// Row is a row's number times a row's length, in a pointer's offset. All its formulas count bytes.
type Row struct {
	Along  Axis // the dimension that the row's number comes from, or XY if it is computed from more, as in a warp
	Length Formula
	// Low and High are the extremes of the offset from the work-item's own pixel, over the accesses where that is known.
	Low, High Formula
	Measured  bool // Low and High are set
	Walked    bool // a loop moves from row to row
}

var channelCount = regexp.MustCompile(`(?i)^(p_?)?(n|num|nb)?_?(channels|components|chans)$|^(bpp|bytes_?per_?pixel|channel_?count)$`)

// CountsChannels reports whether a name is a usual name for the number of channels in a pixel. Of takes an argument of
// such a name to be 4.
func CountsChannels(name string) bool { return channelCount.MatchString(name) }
