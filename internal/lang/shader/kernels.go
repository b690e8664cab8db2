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
	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/lang/usage"
)

var notWord = regexp.MustCompile(`\W+`)

// Name returns the name of the program's node. That is its file's, because nearly every shader's function is called main.
func (p *Program) Name() string {
	if p.Source.Function != "" && p.Source.Function != "main" && p.Source.Function == p.Main.Entry.Name {
		return p.Source.Function
	}
	file := filepath.Base(p.Source.Name())
	return cmp.Or(notWord.ReplaceAllString(strings.TrimSuffix(file, filepath.Ext(file)), "_"), "shader")
}

// nameParameters names each parameter after the last part of its uniform's path, unless that would be ambiguous.
func (p *Program) nameParameters() {
	shortName := func(u Uniform) string {
		if u.Buffer != nil {
			return u.Buffer.Name
		}
		return UsersName(lastName(u.Path))
	}
	nameCount := map[string]int{}
	for _, u := range p.Uniforms {
		nameCount[shortName(u)]++
	}

	taken := map[string]bool{}
	for i := range p.Uniforms {
		u := &p.Uniforms[i]
		name := shortName(*u)
		if nameCount[name] > 1 || strings.Contains(u.Path, "[") {
			name = u.Path
		}
		if notWord.MatchString(name) {
			name = strings.Trim(notWord.ReplaceAllString(name, "_"), "_")
		}
		for name == "" || taken[name] {
			name += "_"
		}
		taken[name] = true
		u.Name = name
	}
}

// Kernels describes the program as GL runs it. There is a kernel for each pass, with a parameter for each of the Uniforms.
func (p *Program) Kernels() []signature.Kernel { return p.KernelsNamed(p.Name()) }

// KernelsNamed is Kernels with another name for the first kernel.
func (p *Program) KernelsNamed(name string) []signature.Kernel {
	k := signature.Kernel{Name: name, Place: p.Place, Notes: p.Notes, Language: source.GLSL, FromShader: true, Fragment: p.IsFragment(), Dims: 2}
	// A store outside the image is dropped, so any shader can be rounded up to whole groups.
	k.Notes.Tags = append(slices.Clip(k.Notes.Tags), signature.Tag{Name: "checks_bounds", Place: p.Place})
	if k.Fragment {
		k.Notes.Tags = append(k.Notes.Tags, signature.Tag{Name: "writes_all", Place: p.Place})
	} else {
		group := p.Main.Entry.Group
		k.Dims = p.Main.Dimensions(p.Main.Entry)
		k.DependsOnWorkGroup = true
		k.MaxGroup = group[0] * group[1]
		k.RequiredGroup = [2]int(group[:2])
	}

	writesPicture := slices.ContainsFunc(p.Uniforms, func(u Uniform) bool { return u.Writes && u.Buffer == nil })
	for _, u := range p.Uniforms {
		k.Params = append(k.Params, u.param(writesPicture))
	}
	if p.Passes == nil {
		return []signature.Kernel{k}
	}
	return p.passKernels(k)
}

// param describes the uniform as a parameter. writesPicture tells whether the shader has an output that is no buffer.
func (u Uniform) param(writesPicture bool) signature.Param {
	p := signature.Param{Name: u.Name, Place: u.Place, Facts: usage.Facts{Bound: u.Bound}, Declared: strings.TrimSpace(u.Format + " " + u.Type.String())}
	switch u.Type.Opaque {
	case "":
		u.describeValue(&p)
	case Buffer, Counter:
		u.describeBuffer(&p, writesPicture)
	case SamplerState:
		sampling, _ := u.Sampling()
		p.Type = signature.Type{Base: "sampler_t", Width: 1}
		u.imply("default", sampling.String())
		u.imply("normalized", "")
	default:
		p.Type = signature.Type{Base: "image2d_t", Width: 1, Access: "read_only"}
		p.Texel = "f"
		p.Format, _ = pixel.ParseFormat(u.Format)
		if u.Writes && u.Reads {
			p.Type.Access = "read_write"
		} else if u.Writes {
			p.Type.Access = "write_only"
		}
	}
	p.Notes = u.Notes
	return p
}

func (u *Uniform) describeValue(p *signature.Param) {
	p.Type = signature.Type{Base: u.Type.Scalar, Width: u.Type.Numbers()}
	if start := u.defaultValue(); start != nil {
		p.Zeroed = !u.Notes.Has("default") && slices.Max(start) == 0 && slices.Min(start) == 0
		u.imply("default", u.Type.format(start))
	}
	if u.Type.Scalar == "bool" {
		p.Type.Base = "int"
		u.imply("range", "0 1")
		if p.Type.Width == 1 {
			u.imply("menu", "Off, On")
		}
	}
}

// describeBuffer describes a pointer. An open array of numbers binds as a kernel's pointer does, unless it is written beside a
// picture. Any other buffer is a list if it is only read, and otherwise keeps its contents from frame to frame, as in GL.
func (u *Uniform) describeBuffer(p *signature.Param, writesPicture bool) {
	layout := u.Buffer
	p.Type = layout.Element
	if layout.Element.Base == "" {
		p.Type = signature.Type{Base: u.Name + "_words", Width: 1}
		p.StructName = p.Type.Base
		p.Bytes = layout.Stride
	}
	p.Type.Pointer = true
	p.Type.Space = "global"
	p.Type.Const = !u.Writes
	p.OnlyRead = !u.Writes
	if layout.Header > 0 && u.Writes {
		u.imply("header", fmt.Sprint(layout.Header))
	}

	switch {
	case layout.Count > 0 && u.Writes:
		u.imply("bind", fmt.Sprint("state,count=", layout.Count))
	case layout.Count > 0:
		p.LeastLength = layout.Count
		u.imply("bind", "list")
	case u.Writes && (writesPicture || p.Type.Opaque()):
		u.imply("bind", "state")
	case u.Writes && !u.Reads:
		u.imply("bind", "output")
	}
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

// Discards reports whether a fragment shader may leave a pixel unwritten.
func (p *Program) Discards() bool {
	return p.Vertex != nil || p.Main.Has(func(op spirv.Op) bool {
		return op == spirv.OpKill || op == spirv.OpTerminateInvocation || op == spirv.OpDemoteToHelperInvocation
	})
}
