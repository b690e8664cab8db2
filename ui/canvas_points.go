package ui

import (
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
)

// drawPointHandles draws a handle on the picture for each control whose value is a position.
func drawPointHandles(ctx *drawContext) {
	if ctx.status.Substitute != "" || !ctx.viewer.Document.Bound() {
		return
	}
	for nodeIndex, node := range ctx.viewer.Document.NodesWithControls() {
		for i, control := range node.Kernel.Controls {
			if control.Point != binding.NoPoint && !node.Bypassed() && node.Expression(i) == "" {
				imgui.PushIDInt(int32(nodeIndex<<16 | i))
				drawPointHandle(ctx, node, i)
				imgui.PopID()
			}
		}
	}
}

// drawPointHandle draws a ring at the position that the node's control of that index holds, and lets the user drag it.
func drawPointHandle(ctx *drawContext, node *workspace.Node, index int) {
	control := node.Kernel.Controls[index]
	values := node.Values[index]
	pixelsPerUnit := [2]float64{1, 1}
	stepsPerUnit := 1e2 // A dragged value is rounded to these steps.
	if control.Point == binding.Fractions {
		pixelsPerUnit = [2]float64{float64(ctx.status.Size.W), float64(ctx.status.Size.H)}
		stepsPerUnit = 1e5
	}

	centre := ctx.pictureToWindow(values[0]*pixelsPerUnit[0], values[1]*pixelsPerUnit[1])
	halfSize := ctx.xy(10, 10)
	imgui.SetCursorScreenPos(centre.Sub(halfSize))
	imgui.InvisibleButton("point", halfSize.Mul(2))
	color := textColor
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		color = accentColor
		drawPictureLabel(ctx, centre.Add(ctx.xy(12, -10)), topLeft, control.Name)
	}

	if imgui.IsItemActive() && mouseDragged() {
		placement := ctx.status.Placement
		mouse := imgui.MousePos()
		dragged := []float64{float64(mouse.X) - placement.X, float64(mouse.Y) - placement.Y}
		for axis, offset := range dragged {
			dragged[axis] = math.Round(offset/placement.Zoom/pixelsPerUnit[axis]*stepsPerUnit) / stepsPerUnit
		}
		if !slices.Equal(control.Clamp(dragged), values) {
			ctx.viewer.Graph.SetControl(node, index, dragged)
		}
	}

	list := imgui.WindowDrawList()
	list.AddCircleV(centre, ctx.px(7), packColor(backdropColor, 0.9), 0, ctx.px(4))
	list.AddCircleV(centre, ctx.px(7), packColor(color, 1), 0, ctx.px(2))
}
