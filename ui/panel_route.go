package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/interop"
)

func (o *overlay) route() {
	info := o.status.Route
	imgui.PushTextWrapPos()
	defer imgui.PopTextWrapPos()
	colored(routeColor(info), info.Label())
	o.label("OpenCL")
	text(info.Device)
	tip(info.Driver)
	o.label("GL (" + strings.ToUpper(info.Binding) + ")")
	text(info.GL)
	o.label("Kernels")
	if o.status.Isolated {
		text("run in a child process")
	} else {
		text("are tried in a child process after each change, and then run in this one")
	}
	for _, reason := range info.Reasons {
		colored(dim, reason)
	}
}

func routeColor(info interop.Info) imgui.Vec4 {
	if info.Emulated || info.Route == interop.Copy {
		return caution
	}
	return good
}
