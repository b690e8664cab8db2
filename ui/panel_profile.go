package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/engine"
)

var (
	acquireLane = lane{"acquire", rgb(0x4fdde6)}
	kernelLane  = lane{"kernels", accentColor}
	releaseLane = lane{"release", rgb(0xb9a0f5)}
	glLane      = lane{"GL", goodColor}
)

func laneOf(step engine.StepTime) lane {
	switch {
	case step.Shader:
		return glLane
	case step.Node != "" || step.Name == engine.ConvertEvent:
		return kernelLane
	case step.Name == engine.AcquireEvent:
		return acquireLane
	case step.Name == engine.ReleaseEvent:
		return releaseLane
	}
	return glLane
}

// profilePanel shows how long each step of the shown frame took, as a timeline and as a list. Above those it shows what the
// profiler has measured.
type profilePanel struct{}

func (p profilePanel) draw(ctx *drawContext) {
	p.drawButtons(ctx)
	p.drawMeasurement(ctx)
	p.drawFrame(ctx)
}

func (p profilePanel) drawFrame(ctx *drawContext) {
	steps := ctx.status.Times
	var end time.Duration
	for _, step := range steps {
		end = max(end, step.Start+step.Duration)
	}

	p.drawTimeline(ctx, steps, end)
	imgui.Separator()
	for _, step := range steps {
		p.drawStep(step)
	}

	imgui.PushStyleColorVec4(imgui.ColText, dimColor)
	defer imgui.PopStyleColor()
	valueRow("from start to end", formatMilliseconds(end))
	if ctx.status.Rate > 0 {
		valueRow("frames a second", fmt.Sprintf("%.1f of %g", ctx.status.Rate, ctx.viewer.Document.FPS))
	}
	for _, box := range ctx.viewer.Boxes() {
		ranInThisFrame := slices.ContainsFunc(steps, func(step engine.StepTime) bool { return step.Node == box.Name })
		if box.Time > 0 && !ranInThisFrame {
			valueRow(box.Name+", when it last ran", formatMilliseconds(box.Time))
		}
	}
}

func (profilePanel) drawTimeline(ctx *drawContext, steps []engine.StepTime, end time.Duration) {
	for _, l := range []lane{acquireLane, kernelLane, releaseLane, glLane} {
		var spans []timeSpan
		for _, step := range steps {
			if laneOf(step) == l {
				spans = append(spans, timeSpan{step.Name, step.Start, step.Duration})
			}
		}
		l.draw(ctx, ctx.px(58), spans, end)
	}
}

func (profilePanel) drawStep(step engine.StepTime) {
	name := step.Name
	if step.Node != "" && !strings.HasPrefix(step.Name, step.Node) {
		name = step.Node + ": " + name
	}
	if step.Shader {
		name += " (GL)"
	}

	imgui.BeginGroup()
	coloredText(laneOf(step).color, "■")
	imgui.SameLine()
	valueRow(name, formatMilliseconds(step.Duration))
	imgui.EndGroup()

	if step.OnHost {
		tooltip("Time spent in the call, on the host")
	} else {
		tooltip("Time on the device, as its driver reports it")
	}
}
