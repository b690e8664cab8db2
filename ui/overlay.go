// Package ui is the ImGui interface. It reads a viewer and sends it commands.
//
// [New] returns the overlay, which lays out the parts of the interface in turn. Each part is a small type that owns its
// state and draws from a shared drawContext:
//
//   - A panel (panel_*.go) is a tab that the user can dock anywhere. To add a panel, write a type with a draw method in a
//     new file, and give it a row in newPanels (panels.go).
//   - A dialog (dialog_*.go) is a modal window. The table of dialogs is newDialogs (dialogs.go).
//   - A bar (bar_*.go) has a fixed place: the menu bar, the status bar, the transport, the probe's bar and the banner.
//   - The canvas (canvas*.go) lies over the picture. It takes the mouse and draws handles, labels and marks.
//
// The menus and their shortcuts are tables in commands*.go. What the debugger adds to the Source panel is in source_*.go.
// Syntax colours, the file dialog's rules, the stripes on marked pixels, the arrangement of the graph and the ranking of a
// search need no ImGui, and are in the packages highlight, filechooser, hatch, graphlayout and search.
package ui

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	imglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	"github.com/AllenDang/cimgui-go/impl/opengl3"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/render/window"
)

// overlay is the whole interface. It implements app.Overlay for the window's loop, and shell for its own parts.
type overlay struct {
	window  *window.Window
	ctx     drawContext
	prefs   prefs
	pacer   pacer
	painter painter

	menuBar   menuBar
	dock      dock
	source    sourcePanel
	searchBox searchBox
	probeBar  probeBar
	transport transportBar
	canvas    canvas
	dialogs   *dialogs

	displayScale  float32           // The scale of the screen, to which the user's zoom is applied.
	title         string            // The title that the window has been given.
	cursor        imgui.MouseCursor // The mouse cursor that the window has been given.
	lastAssertion string            // The last of ImGui's assertions that has failed.
	lastLayout    time.Time         // When the last layout began. It is zero before the first layout.
	pictureArea   image.Rectangle   // The part of the window that the last layout left for the picture.
}

// New puts the interface on a window.
func New(w *window.Window) (app.Overlay, error) {
	imgui.CreateContext()
	io := imgui.CurrentIO()
	io.SetIniFilename("") // The layout is saved with the preferences.
	io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	io.SetConfigInputTextCursorBlink(false) // Nothing is drawn between events, so a cursor cannot blink.
	io.SetConfigWindowsMoveFromTitleBarOnly(true)

	o := &overlay{window: w, prefs: readPrefs(), displayScale: w.Scale()}
	o.ctx = drawContext{
		theme:   newTheme(),
		shell:   o,
		request: inspector.Request{Wipe: 0.5, Gain: 1},
	}
	imgui.SetAssertHandler(o.reportAssertion)

	o.dock = dock{panels: newPanels(&o.source), closed: o.prefs.Closed, layout: layoutNamed(o.prefs.LayoutName)}
	o.menuBar.dock = &o.dock
	o.menuBar.menus = newMenus(&o.ctx, &o.dock, &o.source, &o.prefs)
	o.probeBar.source = &o.source
	o.dialogs = newDialogs(o.menuBar.menus)

	if size := (pixel.Size{W: o.prefs.Width, H: o.prefs.Height}); size.Check() == nil {
		w.Resize(size)
		o.dock.windowSize = sizeToVec2(size)
	}
	o.prefs.restoreLayout()

	w.BeforeControlKey(separateKeyEvents)
	w.BeforeTypingAfterShortcut(waitForFocus)
	if !imglfw.InitForOpenGL(imglfw.NewGLFWwindowFromC(w.Handle()), true) || !opengl3.InitV("#version 330 core") {
		return nil, errors.New("cannot start ImGui on this window")
	}
	return o, nil
}

// reportAssertion turns a failed assertion of ImGui's into a warning. A panic would be of no use, since the viewer would
// restore the user's work at the next start and panic again.
func (o *overlay) reportAssertion(expression, file string, line int) {
	if o.ctx.viewer == nil || o.lastAssertion == expression {
		return
	}
	o.lastAssertion = expression
	o.ctx.viewer.Messages.Warn(fmt.Errorf("a fault in the interface: %s:%d wants %s", filepath.Base(file), line, expression))
}

