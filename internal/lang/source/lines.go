package source

import (
	"iter"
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
