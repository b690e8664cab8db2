package source

import (
	"iter"
	"strconv"
	"strings"
)

// Line is a line of a program's Text, and the file and line number that it comes from.
type Line struct {
	Text      string
	File, Row int
	Commented bool // it starts inside a comment
}

// Lines yields the lines of Text, without the #line directives that the loader has added.
func (s *Source) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var next Line
		for text := range strings.Lines(s.Text) {
			if row, file, ok := parseMarker(text); ok && file >= 0 && file < len(s.Files) {
				next.Row = row
				next.File = file
				continue
			}
			next.Text = strings.TrimSuffix(text, "\n")
			if !yield(next) {
				return
			}
			next.Row++
			next.Commented = endsInComment(next.Text, next.Commented)
		}
	}
}

// TextBefore returns the start of Text, up to the first place where it holds a line of a file. A comment that is open there is
// closed. It reports false if Text does not hold the line.
func (s *Source) TextBefore(path string, row int) (before string, found bool) {
	var text strings.Builder
	for line := range s.Lines() {
		if s.Files[line.File].Path == path && line.Row == row {
			if line.Commented {
				text.WriteString("*/")
			}
			return text.String(), true
		}
		text.WriteString(line.Text + "\n")
	}
	return "", false
}

// LineCount returns the number of the file's last line.
func (f File) LineCount() int { return strings.Count(strings.TrimSuffix(f.Text, "\n"), "\n") + 1 }

// SplitPlace takes FILE:LINE apart. It reports false if the text does not end in a line's number.
func SplitPlace(place string) (path string, line int, ok bool) {
	colon := strings.LastIndex(place, ":")
	line, err := strconv.Atoi(place[colon+1:])
	if colon < 0 || err != nil {
		return "", 0, false
	}
	return place[:colon], line, true
}
