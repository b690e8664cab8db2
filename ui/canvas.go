package ui

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	zoomPerWheelNotch    = 1.25
	orbitRadiansPerPixel = 0.006
)

// hoveredPixel is the pixel under the mouse.
type hoveredPixel struct {
	pixel     image.Point
	inPicture bool // It is false if the mouse is outside the picture, or over another part of the interface.
}

// canvas is an invisible button over the picture. Dragging pans the picture, and the wheel zooms it. Over a scene, the
// left button and the wheel move the camera instead. If a kernel takes the mouse, that kernel gets the left button, except
// while the debugger is on.
type canvas struct {
	marks         pixelMarks
	debugMarks    debugMarks
	hover         hoveredPixel
	dragStart     image.Point // The pixel on which a button went down.
	selecting     bool        // The drag began with Shift, and selects the region to measure.
	doubleClicked bool        // The button has gone down for the second time, which fits the picture and picks nothing.
	wantsFocus    bool        // The canvas is to get the keyboard.
}

func (c *canvas) draw(ctx *drawContext, area image.Rectangle) {
	c.hover.inPicture = false
	ctx.request.Probe = image.Rectangle{}
	if area.Empty() {
		return
	}

	c.beginWindow(area)
	defer imgui.End()
	if !ctx.status.HasPicture {
		return
	}

	c.marks.draw(ctx)
	c.debugMarks.draw(ctx)

	// The handles come before the picture's button, since the first item under the mouse gets the mouse.
	labelled := drawPixelValues(ctx, area)
	drawPointHandles(ctx)
	drawComparisonLabels(ctx, area)
	drawSubstituteCaption(ctx, area)

	imgui.SetCursorScreenPos(toVec2(area.Min))
	imgui.InvisibleButtonV("picture", toVec2(area.Size()), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	hasMouse := imgui.IsItemHovered() || imgui.IsItemActive() || imgui.IsItemDeactivated()
	if hasMouse && imgui.IsMousePosValid() {
		c.handleMouse(ctx, area)
	}

	if !labelled.Empty() {
		ctx.request.Probe = labelled
	}
	if imgui.IsWindowFocused() && keyPressed(imgui.KeyEscape) {
		ctx.request.Region = image.Rectangle{}
	}
	drawOutlines(ctx)
}

func (c *canvas) beginWindow(area image.Rectangle) {
	imgui.SetNextWindowPos(toVec2(area.Min))
	imgui.SetNextWindowSize(toVec2(area.Size()))
	if c.wantsFocus {
		c.wantsFocus = false
		imgui.SetNextWindowFocus()
	}

	const flags = fixedWindow | imgui.WindowFlagsNoBackground | imgui.WindowFlagsNoScrollWithMouse |
		imgui.WindowFlagsNoBringToFrontOnFocus
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	imgui.BeginV("canvas", nil, flags)
	imgui.PopStyleVar()
}

// handleMouse acts on the mouse. The picture's button must be the last item.
func (c *canvas) handleMouse(ctx *drawContext, area image.Rectangle) {
	io := imgui.CurrentIO()
	mouse := io.MousePos()
	leftDown := imgui.IsMouseDown(imgui.MouseButtonLeft) && imgui.IsItemActive()

	// In a side-by-side comparison, a position over the reference counts as the same position over the result.
	if offset := referencePaneWidth(ctx, area); offset > 0 && mouse.X < float32(ctx.status.Pane.Min.X) {
		mouse.X += float32(offset)
	}
	c.hover.pixel = ctx.windowToPixel(mouse)
	if c.hover.pixel.In(ctx.pictureBounds()) {
		c.hover.inPicture = true
		ctx.request.Probe = pixelRectangle(c.hover.pixel)
		c.debugMarks.hover(ctx, c.hover.pixel)
	}

	justPressed := imgui.IsItemActivated()
	if justPressed {
		c.dragStart = c.hover.pixel
		c.selecting = leftDown && io.KeyShift()
		c.doubleClicked = imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft)
	}
	switch {
	case imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !mouseDragged():
		c.click(ctx)
	case imgui.IsItemActive() && !justPressed && io.MouseDelta() != imgui.Vec2{}:
		c.drag(ctx, io.MouseDelta(), leftDown)
	}

	x := float64(mouse.X)
	y := float64(mouse.Y)
	if kernelHasMouse(ctx) {
		ctx.viewer.Navigator.SetMouse(x, y, leftDown && !c.selecting)
	}

	zoom := math.Pow(zoomPerWheelNotch, float64(io.MouseWheel()))
	switch {
	case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) && !kernelHasMouse(ctx):
		ctx.viewer.Navigator.Reset()
	case zoom == 1:
	case ctx.status.Scene:
		ctx.viewer.Navigator.Dolly(1 / math.Sqrt(zoom))
	default:
		ctx.viewer.Viewport.Zoom(zoom, x, y)
	}
}

// kernelHasMouse reports whether the mouse goes to a kernel. Picking a pixel to debug must not change the picture.
func kernelHasMouse(ctx *drawContext) bool {
	return ctx.status.UsesMouse && !ctx.viewer.Debugger.On() && !imgui.CurrentIO().KeyCtrl()
}

// click picks the pixel to debug, or else the pixel whose printf calls are shown. With Shift it clears the measured region.
func (c *canvas) click(ctx *drawContext) {
	switch {
	case c.selecting:
		ctx.request.Region = image.Rectangle{}
	case !c.hover.inPicture || c.doubleClicked:
	case ctx.viewer.Debugger.On() || imgui.CurrentIO().KeyCtrl():
		c.debugMarks.click(ctx, c.hover.pixel)
	case ctx.viewer.Console.Status().HasPrintf && !ctx.status.Scene:
		picked := c.hover.pixel
		ctx.viewer.Console.PickPixel(&picked)
		ctx.showPanel(consolePanelName)
	}
}

func (c *canvas) drag(ctx *drawContext, delta imgui.Vec2, leftDown bool) {
	dx := float64(delta.X)
	dy := float64(delta.Y)
	switch {
	case c.selecting:
		selection := pixelRectangle(c.dragStart).Union(pixelRectangle(c.hover.pixel))
		ctx.request.Region = selection.Intersect(ctx.pictureBounds())
	case leftDown && kernelHasMouse(ctx): // The drag belongs to the kernel.
	case leftDown && ctx.status.Scene:
		ctx.viewer.Navigator.Orbit(-orbitRadiansPerPixel*dx, orbitRadiansPerPixel*dy)
	default:
		ctx.viewer.Viewport.Pan(dx, dy)
	}
}

// referencePaneWidth returns the width of the reference's pane, which lies to the left of the result's pane. It is
// positive only in a side-by-side comparison.
func referencePaneWidth(ctx *drawContext, area image.Rectangle) int {
	return ctx.status.Pane.Min.X - area.Min.X
}
