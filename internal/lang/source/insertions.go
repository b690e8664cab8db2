package source

import (
	"slices"
	"strings"
)

// Insertions collects pieces of text to add to some code. The zero value is empty.
type Insertions struct {
	pieces []insertion
}

type insertion struct {
	offset int
	text   string
}

// Add notes a piece to insert at an offset in the original code. Pieces at the same offset keep their order.
func (ins *Insertions) Add(offset int, text string) {
	ins.pieces = append(ins.pieces, insertion{offset, text})
}

// Apply returns the code with all pieces inserted.
func (ins *Insertions) Apply(code string) string {
	slices.SortStableFunc(ins.pieces, func(a, b insertion) int { return a.offset - b.offset })
	var out strings.Builder
	copied := 0
	for _, piece := range ins.pieces {
		out.WriteString(code[copied:piece.offset])
		out.WriteString(piece.text)
		copied = piece.offset
	}
	out.WriteString(code[copied:])
	return out.String()
}
