package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/ui/highlight"
)

// The widget counts in lines and columns. The methods in this file let its callers use offsets in the text.

// cursorOffset returns the offset of the cursor.
func (v *textView) cursorOffset() int {
	line, column := v.cursor()
	return v.offsetAt(line, column-1)
}

// offsetAt returns the offset of the character in a cell, or that of the line's end. The line counts from 1, and the column from 0.
func (v *textView) offsetAt(line, column int) (offset int) {
	for text := range strings.Lines(v.text) {
		line--
		if line <= 0 {
			return offset + highlight.OffsetOfColumn(strings.TrimSuffix(text, "\n"), column)
		}
		offset += len(text)
	}
	return offset
}

// cellOf returns the line and the column of an offset, which both count from 0.
func (v *textView) cellOf(offset int) (line, column int) {
	line, bytes := source.LineAndColumn(v.text, offset)
	return line - 1, highlight.ColumnAfter(v.text[offset-bytes+1:offset], 0)
}

// cornerOf returns the top left corner of the character at an offset.
func (v *textView) cornerOf(grid textGrid, offset int) imgui.Vec2 {
	return grid.corner(v.cellOf(offset))
}

// selectSpan selects a part of the text, and leaves the cursor at its end.
func (v *textView) selectSpan(span editor.Span) {
	startLine, startByte := source.LineAndColumn(v.text, span.Start)
	endLine, endByte := source.LineAndColumn(v.text, span.End)
	v.SelectRegion(int32(startLine-1), int32(startByte-1), int32(endLine-1), int32(endByte-1))
}

// selectedText returns an empty text if nothing is selected.
func (v *textView) selectedText() string {
	if !v.AnyCursorHasSelection() {
		return ""
	}
	return captureClipboard(v.Copy)
}

// replace changes a part of the text as one step of the widget's undo history. takeEdit then returns the new text.
func (v *textView) replace(span editor.Span, with string) {
	v.selectSpan(span)
	if with == "" {
		captureClipboard(v.Cut)
	} else {
		supplyClipboard(with, v.Paste)
	}
}
