package ui

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/image/pixel"
)

// noticeDuration is how long a notice stays in the status bar, or in the banner if the notice is an error.
const noticeDuration = 8 * time.Second

// noticeTimeLeft returns how much longer the latest notice is to be shown. It is negative once the notice has expired.
func noticeTimeLeft(ctx *drawContext) time.Duration {
	return noticeDuration - time.Since(ctx.status.Notice.At)
}

// drawStatusBar draws the bar at the bottom of the window.
func drawStatusBar(ctx *drawContext, hover hoveredPixel) {
	const flags = fixedWindow | imgui.WindowFlagsMenuBar
	inSight := imgui.InternalBeginViewportSideBar("##status", imgui.MainViewport(), imgui.DirDown, imgui.FrameHeight(), flags)
	defer imgui.End()
	if !inSight || !imgui.BeginMenuBar() {
		return
	}

	if status := &ctx.status; status.HasPicture {
		coloredText(dimColor, fmt.Sprintf("%v at %.0f%%", status.Size, 100*status.Placement.Zoom))
		if hover.inPicture {
			drawPixelReadout(ctx, hover.pixel)
		}
	}
	drawActivity(ctx)
	imgui.EndMenuBar()
}

// drawPixelReadout shows a pixel's position and values, and the reference's values at the same pixel.
func drawPixelReadout(ctx *drawContext, p image.Point) {
	ctx.pushCodeFont()
	defer imgui.PopFont()

	plainText(fmt.Sprintf("  %4d,%-4d", p.X, p.Y))
	if rgba, known := ctx.readings.Values.At(p); known && pixel.IsNoValue(rgba[0]) {
		coloredText(dimColor, notReached)
	} else if known {
		for c, value := range rgba {
			coloredText(channelColors[c], fmt.Sprintf("%s %-11s", channelNames[c], formatExact(value)))
		}
	}
	if rgba, known := ctx.readings.ReferenceValues.At(p); known {
		coloredText(dimColor, fmt.Sprintf("  was %.4g %.4g %.4g %.4g", rgba[0], rgba[1], rgba[2], rgba[3]))
	}
}

// drawActivity says at the right end of the bar what the viewer is doing. Work that can be stopped gets a button.
func drawActivity(ctx *drawContext) {
	status := &ctx.status
	noticeLeft := noticeTimeLeft(ctx)
	color := accentColor
	var line string
	var stop func()
	switch {
	case status.Slow > 0:
		color = warningColor
		line = fmt.Sprintf("This frame has run for %.0f s", status.Slow.Seconds())
		stop = ctx.viewer.Player.Stop
	case status.Export.Total > 0:
		line = fmt.Sprintf("Exported %d of %d frames", status.Export.Done, status.Export.Total)
		stop = ctx.viewer.Exporter.Cancel
	case status.Building:
		line = "Building…"
	case status.Debugging:
		line = "Recording…"
	case status.Loading:
		line = "Loading…"
	case noticeLeft > 0 && !status.Notice.IsError:
		color = goodColor
		line = status.Notice.Text
		ctx.viewer.Loop.DrawIn(noticeLeft)
	default:
		color = dimColor
		line = "? lists the shortcuts"
	}

	width := textWidth(line) + ctx.px(4)
	if stop != nil {
		width += ctx.px(52)
	}
	alignRight(width)
	coloredText(color, strings.ReplaceAll(line, "\n", " "))
	if stop != nil && imgui.Button("Stop") {
		stop()
	}
}
