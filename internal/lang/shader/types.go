package shader

import (
	"fmt"
	"slices"
)

// The opaque types that a node can supply, without the i or u of those that hold integers.
const (
	Image        = "image2D"
	Sampler      = "sampler2D"
	Texture      = "texture2D" // Vulkan's picture without a sampler
	SamplerState = "sampler"   // how a picture is filtered and addressed
	Buffer       = "buffer"
	Counter      = "atomic_uint"
	Attachment   = "out" // an output of a fragment shader
)

// Type is the type of a uniform.
type Type struct {
	Scalar        string // float, double, int, uint or bool
	Rows, Columns int    // a vector is one column
	Length        int    // of an array, or zero
	Opaque        string // the name of any type that is not made of numbers
}

var prefixes = map[string]string{"float": "", "double": "d", "int": "i", "uint": "u", "bool": "b"}

// Numbers returns how many scalars a value has.
func (t Type) Numbers() int { return t.Rows * t.Columns * max(t.Length, 1) }

// ScalarBytes returns the size of one scalar.
func (t Type) ScalarBytes() int {
	if t.Scalar == "double" {
		return 8
	}
	return 4
}

// Prefix returns the letter that starts the names of vectors, images and samplers of this scalar type, as in ivec2.
func (t Type) Prefix() string { return prefixes[t.Scalar] }

func (t Type) String() string {
	name := t.Scalar
	switch {
	case t.Opaque == Attachment:
		name = "out " + Type{Scalar: t.Scalar, Rows: t.Rows}.String()
	case t.Opaque != "":
		name = t.Prefix() + t.Opaque
	case t.Columns > 1 && t.Columns == t.Rows:
		name = fmt.Sprintf("%smat%d", t.Prefix(), t.Columns)
	case t.Columns > 1:
		name = fmt.Sprintf("%smat%dx%d", t.Prefix(), t.Columns, t.Rows)
	case t.Rows > 1:
		name = fmt.Sprintf("%svec%d", t.Prefix(), t.Rows)
	}
	if t.Length > 0 {
		return fmt.Sprintf("%s[%d]", name, t.Length)
	}
	return name
}

// CopyToBlock copies a value to its place in a uniform block's bytes. The value's scalars are tightly packed, column
// by column.
func (u *Uniform) CopyToBlock(block, value []byte) {
	size := u.Type.ScalarBytes()
	for i := range u.Type.Numbers() {
		copy(block[min(u.offset(i), len(block)):], value[i*size:(i+1)*size])
	}
}

// end returns the offset after a block member's last byte.
func (u *Uniform) end() int {
	ends := make([]int, u.Type.Numbers())
	for i := range ends {
		ends[i] = u.offset(i) + u.Type.ScalarBytes()
	}
	return slices.Max(ends)
}

// offset returns where one scalar of a block member lies in the block.
func (u *Uniform) offset(number int) int {
	t := u.Type
	element := number / (t.Rows * t.Columns)
	major := number / t.Rows % t.Columns
	minor := number % t.Rows
	if u.RowMajor && t.Columns > 1 {
		major, minor = minor, major
	}
	return u.Offset + element*u.ArrayStride + major*u.MatrixStride + minor*t.ScalarBytes()
}
