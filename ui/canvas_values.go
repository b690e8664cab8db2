package ui

import (
	"image"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// minZoomForValues is the lowest zoom at which a pixel has room for its values.
const minZoomForValues = 56

// notReached stands for the values of a pixel that holds pixel.NoValue.
const notReached = "not reached"

// drawSubstituteCaption says what is shown in place of the result, and which values the picture's colours span.
func drawSubstituteCaption(ctx *drawContext, area image.Rectangle) {
	caption := ctx.status.Substitute
	if caption == "" {
		return
	}
	if imgui.IsWindowFocused() && keyPressed(imgui.KeyEscape) && ctx.request.Region.Empty() {
		ctx.viewer.Intermediates.HidePicture()
	}
	if shown := ctx.readings.Range; shown != (render.Range{}) {
		caption += "   scale " + formatRange(shown)
	}
	drawPictureLabel(ctx, toVec2(area.Min).Add(ctx.xy(8, 8)), topLeft, caption)
}

// drawPixelValues writes each pixel's values into the pixel, if the zoom is high enough. It returns the pixels whose
// values it needs from the inspector.
func drawPixelValues(ctx *drawContext, area image.Rectangle) image.Rectangle {
	if ctx.status.Placement.Zoom < minZoomForValues*float64(ctx.scale) {
		return image.Rectangle{}
	}
	first := pixelRectangle(ctx.windowToPixel(toVec2(ctx.status.Pane.Min)))
	last := pixelRectangle(ctx.windowToPixel(toVec2(ctx.status.Pane.Max)))
	visible := first.Union(last).Intersect(ctx.pictureBounds())

	valueGrid{ctx: ctx, pixels: visible}.draw()
	if width := referencePaneWidth(ctx, area); width > 0 {
		valueGrid{ctx: ctx, pixels: visible, offset: image.Pt(-width, 0)}.draw()
	}
	return visible
}

// valueGrid draws the edges and the values of the visible pixels in one pane.
type valueGrid struct {
	ctx    *drawContext
	pixels image.Rectangle
	offset image.Point // The position of this pane, relative to the result's pane. It is not zero for the reference's pane.
}

func (g valueGrid) toWindow(x, y float64) imgui.Vec2 {
	return g.ctx.pictureToWindow(x, y).Add(toVec2(g.offset))
}

func (g valueGrid) draw() {
	ctx := g.ctx
	zoom := float32(ctx.status.Placement.Zoom)
	fontSize := min(zoom/5.2/ctx.scale, codeFontSize)
	imgui.PushFont(ctx.codeFont, float32(int(fontSize)))
	defer imgui.PopFont()
	glyph := imgui.Vec2{X: textWidth("0"), Y: imgui.TextLineHeight()}
	maxLength := int((zoom - ctx.px(6)) / glyph.X)

	pane := ctx.status.Pane.Add(g.offset)
	list := imgui.WindowDrawList()
	list.PushClipRectV(toVec2(pane.Min), toVec2(pane.Max), true)
	defer list.PopClipRect()

	from := g.pixels.Min
	to := g.pixels.Max
	lineColor := packColor(dimColor, 0.3)
	for x := from.X; x < to.X; x++ {
		list.AddLine(g.toWindow(float64(x), float64(from.Y)), g.toWindow(float64(x), float64(to.Y)), lineColor)
	}
	for y := from.Y; y < to.Y; y++ {
		list.AddLine(g.toWindow(float64(from.X), float64(y)), g.toWindow(float64(to.X), float64(y)), lineColor)
		for x := from.X; x < to.X; x++ {
			g.drawValues(list, image.Pt(x, y), glyph, maxLength)
		}
	}
}

// drawValues writes a line of at most maxLength characters for each channel of a pixel. glyph is a character's size.
func (g valueGrid) drawValues(list *imgui.DrawList, p image.Point, glyph imgui.Vec2, maxLength int) {
	centre := g.toWindow(float64(p.X)+0.5, float64(p.Y)+0.5)
	rgba, known := g.shownValues(p, centre.X)
	if !known {
		return
	}
	if pixel.IsNoValue(rgba[0]) {
		g.drawNotReached(list, centre)
		return
	}
	var lines [4]string
	longest := 0
	for c, value := range rgba {
		lines[c] = formatToLength(value, maxLength)
		longest = max(longest, len(lines[c]))
	}

	size := imgui.Vec2{X: float32(longest) * glyph.X, Y: 4 * glyph.Y}
	corner := centre.Sub(size.Mul(0.5))
	margin := g.ctx.xy(2, 0)
	list.AddRectFilled(corner.Sub(margin), corner.Add(size.Add(margin)), packColor(backdropColor, 0.8))

	shown := g.ctx.viewer.Inspector.Look().Channel
	for c, line := range lines {
		if shown == render.Color || shown == render.Luma || int(shown-render.Red) == c {
			list.AddTextVec2(corner.Add(imgui.Vec2{Y: float32(c) * glyph.Y}), packColor(channelColors[c], 1), line)
		}
	}
}

func (g valueGrid) drawNotReached(list *imgui.DrawList, centre imgui.Vec2) {
	text := strings.ReplaceAll(notReached, " ", "\n")
	halfSize := imgui.CalcTextSize(text).Mul(0.5)
	margin := g.ctx.xy(2, 0)
	list.AddRectFilled(centre.Sub(halfSize).Sub(margin), centre.Add(halfSize).Add(margin), packColor(backdropColor, 0.8))
	list.AddTextVec2(centre.Sub(halfSize), packColor(dimColor, 1), text)
}

// shownValues returns the values that a pixel shows: the result's, the reference's, or their difference. windowX is the
// position of the pixel's centre in the window.
func (g valueGrid) shownValues(p image.Point, windowX float32) (rgba [4]float32, known bool) {
	readings := &g.ctx.readings
	rgba, known = readings.Values.At(p)
	if readings.ReferenceName == "" {
		return rgba, known
	}

	reference, referenceKnown := readings.ReferenceValues.At(p)
	if g.showsReference(windowX) {
		return reference, referenceKnown
	}
	if g.ctx.request.Compare == inspector.Difference {
		for c := range rgba {
			rgba[c] -= reference[c]
		}
		return rgba, known && referenceKnown
	}
	return rgba, known
}

// showsReference reports whether the pane shows the reference at that position in the window.
func (g valueGrid) showsReference(windowX float32) bool {
	request := &g.ctx.request
	switch {
	case g.offset.X != 0:
		return true
	case request.Compare == inspector.Flicker:
		return g.ctx.readings.ShowsReference
	case request.Compare == inspector.Wipe:
		pane := g.ctx.status.Pane
		return float64(windowX) < float64(pane.Min.X)+request.Wipe*float64(pane.Dx())
	}
	return false
}
