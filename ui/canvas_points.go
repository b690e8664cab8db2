package ui

import (
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
)

// pointHandles puts the controls that are places on the picture.
func (o *overlay) pointHandles() {
	for place, box := range o.viewer.Boxes() {
		if box.Node == nil || box.Node.Kernel == nil || box.Bypassed {
			continue
		}
		for i, c := range box.Node.Kernel.Controls {
			if c.Point != binding.NoPoint {
				imgui.PushIDInt(int32(place<<16 | i))
				o.pointHandle(box.Node, i)
				imgui.PopID()
			}
		}
	}
}

func (o *overlay) pointHandle(n *workspace.Node, control int) {
	c := n.Kernel.Controls[control]
	values := n.Values[control]
	unit := [2]float64{1, 1}
	digits := 1e2
	if c.Point == binding.Fractions {
		unit = [2]float64{float64(o.status.Size.W), float64(o.status.Size.H)}
		digits = 1e5
	}
	at := o.onScreen(values[0]*unit[0], values[1]*unit[1])
	reach := o.xy(10, 10)
	imgui.SetCursorScreenPos(at.Sub(reach))
	imgui.InvisibleButton("point", reach.Mul(2))
	color := ink
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		color = accent
		o.chip(at.Add(o.xy(12, -10)), 0, c.Name)
	}
	if imgui.IsItemActive() && dragged() {
		place := o.status.Placement
		mouse := imgui.MousePos()
		to := []float64{float64(mouse.X) - place.X, float64(mouse.Y) - place.Y}
		for i := range to {
			to[i] = math.Round(to[i]/place.Zoom/unit[i]*digits) / digits
		}
		if !slices.Equal(c.Clamp(to), values) {
			o.viewer.Graph.SetControl(n, control, to)
		}
	}
	list := imgui.WindowDrawList()
	list.AddCircleV(at, o.px(7), packed(night, 0.9), 0, o.px(4))
	list.AddCircleV(at, o.px(7), packed(color, 1), 0, o.px(2))
}
