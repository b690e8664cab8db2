package ui

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

// This file works out the Graph panel's wires and the positions of its boxes. It draws nothing.

// pinID identifies a pin to imnodes. Each box has a block of IDs: the lower half is for its inputs, and the upper half
// for its outputs.
type pinID int32

const (
	pinsPerSide = 1 << 9
	pinsPerBox  = 2 * pinsPerSide
)

func inputPin(box int32, row int) pinID  { return pinID(box*pinsPerBox + int32(row)) }
func outputPin(box int32, row int) pinID { return inputPin(box, row) + pinsPerSide }

func (p pinID) box() int32 { return int32(p / pinsPerBox) }

// row returns the pin's index among the inputs or the outputs of its box.
func (p pinID) row() int { return int(p % pinsPerSide) }

// wire joins an output to an input.
type wire struct {
	from, to pinID
	feedback bool // The input reads the output of the frame before.
}

func indexOfBox(boxes []app.Box, name string) int {
	return slices.IndexFunc(boxes, func(box app.Box) bool { return box.Name == name })
}

// wiresOf returns a wire for each input that is connected to a box.
func wiresOf(boxes []app.Box) (wires []wire) {
	for target, box := range boxes {
		for row, in := range box.Ins {
			origin := indexOfBox(boxes, in.Ref.Name)
			if origin < 0 {
				continue
			}
			port := slices.IndexFunc(boxes[origin].Outs, func(out workspace.Pin) bool { return out.Name == in.Ref.Port })
			wires = append(wires, wire{
				from:     outputPin(int32(origin), max(port, 0)),
				to:       inputPin(int32(target), row),
				feedback: in.Ref.Previous,
			})
		}
	}
	return wires
}

// describeGraph returns a text that differs between any two graphs that must be arranged differently.
func describeGraph(boxes []app.Box) string {
	var text strings.Builder
	for _, box := range boxes {
		text.WriteString("\n" + box.Name)
		for _, in := range box.Ins {
			if indexOfBox(boxes, in.Ref.Name) >= 0 {
				text.WriteString(" " + in.Ref.String())
			}
		}
	}
	return text.String()
}

// columnsOf returns the indices of the boxes in each column. A box goes one column to the right of the rightmost box that
// it reads in the same frame.
func columnsOf(boxes []app.Box) (columns [][]int) {
	columnOf := map[string]int{}
	for i, box := range boxes {
		column := 0
		for _, in := range box.Ins {
			if before, placed := columnOf[in.Ref.Name]; placed && !in.Ref.Previous {
				column = max(column, before+1)
			}
		}

		columnOf[box.Name] = column
		if column == len(columns) {
			columns = append(columns, nil)
		}
		columns[column] = append(columns[column], i)
	}
	return columns
}

// arrangeBoxes returns the top left corner of each box, with each column centred vertically in the panel. It also returns
// the horizontal pan that brings the viewed box into sight.
func arrangeBoxes(boxes []app.Box, sizes []imgui.Vec2, panelSize, gap imgui.Vec2) (positions []imgui.Vec2, panX float32) {
	positions = make([]imgui.Vec2, len(boxes))
	x := gap.X / 2
	for _, column := range columnsOf(boxes) {
		var width, height float32
		for _, i := range column {
			width = max(width, sizes[i].X)
			height += sizes[i].Y + gap.Y
		}

		y := float32(int(max(panelSize.Y-height, 0)/2 + gap.Y/2))
		for _, i := range column {
			positions[i] = imgui.Vec2{X: x, Y: y}
			y += sizes[i].Y + gap.Y
			if boxes[i].Viewed {
				panX = min(panelSize.X-x-width-gap.X/2, 0)
			}
		}
		x += width + gap.X
	}
	return positions, panX
}
