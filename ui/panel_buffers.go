package ui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
)

const (
	// maxTableRows keeps the table short enough for a float32 to place every row to the pixel.
	maxTableRows    = 100_000
	maxTableColumns = 32
)

// buffersPanel lists the elements of a vertex buffer, or of a buffer that holds a simulation's state.
type buffersPanel struct {
	selected     string // The name of the buffer that is listed.
	firstElement int32  // The element in the table's first row.
}

func (p *buffersPanel) draw(ctx *drawContext) {
	buffers := ctx.viewer.BufferTable.Buffers()
	if len(buffers) == 0 {
		wrappedText(dimColor, "The vertex buffers and the state of a geometry kernel or a simulation are listed here, element by element.")
		return
	}
	buffer := p.drawBufferChoice(ctx, buffers)
	rowType := tableRowType(buffer)

	const flags = imgui.TableFlagsRowBg | imgui.TableFlagsScrollY | imgui.TableFlagsScrollX
	if imgui.BeginTableV(fmt.Sprint("elements", rowType.Width), int32(rowType.Width+1), flags, imgui.Vec2{}, 0) {
		ctx.pushCodeFont()
		p.drawHeader(rowType.Width)
		p.drawRows(ctx, buffer, rowType)
		imgui.PopFont()
		imgui.EndTable()
	}
}

// drawBufferChoice lets the user choose a buffer and the first element to list. It returns the buffer.
func (p *buffersPanel) drawBufferChoice(ctx *drawContext, buffers []debugger.Buffer) debugger.Buffer {
	var names []string
	for _, buffer := range buffers {
		names = append(names, buffer.Name)
	}
	buffer := buffers[max(slices.Index(names, p.selected), 0)]
	if picked := dropDown("array", buffer.Name, names, ctx.px(200)); picked >= 0 {
		p.selected = names[picked]
	}

	kind := "buffer"
	if buffer.IsVBO {
		kind = "VBO"
	}
	elementType := signature.Type{Base: buffer.Type.Base, Width: buffer.Type.Width}
	imgui.SameLine()
	coloredText(dimColor, fmt.Sprintf("%s of %d × %v, from", kind, buffer.Count, elementType))

	imgui.SameLine()
	imgui.SetNextItemWidth(ctx.px(140))
	imgui.InputIntV("##first", &p.firstElement, maxTableRows, 0, 0)
	p.firstElement = min(max(p.firstElement, 0), int32(buffer.Count-1))
	return buffer
}

// tableRowType returns the type as which the table reads an element. The type's width is the number of columns.
func tableRowType(buffer debugger.Buffer) signature.Type {
	rowType := buffer.Type
	switch {
	case !rowType.Numeric(): // The element is a struct, and floats are the best guess at its fields.
		rowType = signature.Type{Base: "float", Width: buffer.ElementBytes / 4}
	case rowType.Width == 1: // An element may consist of several scalars.
		rowType.Width = buffer.ElementBytes / rowType.ScalarBytes()
	}
	rowType.Width = min(rowType.Width, maxTableColumns)
	return rowType
}

// drawHeader names the columns as OpenCL C names the components of a vector.
func (*buffersPanel) drawHeader(components int) {
	digitWidth := textWidth("0")
	imgui.TableSetupScrollFreeze(1, 1)
	imgui.TableSetupColumnV("index", imgui.TableColumnFlagsWidthFixed, 8*digitWidth, 0)
	for c := range components {
		name := fmt.Sprintf("s%x", c)
		if components <= 4 {
			name = "xyzw"[c : c+1]
		}
		imgui.TableSetupColumnV(name, imgui.TableColumnFlagsWidthFixed, 15*digitWidth, 0)
	}
	imgui.TableHeadersRow()
}

// drawRows draws the rows that are in sight, and asks the viewer for their data. A row stays empty until its data has
// been read. A click on a row picks the element whose printf calls are shown.
func (p *buffersPanel) drawRows(ctx *drawContext, buffer debugger.Buffer, rowType signature.Type) {
	first := int(p.firstElement)
	console := ctx.viewer.Console.Status()
	forVisibleRows(min(buffer.Count-first, maxTableRows), func(from, to int) {
		ctx.forceLayouts()
		wanted := debugger.RowRange{Buffer: buffer.Name, From: first + max(from-1, 0), To: first + to}
		loaded, data := ctx.viewer.BufferTable.Request(wanted)

		for element := first + from; element < first+to; element++ {
			imgui.TableNextRow()
			imgui.TableNextColumn()
			picked := console.Pixel != nil && console.Element == element
			if imgui.SelectableBoolV(strconv.Itoa(element), picked, imgui.SelectableFlagsSpanAllColumns, imgui.Vec2{}) {
				ctx.viewer.Console.PickElement(element)
			}

			offset := (element - loaded.From) * buffer.ElementBytes
			if loaded.Buffer != buffer.Name || element < loaded.From || offset+buffer.ElementBytes > len(data) {
				continue
			}
			for c := range rowType.Width {
				imgui.TableNextColumn()
				plainText(binding.FormatScalar(data[offset+c*rowType.ScalarBytes():], rowType))
			}
		}
	})
}
