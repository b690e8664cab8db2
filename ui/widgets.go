package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"
)

// ImGui reads % in most of its text and ## in labels, so the user's text goes only through the functions here and in native.go.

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
	wide := widthOf(s)
	list.PushClipRectV(at, at.Add(imgui.Vec2{X: width, Y: imgui.FrameHeight()}), true)
	list.AddTextVec2(at.Add(imgui.Vec2{X: min(width-wide, 0)}), imgui.ColorU32Col(imgui.ColText), s)
	list.PopClipRect()
}

// picker is a drop-down list. It returns the place of the choice that was clicked, or -1.
func picker(id, shown string, choices []string, width float32) int {
	list := imgui.WindowDrawList()
	padding := imgui.CurrentStyle().FramePadding()
	at := imgui.CursorScreenPos().Add(padding)
	picked := -1
	imgui.SetNextItemWidth(width)
	if imgui.BeginComboV("##"+id, "", imgui.ComboFlagsHeightLarge) {
		for i, choice := range choices {
			if row(i, choice, choice == shown, 0) {
				picked = i
			}
		}
		closeOnEscape()
		imgui.EndCombo()
	}
	caption(list, at, width-imgui.FrameHeight()-2*padding.X, shown)
	return picked
}

// row is a line of a list or menu, which it makes wide enough for a text of usual length.
func row(id int, s string, selected bool, flags imgui.SelectableFlags) bool {
	imgui.PushIDInt(int32(id))
	defer imgui.PopID()
	at := imgui.CursorScreenPos()
	imgui.Dummy(imgui.Vec2{X: min(widthOf(s), 30*imgui.FontSize())})
	imgui.SetCursorScreenPos(at)
	room := imgui.ContentRegionAvail().X
	clicked := imgui.SelectableBoolV("", selected, flags, imgui.Vec2{})
	caption(imgui.WindowDrawList(), at, room, s)
	return clicked
}

func addTexture(list *imgui.DrawList, name uint32, from, to imgui.Vec2) {
	texture := imgui.NewTextureRefTextureID(imgui.TextureID(name))
	list.AddImage(*texture, from, to)
	texture.Destroy()
}

func wrapped(color imgui.Vec4, s string) {
	imgui.PushTextWrapPos()
	colored(color, s)
	imgui.PopTextWrapPos()
}

// figure is a row with its value at the right edge.
func figure(name, value string) {
	text(name)
	imgui.SameLine()
	alignRight(widthOf(value) + 1)
	text(value)
}

func alignRight(width float32) {
	imgui.SetCursorPosX(imgui.CursorPosX() + max(imgui.ContentRegionAvail().X-width, 0))
}

func button(label, help string) bool {
	defer tip(help)
	return imgui.Button(label)
}

// choose is a row of buttons, of which one is down.
func choose[T ~int](value *T, labels ...string) (changed bool) {
	gap := imgui.CurrentStyle().ItemInnerSpacing().X / 2
	spare := imgui.ContentRegionAvail().X
	for _, label := range labels {
		spare -= widthOf(label) + gap
	}
	imgui.PushStyleVarX(imgui.StyleVarFramePadding, 0)
	defer imgui.PopStyleVar()
	for i, label := range labels {
		if i > 0 {
			imgui.SameLineV(0, gap)
		}
		down := T(i) == *value
		if down {
			fill := imgui.ColorU32Col(imgui.ColSliderGrab)
			imgui.PushStyleColorU32(imgui.ColButtonHovered, fill)
			imgui.PushStyleColorU32(imgui.ColButton, fill)
		}
		if imgui.ButtonV(label, imgui.Vec2{X: widthOf(label) + max(spare+gap, 0)/float32(len(labels))}) {
			*value = T(i)
			changed = true
		}
		if down {
			imgui.PopStyleColorV(2)
		}
	}
	return changed
}

// fields holds the text that is being typed, of which there is one at a time.
type fields struct {
	id    imgui.ID
	typed string
}

// edit is a line of text that counts once the user leaves it.
func (f *fields) edit(id, hint, value string, width float32) (typed string, done bool) {
	typed = value
	if f.id == imgui.IDStr(id) {
		typed = f.typed
	}
	imgui.SetNextItemWidth(width)
	imgui.InputTextWithHint(id, hint, &typed, imgui.InputTextFlagsAutoSelectAll, nil)
	if imgui.IsItemActive() {
		f.id = imgui.IDStr(id)
		f.typed = typed
	} else if f.id == imgui.IDStr(id) {
		f.id = 0
	}
	return typed, imgui.IsItemDeactivatedAfterEdit() && typed != value
}

// visible calls show for the rows of a long list that are in sight.
func visible(rows int, show func(from, to int)) {
	clipper := imgui.NewListClipper()
	defer clipper.Destroy()
	for clipper.Begin(int32(rows)); clipper.Step(); {
		show(int(clipper.DisplayStart()), int(clipper.DisplayEnd()))
	}
}

func (t *theme) section(title string) {
	imgui.PushFont(t.heading, 0)
	imgui.PushStyleColorVec4(imgui.ColText, accent)
	imgui.SeparatorText(title)
	imgui.PopStyleColor()
	imgui.PopFont()
}

// label starts a row with a dim name, and leaves the cursor in the second column.
func (t *theme) label(name string) {
	const column = 78
	left := imgui.CursorPosX()
	imgui.AlignTextToFramePadding()
	colored(dim, name)
	if imgui.ItemRectSize().X < t.px(column-4) && imgui.ContentRegionAvail().X > t.px(2*column+20) {
		imgui.SameLine()
		imgui.SetCursorPosX(left + t.px(column))
	}
}
