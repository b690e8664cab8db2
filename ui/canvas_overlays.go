package ui

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
)

// drawOutlines marks the measured region, and the pixel whose printf calls are shown.
func drawOutlines(ctx *drawContext) {
	if region := ctx.request.Region; !region.Empty() {
		drawOutline(ctx, region, 0, textColor)
	}
	if console := ctx.viewer.Console.Status(); console.HasPrintf && console.Pixel != nil && !ctx.status.Scene {
		margin := max(ctx.px(5)-float32(ctx.status.Placement.Zoom)/2, 0) // It keeps the outline of a tiny pixel visible.
		drawOutline(ctx, pixelRectangle(*console.Pixel), margin, accentColor)
	}
}

// drawOutline draws a line around a rectangle of the picture's pixels. The line has dark edges, to show on any picture.
func drawOutline(ctx *drawContext, pixels image.Rectangle, margin float32, color imgui.Vec4) {
	margins := imgui.Vec2{X: margin, Y: margin}
	from := ctx.pictureToWindow(float64(pixels.Min.X), float64(pixels.Min.Y)).Sub(margins)
	to := ctx.pictureToWindow(float64(pixels.Max.X), float64(pixels.Max.Y)).Add(margins)

	list := imgui.WindowDrawList()
	list.AddRectV(from, to, packColor(backdropColor, 1), 0, 0, ctx.px(3))
	list.AddRectV(from, to, packColor(color, 1), 0, 0, ctx.px(1))
}

// labelAnchor says which top corner of a label lies at the label's position. It is a share of the label's width.
type labelAnchor float32

const (
	topLeft  labelAnchor = 0
	topRight labelAnchor = 1
)

func pictureLabelPadding(ctx *drawContext) imgui.Vec2 { return ctx.xy(6, 2) }

func pictureLabelSize(ctx *drawContext, text string) imgui.Vec2 {
	return imgui.Vec2{X: textWidth(text), Y: imgui.TextLineHeight()}.Add(pictureLabelPadding(ctx).Mul(2))
}

// drawPictureLabel draws text on a dark background over the picture.
func drawPictureLabel(ctx *drawContext, position imgui.Vec2, anchor labelAnchor, text string) {
	size := pictureLabelSize(ctx, text)
	position.X -= float32(anchor) * size.X

	list := imgui.WindowDrawList()
	list.AddRectFilledV(position, position.Add(size), packColor(backdropColor, 0.8), ctx.px(3), 0)
	list.AddTextVec2(position.Add(pictureLabelPadding(ctx)), packColor(textColor, 1), text)
}

// drawComparisonLabels says which part of the area shows the reference and which the result, and draws their divider.
func drawComparisonLabels(ctx *drawContext, area image.Rectangle) {
	name := ctx.readings.ReferenceName
	if name == "" {
		return
	}
	margin := ctx.xy(8, 8)
	corner := toVec2(area.Min)

	switch ctx.request.Compare {
	case inspector.NoComparison:
	case inspector.Difference:
		drawPictureLabel(ctx, corner.Add(margin), topLeft, "difference from "+name)
	case inspector.Flicker:
		if !ctx.readings.ShowsReference {
			name = "result"
		}
		drawPictureLabel(ctx, corner.Add(margin), topLeft, name)
	case inspector.SideBySide:
		divider := toVec2(ctx.status.Pane.Min)
		drawPictureLabel(ctx, corner.Add(margin), topLeft, name)
		drawPictureLabel(ctx, divider.Add(margin), topLeft, "result")
		drawDivider(ctx, divider, float32(area.Dy()), backdropColor)
	case inspector.Wipe:
		divider := corner.Add(toVec2(image.Pt(int(ctx.request.Wipe*float64(area.Dx())), 0)))
		drawPictureLabel(ctx, divider.Add(ctx.xy(-8, 8)), topRight, name)
		drawPictureLabel(ctx, divider.Add(margin), topLeft, "result")
		drawWipeHandle(ctx, divider, area)
	}
}

// drawDivider draws a vertical line.
func drawDivider(ctx *drawContext, top imgui.Vec2, height float32, color imgui.Vec4) {
	imgui.WindowDrawList().AddRectFilled(top.Sub(ctx.xy(1, 0)), top.Add(imgui.Vec2{X: ctx.px(1), Y: height}), packColor(color, 1))
}

// drawWipeHandle draws the divider of a wipe, and lets the user drag it.
func drawWipeHandle(ctx *drawContext, top imgui.Vec2, area image.Rectangle) {
	height := float32(area.Dy())
	drawDivider(ctx, top, height, textColor)
	middle := top.Add(imgui.Vec2{Y: height / 2})
	halfGrip := ctx.xy(4, 16)
	imgui.WindowDrawList().AddRectFilledV(middle.Sub(halfGrip), middle.Add(halfGrip), packColor(textColor, 1), ctx.px(4), 0)

	imgui.SetCursorScreenPos(top.Sub(ctx.xy(8, 0)))
	imgui.InvisibleButton("wipe", imgui.Vec2{X: ctx.px(16), Y: height})
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeEW)
	}
	if imgui.IsItemActive() {
		share := float64(imgui.MousePos().X-float32(area.Min.X)) / float64(area.Dx())
		ctx.request.Wipe = min(max(share, 0), 1)
	}
}
