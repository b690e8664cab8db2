// Package ui is the ImGui interface, one panel a file. It reads a viewer and sends it commands.
package ui

/*
#include <stdarg.h>
#include <stdio.h>

// cimgui-go's prebuilt archive wants this name from glibc 2.38. The label keeps newer headers from renaming vsscanf.
int plain_vsscanf(const char *, const char *, va_list) __asm__("vsscanf");
__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int n = plain_vsscanf(text, format, values);
    va_end(values);
    return n;
}
*/
import "C"

import (
	"errors"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
	imglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	"github.com/AllenDang/cimgui-go/impl/opengl3"

	"example.com/kernelscope/app"
	"example.com/kernelscope/render/window"
)

const panelWidth = 340

type overlay struct {
	theme
	viewer *app.Viewer
	status app.Status
	hidden bool // the side panel
	slider sliderMemory
}

// New puts the interface on a window.
func New(w *window.Window) (app.Overlay, error) {
	imgui.CreateContext()
	io := imgui.CurrentIO()
	io.SetIniFilename("")
	io.SetConfigInputTextCursorBlink(false) // nothing is drawn between events
	o := &overlay{theme: newTheme(w.Scale())}
	if !imglfw.InitForOpenGL(imglfw.NewGLFWwindowFromC(w.Handle()), true) || !opengl3.InitV("#version 330 core") {
		return nil, errors.New("cannot start ImGui on this window")
	}
	return o, nil
}

func (o *overlay) Layout(v *app.Viewer) image.Rectangle {
	opengl3.NewFrame()
	imglfw.NewFrame()
	imgui.NewFrame()
	o.viewer, o.status = v, v.Status()

	size := imgui.CurrentIO().DisplaySize()
	port := image.Rect(0, 0, int(size.X), int(size.Y))
	o.keys()
	if !o.hidden {
		port.Min.X = int(min(panelWidth*o.scale, size.X/2))
		o.sidePanel(imgui.Vec2{X: float32(port.Min.X), Y: size.Y})
	}
	o.canvas(port)
	o.problems(port)
	imgui.Render()
	return port
}

const fixed = imgui.WindowFlagsNoTitleBar | imgui.WindowFlagsNoResize | imgui.WindowFlagsNoMove | imgui.WindowFlagsNoSavedSettings

func (o *overlay) sidePanel(size imgui.Vec2) {
	imgui.SetNextWindowPos(imgui.Vec2{})
	imgui.SetNextWindowSize(size)
	if imgui.BeginV("panel", nil, fixed) {
		imgui.PushTextWrapPos()
		o.transport()
		o.chain()
		o.times()
		o.route()
		imgui.PopTextWrapPos()
	}
	imgui.End()
}

func (o *overlay) Paint() { opengl3.RenderDrawData(imgui.CurrentDrawData()) }

func (o *overlay) Close() {
	opengl3.Shutdown()
	imglfw.Shutdown()
	imgui.DestroyContext()
}
