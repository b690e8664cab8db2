package playback

import (
	"image"
	"math"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const (
	minZoom = 1.0 / 256
	maxZoom = 256.0

	revealZoom = 8.0 // The least zoom at which Reveal shows a pixel.

	// layoutsToSettle is how many layouts the panels may take to go back to their sizes.
	layoutsToSettle = 4
)

// Viewport is where the picture sits in the window. All of its lengths are in window pixels.
type Viewport struct {
	// PictureSize returns the size of the picture that is shown.
	PictureSize func() pixel.Size
	// SideBySide reports whether a reference takes the left half of the area.
	SideBySide func() bool

	area   image.Rectangle // The part of the window that the panels leave free.
	zoom   float64         // Zero fits the picture into the pane.
	offset [2]float64      // From the pane's centre to the picture's centre.

	sizesResult bool       // The result is rendered at the pane's size, as a scene is.
	resized     bool       // The pane has changed size since such a result was planned.
	sceneSize   pixel.Size // The size at which such a result was last planned.

	// A scene keeps its size while the size is held, and for some layouts after that.
	sizeHeld        bool
	settlingLayouts int
}

// NewViewport returns a viewport that fits the picture into a whole window of that size.
func NewViewport(window pixel.Size) *Viewport {
	return &Viewport{area: image.Rect(0, 0, window.W, window.H)}
}

// SetArea gives the viewport the part of the window that the panels leave free. An empty area is ignored.
func (v *Viewport) SetArea(area image.Rectangle) {
	if !area.Empty() {
		v.area = area
	}
	v.settlingLayouts = max(v.settlingLayouts-1, 0)
	v.resized = v.sizesResult && v.nextSceneSize() != v.sceneSize
}

// holdSceneSize stops a scene's size from following the pane, or lets it follow again.
func (v *Viewport) holdSceneSize(held bool) {
	if v.sizeHeld && !held {
		v.settlingLayouts = layoutsToSettle
	}
	v.sizeHeld = held
}

// Settling reports whether further layouts are needed before a scene's size follows the pane again.
func (v *Viewport) Settling() bool { return v.settlingLayouts > 0 }

// nextSceneSize returns the size at which to plan a scene that has no size of its own.
func (v *Viewport) nextSceneSize() pixel.Size {
	if v.sizesResult && (v.sizeHeld || v.Settling()) {
		return v.sceneSize
	}
	return pixel.Size{W: v.Pane().Dx(), H: v.Pane().Dy()}
}

// Area returns the part of the window that shows the result and any reference.
func (v *Viewport) Area() image.Rectangle { return v.area }

// Pane returns the part of the area that shows the result.
func (v *Viewport) Pane() image.Rectangle {
	pane := v.area
	if v.SideBySide() {
		pane.Min.X += pane.Dx() / 2
	}
	return pane
}

// Placement returns the picture's top left corner in the window, and its zoom.
func (v *Viewport) Placement() render.Placement {
	size := v.PictureSize()
	pane := v.Pane()
	zoom := v.zoom
	if zoom == 0 {
		zoom = min(float64(pane.Dx())/float64(size.W), float64(pane.Dy())/float64(size.H))
	}

	// The corner is on a whole pixel, which keeps a picture at 1:1 sharp.
	marginX := (float64(pane.Dx()) - zoom*float64(size.W)) / 2
	marginY := (float64(pane.Dy()) - zoom*float64(size.H)) / 2
	return render.Placement{
		X:    math.Floor(float64(pane.Min.X) + marginX + v.offset[0]),
		Y:    math.Floor(float64(pane.Min.Y) + marginY + v.offset[1]),
		Zoom: zoom,
	}
}

// Pan moves the picture.
func (v *Viewport) Pan(dx, dy float64) {
	v.zoom = v.Placement().Zoom
	v.offset[0] += dx
	v.offset[1] += dy
}

// Zoom scales the picture about a point of the window.
func (v *Viewport) Zoom(factor, x, y float64) {
	old := v.Placement().Zoom
	v.zoom = min(max(old*factor, minZoom), maxZoom)

	pane := v.Pane()
	fromCentre := [2]float64{x - float64(pane.Min.X+pane.Max.X)/2, y - float64(pane.Min.Y+pane.Max.Y)/2}
	for axis, pivot := range fromCentre {
		v.offset[axis] = pivot + (v.offset[axis]-pivot)*v.zoom/old
	}
}

// Reveal zooms in on a pixel. It moves the pixel towards the pane's centre, but leaves no more than a third of the pane
// empty beside a large picture.
func (v *Viewport) Reveal(p image.Point) {
	v.zoom = max(v.Placement().Zoom, revealZoom)
	size := v.PictureSize()
	offset := func(at, pictureSide, paneSide int) float64 {
		limit := max((v.zoom*float64(pictureSide)-float64(paneSide))/2+float64(paneSide)/3, 0)
		centring := v.zoom * (float64(pictureSide)/2 - float64(at) - 0.5)
		return min(max(centring, -limit), limit)
	}
	v.offset = [2]float64{offset(p.X, size.W, v.Pane().Dx()), offset(p.Y, size.H, v.Pane().Dy())}
}

// ActualSize centres the picture at 1:1.
func (v *Viewport) ActualSize() {
	v.zoom = 1
	v.offset = [2]float64{}
}

// Fit shows the whole picture.
func (v *Viewport) Fit() {
	v.zoom = 0
	v.offset = [2]float64{}
}
