package shader

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// fragColorMain is the entry of a shader that writes gl_FragColor, whose own main has been renamed.
const fragColorMain = "void main() { ks_main(); ks_dst = ks_gl_FragColor; }\n"

// fragColor declares gl_FragColor as a variable, so that a pixel for which the shader sets nothing is transparent.
const fragColor = "vec4 ks_gl_FragColor = vec4(0);\n"

var (
	vectorInput = regexp.MustCompile(`(?:\blayout\s*\([^)]*\)\s*)?(?:\b(?:smooth|noperspective|flat)\s+)?\bin\s+(?:(?:lowp|mediump|highp)\s+)?(vec[234])\s+(\w+(?:\s*,\s*\w+)*)\s*;`)
	// fixedInput matches what the fixed pipeline of old GL gives a fragment shader.
	fixedInput = regexp.MustCompile(`\bgl_(?:TexCoord\s*\[\s*\d\s*\]|Color\b)`)
	// ownOutput matches the declaration of an output.
	ownOutput = regexp.MustCompile(`\bout\s+(?:\w+\s+)+\w+\s*;`)
	// numberedTexture matches glslViewer's names for its pictures.
	numberedTexture = regexp.MustCompile(`^u_tex\d$`)
	shadertoyName   = regexp.MustCompile(`^i[A-Z]`)
	// feedbackNames are the samplers in which hosts give a shader its own last frame.
	feedbackNames = []string{"backbuffer", "u_backbuffer"}
)

func (c *compilation) applyPlain() {
	c.Form = Plain
	if c.isVulkanGLSL { // It runs as its module would, and Vulkan has no uniforms like those of a prelude.
		return
	}
	c.modernize(c.main, "in")
	c.main.replace(vectorInput, func(groups []string) string {
		if strings.HasPrefix(groups[2], "gl_") {
			return groups[0]
		}
		variables := ""
		for _, name := range word.FindAllString(groups[2], -1) {
			variables += fmt.Sprintf("%[1]s %[2]s = %[1]s(%[3]s);", groups[1], name, quadValue(name))
		}
		return variables
	})
	c.main.replace(fixedInput, func(groups []string) string { return quadValue(groups[0]) })

	prelude, declared := c.main.takeOverUniforms(append(c.shadertoyPrelude(), readPreludes("plain")...))
	after := ""
	if c.main.writesFragColor() {
		c.Entry = "ks_main"
		c.main.rename(map[string]string{"main": c.Entry})
		prelude = append(prelude, fragColor)
		after = fragColorMain
	}
	wanted := words(c.main.String() + after)
	isShadertoy := wanted["mainImage"] // A host that takes a main beside mainImage declares Shadertoy's names itself.
	maps.DeleteFunc(wanted, func(name string, _ bool) bool {
		return !declared[name] && !strings.HasPrefix(name, ownPrefix) && (!isShadertoy || !shadertoyName.MatchString(name))
	})
	c.surround(c.main, neededLines(prelude, wanted), after)
	c.finish = c.bindPlainNames
}

// writesFragColor reports whether a modernized text gives its result in gl_FragColor. A shader for several versions of GLSL has
// both that and an output of its own, and chooses between them with #if or #define.
func (t *Text) writesFragColor() bool {
	code := t.String()
	return words(code)["ks_gl_FragColor"] && (!ownOutput.MatchString(code) || !ownOutput.MatchString(t.activeCode()))
}

// quadValue returns what a vertex shader that covers the picture with a quad would usually give an input of that name.
func quadValue(name string) string {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "pos"):
		return "vec4(gl_FragCoord.xy / ks_resolution * 2.0 - 1.0, 0, 1)"
	case strings.Contains(name, "col"):
		return "vec4(1)"
	case strings.Contains(name, "normal"):
		return "vec4(0, 0, 1, 0)"
	}
	return "vec4(gl_FragCoord.xy / ks_resolution, 0, 1)"
}

// bindPlainNames binds the sizes of pictures, as in glslViewer's u_tex0Resolution, and the shader's own last frame.
func (c *compilation) bindPlainNames(*declarations) error {
	sortNumberedTextures(c.Uniforms)
	for i := range c.Uniforms {
		u := &c.Uniforms[i]
		picture, isResolution := strings.CutSuffix(u.Path, "Resolution")
		isPicture := func(other Uniform) bool { return other.Path == picture && other.Type.Opaque == Sampler }
		switch {
		case isResolution && u.Type.Numbers() == 2 && slices.ContainsFunc(c.Uniforms, isPicture):
			u.imply("bind", "size:"+UsersName(picture))
		case u.Type.Opaque == Sampler && slices.Contains(feedbackNames, u.Path):
			u.imply("bind", "previous,seed=zero")
		}
	}
	return nil
}

// sortNumberedTextures puts u_tex0, u_tex1 and so on in the order of their numbers, which is the order of their inputs.
func sortNumberedTextures(uniforms []Uniform) {
	var places []int
	var textures []Uniform
	for i, u := range uniforms {
		if numberedTexture.MatchString(u.Path) {
			places = append(places, i)
			textures = append(textures, u)
		}
	}
	slices.SortFunc(textures, func(a, b Uniform) int { return strings.Compare(a.Path, b.Path) })
	for i, place := range places {
		uniforms[place] = textures[i]
	}
}
