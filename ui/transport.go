package ui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
)

func (o *overlay) transport() {
	v, s := o.viewer, o.status
	width := (imgui.ContentRegionAvail().X - 4*imgui.CurrentStyle().ItemSpacing().X) / 5
	button := func(label, help string, press func()) {
		if imgui.ButtonV(label, imgui.Vec2{X: width}) {
			press()
		}
		tip(help)
		imgui.SameLine()
	}
	play := "Play###play"
	if s.Playing && s.Animated {
		play = "Pause###play"
	}
	imgui.BeginDisabledV(!s.Animated)
	button(play, "Space", func() { v.Play(!s.Playing) })
	button("Step", "Right arrow", v.Step)
	button("Reset", "Back to frame 0: Home", v.Rewind)
	imgui.EndDisabled()
	button("Fit", "F, or double-click the picture", v.Fit)
	button("1:1", "1", v.ActualSize)
	imgui.NewLine()

	line := fmt.Sprintf("%v at %.0f%%", s.Size, 100*s.Zoom)
	if w := v.Workspace(); s.Animated {
		line += fmt.Sprintf("  ·  frame %d  ·  %.2f s", w.Frame, float64(w.Frame)/w.FPS)
	}
	switch {
	case s.Slow > 0:
		colored(caution, fmt.Sprintf("This frame has run for %.0f s…", s.Slow.Seconds()))
	case s.Building:
		colored(caution, "Building…")
	default:
		colored(dim, line)
	}
}

func (o *overlay) keys() {
	v := o.viewer
	if imgui.IsKeyChordPressed(imgui.KeyChord(imgui.ModCtrl | imgui.KeyQ)) {
		v.Quit()
	}
	if imgui.CurrentIO().WantTextInput() {
		return
	}
	once := func(key imgui.Key) bool { return imgui.IsKeyPressedBoolV(key, false) }
	switch {
	case once(imgui.KeySpace) && o.status.Animated:
		v.Play(!o.status.Playing)
	case once(imgui.KeyRightArrow) && o.status.Animated:
		v.Step()
	case once(imgui.KeyHome):
		v.Rewind()
	case once(imgui.KeyF):
		v.Fit()
	case once(imgui.Key1):
		v.ActualSize()
	case once(imgui.KeyH):
		o.hidden = !o.hidden
	}
}
