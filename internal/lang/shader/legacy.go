package shader

import (
	"regexp"
	"strings"
)

// desktopVersion is the GLSL that older shaders and GLSL ES are built as. It is that of the oldest GL which can run shaders.
const desktopVersion = 440

// laterKeywords are ordinary names in GLSL 1.20 or in GLSL ES 1.00, and reserved in the desktopVersion.
var laterKeywords = strings.Fields(`active buffer coherent common filter input output partition patch precise readonly resource restrict
	sample shared subroutine superp writeonly`)

// keywordsSince130 are like laterKeywords, for a shader that is older still.
var keywordsSince130 = strings.Fields("centroid flat noperspective smooth")

var (
	esExtension   = regexp.MustCompile(`#[ \t]*extension\s+GL_(OES_standard_derivatives|EXT_shader_texture_lod|EXT_draw_buffers|EXT_frag_depth)\b.*`)
	firstData     = regexp.MustCompile(`\bgl_FragData\s*\[\s*0\s*\]`)
	textureAsName = regexp.MustCompile(`\btexture\b(\s*\()?`)
)

// modernize rewrites a stage from an older GLSL, or from GLSL ES, into the desktopVersion. varying is what that keyword means
// in the stage.
func (c *compilation) modernize(t *Text, varying string) {
	version := t.Version()
	names := map[string]string{
		"varying": varying, "gl_FragColor": "ks_gl_FragColor", "texture2DLod": "textureLod", "texture2DProj": "textureProj",
		"texture2DLodEXT": "textureLod", "texture2DGradEXT": "textureGrad",
	}
	if !c.isVulkanGLSL {
		names["texture2D"] = "texture"
	}
	if version < 310 || version == 330 {
		for _, keyword := range laterKeywords {
			names[keyword] = ownPrefix + keyword
		}
	}
	if c.Form == Shadertoy || t.isES() { // GLSL ES 3.00 has freed this name, which Mesa takes for a layout.
		names["packed"] = ownPrefix + "packed"
	}
	if version >= 400 && version < 430 {
		names["buffer"] = ownPrefix + "buffer"
	}
	if version < 130 && c.Form != Shadertoy {
		for _, keyword := range keywordsSince130 {
			names[keyword] = ownPrefix + keyword
		}
		t.replace(textureAsName, func(groups []string) string {
			if groups[1] == "" {
				return ownPrefix + groups[0]
			}
			return groups[0]
		})
	}
	t.replace(esExtension, func([]string) string { return "" })
	t.replace(firstData, func([]string) string { return "gl_FragColor" })
	if version == 100 || t.isES() || c.Form == Shadertoy {
		t.defineESMacros(names)
	}
	t.rename(names)

	if version <= 100 || t.isES() {
		c.ZeroesVariables = true
		t.edit(withZeroedVariables)
		t.edit(withZeroedInnerAggregates)
	}
	if version < desktopVersion {
		t.SetVersion(desktopVersion)
	}
}

// esMacros are defined in WebGL. Their names are reserved in desktop GLSL.
var esMacros = strings.Fields("GL_ES GL_OES_standard_derivatives GL_EXT_shader_texture_lod")

// defineESMacros defines a stand-in for each of the esMacros that a text uses, and adds the stand-ins to the names to replace.
func (t *Text) defineESMacros(names map[string]string) {
	used := words(t.String())
	for _, macro := range esMacros {
		if used[macro] {
			names[macro] = ownPrefix + macro
			t.insertGenerated(1, "#define "+names[macro]+" 1\n")
		}
	}
}
