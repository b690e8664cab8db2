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
	vectorInput = regexp.MustCompile(`(?:\blayout\s*\([^)]*\)\s*)?(?:\b(?:smooth|noperspective|flat)\s+)?\bin\s+(?:(?:lowp|mediump|highp)\s+)?(vec[234])\s+(\w+)\s*;`)
	// feedbackNames are the samplers in which hosts give a shader its own last frame.
	feedbackNames = []string{"backbuffer", "u_backbuffer"}
)

func (c *compilation) applyPlain() {
	c.Form = Plain
	c.modernize(c.main, "in")
	c.main.replace(vectorInput, func(groups []string) string {
		if strings.HasPrefix(groups[2], "gl_") {
			return groups[0]
		}
		return fmt.Sprintf("%[1]s %[2]s = %[1]s(%[3]s);", groups[1], groups[2], quadValue(groups[2]))
	})

	prelude, declared := c.main.takeOverUniforms(append(c.shadertoyPrelude(), readPreludes("plain")...))
	after := ""
	if words(c.main.String())["ks_gl_FragColor"] {
		c.Entry = "ks_main"
		c.main.rename(map[string]string{"main": c.Entry})
		prelude = append(prelude, fragColor)
		after = fragColorMain
	}
	wanted := words(c.main.String() + after)
	maps.DeleteFunc(wanted, func(name string, _ bool) bool { return !declared[name] && !strings.HasPrefix(name, ownPrefix) })
	c.surround(c.main, neededLines(prelude, wanted), after)
	c.finish = c.bindPlainNames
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
