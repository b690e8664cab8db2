package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/app/engine"
	"github.com/AllenDang/cimgui-go/imgui"
)

var lanes = []lane{{"acquire", caution}, {"kernels", accent}, {"release", rgb(0xf09a60)}, {"GL", good}}

func laneOf(t engine.StepTime) int {
	switch {
	case t.Shader:
	case t.Node != "" || t.Name == engine.ConvertEvent:
		return 1
	case t.Name == engine.AcquireEvent:
		return 0
	case t.Name == engine.ReleaseEvent:
		return 2
	}
	return 3
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1e3) }

func (o *overlay) profile() {
	times := o.status.Times
	var end time.Duration
	for _, t := range times {
		end = max(end, t.Start+t.Duration)
	}
	o.timeline(times, end)
	imgui.Separator()
	for _, t := range times {
		name := t.Name
		if t.Node != "" && !strings.HasPrefix(t.Name, t.Node) {
			name = t.Node + ": " + name
		}
		if t.Shader {
			name += " (GL)"
		}
		imgui.BeginGroup()
		colored(lanes[laneOf(t)].color, "■")
		imgui.SameLine()
		figure(name, milliseconds(t.Duration))
		imgui.EndGroup()
		if t.OnHost {
			tip("Time spent in the call, on the host")
		} else {
			tip("Time on the device, as its driver reports it")
		}
	}
	imgui.PushStyleColorVec4(imgui.ColText, dim)
	defer imgui.PopStyleColor()
	figure("from start to end", milliseconds(end))
	if o.status.Rate > 0 {
		figure("frames a second", fmt.Sprintf("%.1f of %g", o.status.Rate, o.viewer.Document.FPS))
	}
	for _, box := range o.viewer.Boxes() {
		if box.Time > 0 && !slices.ContainsFunc(times, func(t engine.StepTime) bool { return t.Node == box.Name }) {
			figure(box.Name+", when it last ran", milliseconds(box.Time))
		}
	}
}

func (o *overlay) timeline(times []engine.StepTime, end time.Duration) {
	for i, l := range lanes {
		var bars []bar
		for _, t := range times {
			if laneOf(t) == i {
				bars = append(bars, bar{t.Name, t.Start, t.Duration})
			}
		}
		o.lane(l, o.px(58), bars, end)
	}
}
