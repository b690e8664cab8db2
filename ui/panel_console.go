package ui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

func (o *overlay) console() {
	c := o.viewer.Console.Status()
	if imgui.SmallButton("Clear") {
		o.viewer.Console.Clear()
	}
	imgui.SameLine()
	if imgui.SmallButton("Copy") {
		var all strings.Builder
		for _, line := range c.Lines {
			all.WriteString(line.Text + "\n")
		}
		imgui.SetClipboardText(all.String())
	}
	imgui.SameLine()
	switch {
	case !c.HasPrintf:
		colored(dim, "Call printf in a kernel, and click the pixel whose output you want.")
	case c.Pixel == nil && o.status.Scene:
		colored(dim, "Every element prints. Click a row in Buffers for that one alone.")
	case c.Pixel == nil:
		colored(dim, "Every pixel prints. Click one for its output alone.")
	default:
		if o.status.Scene {
			colored(caution, fmt.Sprintf("Element %d alone prints.", c.Element))
		} else {
			colored(caution, fmt.Sprintf("Pixel %d,%d alone prints.", c.Pixel.X, c.Pixel.Y))
		}
		imgui.SameLine()
		if imgui.SmallButton("Let all print") {
			o.viewer.Console.PickPixel(nil)
		}
	}
	imgui.BeginChildStrV("lines", imgui.Vec2{}, 0, imgui.WindowFlagsHorizontalScrollbar)
	defer imgui.EndChild()
	o.inCode()
	defer imgui.PopFont()
	visible(len(c.Lines), func(from, to int) {
		for _, line := range c.Lines[from:to] {
			if o.status.Animated {
				colored(dim, fmt.Sprintf("%5d", line.Frame))
				imgui.SameLine()
			}
			text(line.Text)
		}
	})
	if c.Total != o.printed && imgui.ScrollY() >= imgui.ScrollMaxY()-imgui.TextLineHeight() {
		imgui.SetScrollHereYV(1)
	}
	o.printed = c.Total
}
