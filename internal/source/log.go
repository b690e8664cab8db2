package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxDiagnostics = 10

// diagnostic matches clang's "FILE:3:5: error: text" and PoCL's "error: FILE:3:5 <Spelling=...>: text".
var diagnostic = regexp.MustCompile(`^(?:(error|warning): )?\S*` + markerPrefix +
	`(\d+):(\d+):(\d+)(?: <Spelling=[^ ]*>)?: (?:(?:fatal )?(error|warning|note): )?(.*)`)

var marker = regexp.MustCompile(markerPrefix + `\d+`)

// Explain rewrites a build log as "file:line:column: error: text" entries, each above its line of source.
// A log with no error in a known form comes back whole.
func (s *Source) Explain(log string) string {
	var entries []string
	for line := range strings.Lines(log) {
		m := diagnostic.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil || cmp.Or(m[1], m[5]) != "error" {
			continue
		}
		if index, _ := strconv.Atoi(m[2]); index < len(s.Files) {
			file := s.Files[index]
			row, _ := strconv.Atoi(m[3])
			entries = append(entries, fmt.Sprintf("%s:%d:%s: error: %s%s", file.Path, row, m[4], s.rename(m[6]), quote(file.Text, row)))
		}
	}
	if extra := len(entries) - maxDiagnostics; extra > 0 {
		entries = append(entries[:maxDiagnostics], fmt.Sprintf("and %d more errors", extra))
	}
	if len(entries) == 0 {
		return s.rename(strings.TrimSpace(log))
	}
	return strings.Join(entries, "\n")
}

func (s *Source) rename(text string) string {
	return marker.ReplaceAllStringFunc(text, func(name string) string {
		if index, _ := strconv.Atoi(strings.TrimPrefix(name, markerPrefix)); index < len(s.Files) {
			return s.Files[index].Path
		}
		return name
	})
}

func quote(text string, row int) string {
	lines := strings.Split(text, "\n")
	if row < 1 || row > len(lines) {
		return ""
	}
	return fmt.Sprintf("\n    %.160s", strings.TrimSpace(lines[row-1]))
}
