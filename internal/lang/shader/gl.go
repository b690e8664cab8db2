package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// quadVertexShader covers the picture with a strip of two triangles.
const quadVertexShader = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0, 1); }\n"

// FilterPrecision says how exactly a GL driver's linear filter reads the centre of a pixel.
type FilterPrecision bool

// A GPU filters with weights in steps of 1/256, so a read at a pixel's centre gives exactly that pixel. Shaders rely on that.
// With weights in floats, a trace of the neighbours would come with it.
const (
	SteppedWeights FilterPrecision = false
	FloatWeights   FilterPrecision = true
)

// filteredReads holds the function through which flipped.glsl reads pictures.
var filteredReads = map[FilterPrecision]string{
	SteppedWeights: "vec4 ks_filtered(sampler2D s, vec2 p) { return textureLod(s, p, 0.0); }\n",
	FloatWeights: "vec4 ks_filtered(sampler2D s, vec2 p) { vec2 at = p * vec2(textureSize(s, 0)); " +
		"bool centred = all(lessThan(abs(fract(at) - 0.5), vec2(1.0 / 512.0))) && p == clamp(p, 0.0, 1.0); " +
		"return centred ? texelFetch(s, ivec2(at), 0) : textureLod(s, p, 0.0); }\n",
}

// VertexTextForGL returns the vertex shader that GL runs before a fragment shader. The caller may change the result.
func (p *Program) VertexTextForGL(filtering FilterPrecision) *Text {
	if p.Vertex != nil {
		return p.flipped(p.Vertex.Text, "", filtering)
	}
	text := &Text{files: p.Files, lines: []textLine{p.Main.Text.lines[0]}}
	text.insertGenerated(1, quadVertexShader)
	return text
}

var fragCoordDeclaration = regexp.MustCompile(`\blayout\s*\([^)]*\)\s*in\s+vec4\s+gl_FragCoord\s*;`)

// TextForGL returns the main stage as GL must build it. The caller may change the result.
func (p *Program) TextForGL(filtering FilterPrecision) *Text {
	if !p.IsFragment() {
		return p.Main.Text.clone()
	}

	// GL takes a texture's first row for its bottom row, so the origin is the opposite of the one that the shader wants.
	var layout []string
	if !p.Main.Entry.OriginUpperLeft {
		layout = append(layout, "origin_upper_left")
	}
	if p.Main.Entry.PixelCenterInteger {
		layout = append(layout, "pixel_center_integer")
	}
	redeclared := ""
	if layout != nil {
		redeclared = fmt.Sprintf("layout(%s) in vec4 gl_FragCoord;\n", strings.Join(layout, ", "))
	}
	return p.flipped(p.Main.Text, redeclared, filtering)
}

// flipped returns a copy of a text that reads its pictures from the bottom row up, with one more declaration at its start.
func (p *Program) flipped(text *Text, declaration string, filtering FilterPrecision) *Text {
	t := text.clone()
	if p.ZeroesVariables {
		t.edit(withZeroedOuterAggregates)
	}
	t.replace(fragCoordDeclaration, func([]string) string { return "" })
	prelude := readPreludes("flipped")
	names := map[string]string{}
	for _, line := range prelude {
		if name := declaredName(line); name != "" {
			names[strings.TrimPrefix(name, "ks_gl_")] = name
		}
	}
	t.rename(names)
	prelude = slices.Insert(prelude, 0, filteredReads[filtering])
	t.insertGenerated(t.startOfDeclarations(), declaration+neededLines(prelude, words(t.String())))
	return t
}

// notFlipped matches the ways to read a picture that have no stand-in for a fragment shader on GL.
var notFlipped = regexp.MustCompile(`\b(textureProj(Offset|LodOffset|Grad|GradOffset)|textureGatherOffsets?|[iu]sampler2D|[iu]?image2D)\b`)

// WhyNotGL returns the reason why no GL driver can run the program, or nil.
func (p *Program) WhyNotGL() error {
	if text := p.Main.Text; text != nil {
		code := text.String()
		switch {
		case p.isVulkanGLSL:
			return fmt.Errorf("%s is GLSL for Vulkan, which GL does not take", p.Source.Name())
		case p.IsFragment() && notFlipped.MatchString(code):
			line := 1 + strings.Count(code[:notFlipped.FindStringIndex(code)[0]], "\n")
			return fmt.Errorf("%s: on GL, a fragment shader cannot use %s", text.place(line), notFlipped.FindString(code))
		}
		return nil
	}

	if p.IsFragment() {
		return fmt.Errorf("%s is a fragment shader, and on GL only a compute shader can be a module", p.Source.Name())
	}
	for i, u := range p.Uniforms {
		clashes := func(other Uniform) bool {
			return other.Unit == u.Unit && (u.Type.Opaque != "" && other.Type.Opaque == u.Type.Opaque || u.Block > 0 && other.Block > 0 && other.Block != u.Block)
		}
		switch earlier := slices.IndexFunc(p.Uniforms[:i], clashes); {
		case u.isPushConstant || u.Set > 0 || u.Type.Opaque == Texture || u.Type.Opaque == SamplerState:
			return fmt.Errorf("%s has push constants, descriptor sets or separate samplers, which are Vulkan's", p.Source.Name())
		case u.Type.Opaque == "" && u.Block == 0 && !u.Located:
			return fmt.Errorf("%s: %s has no location; give it layout(location = N)", p.Source.Name(), u.Path)
		case earlier >= 0:
			return fmt.Errorf("%s: %s and %s both have binding %d; give each its own, with layout(binding = N)", p.Source.Name(), p.Uniforms[earlier].Path, u.Path, u.Unit)
		}
	}
	return nil
}

// UsesSubgroups reports whether the program has a subgroup operation, or asks about its subgroup.
func (p *Program) UsesSubgroups() bool {
	for id := range p.Main.Uses {
		if which, _ := p.Main.BuiltInOf(id); which >= spirv.SubgroupSize && which <= spirv.SubgroupLocalInvocationID {
			return true
		}
	}
	return p.Main.Has(spirv.Op.IsSubgroup)
}
