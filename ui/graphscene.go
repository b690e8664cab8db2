package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

// This file works out the shapes of the Graph panel, and draws nothing. Its lengths are in graph units, which are pixels at
// a zoom and an interface scale of 1.

const (
	minBoxWidth     = 124
	maxBoxWidth     = 240
	boxPadding      = 9
	noteHeight      = 16 // The line above a box that holds the node's time.
	titleHeight     = 22
	pinRowHeight    = 18
	thumbnailHeight = 66
)

// graphBox is a box with its shape.
type graphBox struct {
	app.Box
	title          string
	position, size imgui.Vec2 // They include the note.
}

// pinSide tells inputs from outputs.
type pinSide int

const (
	inputSide pinSide = iota
	outputSide
)

// graphPin is a pin, by the index of its box and its row on one side of that box.
type graphPin struct {
	box, row int
	side     pinSide
}

// graphWire joins an output to an input.
type graphWire struct {
	from, to  graphPin
	feedback  bool         // The input reads the output of the frame before.
	waypoints []imgui.Vec2 // The points that lead the wire around the boxes between its ends.
}

// graphScene is the boxes and the wires of one layout of the interface.
type graphScene struct {
	boxes  []graphBox
	wires  []graphWire
	colors map[graphPin]imgui.Vec4 // The colour of the wires from each output.
}

// newGraphScene measures the boxes and finds the wires. The boxes have no positions yet.
func newGraphScene(ctx *drawContext) (scene graphScene) {
	for _, box := range ctx.viewer.Boxes() {
		scene.boxes = append(scene.boxes, measureBox(ctx, box))
	}
	scene.wires = wiresOf(scene.boxes)
	scene.chooseColors()
	return scene
}

func measureBox(ctx *drawContext, box app.Box) graphBox {
	b := graphBox{Box: box, title: box.Name}
	if box.Node == nil { // An input shows the name of its file, and its size beside its pin.
		b.title = filepath.Base(ctx.viewer.Document.Inputs[box.Input].Name)
		b.Outs = []workspace.Pin{{Name: box.Size.String(), Ref: box.Outs[0].Ref}}
	}

	width := textWidth(b.title + outputMark)
	for row := range b.pinRows() {
		width = max(width, textWidth(pinLabel(b.Ins, row)+"  "+pinLabel(b.Outs, row)))
	}
	b.size.X = min(max(width/ctx.scale+2*boxPadding, minBoxWidth), maxBoxWidth)
	b.size.Y = b.pinsBottom() + 3
	if !ctx.graphView.thumbnailsHidden {
		b.size.Y += thumbnailHeight + 2
	}
	return b
}

func (b *graphBox) pinRows() int { return max(len(b.Ins), len(b.Outs)) }

// pinsBottom returns the distance from the top of the box to the end of its pins.
func (b *graphBox) pinsBottom() float32 { return pinY(b.pinRows()) - pinRowHeight/2 }

// pinY returns the distance from the top of a box to the pins in a row.
func pinY(row int) float32 { return noteHeight + titleHeight + 1 + pinRowHeight*(float32(row)+0.5) }

// overlaps reports whether the box has a point in common with the rectangle between two corners.
func (b *graphBox) overlaps(from, to imgui.Vec2) bool {
	end := b.position.Add(b.size)
	return b.position.X <= max(from.X, to.X) && end.X >= min(from.X, to.X) &&
		b.position.Y <= max(from.Y, to.Y) && end.Y >= min(from.Y, to.Y)
}

// identity returns a text by which the box is known even after its node has been renamed.
func (b *graphBox) identity() string {
	if b.Node == nil {
		return "input " + b.Name
	}
	return fmt.Sprint("node ", b.Node.ID())
}

// pinLabel returns the text of the pin in a row, or an empty string if the row has no pin.
func pinLabel(pins []workspace.Pin, row int) string {
	switch {
	case row >= len(pins):
		return ""
	case pins[row].Ref.Previous:
		return pins[row].Name + " (last frame)"
	case pins[row].Carried:
		return pins[row].Name + " (carried)"
	}
	return pins[row].Name
}

func indexOfBox(boxes []graphBox, name string) int {
	return slices.IndexFunc(boxes, func(box graphBox) bool { return box.Name == name })
}

// wiresOf returns a wire for each input that is connected to a box.
func wiresOf(boxes []graphBox) (wires []graphWire) {
	for target, box := range boxes {
		for row, in := range box.Ins {
			origin := indexOfBox(boxes, in.Ref.Name)
			if origin < 0 {
				continue
			}
			port := slices.IndexFunc(boxes[origin].Outs, func(out workspace.Pin) bool { return out.Name == in.Ref.Port })
			wires = append(wires, graphWire{
				from:     graphPin{box: origin, row: max(port, 0), side: outputSide},
				to:       graphPin{box: target, row: row, side: inputSide},
				feedback: in.Ref.Previous,
			})
		}
	}
	return wires
}

func (s *graphScene) pinPosition(pin graphPin) imgui.Vec2 {
	box := &s.boxes[pin.box]
	return box.position.Add(imgui.Vec2{X: float32(pin.side) * box.size.X, Y: pinY(pin.row)})
}

// pinsOf returns the pins on one side of a box.
func (s *graphScene) pinsOf(box int, side pinSide) (pins []graphPin) {
	count := len(s.boxes[box].Ins)
	if side == outputSide {
		count = len(s.boxes[box].Outs)
	}
	for row := range count {
		pins = append(pins, graphPin{box: box, row: row, side: side})
	}
	return pins
}

// nearestPin returns the pin on one side of any box that is nearest to a point, if one is within reach.
func (s *graphScene) nearestPin(point imgui.Vec2, side pinSide, reach float32) (nearest graphPin, found bool) {
	for box := range s.boxes {
		for _, pin := range s.pinsOf(box, side) {
			if d := distance(point, s.pinPosition(pin)); d <= reach {
				nearest = pin
				reach = d
				found = true
			}
		}
	}
	return nearest, found
}

// boxAt returns the index of the topmost box at a point, or -1.
func (s *graphScene) boxAt(point imgui.Vec2) int {
	for i := range slices.Backward(s.boxes) {
		if s.boxes[i].overlaps(point, point) {
			return i
		}
	}
	return -1
}

// bounds returns the corners of the rectangle that holds all boxes and wires.
func (s *graphScene) bounds() (low, high imgui.Vec2) {
	var points []imgui.Vec2
	for _, box := range s.boxes {
		points = append(points, box.position, box.position.Add(box.size))
	}
	for _, wire := range s.wires {
		points = append(points, wire.waypoints...)
	}

	low = points[0]
	high = points[0]
	for _, p := range points {
		low = imgui.Vec2{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = imgui.Vec2{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return low, high
}
