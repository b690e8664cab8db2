package ui

import (
	"image"

	"example.com/kernelscope/compute/kernelcheck"
	"github.com/AllenDang/cimgui-go/imgui"
)

// drawBanner draws a band along the bottom of the picture's area, if there is anything that cannot wait. It says why the
// picture is only the last good picture, shows other errors, and offers the work that an earlier run has left.
func drawBanner(ctx *drawContext, area image.Rectangle) {
	lines := bannerErrors(ctx)
	hasLeftover := ctx.viewer.Opener.HasLeftover()
	if len(lines) == 0 && !hasLeftover || area.Empty() {
		return
	}

	fill := errorFill
	if len(lines) == 0 {
		fill = warningFill
	}
	size := toVec2(area.Size())
	imgui.SetNextWindowPosV(toVec2(area.Max), imgui.CondAlways, imgui.Vec2{X: 1, Y: 1})
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{X: size.X}, imgui.Vec2{X: size.X, Y: size.Y * 0.4})
	imgui.PushStyleColorVec4(imgui.ColWindowBg, fill)

	if imgui.BeginV("banner", nil, fixedWindow|imgui.WindowFlagsAlwaysAutoResize) {
		for _, line := range lines {
			drawBannerError(ctx, line)
		}
		if hasLeftover {
			drawLeftoverOffer(ctx)
		}
	}
	imgui.End()
	imgui.PopStyleColor()
}

// bannerErrors returns the first problem, the check's first mistake, the probe's error, and the latest notice if that is a
// recent error. It asks for a draw at the time when the notice expires.
func bannerErrors(ctx *drawContext) (lines []message) {
	status := &ctx.status
	sources := ctx.viewer.Editor
	if len(status.Problems) > 0 {
		lines = append(lines, textMessage(sources.Buffers(), status.Problems[0].Summary, errorColor))
	}
	if len(status.Findings) > 0 && status.Findings[0].Severity == kernelcheck.Mistake {
		line := findingMessage(sources, status.Findings[0])
		line.text = line.finding.Summary()
		lines = append(lines, line)
	}
	if err := ctx.viewer.Debugger.Probe.Problem(); err != nil {
		lines = append(lines, textMessage(sources.Buffers(), err.Error(), errorColor))
	}
	if timeLeft := noticeTimeLeft(ctx); status.Notice.IsError && timeLeft > 0 {
		lines = append(lines, textMessage(sources.Buffers(), status.Notice.Text, errorColor))
		ctx.viewer.Loop.DrawIn(timeLeft)
	}
	return lines
}

// drawBannerError draws an error. A click leads to the source line that the error names, or else to the Problems panel.
func drawBannerError(ctx *drawContext, line message) {
	wrappedText(errorColor, line.text)
	switch {
	case !linkClicked():
	case line.canFollow():
		line.follow(ctx)
	default:
		ctx.showPanel(problemsPanelName)
	}
}

func drawLeftoverOffer(ctx *drawContext) {
	wrappedText(warningColor, "An earlier run did not end well, and has left unsaved work.")
	if imgui.Button("Restore it") {
		ctx.viewer.Opener.RestoreLeftover()
	}
	imgui.SameLine()
	if imgui.Button("Throw it away") {
		ctx.viewer.Opener.DiscardLeftover()
	}
}
