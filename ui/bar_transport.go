package ui

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// transportBar holds the play buttons and the timeline.
type transportBar struct {
	endlessLength int // The number of frames that the slider spans when the timeline has no end.
}

// draw puts the bar along the bottom of the area if the picture is animated. It returns the rest of the area.
func (b *transportBar) draw(ctx *drawContext, area image.Rectangle) image.Rectangle {
	height := imgui.FrameHeight() + 2*ctx.px(5)
	if !ctx.status.Animated || area.Dy() < 2*int(height) {
		return area
	}
	area.Max.Y -= int(height)

	imgui.SetNextWindowPos(toVec2(image.Pt(area.Min.X, area.Max.Y)))
	imgui.SetNextWindowSize(imgui.Vec2{X: float32(area.Dx()), Y: height})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(6, 5))
	imgui.BeginV("transport", nil, fixedWindow|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleVar()
	defer imgui.End()

	b.drawButtons(ctx)
	imgui.SameLine()
	b.drawTimeline(ctx)
	return area
}

func (*transportBar) drawButtons(ctx *drawContext) {
	player := ctx.viewer.Player
	if iconButton("rewind", rewindIcon, "First frame: Home") {
		player.Rewind()
	}

	icon := playIcon
	if ctx.status.Playing {
		icon = pauseIcon
	}
	imgui.SameLine()
	if iconButton("play", icon, "Play or pause: Space") {
		player.Play(!ctx.status.Playing)
	}

	imgui.SameLine()
	if iconButton("step", stepIcon, "Next frame: Right") {
		player.Step()
	}
}

func (b *transportBar) drawTimeline(ctx *drawContext) {
	doc := ctx.viewer.Document

	// A timeline with no end starts at ten seconds and grows by doubling, but not while the user may be dragging it.
	if !imgui.IsAnyItemActive() {
		b.endlessLength = max(int(10*doc.FPS), 2)
		for b.endlessLength <= doc.Frame {
			b.endlessLength *= 2
		}
	}
	length := cmp.Or(ctx.status.Frames, b.endlessLength)
	lastFrame := int32(min(length-1, math.MaxInt32/2)) // ImGui's sliders take only half the range of their type.

	format := "frame %d"
	if ctx.status.Frames > 0 {
		format += fmt.Sprint(" of ", ctx.status.Frames)
	}
	frame := int32(doc.Frame)
	imgui.SetNextItemWidth(-ctx.px(62))
	if imgui.SliderIntV("##frame", &frame, 0, lastFrame, format, 0) {
		ctx.viewer.Player.Play(false)
		ctx.viewer.Player.Seek(int(frame))
	}

	imgui.SameLine()
	coloredText(dimColor, fmt.Sprintf("%.2f s", float64(doc.Frame)/doc.FPS))
}
