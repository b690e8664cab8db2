package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// ImGui treats % in most texts as a format, and ## in labels as the start of an ID. Text that comes from the user must
// therefore be drawn only by the functions in this file and in native.go.

// fixedWindow holds the flags of an undecorated window that the user cannot move, resize or dock.
const fixedWindow = imgui.WindowFlagsNoTitleBar | imgui.WindowFlagsNoResize | imgui.WindowFlagsNoMove |
	imgui.WindowFlagsNoSavedSettings | imgui.WindowFlagsNoDocking | imgui.WindowFlagsNoScrollbar |
	imgui.WindowFlagsNoFocusOnAppearing

// tooltip explains the last item while the mouse is over it. An empty text shows nothing.
func tooltip(text string) {
	if text != "" && imgui.BeginItemTooltip() {
		imgui.PushTextWrapPosV(24 * imgui.FontSize())
		coloredText(textColor, text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}

// wrappedText draws text that wraps at the edge of the window.
func wrappedText(color imgui.Vec4, text string) {
	imgui.PushTextWrapPos()
	coloredText(color, text)
	imgui.PopTextWrapPos()
}

// wrappedFigures is wrappedText for text with numbers. It breaks lines only at spaces, whereas ImGui breaks after a decimal point too.
func wrappedFigures(color imgui.Vec4, text string) {
	width := imgui.ContentRegionAvail().X
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	coloredText(color, strings.Join(lines, "\n"))
}

// valueRow draws a name, with its value at the right edge.
func valueRow(name, value string) {
	plainText(name)
	imgui.SameLine()
	alignRight(textWidth(value) + 1)
	plainText(value)
}

// alignRight moves the cursor so that the next item, which has that width, ends at the right edge.
func alignRight(width float32) {
	imgui.SetCursorPosX(imgui.CursorPosX() + max(imgui.ContentRegionAvail().X-width, 0))
}

// addClippedText draws a line of text that is not an item, usually over an item that has no label. If the text is too
// wide, its start is cut off.
func addClippedText(list *imgui.DrawList, position imgui.Vec2, width float32, text string) {
	overflow := max(textWidth(text)-width, 0)
	list.PushClipRectV(position, position.Add(imgui.Vec2{X: width, Y: imgui.FrameHeight()}), true)
	list.AddTextVec2(position.Sub(imgui.Vec2{X: overflow}), imgui.ColorU32Col(imgui.ColText), text)
	list.PopClipRect()
}

// addTexture draws the GL texture of that name.
func addTexture(list *imgui.DrawList, name uint32, from, to imgui.Vec2) {
	texture := imgui.NewTextureRefTextureID(imgui.TextureID(name))
	list.AddImage(*texture, from, to)
	texture.Destroy()
}

func buttonWithTooltip(label, help string) (pressed bool) {
	pressed = imgui.Button(label)
	tooltip(help)
	return pressed
}

// popup draws the popup of that ID, if it is open.
func popup(id string, drawContent func()) {
	if imgui.BeginPopup(id) {
		drawContent()
		closePopupOnEscape()
		imgui.EndPopup()
	}
}

func closePopupOnEscape() {
	if keyPressed(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
}

// dropDown draws a drop-down list. It returns the index of the choice that was clicked, or -1.
func dropDown(id, shown string, choices []string, width float32) (picked int) {
	list := imgui.WindowDrawList()
	padding := imgui.CurrentStyle().FramePadding()
	textPosition := imgui.CursorScreenPos().Add(padding)

	picked = -1
	imgui.SetNextItemWidth(width)
	if imgui.BeginComboV("##"+id, "", imgui.ComboFlagsHeightLarge) {
		for i, choice := range choices {
			if listRow(i, choice, choice == shown, 0) {
				picked = i
			}
		}
		closePopupOnEscape()
		imgui.EndCombo()
	}

	addClippedText(list, textPosition, width-imgui.FrameHeight()-2*padding.X, shown)
	return picked
}

// listRow draws a selectable line of a list or a menu, and reports whether it was clicked. It widens a menu to fit the
// text, unless the text is unusually long.
func listRow(id int, text string, selected bool, flags imgui.SelectableFlags) (clicked bool) {
	imgui.PushIDInt(int32(id))
	defer imgui.PopID()

	position := imgui.CursorScreenPos()
	imgui.Dummy(imgui.Vec2{X: min(textWidth(text), 30*imgui.FontSize())})
	imgui.SetCursorScreenPos(position)

	width := imgui.ContentRegionAvail().X
	clicked = imgui.SelectableBoolV("", selected, flags, imgui.Vec2{})
	addClippedText(imgui.WindowDrawList(), position, width, text)
	return clicked
}

// forVisibleRows calls drawRows for each range of a long list's rows that is in sight. The range excludes to.
func forVisibleRows(count int, drawRows func(from, to int)) {
	clipper := imgui.NewListClipper()
	defer clipper.Destroy()
	clipper.Begin(int32(count))
	for clipper.Step() {
		drawRows(int(clipper.DisplayStart()), int(clipper.DisplayEnd()))
	}
}

// segmentedButtons fills the row with a button for each label, and highlights the button whose index is the value. It
// reports whether a button was clicked, even if that button was highlighted already.
func segmentedButtons[T ~int](value *T, labels ...string) (clicked bool) {
	gap := imgui.CurrentStyle().ItemInnerSpacing().X / 2
	spare := imgui.ContentRegionAvail().X
	for _, label := range labels {
		spare -= textWidth(label) + gap
	}
	padding := max(spare+gap, 0) / float32(len(labels))

	imgui.PushStyleVarX(imgui.StyleVarFramePadding, 0)
	defer imgui.PopStyleVar()
	for i, label := range labels {
		if i > 0 {
			imgui.SameLineV(0, gap)
		}
		highlighted := T(i) == *value
		if highlighted {
			fill := imgui.ColorU32Col(imgui.ColSliderGrab)
			imgui.PushStyleColorU32(imgui.ColButtonHovered, fill)
			imgui.PushStyleColorU32(imgui.ColButton, fill)
		}
		if imgui.ButtonV(label, imgui.Vec2{X: textWidth(label) + padding}) {
			*value = T(i)
			clicked = true
		}
		if highlighted {
			imgui.PopStyleColorV(2)
		}
	}
	return clicked
}

// textFields draws a panel's one-line text fields. Only one field can have the keyboard, so they share the typed text.
type textFields struct {
	active imgui.ID // The field that is being edited, or zero.
	typed  string
}

// edit draws a field that shows a value. done is set once the user has left the field with a different text in it.
func (f *textFields) edit(label, hint, value string, width float32) (typed string, done bool) {
	id := imgui.IDStr(label)
	typed = value
	if f.active == id {
		typed = f.typed
	}

	imgui.SetNextItemWidth(width)
	imgui.InputTextWithHint(label, hint, &typed, imgui.InputTextFlagsAutoSelectAll, nil)
	if imgui.IsItemActive() {
		f.active = id
		f.typed = typed
	} else if f.active == id {
		f.active = 0
	}
	return typed, imgui.IsItemDeactivatedAfterEdit() && typed != value
}

func (t *theme) sectionHeading(title string) {
	imgui.PushFont(t.headingFont, 0)
	imgui.PushStyleColorVec4(imgui.ColText, accentColor)
	imgui.SeparatorText(title)
	imgui.PopStyleColor()
	imgui.PopFont()
}

// rowLabel starts a row with a dim name, and leaves the cursor in the second column. If the name is too long or the
// window too narrow, it leaves the cursor on the next line.
func (t *theme) rowLabel(name string) {
	const columnWidth = 78
	left := imgui.CursorPosX()
	imgui.AlignTextToFramePadding()
	coloredText(dimColor, name)

	if imgui.ItemRectSize().X < t.px(columnWidth-4) && imgui.ContentRegionAvail().X > t.px(2*columnWidth+20) {
		imgui.SameLine()
		imgui.SetCursorPosX(left + t.px(columnWidth))
	}
}
