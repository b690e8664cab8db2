package ui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"

	"example.com/kernelscope/app"
)

// graphPanel draws the inputs and the nodes as boxes, joined by wires. A box's ID in imnodes is its index in Viewer.Boxes.
type graphPanel struct {
	pinY map[pinID]float32 // The vertical position of each pin in the window.

	// The boxes are arranged in two layouts in a row after each change, because their sizes are known only in the second.
	arrangedFor string // A description of the graph and the panel at the last arrangement.
	sizesKnown  bool   // The boxes' sizes were known at the last arrangement.

	menuBox    string // The name of the box whose menu is open.
	pressedBox int32  // The box on which the left button went down, if onBox is set.
	onBox      bool
}

func (p *graphPanel) draw(ctx *drawContext) {
	boxes := ctx.viewer.Boxes()
	panelSize := imgui.ContentRegionAvail()

	imnodes.BeginNodeEditor()
	p.pinY = map[pinID]float32{}
	for i, box := range boxes {
		p.drawBox(ctx, int32(i), box)
	}
	wires := wiresOf(boxes)
	for _, w := range wires {
		p.drawWire(ctx, w, len(boxes))
	}
	hovered := imnodes.IsEditorHovered()
	p.drawHint(ctx, panelSize)
	imnodes.EndNodeEditor()

	description := fmt.Sprint(ctx.scale, panelSize, describeGraph(boxes))
	if description != p.arrangedFor || !p.sizesKnown {
		p.sizesKnown = description == p.arrangedFor
		p.arrangedFor = description
		p.arrange(ctx, boxes, panelSize)
	}

	p.connectDraggedWire(ctx, boxes)
	if hovered {
		p.handleButtons(ctx, boxes)
		p.handleWheel(ctx)
	}
	p.drawMenus(ctx, boxes)
}

func (*graphPanel) drawHint(ctx *drawContext, panelSize imgui.Vec2) {
	const hint = "Click to view  ·  drag a pin to wire  ·  right-click for more"
	position := imgui.WindowPos().Add(panelSize).Sub(ctx.xy(10, 22))
	position.X -= textWidth(hint)
	imgui.WindowDrawList().AddTextVec2(position, packColor(dimColor, 0.7), hint)
}

// arrange moves the boxes into their columns, and pans so that the viewed box is in sight.
func (*graphPanel) arrange(ctx *drawContext, boxes []app.Box, panelSize imgui.Vec2) {
	sizes := make([]imgui.Vec2, len(boxes))
	for i := range boxes {
		sizes[i] = imnodes.GetNodeDimensions(int32(i))
	}

	positions, panX := arrangeBoxes(boxes, sizes, panelSize, ctx.xy(44, 8))
	for i, position := range positions {
		imnodes.SetNodeGridSpacePos(int32(i), position)
	}
	imnodes.EditorContextResetPanning(imgui.Vec2{X: panX})
}

// connectDraggedWire makes the connection, if the user has just dragged a wire between two pins.
func (*graphPanel) connectDraggedWire(ctx *drawContext, boxes []app.Box) {
	var start, end int32
	if !imnodes.IsLinkCreatedBoolPtr(&start, &end) {
		return
	}
	from := pinID(start)
	to := pinID(end)
	if int(max(from.box(), to.box())) < len(boxes) {
		ctx.viewer.Graph.Connect(boxes[from.box()].Outs[from.row()].Ref, boxes[to.box()].Node, to.row())
	}
}

// handleButtons views a box that is clicked, and opens a menu on a right click.
func (p *graphPanel) handleButtons(ctx *drawContext, boxes []app.Box) {
	var hoveredBox int32
	overBox := imnodes.IsNodeHovered(&hoveredBox) && int(hoveredBox) < len(boxes)
	switch {
	case imgui.IsMouseClickedBool(imgui.MouseButtonLeft):
		p.pressedBox = hoveredBox
		p.onBox = overBox
	case imgui.IsMouseReleased(imgui.MouseButtonLeft) && !mouseDragged() && p.onBox && int(p.pressedBox) < len(boxes):
		clickBox(ctx, boxes[p.pressedBox])
	case imgui.IsMouseReleased(imgui.MouseButtonRight) && overBox:
		p.menuBox = boxes[hoveredBox].Name
		imgui.OpenPopupStr("box")
	case imgui.IsMouseReleased(imgui.MouseButtonRight):
		imgui.OpenPopupStr("add")
	}
}

// clickBox selects a box and views it. With Shift or Ctrl, it adds the box to the selection or takes it out.
func clickBox(ctx *drawContext, box app.Box) {
	io := imgui.CurrentIO()
	switch {
	case box.Node == nil:
		ctx.selection.set()
	case io.KeyShift() || io.KeyCtrl():
		ctx.selection.toggle(box.Node)
		return
	default:
		ctx.selection.set(box.Node)
	}
	ctx.viewer.Graph.View(box.Outs[0].Ref)
}

// handleWheel pans the graph. Shift swaps the axes.
func (*graphPanel) handleWheel(ctx *drawContext) {
	io := imgui.CurrentIO()
	wheel := imgui.Vec2{X: io.MouseWheelH(), Y: io.MouseWheel()}
	if wheel == (imgui.Vec2{}) {
		return
	}
	if io.KeyShift() {
		wheel.X, wheel.Y = wheel.Y, wheel.X
	}
	imnodes.EditorContextResetPanning(imnodes.EditorContextGetPanning().Add(wheel.Mul(ctx.px(32))))
}

func (p *graphPanel) drawMenus(ctx *drawContext, boxes []app.Box) {
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(10, 8))
	defer imgui.PopStyleVar()

	popup("add", func() { drawAddNodeMenu(ctx) })
	popup("box", func() {
		if i := indexOfBox(boxes, p.menuBox); i >= 0 {
			drawBoxMenu(ctx, boxes[i])
		}
	})
}

func drawBoxMenu(ctx *drawContext, box app.Box) {
	graph := ctx.viewer.Graph
	for i, out := range box.Outs {
		if listRow(i, strings.TrimSpace("View "+out.Name), false, 0) {
			graph.View(out.Ref)
		}
	}
	if imgui.MenuItemBoolV("Make it the pipeline's output", "", box.Output, true) {
		graph.SetOutput(box.Outs[0].Ref)
	}

	if box.Node == nil {
		if imgui.MenuItemBool("Choose another file…") {
			askForInput(ctx, box.Input)
		}
		if imgui.MenuItemBool("Remove") {
			graph.RemoveInput(box.Input)
		}
		return
	}

	if imgui.MenuItemBoolV("Bypass", "", box.Bypassed, true) {
		graph.SetBypassed(box.Node, !box.Bypassed)
	}
	if imgui.MenuItemBool("Remove") {
		graph.Remove(box.Node)
	}
}
