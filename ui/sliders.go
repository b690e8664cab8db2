package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
)

// sliderMemory is on the heap, where it cannot move while ImGui has its address as a number.
type sliderMemory struct {
	values   [4]float64
	min, max float64
}

// pendingInput holds back what is being typed into a control that has a limit. ImGui reports each keystroke,
// and "2000" starts with "2", which may be past the limit.
type pendingInput struct {
	node    *workspace.Node
	control int
	values  []float64
}

// settle follows a control's widget, and reports whether the control should now take the values.
func (t *pendingInput) settle(n *workspace.Node, control int, values []float64, changed bool) bool {
	typing := imgui.IsItemActive() && imgui.CurrentIO().WantTextInput()
	if typing {
		if changed {
			*t = pendingInput{node: n, control: control, values: slices.Clone(values)}
		}
		return false
	}
	if t.node != n || t.control != control {
		return changed
	}
	if !changed {
		copy(values, t.values)
	}
	*t = pendingInput{}
	return !slices.Equal(values, n.Values[control])
}

func (o *overlay) controls(n *workspace.Node) {
	for i, c := range n.Kernel.Controls {
		imgui.PushIDInt(int32(i))
		imgui.BeginGroup()
		o.label(c.Name)
		kind := c.Type.String()
		if c.Limit != nil {
			kind += fmt.Sprintf(", limited to %v", c.Limit)
		}
		tip(strings.TrimSpace(c.Help + "\n" + kind + ". Ctrl-click a slider to type a value."))
		values := slices.Clone(n.Values[i])
		width := besideIcon()
		var changed bool
		switch {
		case c.Color:
			changed = colorEdit(values, width)
		case c.Menu != nil:
			changed = menuEdit(c.Menu, values, width)
		default:
			changed = o.sliders(c, values, width)
		}
		imgui.EndGroup()
		if c.Limit != nil {
			changed = o.typed.settle(n, i, values, changed)
		}
		reset := imgui.IsItemClickedV(imgui.MouseButtonRight) && !c.Color
		imgui.SameLine()
		imgui.BeginDisabledV(slices.Equal(values, c.Default))
		reset = iconButton("reset", resetIcon, "Back to its default") || reset
		imgui.EndDisabled()
		if reset {
			o.viewer.Graph.ResetControl(n, i)
		} else if changed {
			o.viewer.Graph.SetControl(n, i, values)
		}
		imgui.PopID()
	}
}

func menuEdit(names []string, values []float64, width float32) (changed bool) {
	shown := fmt.Sprint(values[0])
	if values[0] >= 0 && values[0] < float64(len(names)) {
		shown = names[int(values[0])]
	}
	picked := picker("menu", shown, names, width)
	if picked >= 0 {
		values[0] = float64(picked)
	}
	return picked >= 0
}

// slide is a slider for one number of the interface's own.
func (o *overlay) slide(name string, value *float64, c binding.Control) {
	imgui.PushIDStr(name)
	defer imgui.PopID()
	o.label(name)
	values := []float64{*value}
	c.Type.Base = "double"
	if o.sliders(c, values, -1) && (!c.Log || values[0] > 0) {
		*value = values[0]
	}
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		*value = c.Default[0]
	}
}

// sliders shows up to four components a row.
func (o *overlay) sliders(c binding.Control, values []float64, width float32) (changed bool) {
	m := &o.slider
	format := "%.0f"
	left := imgui.CursorPosX()
	flags := imgui.SliderFlagsNone
	if c.Log {
		flags = imgui.SliderFlagsLogarithmic
	}
	if c.Type.Floating() {
		format = "%.4g"
	}
	// as far as ImGui goes
	m.min = max(c.Min, -math.MaxFloat64/2)
	m.max = min(c.Max, math.MaxFloat64/2)
	address := func(p *float64) uintptr { return uintptr(unsafe.Pointer(p)) }
	row := m.values[:]
	if len(values) == 9 { // a mat3
		row = row[:3]
	}
	for first := 0; first < len(values); first += len(row) {
		count := copy(row, values[first:])
		imgui.PushIDInt(int32(first))
		imgui.SetCursorPosX(left)
		imgui.SetNextItemWidth(width)
		if imgui.SliderScalarNV("##value", imgui.DataTypeDouble, address(&m.values[0]), int32(count), address(&m.min), address(&m.max), format, flags) {
			copy(values[first:], m.values[:count])
			changed = true
		}
		imgui.PopID()
	}
	return changed
}

func colorEdit(values []float64, width float32) (changed bool) {
	flags := imgui.ColorEditFlagsFloat | imgui.ColorEditFlagsHDR | imgui.ColorEditFlagsNoOptions
	if len(values) == 3 {
		flags |= imgui.ColorEditFlagsNoAlpha
	}
	var color [4]float32
	for i, v := range values {
		color[i] = float32(v)
	}
	if imgui.ColorButtonV("##swatch", imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: color[3]}, flags|imgui.ColorEditFlagsAlphaPreviewHalf, imgui.Vec2{X: width}) {
		imgui.OpenPopupStr("picker")
	}
	popup("picker", func() {
		changed = imgui.ColorPicker4V("##color", &color, flags|imgui.ColorEditFlagsAlphaBar|imgui.ColorEditFlagsNoSidePreview, nil)
	})
	if !changed {
		return false
	}
	for i := range values {
		values[i] = float64(color[i])
	}
	return true
}
