package ui

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
)

// problems shows failures along the bottom of the picture, which is the last good one.
func (o *overlay) problems(port image.Rectangle) {
	if len(o.status.Problems)+len(o.status.Warnings) == 0 {
		return
	}
	size := vec(port.Size())
	imgui.SetNextWindowPosV(vec(port.Max), imgui.CondAlways, imgui.Vec2{X: 1, Y: 1})
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{X: size.X}, imgui.Vec2{X: size.X, Y: size.Y * 0.4})
	imgui.PushStyleColorVec4(imgui.ColWindowBg, rgb(0x331a1d))
	if imgui.BeginV("problems", nil, fixed|imgui.WindowFlagsAlwaysAutoResize|imgui.WindowFlagsNoFocusOnAppearing) {
		imgui.PushFont(o.code, textSize-1)
		imgui.PushTextWrapPos()
		for _, problem := range o.status.Problems {
			colored(alarm, problem)
		}
		for _, warning := range o.status.Warnings {
			colored(caution, "warning: "+warning)
		}
		imgui.PopTextWrapPos()
		imgui.PopFont()
	}
	imgui.End()
	imgui.PopStyleColor()
}
