package ui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/ui/graphlayout"
)

const (
	minGraphZoom    = 0.1
	maxGraphZoom    = 4
	maxFittedZoom   = 1.25
	fittedMargin    = 6
	columnGap       = 48
	rowGap          = 10
	feedbackSpacing = 7
)

// graphView is where the Graph panel shows each box, and how large. Its zero value is a tidy graph that fits the panel.
type graphView struct {
	thumbnailsHidden bool

	navigated bool       // The user has panned or zoomed since the last fit.
	zoom      float32    // The pixels of a graph unit.
	pan       imgui.Vec2 // Where the graph's origin is in the panel.
	corner    imgui.Vec2 // Where the panel is in the window.

	positions map[string]imgui.Vec2 // By the boxes' identities. It is nil until the user moves a box.
	workspace *workspace.Workspace  // The workspace that the positions belong to.
}

// fit makes the whole graph fill the panel, from now until the user pans or zooms.
func (v *graphView) fit() { v.navigated = false }

// tidy arranges the boxes in columns, from now until the user moves a box.
func (v *graphView) tidy() {
	v.positions = nil
	v.fit()
}

func (v *graphView) toWindow(p imgui.Vec2) imgui.Vec2 {
	p = p.Mul(v.zoom).Add(v.pan).Add(v.corner)
	return imgui.Vec2{X: float32(math.Round(float64(p.X))), Y: float32(math.Round(float64(p.Y)))}
}

func (v *graphView) toGraph(p imgui.Vec2) imgui.Vec2 { return p.Sub(v.corner).Sub(v.pan).Div(v.zoom) }

func (v *graphView) panBy(pixels imgui.Vec2) {
	v.pan = v.pan.Add(pixels)
	v.navigated = true
}

// zoomAt zooms by a factor, and keeps a position in the window where it is.
func (v *graphView) zoomAt(ctx *drawContext, position imgui.Vec2, factor float32) {
	fixed := v.toGraph(position)
	before := v.zoom
	v.zoom = min(max(v.zoom*factor, minGraphZoom*ctx.scale), maxGraphZoom*ctx.scale)
	v.panBy(fixed.Mul(before - v.zoom))
}

// moveBox moves a box by a distance in graph units. All the other boxes stay where they are from then on.
func (v *graphView) moveBox(scene *graphScene, index int, by imgui.Vec2) {
	scene.boxes[index].position = scene.boxes[index].position.Add(by)
	v.navigated = true
	v.positions = map[string]imgui.Vec2{}
	for _, box := range scene.boxes {
		v.positions[box.identity()] = box.position
	}
}

// arrange gives the scene's boxes and wires their places, for a panel at that corner and of that size.
func (v *graphView) arrange(ctx *drawContext, scene *graphScene, corner, size imgui.Vec2) {
	if current := ctx.viewer.Document.Workspace; current != v.workspace {
		v.workspace = current
		v.tidy()
	}
	v.place(scene)

	v.corner = corner
	if !v.navigated {
		low, high := scene.bounds()
		extent := high.Sub(low)
		room := size.Sub(ctx.xy(6*fittedMargin, 2*fittedMargin))
		v.zoom = max(min(room.X/extent.X, room.Y/extent.Y, maxFittedZoom*ctx.scale), minGraphZoom*ctx.scale)
		v.pan = size.Sub(low.Add(high).Mul(v.zoom)).Div(2)
	}
}

func (v *graphView) place(scene *graphScene) {
	layout := tidyLayout(scene)
	for i := range scene.boxes {
		scene.boxes[i].position = imgui.Vec2(layout.Positions[i])
	}
	if v.positions != nil {
		v.placeAsMoved(scene)
	}

	isTidy := func(pin graphPin) bool { return scene.boxes[pin.box].position == imgui.Vec2(layout.Positions[pin.box]) }
	var loops float32
	for i := range scene.wires {
		wire := &scene.wires[i]
		if scene.pinPosition(wire.to).X < scene.pinPosition(wire.from).X && wire.feedback {
			loops++
			wire.waypoints = loopBelowBoxes(scene, wire, loops*feedbackSpacing)
		} else if isTidy(wire.from) && isTidy(wire.to) {
			for _, point := range layout.Waypoints[i] {
				wire.waypoints = append(wire.waypoints, imgui.Vec2(point))
			}
		}
	}
}

func tidyLayout(scene *graphScene) graphlayout.Layout {
	var sizes []graphlayout.Point
	for _, box := range scene.boxes {
		sizes = append(sizes, graphlayout.Point(box.size))
	}
	wires := make([]graphlayout.Wire, len(scene.wires))
	for i, wire := range scene.wires {
		wires[i].From = graphlayout.Pin{Box: wire.from.box, Y: pinY(wire.from.row)}
		wires[i].To = graphlayout.Pin{Box: wire.to.box, Y: pinY(wire.to.row)}
	}
	return graphlayout.Arrange(sizes, wires, graphlayout.Point{X: columnGap, Y: rowGap})
}

// placeAsMoved puts the boxes where the user has left them. A new box goes into the first free place to the right of the
// box that it reads.
func (v *graphView) placeAsMoved(scene *graphScene) {
	var added []int
	for i := range scene.boxes {
		box := &scene.boxes[i]
		if position, known := v.positions[box.identity()]; known {
			box.position = position
		} else {
			added = append(added, i)
		}
	}

	for _, i := range added {
		box := &scene.boxes[i]
		if len(box.Ins) > 0 {
			if source := indexOfBox(scene.boxes[:i], box.Ins[0].Ref.Name); source >= 0 {
				box.position = scene.boxes[source].position.Add(imgui.Vec2{X: scene.boxes[source].size.X + columnGap})
			}
		}
		for scene.overlapsAnother(i) {
			box.position.Y += rowGap
		}
		v.positions[box.identity()] = box.position
	}
}

func (s *graphScene) overlapsAnother(index int) bool {
	box := &s.boxes[index]
	for i := range s.boxes {
		if i != index && s.boxes[i].overlaps(box.position, box.position.Add(box.size)) {
			return true
		}
	}
	return false
}

// loopBelowBoxes returns the waypoints of a wire that runs from right to left, at a distance below the boxes in between.
func loopBelowBoxes(scene *graphScene, wire *graphWire, clearance float32) []imgui.Vec2 {
	from := scene.pinPosition(wire.from)
	to := scene.pinPosition(wire.to)
	y := max(from.Y, to.Y)
	for _, box := range scene.boxes {
		if box.position.X < from.X && box.position.X+box.size.X > to.X {
			y = max(y, box.position.Y+box.size.Y)
		}
	}
	return []imgui.Vec2{{X: from.X, Y: y + clearance}, {X: to.X, Y: y + clearance}}
}
