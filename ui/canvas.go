package ui

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	zoomPerNotch    = 1.25
	radiansPerPixel = 0.006
)

// pointer is what the mouse is doing on the picture.
type pointer struct {
	pixel     image.Point
	over      bool // that pixel is in the picture
	anchor    image.Point
	selecting bool
	horizon   int // the end of an endless timeline
	focus     bool
}

// canvas is an unseen button over the picture. Over a scene the left button and the wheel move the camera;
// a kernel that takes the mouse gets the left button instead.
func (o *overlay) canvas(port image.Rectangle) {
	o.pointer.over = false
	o.scrutiny.Probe = (image.Rectangle{})
	if port.Empty() {
		return
	}
	imgui.SetNextWindowPos(vec(port.Min))
	imgui.SetNextWindowSize(vec(port.Size()))
	if o.pointer.focus {
		o.pointer.focus = false
		imgui.SetNextWindowFocus()
	}
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	imgui.BeginV("canvas", nil, fixed|imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoScrollWithMouse|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleVar()
	defer imgui.End()
	if !o.status.HasPicture {
		return
	}
	seen := o.writeValues(port)
	o.pointHandles() // the first item under the pointer gets it
	o.comparisonMarks(port)
	imgui.SetCursorScreenPos(vec(port.Min))
	imgui.InvisibleButtonV("picture", vec(port.Size()), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	if (imgui.IsItemHovered() || imgui.IsItemActive() || imgui.IsItemDeactivated()) && imgui.IsMousePosValid() {
		o.followMouse(port)
	}
	if !seen.Empty() {
		o.scrutiny.Probe = seen
	}
	if imgui.IsWindowFocused() && pressed(imgui.KeyEscape) {
		o.scrutiny.Region = image.Rectangle{}
	}
	o.outlines()
}

func (o *overlay) followMouse(port image.Rectangle) {
	v := o.viewer
	io := imgui.CurrentIO()
	p := &o.pointer
	mouse := io.MousePos()
	left := imgui.IsMouseDown(imgui.MouseButtonLeft) && imgui.IsItemActive()
	if mouse.X < float32(o.status.Pane.Min.X) && o.status.Pane.Min.X > port.Min.X { // over the reference, side by side
		mouse.X += float32(o.status.Pane.Min.X - port.Min.X)
	}
	x := float64(mouse.X)
	y := float64(mouse.Y)
	p.pixel = o.pixelAt(mouse)
	if p.pixel.In(o.picture()) {
		p.over, o.scrutiny.Probe = true, cell(p.pixel)
	}
	if imgui.IsItemActivated() {
		p.anchor, p.selecting = p.pixel, left && io.KeyShift()
	}
	dx := float64(io.MouseDelta().X)
	dy := float64(io.MouseDelta().Y)
	switch {
	case imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !dragged():
		o.click()
	case !imgui.IsItemActive() || imgui.IsItemActivated() || dx == 0 && dy == 0:
	case p.selecting:
		o.scrutiny.Region = cell(p.anchor).Union(cell(p.pixel)).Intersect(o.picture())
	case o.status.UsesMouse && left:
	case o.status.Scene && left:
		v.Navigator.Orbit(-radiansPerPixel*dx, radiansPerPixel*dy)
	default:
		v.Viewport.Pan(dx, dy)
	}
	v.Navigator.SetMouse(x, y, left && !p.selecting)
	factor := math.Pow(zoomPerNotch, float64(io.MouseWheel()))
	switch {
	case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) && !o.status.UsesMouse:
		v.Navigator.Reset()
	case factor == 1:
	case o.status.Scene:
		v.Navigator.Dolly(1 / math.Sqrt(factor))
	default:
		v.Viewport.Zoom(factor, x, y)
	}
}

// dragged reports whether the pointer has moved since the left button went down.
func dragged() bool { return imgui.MouseDragDeltaV(imgui.MouseButtonLeft, 3) != imgui.Vec2{} }

func (o *overlay) click() {
	p := o.pointer
	switch {
	case p.selecting:
		o.scrutiny.Region = image.Rectangle{}
	case p.over && o.viewer.Console.Status().HasPrintf && !o.status.Scene:
		o.viewer.Console.PickPixel(&p.pixel)
		o.show("Console")
	}
}

func cell(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))} }

func (o *overlay) picture() image.Rectangle {
	return image.Rect(0, 0, o.status.Size.W, o.status.Size.H)
}

// pixelAt is the pixel that is drawn in the window's pixel at that place.
func (o *overlay) pixelAt(place imgui.Vec2) image.Point {
	at := o.status.Placement
	return image.Pt(int(math.Floor((float64(place.X)+0.5-at.X)/at.Zoom)), int(math.Floor((float64(place.Y)+0.5-at.Y)/at.Zoom)))
}

func (o *overlay) onScreen(x, y float64) imgui.Vec2 {
	at := o.status.Placement
	return imgui.Vec2{X: float32(at.X + x*at.Zoom), Y: float32(at.Y + y*at.Zoom)}
}
