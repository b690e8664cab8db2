package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/ui/filechooser"
)

// drawControl draws the node's control of that index: its name, its widget, and the buttons for a keyframe and for its default.
func (p *controlsPanel) drawControl(ctx *drawContext, node *workspace.Node, index int) {
	control := node.Kernel.Controls[index]
	imgui.PushIDInt(int32(index))
	defer imgui.PopID()
	defer popup("menu", func() { p.drawControlMenu(ctx, node, index) })
	if node.Expression(index) != "" {
		imgui.BeginGroup()
		p.drawExpressionRow(ctx, node, index)
		imgui.EndGroup()
		openMenuOnRightClick()
		return
	}

	imgui.BeginGroup()
	ctx.rowLabel(control.Name)
	kind := control.Type.String()
	if control.Limit != nil {
		kind += fmt.Sprintf(", limited to %v", control.Limit)
	}
	tooltip(strings.TrimSpace(control.Help + "\n" + kind + ". Ctrl-click a slider to type a value, and right-click for more."))

	values := slices.Clone(node.Values[index])
	width := widthBesideIcon() - iconSpacing()
	p.sliders.keyed = node.Keys(index) != nil
	var changed bool
	switch {
	case control.Color:
		changed = editColor(values, width)
	case control.Menu != nil:
		changed = editChoice(control.Menu, values, width)
	default:
		changed = p.sliders.draw(control, values, width)
	}
	imgui.EndGroup()
	if control.Limit != nil {
		changed = p.pending.filter(node, index, values, changed)
	}

	openMenuOnRightClick()
	imgui.SameLine()
	drawKeyButton(ctx, controlAnimation(ctx, node, index))
	imgui.SameLine()
	imgui.BeginDisabledV(slices.Equal(values, control.Default))
	resetPressed := iconButton("reset", resetIcon, "Back to its default")
	imgui.EndDisabled()

	if resetPressed {
		ctx.viewer.Graph.ResetControl(node, index)
	} else if changed {
		ctx.viewer.Graph.SetControl(node, index, values)
	}
}

// openMenuOnRightClick must follow a control's row.
func openMenuOnRightClick() {
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		imgui.OpenPopupStr("menu")
	}
}

// drawOption draws the node's option of that index. An option is a list, a table, a struct, a sampler or a picture, and is
// typed as it would be after --set.
func (p *controlsPanel) drawOption(ctx *drawContext, node *workspace.Node, index int) {
	kernel := node.Kernel
	option := kernel.Options[index]
	imgui.PushIDInt(int32(-1 - index)) // The controls have the IDs from zero up.
	defer imgui.PopID()

	ctx.rowLabel(option.Param.Name)
	if typed, done := p.fields.edit("##option", string(option.Role), node.Option(index), widthBesideIcon()); done {
		ctx.viewer.Graph.SetOption(node, index, typed)
	}
	tooltip("A " + string(option.Role) + ", written as after --set")

	imgui.SameLine()
	if imgui.ButtonV("…", imgui.Vec2{X: imgui.FrameHeight()}) {
		ctx.chooseFile(fileRequest{
			title:   "Choose a file for " + option.Param.Name,
			options: filechooser.Options{Verb: "Open", Filter: func(string) bool { return true }},
			onChosen: func(path string) {
				if node.Kernel == kernel { // A kernel that has been rebuilt meanwhile may have other options.
					ctx.viewer.Graph.SetOption(node, index, "@"+path)
				}
			},
		})
	}
	tooltip("Read it from a file")
}

// pendingValue holds back a value that is being typed into a control that has a limit. ImGui reports each keystroke, and
// "2000" starts with "2", which may be outside the limit.
type pendingValue struct {
	node    *workspace.Node
	control int
	values  []float64
}

// filter is called right after a control's widget, with the widget's values and whether the widget has changed them. It
// reports whether the control should take the values now. When typing ends, it copies the typed values into values.
func (p *pendingValue) filter(node *workspace.Node, control int, values []float64, changed bool) bool {
	typing := imgui.IsItemActive() && imgui.CurrentIO().WantTextInput()
	if typing {
		if changed {
			*p = pendingValue{node: node, control: control, values: slices.Clone(values)}
		}
		return false
	}
	if p.node != node || p.control != control {
		return changed
	}

	if !changed {
		copy(values, p.values)
	}
	*p = pendingValue{}
	return !slices.Equal(values, node.Values[control])
}

// editChoice draws a drop-down list for a value that is an index into names.
func editChoice(names []string, values []float64, width float32) (changed bool) {
	shown := fmt.Sprint(values[0])
	if values[0] >= 0 && values[0] < float64(len(names)) {
		shown = names[int(values[0])]
	}

	picked := dropDown("menu", shown, names, width)
	if picked < 0 {
		return false
	}
	values[0] = float64(picked)
	return true
}

// editColor draws a swatch that opens a colour picker. The values are RGB or RGBA.
func editColor(values []float64, width float32) (changed bool) {
	flags := imgui.ColorEditFlagsFloat | imgui.ColorEditFlagsHDR | imgui.ColorEditFlagsNoOptions
	if len(values) == 3 {
		flags |= imgui.ColorEditFlagsNoAlpha
	}
	var color [4]float32
	for i, value := range values {
		color[i] = float32(value)
	}

	swatch := imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: color[3]}
	if imgui.ColorButtonV("##swatch", swatch, flags|imgui.ColorEditFlagsAlphaPreviewHalf, imgui.Vec2{X: width}) {
		imgui.OpenPopupStr("picker")
	}
	popup("picker", func() {
		changed = imgui.ColorPicker4V("##color", &color, flags|imgui.ColorEditFlagsAlphaBar|imgui.ColorEditFlagsNoSidePreview, nil)
	})

	if changed {
		for i := range values {
			values[i] = float64(color[i])
		}
	}
	return changed
}
