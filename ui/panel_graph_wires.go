package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"
)

// drawWire draws a wire. imnodes would hide a wire behind any boxes in its way, so such a wire makes a detour: feedback
// goes below the boxes, and a wire that skips boxes goes above them.
func (p *graphPanel) drawWire(ctx *drawContext, w wire, boxCount int) {
	_, originMax := boxCorners(w.from.box())
	targetMin, _ := boxCorners(w.to.box())
	from := imgui.Vec2{X: originMax.X, Y: p.pinY[w.from]}
	to := imgui.Vec2{X: targetMin.X, Y: p.pinY[w.to]}
	wireMin := imgui.Vec2{X: min(from.X, to.X), Y: min(from.Y, to.Y)}
	wireMax := imgui.Vec2{X: max(from.X, to.X), Y: max(from.Y, to.Y)}

	blocked := false
	detourY := wireMin.Y
	for id := range int32(boxCount) {
		boxMin, boxMax := boxCorners(id)
		apart := boxMax.X < wireMin.X || boxMin.X > wireMax.X || boxMax.Y < wireMin.Y || boxMin.Y > wireMax.Y
		switch {
		case apart:
		case w.feedback:
			detourY = max(detourY, boxMax.Y+ctx.px(4))
			blocked = true
		case boxMin.X > from.X && boxMax.X < to.X:
			detourY = min(detourY, boxMin.Y-ctx.px(4))
			blocked = true
		}
	}
	if !blocked {
		imnodes.Link(int32(w.to), int32(w.from), int32(w.to)) // An input has a single wire, so the wire can share its ID.
		return
	}

	color := accentColor
	if w.feedback {
		color = warningColor
	}
	outX := from.X + ctx.px(12)
	inX := to.X - ctx.px(12)
	path := []imgui.Vec2{from, {X: outX, Y: from.Y}, {X: outX, Y: detourY}, {X: inX, Y: detourY}, {X: inX, Y: to.Y}, to}
	addPolyline(imgui.WindowDrawList(), path, packColor(color, 1), ctx.px(2))
}

// boxCorners returns the top left and bottom right corners of a box in the window.
func boxCorners(id int32) (boxMin, boxMax imgui.Vec2) {
	boxMin = imnodes.GetNodeScreenSpacePos(id)
	return boxMin, boxMin.Add(imnodes.GetNodeDimensions(id))
}
