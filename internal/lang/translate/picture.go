package translate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// pictureHandlePart is one of the values that stand for an image or a sampler of GLSL.
type pictureHandlePart uint8

const (
	noPart pictureHandlePart = iota
	imagePart
	samplerPart
	sizePart
	pictureParts
)

// pictureHandle is an image, a sampler, or an image with its sampler. A part that it lacks has no text.
type pictureHandle struct {
	parts [pictureParts]expression
	kind  pictureKind
}

// pictureKind is what the code that accesses a picture must know about it.
type pictureKind struct {
	cType  string
	format string // the qualifier, if it has one
	scalar string // float, int or uint
}

// isBuffer reports whether the picture is a buffer of integers, which atomic operations need.
func (k pictureKind) isBuffer() bool { return strings.HasSuffix(k.cType, "*") }

func kindOf(u shader.Uniform) pictureKind {
	kind := pictureKind{cType: "read_only image2d_t", format: u.Format, scalar: u.Type.Scalar}
	switch {
	case u.Atomic:
		kind.cType = "global " + u.Type.Scalar + " *"
	case u.Writes && u.Reads:
		kind.cType = "read_write image2d_t"
	case u.Writes:
		kind.cType = "write_only image2d_t"
	}
	return kind
}

// pictureOf resolves an image or a sampler, or a pointer to one.
func (f *function) pictureOf(id spirv.ID) pictureHandle {
	if known, isLocal := f.pictures[id]; isLocal {
		return known
	}
	switch in := f.definitions[id]; {
	case in.Op == spirv.OpNop:
		return f.globalPicture(id)
	case !f.isDeferred(in):
	case in.Op == spirv.OpLoad, in.Op == spirv.OpImage, in.Op == spirv.OpCopyObject:
		return f.pictureOf(in.Word(2))
	case in.Op == spirv.OpSampledImage:
		combined := f.pictureOf(in.Word(2))
		combined.parts[samplerPart] = f.pictureOf(in.Word(3)).parts[samplerPart]
		return combined
	}
	f.refuse("it has a picture in a struct, or chooses one while it runs")
	return pictureHandle{}
}

func (s *stage) globalPicture(id spirv.ID) pictureHandle {
	if known, made := s.pictures[id]; made {
		return known
	}
	i := s.uniformIndex(id, nil)
	s.require(i >= 0 && s.Declared[i].Type.Opaque != "" && s.Declared[i].Buffer == nil && s.Declared[i].Type.Opaque != shader.Attachment)
	u := s.Declared[i]
	if u.Atomic && u.Type.Scalar == "float" {
		s.refuse("it has an atomic operation on %s, which is an image of floats", u.Path)
	}

	p := pictureHandle{kind: kindOf(u)}
	add := func(part pictureHandlePart, path string) {
		v := p.newPart(part, u.Path)
		v.scope = supplied
		v.supply = func(k *kernel) string { return k.parameterFor(path).value().text }
		if part == sizePart {
			v.supply = func(k *kernel) string { return k.describing(path, "size", v.t).value().text }
		}
		p.parts[part] = s.newVariable(v).value()
	}
	option := slices.IndexFunc(s.program.Uniforms, func(other shader.Uniform) bool { return other.SamplerOf == u.Path })
	switch {
	case u.Type.Opaque == shader.SamplerState:
		add(samplerPart, u.Path)
	case option >= 0:
		add(samplerPart, s.program.Uniforms[option].Path)
	case u.Type.Opaque == shader.Sampler:
		sampling, _ := u.Sampling()
		p.parts[samplerPart] = code(s.constantSampler(sampling))
	}
	if u.Type.Opaque != shader.SamplerState {
		add(imagePart, u.Path)
		add(sizePart, u.Path)
	}
	s.pictures[id] = p
	return p
}

// newPart describes the variable for a part of a picture that has a name.
func (p pictureHandle) newPart(part pictureHandlePart, name string) variable {
	switch part {
	case samplerPart:
		return variable{name: name + "_sampler", t: intType, cType: "sampler_t", readOnly: true}
	case sizePart:
		return variable{name: name + "_size", t: intType.Vector(2), readOnly: true}
	}
	v := variable{name: name, t: intType, cType: p.kind.cType, readOnly: strings.HasPrefix(p.kind.cType, "read_only")}
	if p.kind.isBuffer() {
		v.space = "global"
	}
	return v
}

// addPictureParameter adds a parameter for each part that the argument has, and returns the picture as the function has it.
func (f *function) addPictureParameter(index int, name string, argument pictureHandle) pictureHandle {
	own := pictureHandle{kind: argument.kind}
	for part := imagePart; part < pictureParts; part++ {
		if argument.parts[part].text != "" {
			described := argument.newPart(part, name)
			described.scope = valueParameter
			if !described.readOnly {
				described.scope = referenceParameter
			}
			v := f.newVariable(described)
			f.parameters = append(f.parameters, parameter{variable: v, argument: index, part: part})
			own.parts[part] = v.value()
		}
	}
	return own
}

func (t *translator) constantSampler(how pixel.Sampling) string {
	words := strings.Split(how.String(), ",")
	name := clc.HelperPrefix + words[0] + "_" + words[2]
	return t.define(name, func() string {
		return fmt.Sprintf("constant sampler_t %s = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_%s | CLK_ADDRESS_%s;", name, strings.ToUpper(words[0]), strings.ToUpper(words[2]))
	})
}

// partOf returns a part that a picture must have.
func (f *function) partOf(p pictureHandle, part pictureHandlePart) expression {
	f.require(p.parts[part].text != "")
	return p.parts[part]
}
