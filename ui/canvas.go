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

func vec(p image.Point) imgui.Vec2 { return imgui.Vec2{X: float32(p.X), Y: float32(p.Y)} }

// canvas is an unseen button over the picture. Over a scene the left button and the wheel move the camera;
// a kernel that takes the mouse gets the left button instead.
func (o *overlay) canvas(port image.Rectangle) {
	if port.Empty() {
		return
	}
	imgui.SetNextWindowPos(vec(port.Min))
	imgui.SetNextWindowSize(vec(port.Size()))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	imgui.BeginV("canvas", nil, fixed|imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoScrollbar|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleVar()
	defer imgui.End()
	imgui.InvisibleButtonV("picture", vec(port.Size()), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)

	v, io := o.viewer, imgui.CurrentIO()
	x, y := float64(io.MousePos().X), float64(io.MousePos().Y)
	dx, dy, left := float64(io.MouseDelta().X), float64(io.MouseDelta().Y), imgui.IsMouseDown(imgui.MouseButtonLeft)
	switch {
	case !imgui.IsItemActive() || imgui.IsItemActivated() || dx == 0 && dy == 0:
	case o.status.Pointed && left:
	case o.status.Scene && left:
		v.Orbit(-radiansPerPixel*dx, radiansPerPixel*dy)
	default:
		v.Pan(dx, dy)
	}
	if (imgui.IsItemHovered() || imgui.IsItemActive() || imgui.IsItemDeactivated()) && imgui.IsMousePosValid() {
		v.Point(x, y, left && imgui.IsItemActive())
	}
	if !imgui.IsItemHovered() {
		return
	}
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
