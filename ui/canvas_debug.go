package ui

import (
	"fmt"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute/kernelcheck"
)

const (
	readMenuID = "reads"

	rerunWarning = "This runs the simulation again from frame 0."
)

var (
	// stepColor marks the work-item that is being stepped through, and its current line.
	stepColor       = rgb(0xd9a3ff)
	readColor       = rgb(0x4fe0e8)
	breakpointColor = rgb(0xf0524f)
)

// matchColor is the colour of the stripes on the pixels that stop at a breakpoint.
var matchColor = [3]byte{255, 150, 30}

// pixelRead is a pixel of an argument that the work-item has read.
type pixelRead struct {
	argument engine.LaunchArgument
	pixel    image.Point
}

// describe names the pixel, and says where a click on it leads.
func (r pixelRead) describe(session *debugger.Session) string {
	text := fmt.Sprintf("%s (%d, %d)", r.argument.Name, r.pixel.X, r.pixel.Y)
	if origin, found := session.OriginOf(r.argument); found {
		text += ": go to " + origin.Name
	}
	return text
}

// needsConsent reports whether following the read runs a simulation again, which a stray click must not cause.
func (r pixelRead) needsConsent(session *debugger.Session) bool {
	origin, _ := session.OriginOf(r.argument)
	return origin.InPreviousFrame
}

// debugMarks draws the debugger's marks on the picture: the work-item's pixel, the pixels that it has read, and the pixels
// that stop at a breakpoint.
type debugMarks struct {
	matches  hatchOverlay
	choices  []pixelRead // The reads that the menu offers, after a click that may mean several things.
	clicked  image.Point
	openMenu bool
}

func (m *debugMarks) draw(ctx *drawContext) {
	session := ctx.viewer.Debugger
	clip := resultClip(ctx)
	search := session.Breakpoints.Search()
	hasMatches := search != nil && search.Matches.Count > 0
	if !hasMatches {
		m.matches.close()
		ctx.viewer.VertexPicker.ForgetSet()
	}
	if !session.On() || clip.Empty() {
		return
	}

	list := imgui.WindowDrawList()
	list.PushClipRectV(toVec2(clip.Min), toVec2(clip.Max), true)
	if hasMatches {
		m.drawMatches(ctx, search.Matches.Marks, clip)
	}
	if ctx.viewer.ShowsVertices() {
		drawVertexMark(ctx)
	} else {
		drawPixelMarks(ctx, clip)
	}
	list.PopClipRect()
	m.drawMenu(ctx)
}

// drawMatches highlights the pixels that stop at a breakpoint. In a scene, it highlights the vertices that do.
func (m *debugMarks) drawMatches(ctx *drawContext, matches *kernelcheck.Marks, clip image.Rectangle) {
	if ctx.viewer.ShowsVertices() {
		matches = ctx.viewer.VertexPicker.LocateAll(matches)
	}
	if matches != nil {
		m.matches.draw(ctx, []*kernelcheck.Marks{matches}, matchColor, clip)
	}
}

// drawPixelMarks marks the work-item's own pixel, and the pixels that it has read.
func drawPixelMarks(ctx *drawContext, clip image.Rectangle) {
	session := ctx.viewer.Debugger
	if record := session.Stepper.Record(); record != nil {
		for _, input := range record.Inputs {
			drawReadPixels(ctx, input, clip)
		}
	}
	if p, found := session.Stepper.Pixel(ctx.status.Size); found {
		drawPixelMark(ctx, p)
	}
}

// drawReadPixels marks the pixels that were read of one picture. The reads that are still to come are fainter.
func drawReadPixels(ctx *drawContext, input debugger.InputPixels, clip image.Rectangle) {
	scaleX := float64(ctx.status.Size.W) / float64(input.Argument.Size.W)
	scaleY := float64(ctx.status.Size.H) / float64(input.Argument.Size.H)
	position := ctx.viewer.Debugger.Stepper.Position()
	list := imgui.WindowDrawList()

	drawn := map[image.Point]bool{} // When zoomed out, many pixels share one place in the window.
	for _, p := range input.Pixels {
		from := ctx.pictureToWindow(float64(p.X)*scaleX, float64(p.Y)*scaleY)
		to := ctx.pictureToWindow(float64(p.X+1)*scaleX, float64(p.Y+1)*scaleY)
		size := imgui.Vec2{X: max(to.X-from.X, ctx.px(2)), Y: max(to.Y-from.Y, ctx.px(2))}
		box := toRectangle(from, size)
		if !box.Overlaps(clip) || drawn[box.Min] {
			continue
		}
		drawn[box.Min] = true

		alpha := float32(1)
		if input.Steps[p] > position {
			alpha = 0.5
		}
		if size.X < ctx.px(5) {
			list.AddRectFilled(from, from.Add(size), packColor(readColor, alpha))
			continue
		}
		if input.Steps[p] <= position {
			list.AddRectFilled(from, to, packColor(readColor, 0.25))
		}
		list.AddRect(from, to, packColor(readColor, alpha))
	}
}

