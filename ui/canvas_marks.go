package ui

import (
	"fmt"
	"image"
	"math/bits"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
)

// findingColor is the colour of the stripes on the pixels of findings.
var findingColor = [3]byte{255, 64, 56}

// pixelMarks draws the pixels that the check's findings concern. It draws over the picture, so no export can hold the marks.
type pixelMarks struct {
	selected playback.Finding // The finding that the user has last clicked.
	toReveal bool             // The selected finding's pixel is to be brought into sight, once its picture is shown.

	stripes hatchOverlay
}

// selectFinding has the picture show a finding's pixel.
func (m *pixelMarks) selectFinding(ctx *drawContext, f playback.Finding) {
	m.selected = f
	m.toReveal = true
	ctx.marksHidden = false
	ctx.viewer.ViewFinding(f)
}

// draw draws the stripes and the rings. Findings of a node that is not viewed get a label that leads to that node.
func (m *pixelMarks) draw(ctx *drawContext) {
	var here, elsewhere []playback.Finding
	for _, f := range ctx.status.Findings {
		switch {
		case ctx.marksHidden || f.Severity != kernelcheck.Mistake:
			continue
		case f.Marks == nil:
		case f.Node == ctx.status.ShownNode:
			here = append(here, f)
		default:
			elsewhere = append(elsewhere, f)
		}
		ctx.forceLayouts() // The marks must change with each frame that plays.
	}
	m.revealSelected(ctx, here)

	clip := resultClip(ctx)
	if len(here) == 0 || clip.Empty() {
		m.stripes.close()
	} else {
		list := imgui.WindowDrawList()
		list.PushClipRectV(toVec2(clip.Min), toVec2(clip.Max), true)
		m.drawStripes(ctx, here, clip)
		m.drawRings(ctx, here, clip)
		list.PopClipRect()
	}
	if len(elsewhere) > 0 {
		drawLinkToMarks(ctx, elsewhere[0])
	}
}

// resultClip returns the part of the window that shows the result, and not a reference.
func resultClip(ctx *drawContext) image.Rectangle {
	clip := ctx.status.Pane
	switch {
	case ctx.readings.ShowsReference:
		return image.Rectangle{}
	case ctx.request.Compare == inspector.Wipe && ctx.readings.ReferenceName != "":
		clip.Min.X += int(ctx.request.Wipe * float64(clip.Dx()))
	}
	return clip
}

func (m *pixelMarks) revealSelected(ctx *drawContext, shown []playback.Finding) {
	player := ctx.viewer.Player
	seeking := m.selected.Earlier && player.Shown().Frame != m.selected.Frame
	if !m.toReveal || seeking || !player.UpToDate() {
		return
	}
	m.toReveal = false
	if i := slices.IndexFunc(shown, m.selected.Same); i >= 0 {
		if p, found := firstPixel(shown[i].Finding, ctx.status.Size); found {
			ctx.viewer.Viewport.Reveal(p)
			ctx.status.Placement = ctx.viewer.Viewport.Placement()
		}
	}
}

func (m *pixelMarks) drawStripes(ctx *drawContext, findings []playback.Finding, clip image.Rectangle) {
	var sets []*kernelcheck.Marks
	for _, f := range findings {
		if !slices.Contains(sets, f.Marks) {
			sets = append(sets, f.Marks)
		}
	}
	m.stripes.draw(ctx, sets, findingColor, clip)
}

// drawRings draws a ring around the first pixel of each finding. The selected finding, or else the first, gets a label too.
func (m *pixelMarks) drawRings(ctx *drawContext, findings []playback.Finding, clip image.Rectangle) {
	labelled := max(slices.IndexFunc(findings, m.selected.Same), 0)
	radius := ctx.px(10) + 0.71*float32(ctx.status.Placement.Zoom)
	list := imgui.WindowDrawList()
	for i, f := range findings {
		p, found := firstPixel(f.Finding, ctx.status.Size)
		if !found {
			continue
		}
		centre := ctx.pictureToWindow(float64(p.X)+0.5, float64(p.Y)+0.5)
		list.AddCircleV(centre, radius, packColor(backdropColor, 0.9), 0, ctx.px(5))
		list.AddCircleV(centre, radius, packColor(errorColor, 1), 0, ctx.px(2))
		if i != labelled {
			continue
		}

		// The label is on the side of the ring that has more room.
		offset := imgui.Vec2{X: radius + ctx.px(6)}
		anchor := topLeft
		if int(centre.X) > (clip.Min.X+clip.Max.X)/2 {
			offset.X = -offset.X
			anchor = topRight
		}
		label := fmt.Sprintf("%s at (%d, %d)", filepath.Base(f.Place), p.X, p.Y)
		drawPictureLabel(ctx, centre.Add(offset).Sub(ctx.xy(0, 10)), anchor, label)
	}
}

// firstPixel returns the pixel at which a finding first shows, in a picture of that size. The findings of one launch share
// their marks, so it prefers the marked pixel that the finding itself names.
func firstPixel(f kernelcheck.Finding, picture pixel.Size) (p image.Point, found bool) {
	size := f.Marks.Size
	var candidates []int
	if len(f.WorkItem) == 2 {
		candidates = append(candidates, f.WorkItem[1]*size.W+f.WorkItem[0])
	}
	if f.Pixel && f.X >= 0 && f.X < size.W {
		candidates = append(candidates, f.Y*size.W+f.X)
	}
	isMarked := func(index int) bool { return index >= 0 && index < size.Pixels() && f.Marks.Has(index) }

	var index int
	if i := slices.IndexFunc(candidates, isMarked); i >= 0 {
		index = candidates[i]
	} else if i := slices.IndexFunc(f.Marks.Bits, func(b byte) bool { return b != 0 }); i >= 0 {
		index = 8*i + bits.TrailingZeros8(f.Marks.Bits[i])
	} else {
		return p, false
	}
	return image.Pt(index%size.W*picture.W/size.W, index/size.W*picture.H/size.H), true
}

// drawLinkToMarks says in the pane's top right corner that another node's picture has marks. A click shows the finding.
func drawLinkToMarks(ctx *drawContext, f playback.Finding) {
	text := "Click to view the marked pixels of " + f.Node.Label()
	pane := ctx.status.Pane
	corner := toVec2(image.Pt(pane.Max.X, pane.Min.Y)).Add(ctx.xy(-8, 8))
	drawPictureLabel(ctx, corner, topRight, text)

	size := pictureLabelSize(ctx, text)
	imgui.SetCursorScreenPos(corner.Sub(imgui.Vec2{X: size.X}))
	if imgui.InvisibleButton("marks", size) {
		findingMessage(ctx.viewer.Editor, f).follow(ctx)
	}
	if imgui.IsItemHovered() {
		imgui.SetMouseCursor(imgui.MouseCursorHand)
	}
}
