package shader

import (
	"regexp"
	"slices"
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
	if !vulkanOnly.MatchString(t.String()) {
		names["texture2D"] = "texture"
	}
	if version < 310 || version == 330 {
		for _, keyword := range laterKeywords {
			names[keyword] = ownPrefix + keyword
		}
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
	t.rename(names)

	if version <= 100 || t.isES() {
		c.ZeroesVariables = true
		t.edit(withZeroedVariables)
	}
	if version < desktopVersion {
		t.SetVersion(desktopVersion)
	}
}

var plainType = regexp.MustCompile(`^(float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?)$`)

// withZeroedVariables gives an initialiser of zeros to each variable of a built-in type that has none, as WebGL does.
func withZeroedVariables(code string) string {
	tokens := codeTokens(code)
	text := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i].text
	}

	var out strings.Builder
	copied := 0
	depth := 0
	for i := 0; i < len(tokens); i++ {
		before := i - 1
		if slices.Contains([]string{"lowp", "mediump", "highp"}, text(before)) {
			before--
		}
		startsStatement := strings.Contains("{};", text(before)) || text(before) == "(" && text(before-1) == "for"
		switch {
		case text(i) == "{" && (depth == 0 && text(i-1) != ")" || text(i-1) == "struct" || text(i-2) == "struct"):
			i = closing(tokens, i) // Members have no initialisers.
		case text(i) == "{":
			depth++
		case text(i) == "}":
			depth--
		case startsStatement && plainType.MatchString(text(i)):
			for _, end := range uninitializedNames(tokens, i+1) {
				out.WriteString(code[copied:end] + " = " + text(i) + "(0)")
				copied = end
			}
		}
	}
	return out.String() + code[copied:]
}

// uninitializedNames reads the declarators from an index on. It returns the offset after each name that has nothing after it.
func uninitializedNames(tokens []token, name int) (ends []int) {
	for name+1 < len(tokens) && word.MatchString(tokens[name].text) && tokens[name+1].text != "(" {
		end := name + 1
		for end < len(tokens) && tokens[end].text != "," && tokens[end].text != ";" {
			end = closing(tokens, end) + 1
		}
		if end == name+1 {
			ends = append(ends, tokens[name].end)
		}
		if end >= len(tokens) || tokens[end].text == ";" {
			break
		}
		name = end + 1
	}
	return ends
}
