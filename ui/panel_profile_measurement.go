package ui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/app/profiler"
)

// This file is the part of the Profile panel that starts the profiler and shows what it has measured.

var taskNames = map[profiler.Task]string{profiler.Measure: "Measuring…", profiler.TryChanges: "Trying changes…"}

func (profilePanel) drawButtons(ctx *drawContext) {
	p := ctx.viewer.Profiler
	if running := p.Status().Running; running != profiler.Idle {
		if imgui.Button("Stop") {
			p.Cancel()
		}
		imgui.SameLine()
		coloredText(dimColor, taskNames[running])
		return
	}

	if buttonWithTooltip("Measure", "Say how far each launch is from the speed of a copy") {
		p.Start(profiler.Measure)
	}
	imgui.SameLine()
	if buttonWithTooltip("Try changes", "Measure, and then time your own kernels with single-precision literals, native maths and other work-groups") {
		p.Start(profiler.TryChanges)
	}
}

func (p profilePanel) drawMeasurement(ctx *drawContext) {
	status := ctx.viewer.Profiler.Status()
	if status.Err != nil {
		wrappedText(errorColor, status.Err.Error())
	}
	timing := status.Timing
	if timing == nil {
		return
	}
	if status.Outdated {
		wrappedText(warningColor, "The pipeline has changed since this was measured.")
	}

	ctx.sectionHeading(fmt.Sprintf("Launches at %dx%d", timing.Width, timing.Height))
	tooltip(fmt.Sprintf("The median of %d frames on %s, as viewer bench runs them", timing.Frames, timing.Device))
	for _, launch := range timing.Launches {
		p.drawLaunch(ctx, launch)
	}

	for _, section := range timing.TrialSections() {
		ctx.sectionHeading(section.Heading)
		for _, trial := range section.Trials {
			p.drawTrial(trial)
		}
	}
	ctx.sectionHeading("The shown frame")
}

func (profilePanel) drawLaunch(ctx *drawContext, launch bench.TimedLaunch) {
	imgui.BeginGroup()
	valueRow(launch.Kernel, fmt.Sprintf("%.3f ms", launch.Time))
	if launch.Copy != nil {
		imgui.PushStyleColorVec4(imgui.ColPlotHistogram, accentColor)
		imgui.ProgressBarV(float32(launch.Copy.Share), imgui.Vec2{X: -1, Y: ctx.px(4)}, "")
		imgui.PopStyleColor()
	}
	for _, line := range []string{launch.DescribeShare(), launch.DescribeBytes(), launch.DescribeMemory(), launch.DescribeGroup()} {
		if line != "" {
			wrappedFigures(dimColor, line)
		}
	}
	imgui.EndGroup()
	tooltip(bench.BytesNote)
}

func (profilePanel) drawTrial(trial bench.Trial) {
	color := textColor
	if trial.Verdict == bench.Advised {
		color = goodColor
	}
	wrappedFigures(color, trial.Summary())
	for _, line := range trial.Details() {
		wrappedFigures(dimColor, line)
	}
}
