package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	textedit "github.com/AllenDang/cimgui-go/ImGuiColorTextEdit"
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/ui/highlight"
)

// textLeftMargin is the margin of ImGuiColorTextEdit, which offers no way to ask for it.
const textLeftMargin = 10

// syntaxColors holds the packed colour of each highlight.Kind.
var syntaxColors = [...]uint32{
	highlight.Plain:       packColor(rgb(0xdcdfe4), 1),
	highlight.Keyword:     packColor(rgb(0xc792ea), 1),
	highlight.Type:        packColor(rgb(0x56c8d8), 1),
	highlight.BuiltIn:     packColor(rgb(0x6cb6ff), 1),
	highlight.Number:      packColor(rgb(0xb5cea8), 1),
	highlight.String:      packColor(rgb(0x98c379), 1),
	highlight.Comment:     packColor(rgb(0x808a9d), 1),
	highlight.Annotation:  packColor(rgb(0x98c379), 1),
	highlight.Directive:   packColor(rgb(0xf08d85), 1),
	highlight.Punctuation: packColor(rgb(0xa3abbb), 1),
}

// textView is the text widget of one buffer. ImGuiColorTextEdit knows neither OpenCL C nor error messages, so textView
// recolours the glyphs that the widget has drawn, and paints the messages over them.
type textView struct {
	*textedit.TextEditor
	path      string
	revision  int   // The buffer's revision when the text was loaded.
	undoIndex int32 // The widget's position in its undo history when the text was last read. Any edit changes it.
	text      string
	syntax    [][]highlight.Kind // By line and column.
	built     builtLineMap
}

func newTextView(buffer *editor.Buffer) *textView {
	v := &textView{TextEditor: textedit.NewTextEditor()}
	v.SetLanguageDefinition(textedit.C) // This tells the widget how to comment out lines.
	v.SetPalette(textedit.Dark)
	v.SetShowWhitespacesEnabled(false)
	v.SetTabSize(highlight.TabSize)
	v.SetLineSpacing(1.2)
	v.SetReadOnlyEnabled(buffer.ReadOnly)
	v.load(buffer)
	return v
}

func (v *textView) load(buffer *editor.Buffer) {
	v.SetText(buffer.Text)
	v.path = buffer.Path
	v.revision = buffer.Revision
	v.undoIndex = 0
	v.text = buffer.Text
	v.syntax = highlight.Classify(v.path, v.text)
}

// reload loads the buffer's text again, and keeps the cursor and the scroll position.
func (v *textView) reload(buffer *editor.Buffer) {
	top := v.FirstVisibleLine()
	line, column := v.cursor()
	v.load(buffer)
	v.moveCursor(line, column)
	v.SetViewAtLine(top, textedit.FirstVisibleLine)
}

// cursor returns the cursor's line and column, counted from 1.
func (v *textView) cursor() (line, column int) {
	var lineIndex, columnIndex int32
	v.CursorPosition(&lineIndex, &columnIndex)
	return int(lineIndex) + 1, int(columnIndex) + 1
}

// moveCursor puts the cursor at a line, and at a byte in that line. Both count from 1, and are clamped to the text.
func (v *textView) moveCursor(line, column int) {
	line = min(max(line, 1), int(v.LineCount()))
	offset := min(max(column-1, 0), len(v.lineText(line)))
	v.SetCursorPosition(int32(line-1), int32(offset))
}

// showLine puts the cursor at the start of a line. If the line is out of sight or nearly so, it scrolls the line to the middle.
func (v *textView) showLine(line int) {
	v.moveCursor(line, 1)
	if index := int32(line - 1); index <= v.FirstVisibleLine() || index >= v.LastVisibleLine()-1 {
		v.SetViewAtLine(index, textedit.Centered)
	}
}

// codeLength returns the column at which a line's code ends, before any comment. The line counts from 1.
func (v *textView) codeLength(line int) int {
	kinds := v.syntax[line-1]
	if comment := slices.Index(kinds, highlight.Comment); comment >= 0 && kinds[len(kinds)-1] != highlight.Punctuation {
		return max(comment-1, 0)
	}
	return len(kinds)
}

