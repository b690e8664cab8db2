package inspector

import (
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// flickerPeriod is how long a flicker shows each of its two pictures.
const flickerPeriod = 500 * time.Millisecond

// DisplayTime returns how long GL took for the last Draw that it has finished.
func (in *Inspector) DisplayTime() time.Duration { return in.displayTimer.Last() }

// Draw clears a window of that size, and draws the result and the reference as the request says.
func (in *Inspector) Draw(window pixel.Size) error {
	e := in.deps.Engine
	in.displayTimer.Begin(e.GL)
	defer in.displayTimer.End()
	screen := render.Screen{Size: window}
	if !in.HasPicture() {
		return e.Painter.ShowPanes(screen, in.look)
	}
	resultLayer, referenceLayer, err := in.layersToDraw()
	if err != nil {
		return err
	}
	result, reference := in.arrangePanes(resultLayer, referenceLayer)
	return e.Painter.ShowPanes(screen, in.look, result, reference)
}

// layersToDraw converts each picture from its own colour space to the screen's. For a difference, both pictures are in the
// result's space instead.
func (in *Inspector) layersToDraw() (result, reference render.Layer, err error) {
	if in.Comparison() == Difference {
		reference, err = in.referenceInResultSpace()
		return in.shown().layer(), reference, err
	}

	painter := in.deps.Engine.Painter
	result, err = in.resultForScreen.forScreen(painter, in.shown(), in.look)
	if err == nil && in.Comparison() != NoComparison {
		reference, err = in.reference.forScreen.forScreen(painter, in.reference.coloredTexture, in.look)
	}
	return result, reference, err
}

// arrangePanes places the two pictures. The reference's pane is empty unless both pictures are visible at once.
func (in *Inspector) arrangePanes(resultLayer, referenceLayer render.Layer) (result, reference render.Pane) {
	viewport := in.deps.Viewport
	area := viewport.Area()
	result = render.Pane{Layer: resultLayer, Size: viewport.PictureSize(), At: viewport.Placement(), Clip: viewport.Pane()}
	result.Hatched = in.substitute != nil
	result.Range = in.shownRange()
	reference = result
	reference.Layer = referenceLayer
	reference.Clip.Max.X = reference.Clip.Min.X
	in.readings.ShowsReference = false

	switch in.Comparison() {
	case NoComparison:
	case Wipe:
		result.Clip.Min.X += int(in.request.Wipe * float64(area.Dx()))
		reference.Clip.Max.X = result.Clip.Min.X
	case SideBySide:
		reference.Clip.Min.X = area.Min.X
		reference.At.X -= float64(area.Dx() / 2)
	case Flicker:
		now := time.Duration(time.Now().UnixNano())
		in.readings.ShowsReference = now/flickerPeriod%2 == 1
		if in.readings.ShowsReference {
			result.Layer = referenceLayer
		}
		in.deps.Loop.Within("flicker", flickerPeriod-now%flickerPeriod, in.deps.Loop.Redraw)
	case Difference:
		result.Reference = referenceLayer
		result.Gain = in.request.Gain
	}
	return result, reference
}