// Layout runs every part of the interface once, unless the last layout will still do. It returns the part of the window
// that is left for the picture.
func (o *overlay) Layout(v *app.Viewer) image.Rectangle {
	ctx := &o.ctx
	wasMoving := ctx.pictureMoves()
	resized := o.dock.windowSize != sizeToVec2(o.window.Size())
	if hasQueuedInput() || !wasMoving || resized || ctx.request.Compare == inspector.Flicker {
		o.pacer.forceLayouts()
	}
	if o.pacer.skipLayout(time.Since(o.lastLayout)) {
		v.Loop.DrawIn(playingLayoutPeriod) // This brings the next layout even if no frame follows.
		return o.pictureArea
	}

	o.beginLayout()
	v.Thumbnails.BeforeLayout()
	ctx.viewer = v
	ctx.status = v.Status()
	ctx.selection.keepOnly(v.Document.Nodes)
	ctx.messages = messagesOf(&ctx.status, v.Editor)
	ctx.readings = v.Inspector.Inspect(ctx.request)
	ctx.request.Measure = false // The Inspect panel sets it again if that panel is in sight.
	o.updateTitle()
	o.pictureArea = o.drawParts()

	if !imgui.IsAnyMouseDown() && !imgui.IsAnyItemActive() {
		v.Graph.EndGesture()
	}
	v.Inspector.Inspect(ctx.request)
	o.prefs.saveWhenDue(v.Loop, o.dock.windowSize)
	if o.dock.nextLayout != "" {
		o.pacer.forceLayouts()
		v.Loop.Redraw()
	}
	if o.pacer.needsFollowUp(wasMoving, ctx.pictureMoves()) || hasQueuedInput() {
		v.Loop.DrawIn(0)
	}

	imgui.Render()
	o.painter.invalidate()
	return o.pictureArea
}

// beginLayout starts an ImGui frame. It calls ImGui's GLFW backend only when the mouse cursor has changed, because that
// backend's round trips to the X server take longer than all the rest of a layout.
func (o *overlay) beginLayout() {
	if scale := o.displayScale * o.prefs.Zoom; scale != o.ctx.scale {
		o.ctx.setScale(scale)
	}
	o.dock.switchLayout(&o.prefs)
	opengl3.NewFrame()
	if cursor := imgui.CurrentMouseCursor(); cursor != o.cursor || o.lastLayout.IsZero() {
		o.cursor = cursor
		imglfw.NewFrame()
	}

	now := time.Now()
	elapsed := min(max(now.Sub(o.lastLayout), time.Microsecond), time.Minute)
	o.lastLayout = now

	io := imgui.CurrentIO()
	io.SetDisplaySize(sizeToVec2(o.window.Size()))
	io.SetDeltaTime(float32(elapsed.Seconds()))
	imgui.NewFrame()
}

// drawParts draws the bars, the panels, the canvas and the dialogs. It returns the area that is left for the picture.
func (o *overlay) drawParts() image.Rectangle {
	ctx := &o.ctx
	showResultOnEscape(ctx)
	o.menuBar.draw(ctx)
	drawStatusBar(ctx, o.canvas.hover)

	o.source.hasKeyboard = false // The Source panel sets it again if that panel is in sight.
	o.source.followStep(ctx)
	o.dock.followSelection(ctx)
	o.dock.followDebugger(ctx.viewer.Debugger.On())
	area := o.dock.draw(ctx)
	o.source.probe.updatePreview(ctx)
	area = o.probeBar.draw(ctx, area)
	area = drawVolumeBar(ctx, area)
	area = o.transport.draw(ctx, area)
	o.canvas.draw(ctx, area)
	drawBanner(ctx, area)

	runShortcuts(ctx, o.menuBar.menus, o.source.hasKeyboard)
	o.searchBox.draw(ctx)
	o.dialogs.draw(ctx)
	return area
}

// updateTitle names the window after the pipeline's file and the first input.
func (o *overlay) updateTitle() {
	title := "Kernelscope"
	if inputs := o.ctx.viewer.Document.Inputs; len(inputs) > 0 {
		title = filepath.Base(inputs[0].Name) + " – " + title
	}
	if file := o.ctx.status.File; file != "" {
		name := filepath.Base(file)
		if o.ctx.status.Modified {
			name += "*"
		}
		title = name + " – " + title
	}

	if title != o.title {
		o.title = title
		o.window.SetTitle(title)
	}
}

// Paint draws the last layout.
func (o *overlay) Paint() { o.painter.paint(o.window.Size()) }

// Close saves the preferences and frees ImGui.
func (o *overlay) Close() {
	if !o.lastLayout.IsZero() {
		o.prefs.save(o.dock.windowSize)
	}
	o.source.dropClosedBuffers(nil)
	o.canvas.marks.stripes.close()
	o.canvas.debugMarks.matches.close()
	o.painter.close()
	opengl3.Shutdown()
	imglfw.Shutdown()
	imgui.DestroyContext()
}

// The methods of shell follow.

func (o *overlay) showPanel(name panelName)         { o.dock.show(name) }
func (o *overlay) openDialog(name dialogName)       { o.dialogs.open(name) }
func (o *overlay) chooseFile(request fileRequest)   { o.dialogs.chooseFile(request) }
func (o *overlay) openSearch(request searchRequest) { o.searchBox.open(request) }
func (o *overlay) toggleTallGraph()                 { o.dock.toggleTall(graphPanelName) }
func (o *overlay) focusPicture()                    { o.canvas.wantsFocus = true }
func (o *overlay) forceLayouts()                    { o.pacer.forceLayouts() }

func (o *overlay) showPixelOf(f playback.Finding) { o.canvas.marks.selectFinding(&o.ctx, f) }

func (o *overlay) showPlace(place replay.Place) { o.source.showPlace(&o.ctx, place) }

func (o *overlay) goToSource(buffer *editor.Buffer, line, column int) {
	o.source.goTo(&o.ctx, buffer, line, column)
}
