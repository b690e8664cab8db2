package ui

import (
	"fmt"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

func (o *overlay) times() {
	o.section("Last frame")
	var total time.Duration
	for _, t := range o.status.Times {
		total += t.Duration
	}
	for _, t := range o.status.Times {
		at, width, height := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.TextLineHeight()
		bar := imgui.Vec2{X: width * float32(t.Duration) / float32(max(total, 1)), Y: height + 2}
		imgui.WindowDrawList().AddRectFilledV(at.Sub(imgui.Vec2{X: 3, Y: 2}), at.Add(bar), imgui.ColorU32Col(imgui.ColHeader), 3*o.scale, 0)
		imgui.BeginGroup()
		figure(t.Name, fmt.Sprintf("%.3f ms", t.Duration.Seconds()*1e3))
		imgui.EndGroup()
		if t.Host {
			tip("Time spent in the call, on the host")
		} else {
			tip("Time on the device, as its driver reports it")
		}
	}
	if rate := o.status.Rate; rate > 0 {
		imgui.PushStyleColorVec4(imgui.ColText, dim)
		figure("frames a second", fmt.Sprintf("%.1f of %g", rate, o.viewer.Workspace().FPS))
		imgui.PopStyleColor()
	}
}

// figure is a row with its value at the right edge.
func figure(name, value string) {
	right := imgui.CursorPosX() + imgui.ContentRegionAvail().X
	text(name)
	imgui.SameLine()
	imgui.SetCursorPosX(right - imgui.CalcTextSize(value).X - 1)
	text(value)
}
