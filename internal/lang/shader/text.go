package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Text is GLSL as a compiler gets it. It has no #line directives, because compilers count those in different ways, so a
// compiler's line number is always the number of a line in the Text. Its first line is the #version.
type Text struct {
	files []source.File
	lines []textLine
	stage string // glslang's name for the stage, which compileStage sets
}

// textLine is a line of a Text, with the file and the line that it comes from.
type textLine struct {
	code      string   // the line without its comments
	comments  []string // those that start on the line
	file, row int
}

var (
	versionLine = regexp.MustCompile(`^\s*#\s*version\s+(\d+)\s*([a-z]*)`)
	// droppedLine matches #line, and the extensions for #include, whose work the loader has already done.
	droppedLine = regexp.MustCompile(`^\s*#\s*(?:line\s+\d+.*|extension\s+GL_(?:GOOGLE_include_directive|GOOGLE_cpp_style_line_directive|ARB_shading_language_include)\s*:\s*\w+)`)
)

// newText takes the comments out of a program's code, and moves the #version to the first line, before the macros of -D.
func newText(src *source.Source) *Text {
	t := &Text{files: src.Files, lines: []textLine{{row: 1}}}
	var whole strings.Builder
	for line := range src.Lines() {
		t.lines = append(t.lines, textLine{file: line.File, row: line.Row})
		whole.WriteString(line.Text + "\n")
	}
	t.setLines(1, whole.String())

	for i := range t.lines[1:] {
		line := &t.lines[i+1]
		if m := versionLine.FindStringSubmatch(line.code); m != nil && t.lines[0].code == "" {
			t.lines[0] = textLine{code: "#version " + m[1] + " " + m[2], file: line.file, row: line.row}
			line.code = line.code[len(m[0]):]
		}
		line.code = droppedLine.ReplaceAllString(line.code, "")
	}
	return t
}

// Flat returns a shader as a single file that needs no header and no -D. It keeps the comments.
func Flat(src *source.Source) string {
	var version, rest strings.Builder
	for line := range src.Lines() {
		switch {
		case !line.Commented && version.Len() == 0 && versionLine.MatchString(line.Text) && !strings.Contains(line.Text, "/*"):
			version.WriteString(line.Text + "\n")
		case !line.Commented:
			rest.WriteString(droppedLine.ReplaceAllString(line.Text, "") + "\n")
		default:
			rest.WriteString(line.Text + "\n")
		}
	}
	return version.String() + rest.String()
}

// setLines gives the lines from the index first on their code and comments from a text.
func (t *Text) setLines(first int, text string) {
	at := first
	var code strings.Builder
	for _, token := range source.Tokens(text) {
		breaks := strings.Count(token, "\n")
		if source.IsComment(token) {
			t.lines[at].comments = append(t.lines[at].comments, token)
			token = " " + strings.Repeat("\n", breaks)
		}
		code.WriteString(token)
		at += breaks
	}
	t.setCode(first, code.String())
}

// setCode replaces the code of the lines from the index first on. The text must not have more lines than that.
func (t *Text) setCode(first int, code string) {
	for line := range strings.Lines(code) {
		t.lines[first].code = strings.TrimSuffix(line, "\n")
		first++
	}
}

// edit rewrites the whole code. The change must keep the line breaks.
func (t *Text) edit(change func(code string) string) { t.setCode(0, change(t.String())) }

// replace replaces each match of a pattern by what a function makes of the match's groups.
func (t *Text) replace(pattern *regexp.Regexp, with func(groups []string) string) {
	t.edit(func(code string) string {
		return pattern.ReplaceAllStringFunc(code, func(match string) string {
			replacement := with(pattern.FindStringSubmatch(match))
			return replacement + strings.Repeat("\n", strings.Count(match, "\n")-strings.Count(replacement, "\n"))
		})
	})
}

var word = regexp.MustCompile(`\w+`)

// rename replaces whole words.
func (t *Text) rename(names map[string]string) {
	t.edit(func(code string) string {
		return word.ReplaceAllStringFunc(code, func(old string) string {
			if renamed, ok := names[old]; ok {
				return renamed
			}
			return old
		})
	})
}

// words returns the set of the words in some code.
func words(code string) map[string]bool {
	found := map[string]bool{}
	for _, w := range word.FindAllString(code, -1) {
		found[w] = true
	}
	return found
}

// insert adds generated text before the line with an index. The text counts as the lines from firstRow on of the file with an index.
func (t *Text) insert(at int, text string, file, firstRow int) {
	added := make([]textLine, strings.Count(text, "\n"))
	for i := range added {
		added[i] = textLine{file: file, row: firstRow + i}
	}
	t.lines = slices.Insert(t.lines, at, added...)
	t.setLines(at, text)
}

// insertGenerated is like insert, for a text that counts as the prelude's, which is the last of the files.
func (t *Text) insertGenerated(at int, text string) { t.insert(at, text, len(t.files)-1, 0) }

var directive = regexp.MustCompile(`^\s*#\s*(\w*)`)

// startOfDeclarations returns the index of the first line before which a declaration may be added. That is after the last
// #extension, and after any #if around it.
func (t *Text) startOfDeclarations() int {
	start := 1
	depth := 0
	pending := false
	for i, line := range t.lines {
		if m := directive.FindStringSubmatch(line.code); m != nil {
			pending = pending || m[1] == "extension"
			if strings.HasPrefix(m[1], "if") {
				depth++
			} else if m[1] == "endif" {
				depth--
			}
		}
		if pending && depth == 0 {
			start = i + 1
			pending = false
		}
	}
	return start
}

func (t *Text) clone() *Text {
	return &Text{files: t.files, lines: slices.Clone(t.lines), stage: t.stage}
}

// Version returns the number after #version, or zero.
func (t *Text) Version() int {
	m := versionLine.FindStringSubmatch(t.lines[0].code)
	if m == nil {
		return 0
	}
	version, _ := strconv.Atoi(m[1])
	return version
}

func (t *Text) isES() bool { return strings.HasSuffix(t.lines[0].code, " es") }

// SetVersion replaces the #version.
func (t *Text) SetVersion(version int) { t.lines[0].code = fmt.Sprintf("#version %d", version) }

func (t *Text) String() string {
	var text strings.Builder
	for _, line := range t.lines {
		text.WriteString(line.code + "\n")
	}
	return text.String()
}

// line returns the line with a number from 1, or the nearest line.
func (t *Text) line(number int) textLine { return t.lines[min(max(number, 1), len(t.lines))-1] }

// isGenerated reports whether the line with a number from 1 is not the user's.
func (t *Text) isGenerated(number int) bool { return t.files[t.line(number).file].IsBuiltIn() }

// place names the user's file and line for a line of the Text. A generated line counts as the main file's first.
func (t *Text) place(number int) string {
	if t.isGenerated(number) {
		return t.files[0].Path + ":1"
	}
	line := t.line(number)
	return fmt.Sprintf("%s:%d", t.files[line.file].Path, line.row)
}
