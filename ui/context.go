package ui

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/internal/lang/replay"
)

// drawContext is what every panel, dialog and bar draws from. The overlay has a single drawContext and refreshes it
// before each layout, so a callback may keep the pointer.
type drawContext struct {
	theme
	shell

	viewer   *app.Viewer // It is nil before the first layout.
	status   app.Status
	messages []message // The problems, findings and warnings of the status.

	graphView   graphView
	timeline    timelineState
	selection   selection
	marksHidden bool // The user has switched off the marks on the picture.

	request   inspector.Request  // How to show the picture and what to measure. The parts of the interface edit it.
	readings  inspector.Readings // The inspector's answer to the request of the last layout.
	reference referenceKind      // What the inspector has been told to compare the result with.
}

// shell is how one part of the interface reaches the other parts.
type shell interface {
	// showPanel brings a panel to the front of its tabs, and leaves the keyboard where it is.
	showPanel(name panelName)
	// openDialog opens a modal dialog.
	openDialog(name dialogName)
	// chooseFile opens the file dialog.
	chooseFile(request fileRequest)
	// openSearch opens the search box.
	openSearch(request searchRequest)
	// goToSource shows a buffer in the Source panel and gives it the keyboard. The line and the column count from 1, and
	// a line of zero leaves the cursor where it is. A nil buffer is ignored.
	goToSource(buffer *editor.Buffer, line, column int)
	// showPlace shows a line of the debugger's in the Source panel, and leaves the keyboard where it is.
	showPlace(place replay.Place)
	// showPixelOf shows the picture that a finding concerns, and zooms in on its first pixel.
	showPixelOf(f playback.Finding)
	// toggleTallGraph gives the Graph panel more of the window's height, or takes that back.
	toggleTallGraph()
	// focusPicture gives the keyboard to the picture.
	focusPicture()
	// forceLayouts keeps the next few layouts from being skipped while the picture plays. A part calls it in each layout
	// if the part is animated, or must ask for its data in every frame.
	forceLayouts()
}

func (ctx *drawContext) pictureMoves() bool { return ctx.status.Playing && ctx.status.Animated }

// pictureBounds returns the rectangle of all the picture's pixels.
func (ctx *drawContext) pictureBounds() image.Rectangle {
	return image.Rect(0, 0, ctx.status.Size.W, ctx.status.Size.H)
}

// windowToPixel returns the pixel of the picture that is drawn at a position in the window.
func (ctx *drawContext) windowToPixel(position imgui.Vec2) image.Point {
	placement := ctx.status.Placement
	x := (float64(position.X) + 0.5 - placement.X) / placement.Zoom
	y := (float64(position.Y) + 0.5 - placement.Y) / placement.Zoom
	return image.Pt(int(math.Floor(x)), int(math.Floor(y)))
}

// pictureToWindow returns the position in the window of a point that is given in the picture's pixels.
func (ctx *drawContext) pictureToWindow(x, y float64) imgui.Vec2 {
	placement := ctx.status.Placement
	return imgui.Vec2{X: float32(placement.X + x*placement.Zoom), Y: float32(placement.Y + y*placement.Zoom)}
}