// lineText returns the line of that number, counted from 1. It returns an empty string if there is no such line.
func (v *textView) lineText(number int) string {
	for line := range strings.SplitSeq(v.text, "\n") {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}

// takeEdit returns the text, and reports whether the user has edited it since the last call.
func (v *textView) takeEdit() (text string, edited bool) {
	edited = v.UndoIndex() != v.undoIndex
	if edited {
		v.undoIndex = v.UndoIndex()
		v.text = v.Text()
		v.syntax = highlight.Classify(v.path, v.text)
	}
	return v.text, edited
}

// textGrid says where the widget's characters lie in the window.
type textGrid struct {
	origin, cellSize imgui.Vec2
}

// corner returns the top left corner of the cell at a line and a column, which count from 0.
func (g textGrid) corner(line, column int) imgui.Vec2 {
	return g.origin.Add(imgui.Vec2{X: float32(column) * g.cellSize.X, Y: float32(line) * g.cellSize.Y})
}

// row returns the corners of a line across the whole of the current window. The line counts from 1.
func (g textGrid) row(line int) (from, to imgui.Vec2) {
	from = imgui.Vec2{X: imgui.WindowPos().X, Y: g.corner(line-1, 0).Y}
	return from, from.Add(imgui.Vec2{X: imgui.WindowSize().X, Y: g.cellSize.Y})
}

// cellAt returns the line, from 1, and the column, from 0, at a position in the window.
func (g textGrid) cellAt(position imgui.Vec2) (line, column int) {
	offset := position.Sub(g.origin)
	return int(math.Floor(float64(offset.Y/g.cellSize.Y))) + 1, int(math.Floor(float64(offset.X / g.cellSize.X)))
}

// draw draws the text, and reports whether the widget has the keyboard. It calls drawOver in the widget's own window. The
// code font must be selected.
func (v *textView) draw(buffer *editor.Buffer, drawOver func(textGrid)) (hasKeyboard bool, grid textGrid) {
	if v.revision != buffer.Revision {
		v.reload(buffer)
	}
	id := fmt.Sprintf("text%p", v)
	hasKeyboard = v.RenderV(id, false, imgui.Vec2{}, false)

	// Beginning a child with the same ID enters the widget's own window again.
	imgui.BeginChildStrV(id, imgui.Vec2{}, 0, imgui.WindowFlagsHorizontalScrollbar|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoNavInputs)
	defer imgui.EndChild()
	gutterWidth := textLeftMargin + textWidth(fmt.Sprintf(" %d ", v.LineCount()))
	grid = textGrid{
		origin:   imgui.WindowPos().Add(imgui.Vec2{X: gutterWidth - imgui.ScrollX(), Y: -imgui.ScrollY()}),
		cellSize: imgui.Vec2{X: textWidth("#"), Y: imgui.TextLineHeight() * v.LineSpacing()},
	}
	v.recolorGlyphs(imgui.WindowDrawList(), grid)
	drawOver(grid)
	return hasKeyboard, grid
}

// drawVertex has the memory layout of ImDrawVert.
type drawVertex struct {
	position, uv imgui.Vec2
	color        uint32
}

// isGlyph reports whether four vertices form an upright rectangle that shows a rectangle of the font's texture. The
// vertices of a solid shape all have the same texture coordinates.
func isGlyph(quad []drawVertex) bool {
	topEdge := quad[0].uv.Y == quad[1].uv.Y && quad[0].uv.X != quad[1].uv.X
	rightEdge := quad[1].uv.X == quad[2].uv.X && quad[1].uv.Y != quad[2].uv.Y
	return topEdge && rightEdge && quad[0].position.X == quad[3].position.X
}

// recolorGlyphs gives each glyph that the widget has drawn the syntax colour of the cell in which the glyph lies.
func (v *textView) recolorGlyphs(list *imgui.DrawList, grid textGrid) {
	memory, bytes := list.GetVertexBuffer()
	vertices := unsafe.Slice((*drawVertex)(memory), bytes/int(unsafe.Sizeof(drawVertex{})))
	for i := 0; i+3 < len(vertices); i++ {
		quad := vertices[i : i+4]
		if !isGlyph(quad) {
			continue
		}
		i += 3

		centre := quad[0].position.Add(quad[2].position).Mul(0.5).Sub(grid.origin)
		line := int(centre.Y / grid.cellSize.Y)
		column := int(centre.X / grid.cellSize.X)
		if centre.X >= 0 && line >= 0 && line < len(v.syntax) && column < len(v.syntax[line]) {
			for k := range quad {
				quad[k].color = syntaxColors[v.syntax[line][column]]
			}
		}
	}
}

// drawMarks draws the marks on the visible lines. Only the first mark of a line has its message written out, and
// only if the debugger's values have not taken that room.
func (v *textView) drawMarks(t *theme, grid textGrid, marks []mark, linesWithValues []int) {
	list := imgui.WindowDrawList()
	hasMessage := map[int]bool{}
	for _, m := range marks {
		line := m.Line - 1
		if line < int(v.FirstVisibleLine()) || line > int(v.LastVisibleLine()) || line >= len(v.syntax) {
			continue
		}
		from, to := grid.row(m.Line)

		if !hasMessage[line] {
			hasMessage[line] = true
			list.AddRectFilled(from, to, packColor(m.color, 0.13))
			list.AddRectFilled(from, imgui.Vec2{X: from.X + t.px(4), Y: to.Y}, packColor(m.color, 1))
			if !slices.Contains(linesWithValues, m.Line) {
				list.AddTextVec2(grid.corner(line, len(v.syntax[line])+2), packColor(m.color, 0.9), m.Text)
			}
		}
		if m.Column > 0 {
			v.underlineWord(t, grid, m)
		}
		if imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(from, to) {
			drawMarkTooltip(m)
		}
	}
}

// underlineWord underlines the word that starts at a mark's column, or a single character if no word starts there.
func (v *textView) underlineWord(t *theme, grid textGrid, m mark) {
	text := v.lineText(m.Line)
	start := min(m.Column-1, len(text))
	rest := text[start:]
	length := max(len(rest)-len(strings.TrimLeftFunc(rest, source.InWord)), 1)
	column := highlight.ColumnAfter(text[:start], 0)

	// The grid counts lines from 0, so m.Line is the line below the mark.
	from := grid.corner(m.Line, column).Sub(t.xy(0, 2))
	to := grid.corner(m.Line, column+length)
	imgui.WindowDrawList().AddRectFilled(from, to, packColor(m.color, 1))
}

func drawMarkTooltip(m mark) {
	if imgui.BeginTooltip() {
		imgui.PushTextWrapPosV(40 * imgui.FontSize())
		coloredText(m.color, m.Text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}
