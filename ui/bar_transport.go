package ui

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// transport puts a timeline along the bottom of the port, if anything moves, and returns the rest.
func (o *overlay) transport(port image.Rectangle) image.Rectangle {
	v := o.viewer
	s := o.status
	w := o.viewer.Document
	height := imgui.FrameHeight() + 2*o.px(5)
	if !s.Animated || port.Dy() < 2*int(height) {
		return port
	}
	port.Max.Y -= int(height)
	imgui.SetNextWindowPos(vec(image.Pt(port.Min.X, port.Max.Y)))
	imgui.SetNextWindowSize(imgui.Vec2{X: float32(port.Dx()), Y: height})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, o.xy(6, 5))
	imgui.BeginV("transport", nil, fixed|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleVar()
	defer imgui.End()

	if iconButton("rewind", rewindIcon, "First frame: Home") {
		v.Player.Rewind()
	}
	icon := playIcon
	if s.Playing {
		icon = pauseIcon
	}
	imgui.SameLine()
	if iconButton("play", icon, "Play or pause: Space") {
		v.Player.Play(!s.Playing)
	}
	imgui.SameLine()
	if iconButton("step", stepIcon, "Next frame: Right") {
		v.Player.Step()
	}
	imgui.SameLine()
	imgui.SetNextItemWidth(-o.px(62))
	frame := int32(w.Frame)
	format := "frame %d"
	if s.Frames > 0 {
		format += fmt.Sprint(" of ", s.Frames)
	}
	if !imgui.IsAnyItemActive() { // a timeline with no end grows by doubling, but not under the pointer
		for o.pointer.horizon = max(int(10*w.FPS), 2); o.pointer.horizon <= w.Frame; {
			o.pointer.horizon *= 2
		}
	}
	if imgui.SliderIntV("##frame", &frame, 0, int32(min(cmp.Or(s.Frames, o.pointer.horizon)-1, math.MaxInt32/2)), format, 0) {
		v.Player.Play(false)
		v.Player.Seek(int(frame))
	}
	imgui.SameLine()
	colored(dim, fmt.Sprintf("%.2f s", float64(w.Frame)/w.FPS))
	return port
}
