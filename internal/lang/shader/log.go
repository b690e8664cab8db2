package shader

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// diagnostics match Mesa's "0:12(5): error: text", NVIDIA's "0(12) : error C1008: text", and glslang's "ERROR: 0:12: text".
// Mesa's column is ignored, because Mesa counts it after collapsing white space.
var diagnostics = []*regexp.Regexp{
	regexp.MustCompile(`^\d+:(?P<line>\d+)\(\d+\): (?:preprocessor )?(?P<kind>error|warning): (?P<text>.*)`),
	regexp.MustCompile(`^\d*\((?P<line>\d+)\) : (?:fatal )?(?P<kind>error|warning) \w+: (?P<text>.*)`),
	regexp.MustCompile(`^(?P<kind>ERROR|WARNING): \w+:(?P<line>\d+): (?:'' : +)?(?P<text>.*)`),
}

// Explain rewrites a log as source.Explain does. It returns the whole log if the log has no error in a known form, as
// with a linker's log.
func (t *Text) Explain(log string) string {
	return cmp.Or(strings.Join(t.entries(log, "error"), "\n"), withUsersNames(strings.TrimSpace(log)))
}

// Warnings lists a log's warnings about the user's lines, as "file:line: text".
func (t *Text) Warnings(log string) []string { return t.entries(log, "warning") }

func (t *Text) entries(log, kind string) (entries []string) {
	for line := range strings.Lines(log) {
		for _, form := range diagnostics {
			m := form.FindStringSubmatch(strings.TrimSpace(line))
			if m == nil || !strings.EqualFold(m[form.SubexpIndex("kind")], kind) {
				continue
			}
			number, _ := strconv.Atoi(m[form.SubexpIndex("line")])
			text := withUsersNames(m[form.SubexpIndex("text")])
			origin := t.line(number)
			switch {
			case text == "compilation terminated":
			case kind == "error":
				entries = append(entries, t.place(number)+": error: "+text+withUsersNames(t.files[origin.file].Quote(origin.row)))
			case !t.isGenerated(number):
				entries = append(entries, t.place(number)+": "+text)
			}
		}
	}
	return source.Abridged(entries, kind)
}
