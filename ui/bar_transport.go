package ui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// transportBar holds the play buttons and the timeline, with the lanes of keyframes above them.
type transportBar struct {
	frames int // The number of frames that the timeline spans.
	lanes  keyLaneEditor
	fields textFields
}

// showsTimeline reports whether the picture is animated, or the user is about to animate it.
func (ctx *drawContext) showsTimeline() bool {
	return ctx.status.Animated || ctx.timeline.wanted || animationsWithKeys(ctx) != nil
}

// draw puts the bar along the bottom of the area if there is a timeline to show. It returns the rest of the area.
func (b *transportBar) draw(ctx *drawContext, area image.Rectangle) image.Rectangle {
	lanes := keyLanes(ctx)
	lanesHeight := float32(min(len(lanes), maxKeyLanes)) * ctx.px(keyLaneHeight)
	height := lanesHeight + imgui.FrameHeight() + 2*ctx.px(5)
	if !ctx.showsTimeline() || area.Dy() < int(height+imgui.FrameHeight()) {
		ctx.timeline.selected = keySelection{}
		return area
	}
	area.Max.Y -= int(height)

	imgui.SetNextWindowPos(toVec2(image.Pt(area.Min.X, area.Max.Y)))
	imgui.SetNextWindowSize(imgui.Vec2{X: float32(area.Dx()), Y: height})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(6, 5))
	imgui.BeginV("transport", nil, fixedWindow|imgui.WindowFlagsNoBringToFrontOnFocus|imgui.WindowFlagsNoScrollWithMouse)
	imgui.PopStyleVar()
	defer imgui.End()

	corner := imgui.CursorScreenPos()
	imgui.SetCursorScreenPos(corner.Add(imgui.Vec2{Y: lanesHeight}))
	b.drawButtons(ctx)
	imgui.SameLine()
	b.drawFrameField(ctx)
	imgui.SameLine()
	axis := b.axis(ctx, imgui.ContentRegionAvail().X-ctx.px(134))
	axis.drawRuler(ctx)
	imgui.SameLine()
	b.drawLength(ctx)

	if lanes == nil {
		ctx.timeline.selected = keySelection{}
	} else {
		imgui.SetCursorScreenPos(corner)
		b.lanes.draw(ctx, lanes, axis, lanesHeight)
	}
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

func (b *transportBar) drawFrameField(ctx *drawContext) {
	typed, done := b.fields.edit("##frame", "", strconv.Itoa(ctx.viewer.Document.Frame), ctx.px(54))
	tooltip("The current frame, from 0")
	if !done {
		return
	}
	if frame, err := parseFrameCount(strings.TrimSpace(typed)); err == nil {
		goToFrame(ctx, frame)
	} else {
		ctx.viewer.Messages.Warn(err)
	}
}

// axis returns an axis of that width at the cursor. It spans all frames and all keyframes. A timeline with no end starts at ten
// seconds and grows by doubling. The span stays as it is while the user may be dragging on it.
func (b *transportBar) axis(ctx *drawContext, width float32) frameAxis {
	if !imgui.IsAnyItemActive() || b.frames == 0 {
		doc := ctx.viewer.Document
		last := slices.Max(append(keyFrames(animationsWithKeys(ctx)), doc.Frame, 1))
		endless := max(int(10*doc.FPS), 2)
		for endless <= last {
			endless *= 2
		}
		b.frames = max(cmp.Or(ctx.status.Frames, endless), last+1)
	}
	return frameAxis{left: imgui.CursorScreenPos().X, width: max(width, ctx.px(32)), margin: ctx.px(8), frames: b.frames}
}

// drawLength draws the field for the number of frames, and the current time.
func (b *transportBar) drawLength(ctx *drawContext) {
	doc := ctx.viewer.Document
	field := lengthField(ctx)
	field.hint = "no end"
	if ctx.status.Frames > 0 {
		field.hint = strconv.Itoa(ctx.status.Frames)
	}
	field.presets = nil // The bar has no room for their menu.
	field.drawValue(&b.fields, ctx.px(64))

	imgui.SameLine()
	coloredText(dimColor, fmt.Sprintf("%.2f s", float64(doc.Frame)/doc.FPS))
}
