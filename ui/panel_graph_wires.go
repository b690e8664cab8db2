package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	curveSegments = 16
	dashLength    = 6
)

// wireColors tell the wires apart. All wires from one output have the same colour. None is yellow or red, which mean problems.
var wireColors = []imgui.Vec4{rgb(0x5aa9ff), rgb(0x6fd49a), rgb(0xf08bd8), rgb(0x4fdde6), rgb(0xa98fff), rgb(0xd5d9e3)}

// chooseColors hands out the colours in turn. It passes over the colours of the other wires at the same boxes, if it can.
func (s *graphScene) chooseColors() {
	s.colors = map[graphPin]imgui.Vec4{}
	next := 0
	for box := range s.boxes {
		for _, pin := range s.pinsOf(box, outputSide) {
			taken := s.colorsNear(pin)
			for tries := 0; tries < len(wireColors) && slices.Contains(taken, wireColors[next%len(wireColors)]); tries++ {
				next++
			}
			s.colors[pin] = wireColors[next%len(wireColors)]
			next++
		}
	}
}

// colorsNear returns the colours so far of the wires that end at an output's own box, or at a box that reads the output.
func (s *graphScene) colorsNear(output graphPin) (colors []imgui.Vec4) {
	boxes := []int{output.box}
	for _, wire := range s.wires {
		if wire.from == output {
			boxes = append(boxes, wire.to.box)
		}
	}
	for _, wire := range s.wires {
		if slices.Contains(boxes, wire.to.box) {
			colors = append(colors, s.colors[wire.from])
		}
	}
	return colors
}

// pinColor returns the colour of a pin's wire.
func (s *graphScene) pinColor(pin graphPin) imgui.Vec4 {
	if pin.side == outputSide {
		return s.colors[pin]
	}
	if i := slices.IndexFunc(s.wires, func(wire graphWire) bool { return wire.to == pin }); i >= 0 {
		return s.colors[s.wires[i].from]
	}
	return dimColor
}

// wirePath returns the points of a wire in the window. It curves from its output to the first waypoint, runs straight to
// the second, curves to the third, and so on until it curves to its input.
func wirePath(view *graphView, from, to imgui.Vec2, waypoints []imgui.Vec2) (path []imgui.Vec2) {
	points := slices.Concat([]imgui.Vec2{from}, waypoints, []imgui.Vec2{to})
	for ends := range slices.Chunk(points, 2) {
		start := ends[0]
		end := ends[1]
		reach := max((end.X-start.X)/2, min(distance(start, end)/3, 40))
		leaving := imgui.Vec2{X: reach}
		arriving := imgui.Vec2{X: reach}
		if loops := len(waypoints) > 0 && to.X < from.X; loops && start == from {
			arriving.X = -reach
		} else if loops {
			leaving.X = -reach
		}

		for i := range curveSegments + 1 {
			point := bezierPoint(start, start.Add(leaving), end.Sub(arriving), end, float32(i)/curveSegments)
			path = append(path, point.Mul(view.zoom).Add(view.pan).Add(view.corner))
		}
	}
	return path
}

func bezierPoint(a, b, c, d imgui.Vec2, t float32) imgui.Vec2 {
	u := 1 - t
	return a.Mul(u * u * u).Add(b.Mul(3 * u * u * t)).Add(c.Mul(3 * u * t * t)).Add(d.Mul(t * t * t))
}

// drawWires draws all wires. If canHover is set, the wire under the mouse stands out and is named in a tooltip.
func drawWires(ctx *drawContext, scene *graphScene, canHover bool) {
	view := &ctx.graphView
	paths := make([][]imgui.Vec2, len(scene.wires))
	hovered := -1
	for i, wire := range scene.wires {
		paths[i] = wirePath(view, scene.pinPosition(wire.from), scene.pinPosition(wire.to), wire.waypoints)
		if canHover && pathIsNear(paths[i], imgui.MousePos(), ctx.px(5)) {
			hovered = i
		}
	}

	isSelected := func(pin graphPin) bool { return ctx.selection.has(scene.boxes[pin.box].Node) }
	for i, wire := range scene.wires {
		stroke := wireStroke{color: scene.colors[wire.from], alpha: 1, width: wireWidth(ctx), dashed: wire.feedback}
		switch {
		case hovered >= 0 && hovered != i:
			stroke.alpha = 0.25
		case hovered == i || isSelected(wire.from) || isSelected(wire.to):
			stroke.width *= 1.6
		}
		stroke.draw(ctx, paths[i])
	}
	if hovered >= 0 {
		tooltip(scene.describeWire(scene.wires[hovered]))
	}
}

func wireWidth(ctx *drawContext) float32 { return max(2*ctx.graphView.zoom, 1.5*ctx.scale) }

func pathIsNear(path []imgui.Vec2, point imgui.Vec2, reach float32) bool {
	for i := range len(path) - 1 {
		if distanceToSegment(point, path[i], path[i+1]) <= reach {
			return true
		}
	}
	return false
}

func (s *graphScene) describeWire(wire graphWire) string {
	target := &s.boxes[wire.to.box]
	return s.boxes[wire.from.box].Outs[wire.from.row].Ref.String() + "  →  " + target.Name + ": " + pinLabel(target.Ins, wire.to.row)
}

// wireStroke is the look of a wire.
type wireStroke struct {
	color        imgui.Vec4
	alpha, width float32
	dashed       bool
}

// draw draws a wire with a dark edge, which shows where it crosses another wire.
func (s wireStroke) draw(ctx *drawContext, path []imgui.Vec2) {
	list := imgui.WindowDrawList()
	addPolyline(list, path, packColor(graphFill, s.alpha), s.width+ctx.px(3))
	color := packColor(s.color, s.alpha)
	if !s.dashed {
		addPolyline(list, path, color, s.width)
		return
	}

	dash := max(dashLength*ctx.graphView.zoom, ctx.px(4))
	var start float32 // Where the next dash starts, from the start of the segment. It is negative if the dash began earlier.
	for i := range len(path) - 1 {
		length := max(distance(path[i], path[i+1]), 1e-3)
		direction := path[i+1].Sub(path[i]).Div(length)
		for ; start < length; start += 2 * dash {
			list.AddLineV(path[i].Add(direction.Mul(max(start, 0))), path[i].Add(direction.Mul(min(start+dash, length))), color, s.width)
			if start+dash > length {
				break
			}
		}
		start -= length
	}
}
