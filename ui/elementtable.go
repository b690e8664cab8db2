package ui

import (
	"fmt"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/image/pixel"
)

const (
	// maxTableRows keeps the table short enough for a float32 to place every row to the pixel.
	maxTableRows    = 100_000
	maxTableColumns = 32
)

// elementSource describes the elements of a buffer or a picture to an elementTable.
type elementSource struct {
	size      pixel.Size // The height is 1 for a plain list.
	columns   int
	isPicture bool // The columns are channels.
	// load is told which elements are in sight, and returns a function that gives their text. An element that has not been read
	// yet has empty text.
	load func(from, to int) func(element, column int) string
	// picked is the element whose row is highlighted, or -1.
	picked int
	// onClick may be nil.
	onClick, onDoubleClick func(element int)
}

// elementTable lists elements, with a column for each component.
type elementTable struct {
	first int // The element in the first row.
}

// drawStartField lets the user choose the first element: by its index in a list, and by its position in a picture.
func (t *elementTable) drawStartField(ctx *drawContext, size pixel.Size) {
	t.first = min(t.first, size.Pixels()-1)
	position := [2]int32{int32(t.first % size.W), int32(t.first / size.W)}
	coloredText(dimColor, "from")
	imgui.SameLine()
	imgui.SetNextItemWidth(ctx.px(140))
	if size.H > 1 {
		imgui.InputInt2("##first", &position)
		tooltip("x and y")
	} else {
		imgui.InputIntV("##first", &position[0], maxTableRows, 0, 0)
	}
	x := min(max(int(position[0]), 0), size.W-1)
	y := min(max(int(position[1]), 0), size.H-1)
	t.first = y*size.W + x
}

func (t *elementTable) draw(ctx *drawContext, source elementSource) {
	source.columns = min(source.columns, maxTableColumns)
	const flags = imgui.TableFlagsRowBg | imgui.TableFlagsScrollY | imgui.TableFlagsScrollX
	id := fmt.Sprint("elements", source.columns, source.size.H > 1)
	if !imgui.BeginTableV(id, int32(source.columns+1), flags, imgui.Vec2{}, 0) {
		return
	}
	ctx.pushCodeFont()
	source.drawHeader()
	forVisibleRows(min(source.size.Pixels()-t.first, maxTableRows), func(from, to int) {
		text := source.load(t.first+max(from-1, 0), t.first+to)
		for element := t.first + from; element < t.first+to; element++ {
			source.drawRow(element, text)
		}
	})
	imgui.PopFont()
	imgui.EndTable()
}

// drawHeader names the columns as OpenCL C names the components of a vector.
func (s elementSource) drawHeader() {
	digitWidth := textWidth("0")
	imgui.TableSetupScrollFreeze(1, 1)
	if s.size.H > 1 {
		imgui.TableSetupColumnV("index    x,y", imgui.TableColumnFlagsWidthFixed, 19*digitWidth, 0)
	} else {
		imgui.TableSetupColumnV("index", imgui.TableColumnFlagsWidthFixed, 8*digitWidth, 0)
	}
	for c := range s.columns {
		name := fmt.Sprintf("s%x", c)
		if s.columns <= 4 && s.isPicture {
			name = "rgba"[c : c+1]
		} else if s.columns <= 4 {
			name = "xyzw"[c : c+1]
		}
		imgui.TableSetupColumnV(name, imgui.TableColumnFlagsWidthFixed, 15*digitWidth, 0)
	}
	imgui.TableHeadersRow()
}

func (s elementSource) drawRow(element int, text func(element, column int) string) {
	label := strconv.Itoa(element)
	if s.size.H > 1 {
		label = fmt.Sprintf("%-8d %d,%d", element, element%s.size.W, element/s.size.W)
	}
	imgui.TableNextRow()
	imgui.TableNextColumn()
	if imgui.SelectableBoolV(label, element == s.picked, imgui.SelectableFlagsSpanAllColumns, imgui.Vec2{}) && s.onClick != nil {
		s.onClick(element)
	}
	if imgui.IsItemHovered() && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
		s.onDoubleClick(element)
	}
	for c := range s.columns {
		imgui.TableNextColumn()
		plainText(text(element, c))
	}
}
