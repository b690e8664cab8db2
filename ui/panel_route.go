package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/interop"
)

// routePanel says which devices and which route are in use, and why a better route is not.
type routePanel struct{}

func (routePanel) draw(ctx *drawContext) {
	info := ctx.status.Route
	imgui.PushTextWrapPos()
	defer imgui.PopTextWrapPos()
	coloredText(routeColor(ctx), info.Label())

	ctx.rowLabel("OpenCL")
	plainText(info.Device)
	tooltip(info.Driver)

	ctx.rowLabel("GL (" + strings.ToUpper(info.Binding) + ")")
	plainText(info.GL)

	ctx.rowLabel("Kernels")
	if ctx.status.Isolated {
		plainText("run in a child process")
	} else {
		plainText("are tried in a child process after each change, and then run in this one")
	}

	for _, reason := range info.Reasons {
		coloredText(dimColor, reason)
	}
}

// routeColor warns of a route that only emulates sharing, or that copies the pixels although the machine need not.
func routeColor(ctx *drawContext) imgui.Vec4 {
	if info := ctx.status.Route; info.Emulated || info.Route == interop.Copy && ctx.viewer.Router.MayAvoidCopying() {
		return warningColor
	}
	return textColor
}
