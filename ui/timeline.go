package ui

import (
	"fmt"
	"time"

	"example.com/kernelscope/app/engine"
	"github.com/AllenDang/cimgui-go/imgui"
)

var tracks = []lane{{engine.HostTrack, caution}, {engine.OwnerTrack, rgb(0xb9a0f5)}, {engine.OpenCLTrack, accent}, {engine.GLTrack, good}}

func (o *overlay) events(events []engine.Event) {
	if len(events) == 0 {
		wrapped(dim, "The next frame's events will be shown here.")
		return
	}
	first := events[0]
	last := events[0]
	for _, e := range events {
		if e.Start < first.Start {
			first = e
		}
		if e.Start+e.Duration > last.Start+last.Duration {
			last = e
		}
	}
	span := last.Start + last.Duration - first.Start
	frames := fmt.Sprint("Frame ", first.Frame)
	if last.Frame != first.Frame {
		frames = fmt.Sprintf("Frames %d to %d", first.Frame, last.Frame)
	}
	imgui.AlignTextToFramePadding()
	figure(frames, milliseconds(span))
	for _, track := range tracks {
		var bars []bar
		for _, e := range events {
			if e.Track == track.name {
				bars = append(bars, bar{e.Name, e.Start - first.Start, e.Duration})
			}
		}
		o.lane(track, o.px(104), bars, span)
	}
}

type lane struct {
	name  string
	color imgui.Vec4
}

type bar struct {
	name            string
	start, duration time.Duration
}

// lane draws a name, and from the indent on its bars over the time from zero to end.
func (o *overlay) lane(l lane, indent float32, bars []bar, end time.Duration) {
	list := imgui.WindowDrawList()
	left := imgui.CursorPosX()
	colored(dim, l.name)
	imgui.SameLine()
	imgui.SetCursorPosX(left + indent)
	at := imgui.CursorScreenPos()
	size := imgui.Vec2{X: max(imgui.ContentRegionAvail().X, 1), Y: imgui.TextLineHeight()}
	imgui.Dummy(size)
	list.AddRectFilled(at, at.Add(size), packed(night, 1))
	for _, b := range bars {
		from := at.Add(imgui.Vec2{X: (size.X - 1) * float32(b.start) / float32(max(end, 1))})
		to := from.Add(imgui.Vec2{X: max(size.X*float32(b.duration)/float32(max(end, 1))-1, 1), Y: size.Y})
		list.AddRectFilled(from, to, packed(l.color, 1))
		if widthOf(b.name)+o.px(4) < to.X-from.X {
			list.AddTextVec2(from.Add(o.xy(2, 0)), packed(night, 1), b.name)
		}
		if imgui.IsMouseHoveringRect(from.Sub(o.xy(2, 0)), to.Add(o.xy(2, 0))) {
			tip(b.name + ": " + milliseconds(b.duration) + ", from " + milliseconds(b.start))
		}
	}
}
