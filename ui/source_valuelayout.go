package ui

import (
	"fmt"
	"unicode/utf8"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	// leastValueColumns is the least room in which the start of a line's values is worth showing.
	leastValueColumns = 24
	// valueGap is the number of columns between code and values.
	valueGap = 2
	// valuesSign stands at the edge for values that have found no room.
	valuesSign = "="
)

// valueLayout finds room for the debugger's values without covering code. A line's values go after the line. If the line is too
// long, they go to the right of a line nearby, with their own line's number in front.
type valueLayout struct {
	view     *textView
	edge     int         // The first column that is out of sight.
	freeFrom map[int]int // The first free column of each row that holds values or a message.
}

// newValueLayout must be called in the text's own window.
func newValueLayout(view *textView, grid textGrid, marks []mark) valueLayout {
	right := imgui.WindowPos().X + imgui.WindowSize().X - imgui.CurrentStyle().ScrollbarSize()
	l := valueLayout{view: view, edge: int((right - grid.origin.X) / grid.cellSize.X), freeFrom: map[int]int{}}
	for _, m := range marks {
		l.freeFrom[m.Line] = l.edge
	}
	return l
}

// place sets the row and the column of each line's values, and shortens their text to fit.
func (l valueLayout) place(values []lineValues) {
	var displaced []*lineValues
	for i := range values {
		value := &values[i]
		column := l.view.codeLength(value.line) + valueGap
		if !l.fits(value.text, column) {
			displaced = append(displaced, value)
			continue
		}
		value.text = cutToLength(value.text, l.edge-column)
		value.row = value.line
		value.column = column
		l.freeFrom[value.row] = column + utf8.RuneCountInString(value.text) + valueGap
	}

	for _, value := range displaced {
		value.row, value.text = l.rowNearby(value.line, fmt.Sprintf("%d: %s", value.line, value.text))
		value.column = l.edge - utf8.RuneCountInString(value.text)
		l.freeFrom[value.row] = l.edge
	}
}

// fits reports whether enough of a text can be seen if it starts at a column.
func (l valueLayout) fits(text string, column int) bool {
	return l.edge-column >= min(utf8.RuneCountInString(text), leastValueColumns)
}

// rowNearby returns a row near a line that has room for a text, and as much of the text as fits there. It covers a comment only
// if it must. If no row has room, it returns the line itself and valuesSign.
func (l valueLayout) rowNearby(line int, text string) (row int, shown string) {
	first := int(l.view.FirstVisibleLine()) + 1
	last := min(int(l.view.LastVisibleLine()), len(l.view.syntax))
	wholeLength := func(row int) int { return len(l.view.syntax[row-1]) }
	for _, length := range []func(row int) int{wholeLength, l.view.codeLength} {
		for _, row := range []int{line + 1, line - 1, line + 2, line - 2} {
			if row < first || row > last {
				continue
			}
			if column := max(l.freeFrom[row], length(row)+valueGap); l.fits(text, column) {
				return row, cutToLength(text, l.edge-column)
			}
		}
	}
	return line, valuesSign
}
