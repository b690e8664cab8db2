package ui

import (
	"math"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/graph/binding"
)

// sliders draws sliders for float64 values. The binding passes the addresses of these fields to ImGui as plain numbers,
// so they must not move: keep a sliders in a panel, which is on the heap, and never in a local variable.
type sliders struct {
	row      [4]float64
	min, max float64
}

// draw draws a slider for each value, with up to four sliders in a row. It reports whether a value has changed.
func (s *sliders) draw(control binding.Control, values []float64, width float32) (changed bool) {
	flags := imgui.SliderFlagsNone
	if control.Log {
		flags = imgui.SliderFlagsLogarithmic
	}
	format := "%.0f"
	if control.Type.Floating() {
		format = "%.4g"
	}

	// ImGui's sliders take only half the range of their type.
	s.min = max(control.Min, -math.MaxFloat64/2)
	s.max = min(control.Max, math.MaxFloat64/2)

	row := s.row[:]
	if len(values) == 9 { // A mat3 has rows of three.
		row = row[:3]
	}
	left := imgui.CursorPosX()
	for first := 0; first < len(values); first += len(row) {
		count := copy(row, values[first:])
		imgui.PushIDInt(int32(first))
		imgui.SetCursorPosX(left)
		imgui.SetNextItemWidth(width)
		moved := imgui.SliderScalarNV("##value", imgui.DataTypeDouble, addressOf(&s.row[0]), int32(count),
			addressOf(&s.min), addressOf(&s.max), format, flags)
		imgui.PopID()

		if moved {
			copy(values[first:], row[:count])
			changed = true
		}
	}
	return changed
}

// drawSetting draws a labelled slider for a number that belongs to the interface and not to a kernel. The control gives
// the range and the default, which a right click restores.
func (s *sliders) drawSetting(ctx *drawContext, name string, value *float64, control binding.Control) {
	imgui.PushIDStr(name)
	defer imgui.PopID()
	ctx.rowLabel(name)

	control.Type.Base = "double"
	values := []float64{*value}
	changed := s.draw(control, values, -1)
	if changed && (!control.Log || values[0] > 0) {
		*value = values[0]
	}
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		*value = control.Default[0]
	}
}

func addressOf(p *float64) uintptr { return uintptr(unsafe.Pointer(p)) }
