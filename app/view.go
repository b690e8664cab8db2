package app

import (
	"image"
	"math"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const minZoom, maxZoom = 1.0 / 256, 256.0

// view is how the picture sits in the window.
type view struct {
	port    image.Rectangle
	pane    image.Point // its size at the last draw
	zoom    float64     // zero fits the picture into the port
	offset  [2]float64  // of the picture's centre from the port's, in window pixels
	follows bool        // the output has the port's size
	resized bool
	timer   render.Timer
}

func (v *Viewer) setViewport(port image.Rectangle) {
	if !port.Empty() {
		v.view.port = port
	}
	size := v.pane().Size()
	v.view.resized = v.view.resized || v.view.follows && size != v.view.pane
	v.view.pane = size
}

// pane is the result's part of the port.
func (v *Viewer) pane() image.Rectangle {
	pane := v.view.port
	if v.inspector.comparing() == SideBySide {
		pane.Min.X += pane.Dx() / 2
	}
	return pane
}

func (v *Viewer) pictureSize() pixel.Size {
	if v.device.front == nil {
		return pixel.Size{W: 1, H: 1}
	}
	return v.device.front.texture.Size()
}

func (v *Viewer) placement() render.Placement {
	size := v.pictureSize()
	port := v.pane()
	zoom := v.view.zoom
	if zoom == 0 {
		zoom = min(float64(port.Dx())/float64(size.W), float64(port.Dy())/float64(size.H))
	}
	// Whole numbers keep a picture at 1:1 sharp.
	return render.Placement{
		X:    math.Floor(float64(port.Min.X) + (float64(port.Dx())-zoom*float64(size.W))/2 + v.view.offset[0]),
		Y:    math.Floor(float64(port.Min.Y) + (float64(port.Dy())-zoom*float64(size.H))/2 + v.view.offset[1]),
		Zoom: zoom,
	}
}

// Pan moves the picture by window pixels.
func (v *Viewer) Pan(dx, dy float64) {
	v.view.zoom = v.placement().Zoom
	v.view.offset = [2]float64{v.view.offset[0] + dx, v.view.offset[1] + dy}
}

// Zoom scales the picture about a point of the window.
func (v *Viewer) Zoom(factor, x, y float64) {
	old := v.placement().Zoom
	port := v.pane()
	v.view.zoom = min(max(old*factor, minZoom), maxZoom)
	for i, from := range []float64{x - float64(port.Min.X+port.Max.X)/2, y - float64(port.Min.Y+port.Max.Y)/2} {
		v.view.offset[i] = from + (v.view.offset[i]-from)*v.view.zoom/old
	}
}

// ActualSize centres the picture at one window pixel to each of its own.
func (v *Viewer) ActualSize() {
	v.view.zoom = 1
	v.view.offset = [2]float64{}
}

// Fit shows the whole picture, and puts the camera back.
func (v *Viewer) Fit() {
	v.view.zoom = 0
	v.view.offset = [2]float64{}
	v.moveCamera(render.HomeCamera())
}

// Orbit turns the camera by radians.
func (v *Viewer) Orbit(yaw, pitch float64) {
	c := v.workspace.camera
	v.moveCamera(render.Camera{Yaw: c.Yaw + yaw, Pitch: min(max(c.Pitch+pitch, -math.Pi/2), math.Pi/2), Distance: c.Distance})
}

// Dolly scales the camera's distance.
func (v *Viewer) Dolly(factor float64) {
	c := v.workspace.camera
	c.Distance = min(max(c.Distance*factor, 1e-2), 1e4)
	v.moveCamera(c)
}

func (v *Viewer) moveCamera(c render.Camera) {
	if c != v.workspace.camera && v.workspace.showsScene() {
		v.workspace.camera = c
		v.want(newDrawing)
	}
}

// Point tells kernels where in the window the pointer is, and whether its button is down.
func (v *Viewer) Point(x, y float64, down bool) {
	at := v.placement()
	mouse := [4]float64{(x - at.X) / at.Zoom, (y - at.Y) / at.Zoom}
	if down {
		mouse[2] = 1
		mouse[3] = 1
	}
	if plan := v.device.plan; plan != nil && plan.Pointed && mouse != v.workspace.mouse {
		v.workspace.mouse = mouse
		v.retry(sameFrame)
	}
}
