package shader

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// A prelude has one declaration on each line. A line is added to a shader only if the shader, or a line that is added, uses the
// name that it declares.
//
//go:embed prelude
var preludes embed.FS

// ownPrefix starts the names that a prelude keeps apart from the user's, and the user's names that are keywords in later GLSL.
const ownPrefix = "ks_"

// ifUsedTag marks a uniform of a prelude that is no parameter unless the code reaches it.
const ifUsedTag = "if_used"

// UsersName returns a name without the prefix that keeps it apart from other names.
func UsersName(name string) string { return strings.TrimPrefix(name, ownPrefix) }

func withUsersNames(text string) string { return word.ReplaceAllStringFunc(text, UsersName) }

func withoutTag(tags []signature.Tag, name string) []signature.Tag {
	return slices.DeleteFunc(slices.Clone(tags), func(tag signature.Tag) bool { return tag.Name == name })
}

// readPreludes returns the lines of some preludes.
func readPreludes(names ...string) (lines []string) {
	for _, name := range names {
		text, _ := preludes.ReadFile("prelude/" + name + ".glsl")
		lines = slices.AppendSeq(lines, strings.Lines(string(text)))
	}
	return lines
}

var (
	preludeDeclaration = regexp.MustCompile(`^(?:(?:uniform|const|in|out) )?(#define|\w+) (\w+)`)
	// uniformDeclaration has groups for all that comes before the names, for the type, and for the names with their lengths.
	uniformDeclaration = regexp.MustCompile(`((?:\blayout\s*\([^)]*\)\s*)?\buniform\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s+)([\w\s,\[\]]+);`)
	annotation         = regexp.MustCompile(`\B@\w`)
	vectorType         = regexp.MustCompile(`^vec[234]$`)
	mouseName          = regexp.MustCompile(`^(?i:(?:[iu]_?)?mouse)$`)
)

// takeOverUniforms deletes the user's declarations of uniforms that the prelude supplies, and returns their names. A declaration
// stays if it has another type or an annotation. The returned prelude lacks the lines for the names that the user still declares.
func (t *Text) takeOverUniforms(prelude []string) (rest []string, taken map[string]bool) {
	supplied := map[string]string{}
	for _, line := range prelude {
		if m := preludeDeclaration.FindStringSubmatch(line); m != nil {
			supplied[m[2]] = m[1]
		}
	}

	taken = map[string]bool{}
	for i := range t.lines {
		line := &t.lines[i]
		if annotation.MatchString(strings.Join(line.comments, " ")) {
			continue
		}
		line.code = uniformDeclaration.ReplaceAllStringFunc(line.code, func(declaration string) string {
			m := uniformDeclaration.FindStringSubmatch(declaration)
			glslType := m[2]
			var kept []string
			replacement := ""
			for declarator := range strings.SplitSeq(m[3], ",") {
				name := word.FindString(declarator)
				switch {
				case supplied[name] == glslType:
					taken[name] = true
				case mouseName.MatchString(name) && vectorType.MatchString(glslType) && name == strings.TrimSpace(declarator):
					// A uniform would get the pointer by its name, but with y counted from the top.
					replacement += fmt.Sprintf("%[1]s %[2]s = %[1]s(%[3]s); ", glslType, name, mouseValue(name))
				default:
					kept = append(kept, declarator)
				}
			}
			if kept != nil {
				replacement += m[1] + strings.Join(kept, ",") + ";"
			}
			return replacement
		})
	}
	return t.withoutOwnNames(prelude), taken
}

// mouseValue returns the vec4 of the common prelude from which a name for the pointer takes its value.
func mouseValue(name string) string {
	switch name {
	case "iMouse":
		return "ks_last_drag"
	case "mouse":
		return "ks_hover / vec4(ks_resolution, 1, 1)"
	}
	return "ks_hover"
}

// withoutOwnNames removes the lines of a prelude whose names the text declares too, as variables or as macros.
func (t *Text) withoutOwnNames(prelude []string) []string {
	code := t.String()
	declared := findDeclarations(t, code)
	isDeclared := func(line string) bool {
		_, found := declared.named["."+declaredName(line)]
		return found
	}
	if slices.ContainsFunc(prelude, isDeclared) {
		declared = findDeclarations(t, t.activeCode())
	}

	macros := map[string]bool{}
	for _, m := range macroDefinition.FindAllStringSubmatch(code, -1) {
		macros[m[2]] = macros[m[2]] || m[1] == ""
	}
	return slices.DeleteFunc(prelude, func(line string) bool {
		return isDeclared(line) || strings.HasPrefix(line, "#define") && macros[declaredName(line)]
	})
}

// macroDefinition matches a #define. Its first group is empty unless an #if or an #undef stands just before it.
var macroDefinition = regexp.MustCompile(`(#\s*(?:if|undef).*\s*)?#\s*define\s+(\w+)`)

func declaredName(preludeLine string) string {
	if m := preludeDeclaration.FindStringSubmatch(preludeLine); m != nil {
		return m[2]
	}
	return ""
}

// neededLines returns the lines of a prelude that declare the wanted names, with the earlier lines that those lines need.
func neededLines(prelude []string, wanted map[string]bool) string {
	var needed []string
	for _, line := range slices.Backward(prelude) {
		if wanted[declaredName(line)] {
			needed = append(needed, line)
			code, _, _ := strings.Cut(line, "//")
			for name := range words(code) {
				wanted[name] = true
			}
		}
	}
	slices.Reverse(needed)
	return strings.Join(needed, "")
}

// surround adds generated text before and after the user's, and keeps a copy in the prelude's file.
func (c *compilation) surround(t *Text, before, after string) {
	index := len(c.Files) - 1
	file := &c.Files[index]
	firstRow := strings.Count(file.Text, "\n") + 1
	file.Text += before + after
	t.insert(t.startOfDeclarations(), before, index, firstRow)
	t.insert(len(t.lines), after, index, firstRow+strings.Count(before, "\n"))
}

// surroundAsNeeded is surround with those lines of a prelude that the user's text and the text after it need.
func (c *compilation) surroundAsNeeded(t *Text, prelude []string, after string, always ...string) {
	prelude, _ = t.takeOverUniforms(prelude)
	c.surround(t, neededLines(prelude, words(t.String()+after+strings.Join(always, " "))), after)
}
