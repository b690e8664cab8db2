package ui

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/lang/source"
)

// message is a problem, a finding or a warning.
type message struct {
	text  string
	color imgui.Vec4
}

func (o *overlay) messages() (all []message) {
	for _, p := range o.status.Problems {
		all = append(all, message{p.Text, alarm})
	}
	for _, text := range o.status.Findings {
		all = append(all, message{text, alarm})
	}
	for _, text := range o.status.Warnings {
		all = append(all, message{text, caution})
	}
	return all
}

// badge follows the name on a panel's tab.
func (o *overlay) badge(panel string) string {
	count := 0
	s := o.status
	switch panel {
	case "Problems":
		count = len(s.Problems) + len(s.Findings) + len(s.Warnings)
	case "Console":
		count = len(o.viewer.Console.Status().Lines)
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d)", count)
}

func (o *overlay) problems() {
	checking := o.status.Checking
	all := o.messages()
	if imgui.Checkbox("Check for unwritten pixels, NaN and writes past a buffer's end", &checking) {
		o.viewer.Player.SetChecking(checking)
	}
	if len(all) == 0 && checking && !o.status.Building {
		colored(good, "The check has found nothing.")
	} else if len(all) == 0 {
		colored(dim, "There are no errors or warnings.")
	}
	o.inCode()
	defer imgui.PopFont()
	for _, m := range all {
		for line := range strings.SplitSeq(m.text, "\n") {
			wrapped(m.color, line)
			if imgui.IsItemHovered() {
				o.link(line)
			}
		}
	}
}

// link makes the item under the pointer lead to the place that its text names, and reports whether it does.
func (o *overlay) link(text string) bool {
	for _, s := range o.viewer.Editor.Buffers() {
		if marks := source.Marks(text, s.Path); len(marks) > 0 {
			imgui.SetMouseCursor(imgui.MouseCursorHand)
			if imgui.IsItemClicked() {
				o.goTo(s, marks[0].Line, marks[0].Column)
			}
			return true
		}
	}
	return false
}

// banners tells, along the bottom of the picture, why that is the last good one, and what else cannot wait.
func (o *overlay) banners(port image.Rectangle) {
	s := o.status
	var lines []string
	if len(s.Problems) > 0 {
		lines = append(lines, s.Problems[0].Summary)
	}
	if len(s.Findings) > 0 {
		lines = append(lines, s.Findings[0])
	}
	if left := noticeTime - time.Since(s.Notice.At); s.Notice.IsError && left > 0 {
		lines = append(lines, s.Notice.Text)
		o.viewer.Loop.DrawIn(left)
	}
	if len(lines) == 0 && !o.viewer.Opener.HasLeftover() || port.Empty() {
		return
	}
	size := vec(port.Size())
	fill := rgb(0x331a1d)
	if len(lines) == 0 {
		fill = rgb(0x33301a)
	}
	imgui.SetNextWindowPosV(vec(port.Max), imgui.CondAlways, imgui.Vec2{X: 1, Y: 1})
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{X: size.X}, imgui.Vec2{X: size.X, Y: size.Y * 0.4})
	imgui.PushStyleColorVec4(imgui.ColWindowBg, fill)
	if imgui.BeginV("banner", nil, fixed|imgui.WindowFlagsAlwaysAutoResize) {
		for _, line := range lines {
			wrapped(alarm, line)
			if imgui.IsItemHovered() && !o.link(line) && imgui.IsItemClicked() {
				o.show("Problems")
			}
		}
		if o.viewer.Opener.HasLeftover() {
			o.offerLeftover()
		}
	}
	imgui.End()
	imgui.PopStyleColor()
}

func (o *overlay) offerLeftover() {
	wrapped(caution, "An earlier run did not end well, and has left unsaved work.")
	if imgui.Button("Restore it") {
		o.viewer.Opener.RestoreLeftover()
	}
	imgui.SameLine()
	if imgui.Button("Throw it away") {
		o.viewer.Opener.DiscardLeftover()
	}
}
