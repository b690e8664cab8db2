package ui

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/internal/binding"
)

// sliderMemory is on the heap, where it cannot move while ImGui has its address as a number.
type sliderMemory struct {
	values   [4]float64
	min, max float64
}

func (o *overlay) controls(n *app.Node) {
	for i, c := range n.Kernel.Controls {
		imgui.PushIDInt(int32(i))
		imgui.BeginGroup()
		imgui.AlignTextToFramePadding()
		o.label(c.Name)
		values := slices.Clone(n.Values[i])
		var changed bool
		if c.Color {
			changed = colorEdit(values)
		} else {
			changed = o.sliders(c, values)
		}
		imgui.EndGroup()
		if !c.Color && !imgui.IsAnyItemActive() {
			tip(strings.TrimSpace(c.Help + "\n" + c.Type.String() + ". Ctrl-click to type; right-click to reset."))
		}
		if imgui.IsItemClickedV(imgui.MouseButtonRight) {
			values, changed = c.Default, true
		}
		if changed {
			o.viewer.Set(n, i, values)
		}
		imgui.PopID()
	}
}

// sliders shows up to four components a row.
func (o *overlay) sliders(c binding.Control, values []float64) (changed bool) {
	m, format, left := &o.slider, "%.0f", imgui.CursorPosX()
	if c.Type.Floating() {
		format = "%.4g"
	}
	m.min, m.max = c.Min, c.Max
	address := func(p *float64) uintptr { return uintptr(unsafe.Pointer(p)) }
	for first := 0; first < len(values); first += len(m.values) {
		count := copy(m.values[:], values[first:])
		imgui.PushIDInt(int32(first))
		imgui.SetCursorPosX(left)
		imgui.SetNextItemWidth(-1)
		if imgui.SliderScalarNV("##value", imgui.DataTypeDouble, address(&m.values[0]), int32(count), address(&m.min), address(&m.max), format, 0) {
			copy(values[first:], m.values[:count])
			changed = true
		}
		imgui.PopID()
	}
	return changed
}

func colorEdit(values []float64) (changed bool) {
	flags := imgui.ColorEditFlagsFloat | imgui.ColorEditFlagsHDR | imgui.ColorEditFlagsNoOptions
	if len(values) == 3 {
		flags |= imgui.ColorEditFlagsNoAlpha
	}
	var color [4]float32
	for i, v := range values {
		color[i] = float32(v)
	}
	imgui.SetNextItemWidth(-1)
	if !imgui.ColorEdit4V("##color", &color, flags) {
		return false
	}
	for i := range values {
		values[i] = float64(color[i])
	}
	return true
}
