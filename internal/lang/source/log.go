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
	`(\d+):(\d+):(\d+)(?: <Spelling=.*?:\d+>)?: (?:(?:fatal )?(error|warning|note): )?(.*)`)

// unmapped matches NVIDIA's diagnostics, which count the lines of the whole text and take no notice of #line.
var unmapped = regexp.MustCompile(`^<kernel>:(\d+):`)

var marker = regexp.MustCompile(markerPrefix + `\d+`)

// Explain rewrites a build log as "file:line:column: error: text" entries, each above its line of source.
// A log with no error in a known form comes back whole.
func (s *Source) Explain(log string) string {
	entries := s.diagnostics(log, "error", true)
	if len(entries) == 0 {
		return s.rename(strings.TrimSpace(log))
	}
	return strings.Join(entries, "\n")
}

// Warnings lists a build log's warnings as "file:line:column: text".
func (s *Source) Warnings(log string) []string { return s.diagnostics(log, "warning", false) }

func (s *Source) diagnostics(log, severity string, quoting bool) (entries []string) {
	for line := range strings.Lines(log) {
		m := diagnostic.FindStringSubmatch(unmapped.ReplaceAllStringFunc(strings.TrimSpace(line), s.applyMarkers))
		if m == nil || cmp.Or(m[1], m[5]) != severity {
			continue
		}
		if index, _ := strconv.Atoi(m[2]); index < len(s.Files) {
			file := s.Files[index]
			text := s.rename(m[6])
			row, _ := strconv.Atoi(m[3])
			if quoting {
				text = severity + ": " + text + file.Quote(row)
			}
			entries = append(entries, fmt.Sprintf("%s:%d:%s: %s", file.Path, row, m[4], text))
		}
	}
	return Abridged(entries, severity)
}

// Abridged keeps a compiler's first messages of a severity, and counts the rest.
func Abridged(entries []string, severity string) []string {
	if extra := len(entries) - maxDiagnostics; extra > 0 {
		entries = append(entries[:maxDiagnostics], fmt.Sprintf("and %d more %ss", extra, severity))
	}
	return entries
}

// applyMarkers turns "<kernel>:12:" into the place that the #line above it gives.
func (s *Source) applyMarkers(place string) string {
	row, _ := strconv.Atoi(unmapped.FindStringSubmatch(place)[1])
	lines := strings.Split(s.Text, "\n")
	for i := min(row-1, len(lines)) - 1; i >= 0; i-- {
		if first, file, ok := parseMarker(lines[i]); ok {
			return fmt.Sprintf("%s%d:%d:", markerPrefix, file, first+row-i-2)
		}
	}
	return place
}

// Renamed comes before the name of a per-pixel function, whose own name its kernel has.
const Renamed = "kernelscope_pixel_"

func (s *Source) rename(text string) string {
	text = strings.ReplaceAll(text, Renamed, "")
	return marker.ReplaceAllStringFunc(text, func(name string) string {
		if index, _ := strconv.Atoi(strings.TrimPrefix(name, markerPrefix)); index < len(s.Files) {
			return s.Files[index].Path
		}
		return name
	})
}

// Quote is a line of the file as it follows an error.
func (f File) Quote(row int) string {
	lines := strings.Split(f.Text, "\n")
	if row < 1 || row > len(lines) {
		return ""
	}
	return fmt.Sprintf("\n    %.160s", strings.TrimSpace(lines[row-1]))
}

// Mark is a message about a line of one file.
type Mark struct {
	Line, Column int // from 1; the column is zero if unknown
	Text         string
}

var afterPath = regexp.MustCompile(`^:(\d+)(?::(\d+))?(: )?`)

// Marks finds the lines of a message that name a place in the file.
func Marks(message, path string) (marks []Mark) {
	for line := range strings.Lines(message) {
		for from := 0; ; {
			i := strings.Index(line[from:], path)
			if i < 0 || path == "" {
				break
			}
			start := from + i
			from = start + len(path)
			m := afterPath.FindStringSubmatch(line[from:])
			if m == nil || start > 0 && line[start-1] != ' ' && line[start-1] != '(' {
				continue
			}
			mark := Mark{Text: strings.TrimSpace(line)}
			mark.Line, _ = strconv.Atoi(m[1])
			mark.Column, _ = strconv.Atoi(m[2])
			if m[3] != "" {
				mark.Text = strings.TrimPrefix(strings.TrimSpace(line[from+len(m[0]):]), "error: ")
			} else if rest, named := strings.CutPrefix(line[from+len(m[0]):], ") "); named { // as in "kernel k (my.cl:3) crashed"
				mark.Text = strings.TrimSpace(rest)
			}
			marks = append(marks, mark)
			break
		}
	}
	return marks
}
