package shader

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Text is GLSL as a driver gets it. It has no #line directives, because drivers count those in different ways, so a
// driver's line number is always the number of a line in the Text.
type Text struct {
	src   *source.Source
	lines []source.Line
}

var (
	versionLine = regexp.MustCompile(`^\s*(?:/\*.*\*/\s*)?#\s*version\s+(\d+)\s*([a-z]*)`)
	// droppedLine matches #line, and the extensions for #include, whose work the loader has already done.
	droppedLine = regexp.MustCompile(`^\s*#\s*(?:line\s+\d+.*|extension\s+GL_(?:GOOGLE_include_directive|GOOGLE_cpp_style_line_directive|ARB_shading_language_include)\s*:\s*\w+)`)
)

// NewText prepares a program for a driver. It moves the #version to the first line, before the macros of -D.
func NewText(src *source.Source) *Text {
	t := &Text{src: src, lines: []source.Line{{Row: 1}}}
	found := false
	for line := range src.Lines() {
		if m := versionLine.FindStringSubmatch(line.Text); m != nil && !line.Commented && line.File == 0 && !found {
			found = true
			t.lines[0] = line
			t.lines[0].Text = "#version " + m[1] + " " + m[2]
			line.Text = line.Text[len(m[0]):]
		} else if !line.Commented {
			line.Text = droppedLine.ReplaceAllString(line.Text, "")
		}
		t.lines = append(t.lines, line)
	}
	return t
}

// Version returns the number after #version, or zero.
func (t *Text) Version() (version int) {
	_, _ = fmt.Sscanf(t.lines[0].Text, "#version %d", &version)
	return version
}

// SetVersion replaces the #version.
func (t *Text) SetVersion(version int) { t.lines[0].Text = fmt.Sprintf("#version %d", version) }

func (t *Text) String() string {
	var text strings.Builder
	for _, line := range t.lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// origin returns the user's file and line for a line of the Text, counted from 1.
func (t *Text) origin(line int) (source.File, int) {
	l := t.lines[min(max(line, 1), len(t.lines))-1]
	return t.src.Files[l.File], l.Row
}

func (t *Text) place(line int) string {
	file, row := t.origin(line)
	return fmt.Sprintf("%s:%d", file.Path, row)
}

// diagnostics match Mesa's "0:12(5): error: text", NVIDIA's "0(12) : error C1008: text", and the "ERROR: 0:12: text" of
// drivers built on glslang. Mesa's column is ignored, because Mesa counts it after collapsing white space.
var diagnostics = []*regexp.Regexp{
	regexp.MustCompile(`^\d+:(?P<line>\d+)\(\d+\): (?:preprocessor )?(?P<kind>error|warning): (?P<text>.*)`),
	regexp.MustCompile(`^\d*\((?P<line>\d+)\) : (?:fatal )?(?P<kind>error|warning) \w+: (?P<text>.*)`),
	regexp.MustCompile(`^(?P<kind>ERROR|WARNING): \d+:(?P<line>\d+): (?P<text>.*)`),
}

// Explain rewrites a log as source.Explain does. It returns the whole log if the log has no error in a known form, as
// with a linker's log.
func (t *Text) Explain(log string) string {
	return cmp.Or(strings.Join(t.entries(log, "error"), "\n"), strings.TrimSpace(log))
}

// Warnings lists a log's warnings as "file:line: text".
func (t *Text) Warnings(log string) []string { return t.entries(log, "warning") }

func (t *Text) entries(log, kind string) (entries []string) {
	for line := range strings.Lines(log) {
		for _, form := range diagnostics {
			m := form.FindStringSubmatch(strings.TrimSpace(line))
			if m == nil || !strings.EqualFold(m[form.SubexpIndex("kind")], kind) {
				continue
			}
			number, _ := strconv.Atoi(m[form.SubexpIndex("line")])
			place := t.place(number)
			text := m[form.SubexpIndex("text")]
			file, row := t.origin(number)
			if kind == "error" {
				text = "error: " + text + file.Quote(row)
			}
			entries = append(entries, place+": "+text)
		}
	}
	return source.Abridged(entries, kind)
}
