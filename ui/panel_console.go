package ui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
)

// consolePanel shows what the kernels print.
type consolePanel struct {
	lastTotal int // The number of lines that had been printed at the last draw.
}

var _ countingPanel = (*consolePanel)(nil)

func (*consolePanel) count(ctx *drawContext) int { return len(ctx.viewer.Console.Status().Lines) }

func (p *consolePanel) draw(ctx *drawContext) {
	console := ctx.viewer.Console.Status()
	if imgui.SmallButton("Clear") {
		ctx.viewer.Console.Clear()
	}
	imgui.SameLine()
	if imgui.SmallButton("Copy") {
		var all strings.Builder
		for _, line := range console.Lines {
			all.WriteString(line.Text + "\n")
		}
		imgui.SetClipboardText(all.String())
	}

	imgui.SameLine()
	p.drawFilter(ctx, console)
	p.drawLines(ctx, console)
}

// drawFilter says which work-items print, and how to change that.
func (*consolePanel) drawFilter(ctx *drawContext, console debugger.ConsoleStatus) {
	switch {
	case !console.HasPrintf:
		coloredText(dimColor, "Call printf in a kernel, and click the pixel whose output you want.")
	case console.Pixel == nil && ctx.status.Scene:
		coloredText(dimColor, "Every element prints. Click a row in Buffers for that one alone.")
	case console.Pixel == nil:
		coloredText(dimColor, "Every pixel prints. Click one for its output alone.")
	default:
		if ctx.status.Scene {
			coloredText(accentColor, fmt.Sprintf("Element %d alone prints.", console.Element))
		} else {
			coloredText(accentColor, fmt.Sprintf("Pixel %d,%d alone prints.", console.Pixel.X, console.Pixel.Y))
		}
		imgui.SameLine()
		if imgui.SmallButton("Let all print") {
			ctx.viewer.Console.PickPixel(nil)
		}
	}
}

func (p *consolePanel) drawLines(ctx *drawContext, console debugger.ConsoleStatus) {
	imgui.BeginChildStrV("lines", imgui.Vec2{}, 0, imgui.WindowFlagsHorizontalScrollbar)
	defer imgui.EndChild()
	ctx.pushCodeFont()
	defer imgui.PopFont()

	forVisibleRows(len(console.Lines), func(from, to int) {
		for _, line := range console.Lines[from:to] {
			if ctx.status.Animated {
				coloredText(dimColor, fmt.Sprintf("%5d", line.Frame))
				imgui.SameLine()
			}
			plainText(line.Text)
		}
	})

	// Follow new lines, unless the user has scrolled up.
	if console.Total != p.lastTotal && imgui.ScrollY() >= imgui.ScrollMaxY()-imgui.TextLineHeight() {
		imgui.SetScrollHereYV(1)
	}
	p.lastTotal = console.Total
}
