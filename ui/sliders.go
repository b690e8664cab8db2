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
	keyed    bool // The values have keyframes, which the colour of the sliders shows.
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

	fill := sliderFill
	if s.keyed {
		fill = keyedSliderFill
	}

	// ImGui's sliders take only half the range of their type.
	s.min = max(control.Min, -math.MaxFloat64/2)
	s.max = min(control.Max, math.MaxFloat64/2)

	row := s.row[:slidersPerRow(len(values), width)]
	left := imgui.CursorPosX()
	for first := 0; first < len(values); first += len(row) {
		count := copy(row, values[first:])
		imgui.PushIDInt(int32(first))
		imgui.SetCursorPosX(left)
		imgui.SetNextItemWidth(width)
		moved := filledSliders(s.shares(row[:count], control.Log), fill, func() bool {
			return imgui.SliderScalarNV("##value", imgui.DataTypeDouble, addressOf(&s.row[0]), int32(count),
				addressOf(&s.min), addressOf(&s.max), format, flags)
		})
		imgui.PopID()

		if moved {
			copy(values[first:], row[:count])
			changed = true
		}
	}
	return changed
}

// slidersPerRow keeps the rows of a matrix. It puts the parts of a vector on several rows if their numbers need the room.
func slidersPerRow(count int, width float32) int {
	fitting := int(width / textWidth(" -0.1234 "))
	switch {
	case count == 9:
		return 3
	case count > 4:
		return 4
	case fitting >= count:
		return count
	case fitting >= 2 && count == 4:
		return 2
	}
	return 1
}

// shares returns how far along the sliders' range each value lies.
func (s *sliders) shares(values []float64, logarithmic bool) (shares []float64) {
	for _, value := range values {
		if logarithmic && s.min > 0 {
			shares = append(shares, math.Log(value/s.min)/math.Log(s.max/s.min))
		} else {
			shares = append(shares, (value-s.min)/(s.max-s.min))
		}
	}
	return shares
}

// filledSliders draws a row of ImGui's sliders as bars that are filled up to their values, since a handle would hide the number.
// The next item's width must have been set.
func filledSliders(shares []float64, fill imgui.Vec4, drawSliders func() (moved bool)) bool {
	style := imgui.CurrentStyle()
	list := imgui.WindowDrawList()
	gap := style.ItemInnerSpacing().X
	size := imgui.Vec2{X: (imgui.CalcItemWidth()+gap)/float32(len(shares)) - gap, Y: imgui.FrameHeight()}
	from := imgui.CursorScreenPos()
	for _, share := range shares {
		to := from.Add(size)
		list.AddRectFilledV(from, to, imgui.ColorU32Col(imgui.ColFrameBg), style.FrameRounding(), 0)
		if share > 0 {
			list.PushClipRectV(from, imgui.Vec2{X: from.X + size.X*float32(min(share, 1)), Y: to.Y}, true)
			list.AddRectFilledV(from, to, imgui.ColorU32Vec4(fill), style.FrameRounding(), 0)
			list.PopClipRect()
		}
		from.X = to.X + gap
	}

	for _, slot := range []imgui.Col{imgui.ColFrameBg, imgui.ColSliderGrab, imgui.ColSliderGrabActive} {
		imgui.PushStyleColorU32(slot, 0)
		defer imgui.PopStyleColor()
	}
	for _, slot := range []imgui.Col{imgui.ColFrameBgHovered, imgui.ColFrameBgActive} {
		imgui.PushStyleColorU32(slot, packColor(textColor, 0.07))
		defer imgui.PopStyleColor()
	}
	return drawSliders()
}

// countSlider draws a filled slider for a whole number. The next item's width must have been set.
func countSlider(id string, value *int32, first, last int32, format string) (moved bool) {
	share := float64(*value-first) / float64(max(last-first, 1))
	return filledSliders([]float64{share}, sliderFill, func() bool {
		return imgui.SliderIntV(id, value, first, last, format, imgui.SliderFlagsNoRoundToFormat|imgui.SliderFlagsAlwaysClamp)
	})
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
