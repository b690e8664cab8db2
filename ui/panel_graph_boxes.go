package ui

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

func (p *graphPanel) drawBox(ctx *drawContext, id int32, box app.Box) {
	title := box.Name
	if box.Node == nil { // An input shows the name of its file, and its size beside its pin.
		title = filepath.Base(ctx.viewer.Document.Inputs[box.Input].Name)
		box.Outs = []workspace.Pin{{Name: box.Size.String()}}
	}
	if box.Output {
		title += "  →"
	}
	note := boxNote(box)

	width := textWidth(title)
	if box.Node != nil {
		width += textWidth("  0.0123 ms") // A fixed room for the note keeps the width steady as the time changes.
	}
	for row := range max(len(box.Ins), len(box.Outs)) {
		width = max(width, textWidth(pinLabel(box.Ins, row)+pinLabel(box.Outs, row))+ctx.px(20))
	}

	fill := packColor(boxTitleColor(box), 1)
	for _, slot := range []imnodes.Col{imnodes.ColTitleBar, imnodes.ColTitleBarHovered, imnodes.ColTitleBarSelected} {
		imnodes.PushColorStyle(slot, fill)
		defer imnodes.PopColorStyle()
	}

	imnodes.BeginNode(id)
	imnodes.BeginNodeTitleBar()
	left := imgui.CursorPosX()
	plainText(title)
	imgui.SameLineV(0, 0)
	imgui.SetCursorPosX(left + width - textWidth(note))
	coloredText(rgb(0xb9c2d4), note)
	imnodes.EndNodeTitleBar()

	p.drawPins(id, box, width)
	imnodes.EndNode()
}

// boxNote returns the text at the right end of a box's title bar: the node's time, or the reason why it has no time.
func boxNote(box app.Box) string {
	switch {
	case box.Node == nil:
		return ""
	case box.Broken:
		return "error"
	case box.Bypassed:
		return "bypassed"
	case box.Time >= time.Second:
		return fmt.Sprintf("%.3g s", box.Time.Seconds())
	case box.Time != 0:
		return fmt.Sprintf("%.3g ms", box.Time.Seconds()*1e3)
	case box.Fused:
		return "fused"
	}
	return ""
}

func boxTitleColor(box app.Box) imgui.Vec4 {
	switch {
	case box.Broken:
		return rgb(0x7a3036)
	case box.Viewed:
		return rgb(0x2f64a8)
	case box.Node == nil:
		return rgb(0x2f4a40)
	case box.Bypassed:
		return rgb(0x24272f)
	}
	return rgb(0x3a4152)
}

// pinLabel returns the text of the pin in a row, or an empty string if the row has no pin.
func pinLabel(pins []workspace.Pin, row int) string {
	switch {
	case row >= len(pins):
		return ""
	case pins[row].Ref.Previous:
		return pins[row].Name + " (last frame)"
	}
	return pins[row].Name
}

// drawPins draws the inputs down the left side of a box, and the outputs down the right side.
func (p *graphPanel) drawPins(id int32, box app.Box, width float32) {
	left := imgui.CursorPosX()
	for row := range max(len(box.Ins), len(box.Outs)) {
		input := inputPin(id, row)
		output := outputPin(id, row)
		y := imgui.CursorScreenPos().Y + imgui.TextLineHeight()/2
		p.pinY[input] = y
		p.pinY[output] = y

		hasInput := row < len(box.Ins)
		if hasInput {
			imnodes.BeginInputAttributeV(int32(input), imnodes.PinShapeCircleFilled)
			plainText(pinLabel(box.Ins, row))
			imnodes.EndInputAttribute()
		}
		if row < len(box.Outs) {
			if hasInput {
				imgui.SameLine()
			}
			imgui.SetCursorPosX(left + width - textWidth(box.Outs[row].Name))
			imnodes.BeginOutputAttributeV(int32(output), imnodes.PinShapeCircleFilled)
			plainText(box.Outs[row].Name)
			imnodes.EndOutputAttribute()
		}
	}
}
