package ui

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

// wires draws the links, and returns a text that differs for graphs that must be arranged differently.
func (o *overlay) wires(boxes []app.Box) string {
	var shape strings.Builder
	for i, box := range boxes {
		shape.WriteString("\n" + box.Name)
		for k, in := range box.Ins {
			from := slices.IndexFunc(boxes, func(b app.Box) bool { return b.Name == in.Ref.Name })
			if from < 0 {
				continue
			}
			port := slices.IndexFunc(boxes[from].Outs, func(out workspace.Pin) bool { return out.Name == in.Ref.Port })
			shape.WriteString(" " + in.Ref.String())
			o.wire(int32(from*pinsPerBox+pinsPerBox/2+max(port, 0)), int32(i*pinsPerBox+k), len(boxes), in.Ref.Previous)
		}
	}
	return shape.String()
}

// wire leads feedback under the boxes, and a wire that skips some over them. imnodes would hide either behind them.
func (o *overlay) wire(start, end int32, boxes int, previous bool) {
	_, source := corners(start / pinsPerBox)
	target, _ := corners(end / pinsPerBox)
	from := imgui.Vec2{X: source.X, Y: o.graph.pinRows[start]}
	to := imgui.Vec2{X: target.X, Y: o.graph.pinRows[end]}
	top := min(from.Y, to.Y)
	bottom := max(from.Y, to.Y)
	blocked := false
	level := top
	color := accent
	for id := range int32(boxes) {
		first, last := corners(id)
		switch {
		case last.X < min(from.X, to.X) || first.X > max(from.X, to.X) || last.Y < top || first.Y > bottom:
		case previous:
			level = max(level, last.Y+o.px(4))
			color = caution
			blocked = true
		case first.X > from.X && last.X < to.X:
			level = min(level, first.Y-o.px(4))
			blocked = true
		}
	}
	if !blocked {
		imnodes.Link(end, start, end)
		return
	}
	right := from.X + o.px(12)
	left := to.X - o.px(12)
	path := []imgui.Vec2{from, {X: right, Y: from.Y}, {X: right, Y: level}, {X: left, Y: level}, {X: left, Y: to.Y}, to}
	polyline(imgui.WindowDrawList(), path, packed(color, 1), o.px(2))
}

func corners(box int32) (first, last imgui.Vec2) {
	first = imnodes.GetNodeScreenSpacePos(box)
	return first, first.Add(imnodes.GetNodeDimensions(box))
}
