package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
)

var lanes = []lane{{"acquire", caution}, {"kernels", accent}, {"release", rgb(0xf09a60)}, {"GL", good}}

func laneOf(t app.Time) int {
	switch {
	case t.GL:
	case t.Node != "" || t.Name == "convert":
		return 1
	case t.Name == "acquire":
		return 0
	case t.Name == "release":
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
		if t.GL {
			name += " (GL)"
		}
		imgui.BeginGroup()
		colored(lanes[laneOf(t)].color, "■")
		imgui.SameLine()
		figure(name, milliseconds(t.Duration))
		imgui.EndGroup()
		if t.Host {
			tip("Time spent in the call, on the host")
		} else {
			tip("Time on the device, as its driver reports it")
		}
	}
	imgui.PushStyleColorVec4(imgui.ColText, dim)
	defer imgui.PopStyleColor()
	figure("from start to end", milliseconds(end))
	if o.status.Rate > 0 {
		figure("frames a second", fmt.Sprintf("%.1f of %g", o.status.Rate, o.viewer.Workspace().FPS))
	}
	for _, box := range o.viewer.Graph() {
		if box.Took > 0 && !slices.ContainsFunc(times, func(t app.Time) bool { return t.Node == box.Name }) {
			figure(box.Name+", when it last ran", milliseconds(box.Took))
		}
	}
}

func (o *overlay) timeline(times []app.Time, end time.Duration) {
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
