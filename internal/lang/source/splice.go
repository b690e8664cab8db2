package source

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a range of a text. An empty range is an insertion.
type Edit struct {
	Begin, End int
	Text       string
}

// Insertion returns the edit that inserts a text at an offset.
func Insertion(offset int, text string) Edit { return Edit{Begin: offset, End: offset, Text: text} }

// Splice returns a range of a text with edits applied. It leaves out an edit that overlaps an earlier edit. Insertions at the
// same offset keep their order.
func Splice(text string, begin, end int, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Begin-b.Begin, a.End-b.End) })
	var spliced strings.Builder
	for _, edit := range edits {
		if edit.Begin >= begin && edit.End <= end {
			spliced.WriteString(text[begin:edit.Begin])
			spliced.WriteString(edit.Text)
			begin = edit.End
		}
	}
	spliced.WriteString(text[begin:end])
	return spliced.String()
}
