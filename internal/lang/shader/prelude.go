package shader

import (
	"embed"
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
	uniformDeclaration = regexp.MustCompile(`\buniform\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s+(\w+)\s*(?:\[\s*\d+\s*\])?\s*;`)
)

// takeOverUniforms deletes the user's declarations of uniforms that the prelude supplies, and returns their names. A declaration
// stays if it has another type or an annotation. The prelude's line for that name is then left out of the returned lines.
func (t *Text) takeOverUniforms(prelude []string) (rest []string, taken map[string]bool) {
	supplied := map[string]bool{}
	for _, line := range prelude {
		if m := preludeDeclaration.FindStringSubmatch(line); m != nil {
			supplied[m[1]+" "+m[2]] = true
		}
	}

	taken = map[string]bool{}
	kept := map[string]bool{}
	for i := range t.lines {
		line := &t.lines[i]
		annotated := strings.Contains(strings.Join(line.comments, ""), "@")
		line.code = uniformDeclaration.ReplaceAllStringFunc(line.code, func(declaration string) string {
			m := uniformDeclaration.FindStringSubmatch(declaration)
			if annotated || !supplied[m[1]+" "+m[2]] {
				kept[m[2]] = true
				return declaration
			}
			taken[m[2]] = true
			return ""
		})
	}
	return slices.DeleteFunc(prelude, func(line string) bool { return kept[declaredName(line)] }), taken
}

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
