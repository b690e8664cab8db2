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

func (o *overlay) box(id int32, box app.Box) {
	title := box.Name
	note := fmt.Sprintf("%.3g ms", box.Time.Seconds()*1e3)
	fill := rgb(0x3a4152)
	switch {
	case box.Node == nil:
		title = filepath.Base(o.viewer.Document.Inputs[box.Input].Name)
		note = ""
		fill = rgb(0x2f4a40)
		box.Outs = []workspace.Pin{{Name: box.Size.String()}}
	case box.Broken:
		note = "error"
		fill = rgb(0x7a3036)
	case box.Bypassed:
		note = "bypassed"
		fill = rgb(0x24272f)
	case box.Time >= time.Second:
		note = fmt.Sprintf("%.3g s", box.Time.Seconds())
	case box.Time == 0 && box.Fused:
		note = "fused"
	case box.Time == 0:
		note = ""
	}
	if box.Viewed && !box.Broken {
		fill = rgb(0x2f64a8)
	}
	if box.Output {
		title += "  →"
	}
	for _, use := range []imnodes.Col{imnodes.ColTitleBar, imnodes.ColTitleBarHovered, imnodes.ColTitleBarSelected} {
		imnodes.PushColorStyle(use, packed(fill, 1))
		defer imnodes.PopColorStyle()
	}
	width := widthOf(title)
	if box.Node != nil {
		width += widthOf("  0.0123 ms")
	}
	for i := range max(len(box.Ins), len(box.Outs)) {
		width = max(width, widthOf(pinName(box.Ins, i)+pinName(box.Outs, i))+o.px(20))
	}
	imnodes.BeginNode(id)
	imnodes.BeginNodeTitleBar()
	left := imgui.CursorPosX()
	text(title)
	imgui.SameLineV(0, 0)
	imgui.SetCursorPosX(left + width - widthOf(note))
	colored(rgb(0xb9c2d4), note)
	imnodes.EndNodeTitleBar()
	o.pins(id, box, width)
	imnodes.EndNode()
}

func pinName(pins []workspace.Pin, i int) string {
	switch {
	case i >= len(pins):
		return ""
	case pins[i].Ref.Previous:
		return pins[i].Name + " (last frame)"
	}
	return pins[i].Name
}

func (o *overlay) pins(id int32, box app.Box, width float32) {
	left := imgui.CursorPosX()
	for i := range max(len(box.Ins), len(box.Outs)) {
		pin := id*pinsPerBox + int32(i)
		row := imgui.CursorScreenPos().Y + imgui.TextLineHeight()/2
		o.graph.pinRows[pin] = row
		o.graph.pinRows[pin+pinsPerBox/2] = row
		if i < len(box.Ins) {
			imnodes.BeginInputAttributeV(pin, imnodes.PinShapeCircleFilled)
			text(pinName(box.Ins, i))
			imnodes.EndInputAttribute()
			if i < len(box.Outs) {
				imgui.SameLine()
			}
		}
		if i < len(box.Outs) {
			imgui.SetCursorPosX(left + width - widthOf(box.Outs[i].Name))
			imnodes.BeginOutputAttributeV(pin+pinsPerBox/2, imnodes.PinShapeCircleFilled)
			text(box.Outs[i].Name)
			imnodes.EndOutputAttribute()
		}
	}
}

// placeBoxes puts each box one column after the last that it reads, and brings the viewed one into sight.
func (o *overlay) placeBoxes(boxes []app.Box, room imgui.Vec2) {
	column := map[string]int{}
	var columns [][]int32
	for i, box := range boxes {
		c := 0
		for _, in := range box.Ins {
			if before, placed := column[in.Ref.Name]; placed && !in.Ref.Previous {
				c = max(c, before+1)
			}
		}
		column[box.Name] = c
		if c == len(columns) {
			columns = append(columns, nil)
		}
		columns[c] = append(columns[c], int32(i))
	}
	gap := o.xy(44, 8)
	pan := imgui.Vec2{}
	at := imgui.Vec2{X: gap.X / 2}
	for _, ids := range columns {
		var size imgui.Vec2
		for _, id := range ids {
			own := imnodes.GetNodeDimensions(id)
			size = imgui.Vec2{X: max(size.X, own.X), Y: size.Y + own.Y + gap.Y}
		}
		at.Y = float32(int(max(room.Y-size.Y, 0)/2 + gap.Y/2))
		for _, id := range ids {
			imnodes.SetNodeGridSpacePos(id, at)
			at.Y += imnodes.GetNodeDimensions(id).Y + gap.Y
			if boxes[id].Viewed {
				pan.X = min(room.X-at.X-size.X-gap.X/2, 0)
			}
		}
		at.X += size.X + gap.X
	}
	imnodes.EditorContextResetPanning(pan)
}
