package shader

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/lang/usage"
)

// maxNumbers limits the scalars in one uniform, because each of them gets a slider.
const maxNumbers = 1024

// UniformBlock is a uniform block.
type UniformBlock struct{ Binding, Bytes int }

// Uniform is anything that a host gives a shader: an image, a sampler, a buffer, a fragment shader's output, or a value on its
// own or in a struct or block.
type Uniform struct {
	Path    string // its name in GL, such as Params.gain
	Name    string // the name of its parameter
	Place   string
	Notes   signature.Notes
	Type    Type
	Initial []float64 // nil without an initialiser
	Bound   usage.Axis

	// Variable is the global variable that holds the uniform, and Indexes leads from there through structs and arrays.
	Variable spirv.ID
	Indexes  []int
	Set      int // Vulkan's descriptor set

	Reads, Writes, Atomic bool          // of anything but a value
	Format                string        // an image's qualifier, if it has one
	Buffer                *BufferLayout // of a storage buffer or a counter
	SamplerOf             string        // for a SamplerState that the shader does not declare, the Path of its sampler

	UniformLayout

	order          int // its position among the declarations
	declaredBool   bool
	isPushConstant bool
}

// UniformLayout is where a uniform's value goes. The zero value is nowhere, as for a uniform that the driver has optimised away.
type UniformLayout struct {
	Located  bool
	Location int
	Unit     int // the binding point of anything but a value

	Block                             int // the block's number in the list of blocks, from 1; zero outside a block
	Offset, ArrayStride, MatrixStride int
	RowMajor                          bool
}

func (u Uniform) unsupported(what string) error {
	return fmt.Errorf("%s: %s is %s, which a node cannot supply; it takes 2D images and samplers, buffers, and uniforms of numbers, vectors and matrices",
		u.Place, u.Path, what)
}

func (u Uniform) check() error {
	t := u.Type
	switch {
	case t.Opaque != "" && t.Length > 0:
		return u.unsupported("an array of " + t.Opaque)
	case t.Opaque != "" && t.Opaque != Image && t.Opaque != Sampler && t.Opaque != Texture && t.Opaque != SamplerState:
		return u.unsupported("of type " + t.String())
	case t.Opaque != "" && (u.Block > 0 || t.Scalar == "double" || t.Scalar == "bool"):
		return u.unsupported("a picture in a block, or one of a type that GL lacks")
	case t.Numbers() > maxNumbers:
		return fmt.Errorf("%s: %s has %d numbers, and the limit for one uniform is %d; pass them as a picture", u.Place, u.Path, t.Numbers(), maxNumbers)
	}
	return nil
}

// Sampling returns how a sampler reads: as its @sampler says, or else with linear filtering and clamping to the edge.
// Integers are never filtered.
func (u Uniform) Sampling() (pixel.Sampling, error) {
	tag, given := u.Notes.Tag("sampler")
	s, err := pixel.ParseSampling("linear,normalized," + tag.Text)
	switch {
	case given && u.Type.Opaque != Sampler && u.Type.Opaque != SamplerState:
		return s, tag.Wrap(fmt.Errorf("%s is %v, not a sampler2D", u.Path, u.Type))
	case err != nil || !s.Normalized:
		return s, tag.Wrap(fmt.Errorf("%q is not made of: nearest, linear; clamp_to_edge, clamp, repeat, mirrored_repeat", tag.Text))
	}
	s.Linear = s.Linear && u.Type.Scalar == "float"
	return s, nil
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// imply gives the uniform an annotation that the user's own annotations override.
func (u *Uniform) imply(name, text string) {
	u.Notes.Tags = append([]signature.Tag{{Name: name, Text: text, Place: u.Place}}, u.Notes.Tags...)
}
