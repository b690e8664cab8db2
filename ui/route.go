package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/interop"
)

func (o *overlay) route() {
	info, color := o.status.Route, good
	if info.Emulated || info.Route == interop.Copy {
		color = caution
	}
	o.section("Route")
	colored(color, info.Label())
	o.label("OpenCL")
	text(info.Device)
	tip(info.Driver)
	o.label("GL (" + strings.ToUpper(info.Binding) + ")")
	text(info.GL)
	imgui.PushFont(imgui.CurrentFont(), textSize-2)
	for _, reason := range info.Reasons {
		colored(dim, reason)
	}
	imgui.PopFont()
}
