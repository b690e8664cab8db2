// Package ui is the ImGui interface, one panel a file. It reads a viewer and sends it commands.
package ui

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"
	imglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	"github.com/AllenDang/cimgui-go/impl/opengl3"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/interop/lab"
	"example.com/kernelscope/render"
	"example.com/kernelscope/render/window"
)

type overlay struct {
	theme
	window   *window.Window
	flats    render.TriangleBatch
	prefs    prefs
	commands []menu

	viewer   *app.Viewer
	status   app.Status
	scrutiny inspector.Request
	readings inspector.Readings
	title    string
	stumbled string // the last of ImGui's assertions that failed
	cursor   imgui.MouseCursor
	drawn    time.Time

	pace    pace
	dock    dock
	editor  sourcePanel
	graph   graph
	pointer pointer
	dialog  dialog
	prompt  string // the popup to open
	hovered string // in the gallery
	lesson  lab.Mistake
	listing listing
	printed int // lines that the console has shown
	against referent
	fields  fields
	slider  sliderMemory
	typed   pendingInput
}

// New puts the interface on a window.
func New(w *window.Window) (app.Overlay, error) {
	imnodes.SetImGuiContext(imgui.CreateContext())
	imnodes.CreateContext()
	io := imgui.CurrentIO()
	io.SetIniFilename("")
	io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	io.SetConfigInputTextCursorBlink(false) // nothing is drawn between events
	io.SetConfigWindowsMoveFromTitleBarOnly(true)
	o := &overlay{theme: newTheme(), window: w, scrutiny: inspector.Request{Look: render.DefaultLook(), Wipe: 0.5, Gain: 1}}
	imgui.SetAssertHandler(o.stumble)
	o.commands = o.menus()
	o.loadPrefs()
	w.BeforeControlKey(keepApart)
	if !imglfw.InitForOpenGL(imglfw.NewGLFWwindowFromC(w.Handle()), true) || !opengl3.InitV("#version 330 core") {
		return nil, errors.New("cannot start ImGui on this window")
	}
	return o, nil
}

// stumble takes the place of a panic, which would come again with the restored work.
func (o *overlay) stumble(expression, file string, line int) {
	if o.viewer != nil && o.stumbled != expression {
		o.stumbled = expression
		o.viewer.Messages.Warn(fmt.Errorf("a fault in the interface: %s:%d wants %s", filepath.Base(file), line, expression))
	}
}

func (o *overlay) Layout(v *app.Viewer) image.Rectangle {
	if o.pace.rests(o) {
		v.Loop.DrawIn(playingPeriod) // in case no frame follows
		return o.pace.port
	}
	if scale := o.dock.display * o.prefs.Zoom; scale != o.scale {
		o.rescale(scale)
	}
	o.newFrame()
	moved := moves(&o.status)
	o.viewer, o.status, o.readings = v, v.Status(), v.Inspector.Inspect(o.scrutiny)
	o.scrutiny.Measure = false
	o.nameWindow()
	o.menuBar()
	o.statusBar()
	port := o.transport(o.panels())
	o.canvas(port)
	o.banners(port)
	o.keys()
	o.prompts()
	if !imgui.IsAnyMouseDown() && !imgui.IsAnyItemActive() {
		v.Graph.EndGesture()
	}
	v.Inspector.Inspect(o.scrutiny)
	o.keepPrefs()
	if o.pace.windsDown(moved, moves(&o.status)) || eventsWait() {
		v.Loop.DrawIn(0)
	}
	imgui.Render()
	o.pace.port = port
	o.flats.Clear()
	return port
}

// newFrame calls on ImGui's GLFW backend only for a new cursor. Its trips to the X server take longer than all the rest.
func (o *overlay) newFrame() {
	opengl3.NewFrame()
	if cursor := imgui.CurrentMouseCursor(); cursor != o.cursor || o.drawn.IsZero() {
		o.cursor = cursor
		imglfw.NewFrame()
	}
	io := imgui.CurrentIO()
	size := o.window.Size()
	now := time.Now()
	io.SetDisplaySize(vec(image.Pt(size.W, size.H)))
	io.SetDeltaTime(float32(min(max(now.Sub(o.drawn), time.Microsecond), time.Minute).Seconds()))
	o.drawn = now
	imgui.NewFrame()
}

func (o *overlay) Close() {
	o.savePrefs()
	o.editor.sweep(nil)
	o.flats.Close()
	opengl3.Shutdown()
	imglfw.Shutdown()
	imnodes.DestroyContext()
	imgui.DestroyContext()
}
