// Package shader finds the uniforms of a GL compute shader, from GLSL or SPIR-V, and describes them as a kernel's
// signature. It calls no GL.
//
// A Text is GLSL as a driver gets it. Text.Reflect and FromModule each return a Shader, which lists every Uniform, and
// Shader.Kernel turns that into a signature.Kernel.
package shader

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/usage"
)

// maxNumbers limits the scalars in one uniform, because each of them gets a slider.
const maxNumbers = 1024

// Shader describes what one compute shader takes.
type Shader struct {
	File, Place string // Place is the file and line of main.
	Notes       signature.Notes
	Uniforms    []Uniform
	Blocks      []Block
	Dims        int
	Group       [3]int
}

// Block is a uniform block.
type Block struct{ Binding, Bytes int }

// Uniform is an image, a sampler or a value, on its own or in a struct or block.
type Uniform struct {
	Path    string // its name in GL, such as Params.gain
	Place   string
	Notes   signature.Notes
	Type    Type
	Initial []float64 // nil without an initialiser
	Bound   usage.Axis

	Reads, Writes bool   // of an image or sampler
	Format        string // an image's qualifier, if it has one

	Slot
}

// Slot is where a uniform's value goes. The zero Slot is nowhere, as for a uniform that the driver has optimised away.
type Slot struct {
	Located  bool
	Location int
	Unit     int // of an image or sampler

	Block                             int // the block's number in Shader.Blocks, from 1; zero outside a block
	Offset, ArrayStride, MatrixStride int
	RowMajor                          bool
}

func (u Uniform) unsupported(what string) error {
	return fmt.Errorf("%s: %s is %s, which a node cannot supply; it takes image2D and sampler2D, and uniforms of numbers, vectors and matrices",
		u.Place, u.Path, what)
}

func (u Uniform) check() error {
	t := u.Type
	switch {
	case t.Opaque != "" && t.Length > 0:
		return u.unsupported("an array of " + t.Opaque)
	case t.Opaque != "" && t.Opaque != Image && t.Opaque != Sampler:
		return u.unsupported("of type " + t.String())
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
	case given && u.Type.Opaque != Sampler:
		return s, tag.Wrap(fmt.Errorf("%s is %v, not a sampler2D", u.Path, u.Type))
	case err != nil || !s.Normalized:
		return s, tag.Wrap(fmt.Errorf("%q is not made of: nearest, linear; clamp_to_edge, clamp, repeat, mirrored_repeat", tag.Text))
	}
	s.Linear = s.Linear && u.Type.Scalar == "float"
	return s, nil
}

var notWord = regexp.MustCompile(`\W+`)

// Kernel returns the shader as a kernel with a parameter for each uniform, in order. The kernel is named after the
// file, because every shader's function is called main.
func (s *Shader) Kernel() signature.Kernel {
	file := filepath.Base(s.File)
	k := signature.Kernel{
		Name: cmp.Or(notWord.ReplaceAllString(strings.TrimSuffix(file, filepath.Ext(file)), "_"), "shader"), Place: s.Place, Notes: s.Notes,
		Language: source.GLSL, FromShader: true, Dims: s.Dims, DependsOnWorkGroup: true, MaxGroup: s.Group[0] * s.Group[1], RequiredGroup: [2]int(s.Group[:2]),
	}
	// GL drops a store outside the image, so any shader can be rounded up to whole groups.
	k.Notes.Tags = append(slices.Clip(k.Notes.Tags), signature.Tag{Name: "checks_bounds", Place: s.Place})

	// A parameter is named after the last part of its uniform's path, unless that would be ambiguous.
	nameCount := map[string]int{}
	for _, u := range s.Uniforms {
		nameCount[lastName(u.Path)]++
	}
	for _, u := range s.Uniforms {
		name := lastName(u.Path)
		if nameCount[name] > 1 || strings.Contains(u.Path, "[") {
			name = strings.Trim(notWord.ReplaceAllString(u.Path, "_"), "_")
		}
		k.Params = append(k.Params, u.param(name))
	}
	return k
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func (u Uniform) param(name string) signature.Param {
	p := signature.Param{Name: name, Place: u.Place, Notes: u.Notes, Facts: usage.Facts{Bound: u.Bound}, Declared: strings.TrimSpace(u.Format + " " + u.Type.String())}
	if u.Type.Opaque != "" {
		p.Type = signature.Type{Base: "image2d_t", Width: 1, Access: "read_only"}
		p.Texel = "f"
		p.Format, _ = pixel.ParseFormat(u.Format)
		if u.Writes && u.Reads {
			p.Type.Access = "read_write"
		} else if u.Writes {
			p.Type.Access = "write_only"
		}
		return p
	}

	p.Type = signature.Type{Base: u.Type.Scalar, Width: u.Type.Numbers()}
	var implied []signature.Tag // The file's own annotations come after these, and so override them.
	imply := func(name, text string) {
		implied = append(implied, signature.Tag{Name: name, Text: text, Place: u.Place})
	}
	if u.Type.Scalar == "bool" {
		p.Type.Base = "int"
		imply("range", "0 1")
		if p.Type.Width == 1 {
			imply("menu", "Off, On")
		}
	}
	if start := u.defaultValue(); start != nil {
		imply("default", u.Type.format(start))
		p.Zeroed = !u.Notes.Has("default") && slices.Max(start) == 0 && slices.Min(start) == 0
	}
	p.Notes.Tags = slices.Concat(implied, u.Notes.Tags)
	return p
}

// defaultValue returns the uniform's initialiser. Without one it returns the identity for a matrix and false for a
// bool, and otherwise nil, which leaves the value to be guessed from the name.
func (u Uniform) defaultValue() []float64 {
	t := u.Type
	start := make([]float64, t.Numbers())
	switch {
	case u.Initial != nil:
		copy(start, u.Initial)
	case t.Columns > 1:
		for i := range start {
			if i%t.Rows == i/t.Rows%t.Columns {
				start[i] = 1
			}
		}
	case t.Scalar != "bool":
		return nil
	}
	return start
}

func (t Type) format(numbers []float64) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.FormatFloat(n, 'g', -1, 64)
		if t.Scalar == "float" {
			words[i] = strconv.FormatFloat(n, 'g', -1, 32)
		}
	}
	return strings.Join(words, ",")
}
