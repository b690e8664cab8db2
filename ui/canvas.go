package ui

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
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
	if o.pointer.over, o.scrutiny.Probe = false, (image.Rectangle{}); port.Empty() {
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
	if !o.status.Pictured {
		return
	}
	o.pointHandles() // the first item under the pointer gets it
	o.comparisonMarks(port)
	imgui.SetCursorScreenPos(vec(port.Min))
	imgui.InvisibleButtonV("picture", vec(port.Size()), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	if (imgui.IsItemHovered() || imgui.IsItemActive() || imgui.IsItemDeactivated()) && imgui.IsMousePosValid() {
		o.followMouse(port)
	}
	if imgui.IsWindowFocused() && pressed(imgui.KeyEscape) {
		o.scrutiny.Region = image.Rectangle{}
	}
	o.writeValues()
	o.outlines()
}

func (o *overlay) followMouse(port image.Rectangle) {
	v, io, p := o.viewer, imgui.CurrentIO(), &o.pointer
	mouse, left := io.MousePos(), imgui.IsMouseDown(imgui.MouseButtonLeft) && imgui.IsItemActive()
	if mouse.X < float32(o.status.Pane.Min.X) && o.status.Pane.Min.X > port.Min.X { // over the reference, side by side
		mouse.X += float32(o.status.Pane.Min.X - port.Min.X)
	}
	x, y := float64(mouse.X), float64(mouse.Y)
	if p.pixel = o.pixelAt(mouse); p.pixel.In(o.picture()) {
		p.over, o.scrutiny.Probe = true, cell(p.pixel)
	}
	if imgui.IsItemActivated() {
		p.anchor, p.selecting = p.pixel, left && io.KeyShift()
	}
	dx, dy := float64(io.MouseDelta().X), float64(io.MouseDelta().Y)
	switch {
	case imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !dragged():
		o.click()
	case !imgui.IsItemActive() || imgui.IsItemActivated() || dx == 0 && dy == 0:
	case p.selecting:
		o.scrutiny.Region = cell(p.anchor).Union(cell(p.pixel)).Intersect(o.picture())
	case o.status.Pointed && left:
	case o.status.Scene && left:
		v.Orbit(-radiansPerPixel*dx, radiansPerPixel*dy)
	default:
		v.Pan(dx, dy)
	}
	v.Point(x, y, left && !p.selecting)
	switch factor := math.Pow(zoomPerNotch, float64(io.MouseWheel())); {
	case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) && !o.status.Pointed:
		v.Fit()
	case factor == 1:
	case o.status.Scene:
		v.Dolly(1 / math.Sqrt(factor))
	default:
		v.Zoom(factor, x, y)
	}
}

// dragged reports whether the pointer has moved since the left button went down.
func dragged() bool { return imgui.MouseDragDeltaV(imgui.MouseButtonLeft, 3) != imgui.Vec2{} }

func (o *overlay) click() {
	switch p := o.pointer; {
	case p.selecting:
		o.scrutiny.Region = image.Rectangle{}
	case p.over && o.viewer.Console().Prints && !o.status.Scene:
		o.viewer.PickPixel(&p.pixel)
		o.show("Console")
	}
}

func cell(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))} }

func (o *overlay) picture() image.Rectangle {
	return image.Rect(0, 0, o.status.Size.W, o.status.Size.H)
}

// pixelAt is the pixel that is drawn in the window's pixel at that place.
func (o *overlay) pixelAt(place imgui.Vec2) image.Point {
	at := o.status.At
	return image.Pt(int(math.Floor((float64(place.X)+0.5-at.X)/at.Zoom)), int(math.Floor((float64(place.Y)+0.5-at.Y)/at.Zoom)))
}

func (o *overlay) onScreen(x, y float64) imgui.Vec2 {
	at := o.status.At
	return imgui.Vec2{X: float32(at.X + x*at.Zoom), Y: float32(at.Y + y*at.Zoom)}
}

// outlines marks the measured region and the pixel that prints.
func (o *overlay) outlines() {
	outline := func(r image.Rectangle, margin float32, color imgui.Vec4) {
		around := imgui.Vec2{X: margin, Y: margin}
		from, to := o.onScreen(float64(r.Min.X), float64(r.Min.Y)).Sub(around), o.onScreen(float64(r.Max.X), float64(r.Max.Y)).Add(around)
		imgui.WindowDrawList().AddRectV(from, to, packed(night, 1), 0, 0, o.px(3))
		imgui.WindowDrawList().AddRectV(from, to, packed(color, 1), 0, 0, o.px(1))
	}
	if region := o.scrutiny.Region; !region.Empty() {
		outline(region, 0, ink)
	}
	if c := o.viewer.Console(); c.Prints && c.Pixel != nil && !o.status.Scene {
		outline(cell(*c.Pixel), max(o.px(5)-float32(o.status.Zoom)/2, 0), caution)
	}
}

// chip is a label over the picture. align is 0 for one that starts at the place, and 1 for one that ends there.
func (o *overlay) chip(at imgui.Vec2, align float32, s string) {
	padding := o.xy(6, 2)
	size := imgui.Vec2{X: widthOf(s), Y: imgui.TextLineHeight()}.Add(padding.Mul(2))
	at.X -= align * size.X
	imgui.WindowDrawList().AddRectFilledV(at, at.Add(size), packed(night, 0.8), o.px(3), 0)
	imgui.WindowDrawList().AddTextVec2(at.Add(padding), packed(ink, 1), s)
}

func (o *overlay) comparisonMarks(port image.Rectangle) {
	name, margin, corner := o.readings.Reference, o.xy(8, 8), vec(port.Min)
	if name == "" {
		return
	}
	switch o.scrutiny.Compare {
	case app.NoComparison:
	case app.Difference:
		o.chip(corner.Add(margin), 0, "difference from "+name)
	case app.Flicker:
		if !o.readings.Flipped {
			name = "result"
		}
		o.chip(corner.Add(margin), 0, name)
	case app.SideBySide:
		o.chip(corner.Add(margin), 0, name)
		o.chip(vec(o.status.Pane.Min).Add(margin), 0, "result")
	case app.Wipe:
		corner.X += float32(int(o.scrutiny.Wipe * float64(port.Dx())))
		o.chip(corner.Add(o.xy(-8, 8)), 1, name)
		o.chip(corner.Add(margin), 0, "result")
		o.wipeHandle(corner, port)
	}
}

func (o *overlay) wipeHandle(top imgui.Vec2, port image.Rectangle) {
	list, height := imgui.WindowDrawList(), float32(port.Dy())
	list.AddRectFilled(top.Sub(o.xy(1, 0)), top.Add(imgui.Vec2{X: o.px(1), Y: height}), packed(ink, 1))
	middle := top.Add(imgui.Vec2{Y: height / 2})
	list.AddRectFilledV(middle.Sub(o.xy(4, 16)), middle.Add(o.xy(4, 16)), packed(ink, 1), o.px(4), 0)
	imgui.SetCursorScreenPos(top.Sub(o.xy(8, 0)))
	if imgui.InvisibleButton("wipe", imgui.Vec2{X: o.px(16), Y: height}); imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeEW)
	}
	if imgui.IsItemActive() {
		o.scrutiny.Wipe = min(max(float64(imgui.MousePos().X-float32(port.Min.X))/float64(port.Dx()), 0), 1)
	}
}
