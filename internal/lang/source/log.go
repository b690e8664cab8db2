package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/problem"
)

const maxDiagnostics = 10

// diagnostic matches clang's "FILE:3:5: error: text" and PoCL's "error: FILE:3:5 <Spelling=...>: text".
var diagnostic = regexp.MustCompile(`^(?:(error|warning): )?\S*` + markerPrefix +
	`(\d+):(\d+):(\d+)(?: <Spelling=.*?:\d+>)?: (?:(?:fatal )?(error|warning|note): )?(.*)`)

// unmapped matches NVIDIA's diagnostics, which ignore #line and count the lines of the whole text.
var unmapped = regexp.MustCompile(`^<kernel>:(\d+):`)

var marker = regexp.MustCompile(markerPrefix + `\d+`)

// Explain rewrites a build log as "file:line:column: error: text" entries, each followed by its line of source.
// It returns the whole log if the log has no error in a known form.
func (s *Source) Explain(log string) string {
	entries := s.diagnostics(log, "error", true)
	if len(entries) == 0 {
		return s.RestoreNames(strings.TrimSpace(log))
	}
	return strings.Join(Abridged(s.withMacrosSuggested(entries), "error"), "\n")
}

// BuildError returns the error for a build of this source that has failed on a device. The log is what the compiler
// said, and its first line is the error's summary.
func (s *Source) BuildError(device, log string) error {
	return problem.WithLog(fmt.Sprintf("%s does not build on %s:", s.Name(), device), log)
}

// Warnings lists a build log's warnings as "file:line:column: text".
func (s *Source) Warnings(log string) []string {
	return Abridged(s.diagnostics(log, "warning", false), "warning")
}

func (s *Source) diagnostics(log, severity string, quoting bool) (entries []string) {
	for line := range strings.Lines(log) {
		m := diagnostic.FindStringSubmatch(unmapped.ReplaceAllStringFunc(strings.TrimSpace(line), s.applyMarkers))
		if m == nil || cmp.Or(m[1], m[5]) != severity {
			continue
		}
		if index, _ := strconv.Atoi(m[2]); index < len(s.Files) {
			file := s.Files[index]
			text := s.RestoreNames(m[6])
			row, _ := strconv.Atoi(m[3])
			if quoting {
				text = severity + ": " + text + file.Quote(row)
			}
			entries = append(entries, fmt.Sprintf("%s:%d:%s: %s", file.Path, row, m[4], text))
		}
	}
	return entries
}

// Abridged keeps a compiler's first few messages of one severity, and replaces the rest by a count.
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

// FunctionPrefix is put before the name of a per-pixel function, because the function's kernel takes the plain name.
const FunctionPrefix = "kernelscope_pixel_"

// generatedPrefix also matches the number that a name gets when its program is fused with others.
var generatedPrefix = regexp.MustCompile(FunctionPrefix + `(\d+_)?`)

// WithoutPrefixes gives the names of a per-pixel function's program as the user wrote them.
func WithoutPrefixes(text string) string { return generatedPrefix.ReplaceAllString(text, "") }

// RestoreNames replaces the generated names of files and functions in a message by the names that the user knows.
func (s *Source) RestoreNames(text string) string {
	return marker.ReplaceAllStringFunc(WithoutPrefixes(text), func(name string) string {
		if index, _ := strconv.Atoi(strings.TrimPrefix(name, markerPrefix)); index < len(s.Files) {
			return s.Files[index].Path
		}
		return name
	})
}

// Quote returns a line of the file, indented on a line of its own, to follow an error message.
func (f File) Quote(row int) string {
	lines := strings.Split(f.Text, "\n")
	if row < 1 || row > len(lines) {
		return ""
	}
	return fmt.Sprintf("\n    %.160s", strings.TrimSpace(lines[row-1]))
}