func drawPixelMark(ctx *drawContext, p image.Point) {
	zoom := float32(ctx.status.Placement.Zoom)
	if zoom >= ctx.px(4) {
		drawOutline(ctx, pixelRectangle(p), 0, stepColor)
	}
	drawCrosshair(ctx, ctx.pictureToWindow(float64(p.X)+0.5, float64(p.Y)+0.5), zoom/2)
}

func drawVertexMark(ctx *drawContext) {
	record := ctx.viewer.Debugger.Stepper.Record()
	if record == nil {
		return
	}
	if x, y, inView := ctx.viewer.VertexPicker.Locate(record.Index); inView {
		drawCrosshair(ctx, ctx.pictureToWindow(x, y), 0)
	}
}

// drawCrosshair draws four ticks around a circle, and leaves the inside of the circle in sight.
func drawCrosshair(ctx *drawContext, centre imgui.Vec2, radius float32) {
	list := imgui.WindowDrawList()
	for _, direction := range []imgui.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		from := centre.Add(direction.Mul(radius + ctx.px(5)))
		to := from.Add(direction.Mul(ctx.px(12)))
		list.AddLineV(from, to, packColor(backdropColor, 0.9), ctx.px(5))
		list.AddLineV(from, to, packColor(stepColor, 1), ctx.px(2))
	}
}

// readsAt returns the reads that are marked at a pixel of the shown picture, and that have an origin to go to.
func readsAt(ctx *drawContext, p image.Point) (reads []pixelRead) {
	session := ctx.viewer.Debugger
	record := session.Stepper.Record()
	if record == nil || ctx.viewer.ShowsVertices() || imgui.CurrentIO().KeyCtrl() {
		return nil
	}
	for _, input := range record.Inputs {
		read := pixelRead{input.Argument, debugger.ScalePixel(p, ctx.status.Size, input.Argument.Size)}
		_, wasRead := input.Steps[read.pixel]
		if _, hasOrigin := session.OriginOf(input.Argument); wasRead && hasOrigin {
			reads = append(reads, read)
		}
	}
	return reads
}

// hover says where a click on a marked pixel leads.
func (*debugMarks) hover(ctx *drawContext, p image.Point) {
	reads := readsAt(ctx, p)
	if len(reads) == 0 || !imgui.BeginTooltip() {
		return
	}
	for _, read := range reads {
		coloredText(readColor, read.describe(ctx.viewer.Debugger))
	}
	coloredText(dimColor, "Ctrl+click steps through this pixel instead.")
	imgui.EndTooltip()
	imgui.SetMouseCursor(imgui.MouseCursorHand)
}

// click follows a read that is marked at the pixel, or else steps through the pixel.
func (m *debugMarks) click(ctx *drawContext, p image.Point) {
	reads := readsAt(ctx, p)
	switch {
	case len(reads) == 0:
		debugPixel(ctx, p)
	case len(reads) == 1 && !reads[0].needsConsent(ctx.viewer.Debugger):
		ctx.viewer.Debugger.FollowRead(reads[0].argument, reads[0].pixel)
	default:
		m.choices = reads
		m.clicked = p
		m.openMenu = true
	}
}

func (m *debugMarks) drawMenu(ctx *drawContext) {
	if m.openMenu {
		m.openMenu = false
		imgui.OpenPopupStr(readMenuID)
	}
	popup(readMenuID, func() {
		for i, read := range m.choices {
			if listRow(i, read.describe(ctx.viewer.Debugger), false, 0) {
				ctx.viewer.Debugger.FollowRead(read.argument, read.pixel)
			}
			if read.needsConsent(ctx.viewer.Debugger) {
				coloredText(dimColor, rerunWarning)
			}
		}
		imgui.Separator()
		if imgui.SelectableBool("Step through this pixel") {
			debugPixel(ctx, m.clicked)
		}
	})
}

// debugPixel steps through the work-item of a pixel of the shown picture. In a scene, it takes the nearest vertex.
func debugPixel(ctx *drawContext, p image.Point) {
	ctx.viewer.DebugAt(p)
	ctx.showPanel(debuggerPanelName)
}
