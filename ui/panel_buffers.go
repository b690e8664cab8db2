package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// buffersPanel lists the elements of a vertex buffer or of a simulation's state at the end of the frame. Once the user has
// chosen a node, it shows the arguments of that node's launches instead.
type buffersPanel struct {
	selected string // The name of the buffer that is listed while no node is chosen.
	table    elementTable
}

func (p *buffersPanel) draw(ctx *drawContext) {
	buffers := ctx.viewer.BufferTable.Buffers()
	if len(buffers) > 0 || ctx.viewer.Intermediates.Node() != nil {
		ctx.forceLayouts() // The elements must be asked for in each draw.
	}
	buffer := p.drawSourceChoice(ctx, buffers)

	switch {
	case ctx.viewer.Intermediates.Node() != nil:
		drawIntermediate(ctx, &p.table)
	case len(buffers) > 0:
		p.drawBuffer(ctx, buffer)
	default:
		wrappedText(dimColor, "Choose a node to see what each of its launches reads and writes: pictures, scratch, state, lists and vertices.")
	}
}

// drawSourceChoice lets the user choose one of the buffers, or a node. It returns the buffer that was chosen last, if any.
func (p *buffersPanel) drawSourceChoice(ctx *drawContext, buffers []debugger.Buffer) (buffer debugger.Buffer) {
	var names []string
	for _, b := range buffers {
		names = append(names, b.Name)
	}
	chosen := max(slices.Index(names, p.selected), 0)
	if len(buffers) == 0 {
		names = []string{"No node"}
	} else {
		buffer = buffers[chosen]
	}

	intermediates := ctx.viewer.Intermediates
	firstNode := len(names)
	var nodes []*workspace.Node
	for _, node := range ctx.viewer.Document.Nodes {
		if node == intermediates.Node() {
			chosen = len(names)
		} else if !node.Runs() || node.RunsOnGL() {
			continue
		}
		nodes = append(nodes, node)
		names = append(names, "Launches of "+node.Label())
	}

	switch picked := dropDown("array", names[chosen], names, ctx.px(200)); {
	case picked >= firstNode:
		intermediates.Select(nodes[picked-firstNode], 0)
	case picked >= 0:
		intermediates.Select(nil, 0)
		p.selected = names[picked]
	}
	return buffer
}

// drawBuffer lists a buffer of geometry or state. A click on a row picks the element whose printf calls are shown, and
// a double click steps through its work-item.
func (p *buffersPanel) drawBuffer(ctx *drawContext, buffer debugger.Buffer) {
	kind := "buffer"
	if buffer.IsVBO {
		kind = "VBO"
	}
	size := pixel.Size{W: buffer.Count, H: 1}
	imgui.SameLine()
	coloredText(dimColor, fmt.Sprintf("%s of %d × %s,", kind, buffer.Count, buffer.Type.Element()))
	imgui.SameLine()
	p.table.drawStartField(ctx, size)

	source := elementSource{size: size, columns: tableRowType(buffer).Width, picked: -1, onClick: ctx.viewer.Console.PickElement}
	source.load = func(from, to int) func(element, column int) string { return requestRows(ctx, buffer, from, to) }
	source.onDoubleClick = func(element int) {
		ctx.viewer.Graph.View(buffer.Node.Output(0))
		ctx.viewer.Debugger.DebugItem(kerneldebug.WithIndex(element))
	}
	if console := ctx.viewer.Console.Status(); console.Pixel != nil {
		source.picked = console.Element
	}
	p.table.draw(ctx, source)
}

// requestRows asks the viewer for a range of elements, and returns the text of the elements that it has read so far.
func requestRows(ctx *drawContext, buffer debugger.Buffer, from, to int) func(element, column int) string {
	rowType := tableRowType(buffer)
	loaded, data := ctx.viewer.BufferTable.Request(debugger.RowRange{Buffer: buffer.Name, From: from, To: to})
	return func(element, column int) string {
		offset := (element - loaded.From) * buffer.ElementBytes
		if loaded.Buffer != buffer.Name || element < loaded.From || offset+buffer.ElementBytes > len(data) {
			return ""
		}
		return binding.FormatScalar(data[offset+column*rowType.ScalarBytes():], rowType)
	}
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
	return rowType
}
