package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"
)

// ImGui reads % in most of its text and ## in labels, so the user's text goes only through the functions here.

func text(s string) { imgui.TextUnformatted(s) }

func colored(color imgui.Vec4, s string) {
	imgui.PushStyleColorVec4(imgui.ColText, color)
	text(s)
	imgui.PopStyleColor()
}

// tip explains the last item while the pointer is on it.
func tip(s string) {
	if s != "" && imgui.BeginItemTooltip() {
		imgui.PushTextWrapPosV(24 * imgui.FontSize())
		text(s)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}

// caption draws text over the place of an item, and cuts off its start if it is too long.
func caption(list *imgui.DrawList, at imgui.Vec2, width float32, s string) {
	wide := imgui.CalcTextSizeV(s, false, -1).X
	list.PushClipRectV(at, at.Add(imgui.Vec2{X: width, Y: imgui.FrameHeight()}), true)
	list.AddTextVec2(at.Add(imgui.Vec2{X: min(width-wide, 0)}), imgui.ColorU32Col(imgui.ColText), s)
	list.PopClipRect()
}

// picker is a drop-down list. It returns the place of the choice that was clicked, or -1.
func picker(id, shown string, choices []string, width float32) int {
	list, padding := imgui.WindowDrawList(), imgui.CurrentStyle().FramePadding()
	at, picked := imgui.CursorScreenPos().Add(padding), -1
	imgui.SetNextItemWidth(width)
	if imgui.BeginComboV("##"+id, "", imgui.ComboFlagsHeightLarge) {
		for i, choice := range choices {
			imgui.PushIDInt(int32(i))
			row, room := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
			if imgui.SelectableBoolV("", choice == shown, 0, imgui.Vec2{}) {
				picked = i
			}
			caption(imgui.WindowDrawList(), row, room, choice)
			imgui.PopID()
		}
		if imgui.IsKeyPressedBool(imgui.KeyEscape) {
			imgui.CloseCurrentPopup()
		}
		imgui.EndCombo()
	}
	caption(list, at, width-imgui.FrameHeight()-2*padding.X, shown)
	return picked
}

func (t theme) section(title string) {
	imgui.PushFont(t.heading, 0)
	imgui.PushStyleColorVec4(imgui.ColText, accent)
	imgui.SeparatorText(title)
	imgui.PopStyleColor()
	imgui.PopFont()
}

// label starts a row with a dim name, and leaves the cursor in the second column.
func (t theme) label(name string) {
	const column = 104
	colored(dim, name)
	if imgui.ItemRectSize().X < (column-18)*t.scale {
		imgui.SameLineV(column*t.scale, 0)
	}
}
