package ui

import (
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

// lane is one row of a timeline.
type lane struct {
	name  string
	color imgui.Vec4
}

// timeSpan is a bar in a lane.
type timeSpan struct {
	name            string
	start, duration time.Duration
}

// draw draws the lane's name in a column of nameWidth. The rest of the row stands for the time from zero to end, and has
// a bar for each span.
func (l lane) draw(ctx *drawContext, nameWidth float32, spans []timeSpan, end time.Duration) {
	left := imgui.CursorPosX()
	coloredText(dimColor, l.name)
	imgui.SameLine()
	imgui.SetCursorPosX(left + nameWidth)

	corner := imgui.CursorScreenPos()
	size := imgui.Vec2{X: max(imgui.ContentRegionAvail().X, 1), Y: imgui.TextLineHeight()}
	imgui.Dummy(size)
	list := imgui.WindowDrawList()
	list.AddRectFilled(corner, corner.Add(size), packColor(backdropColor, 1))

	total := float32(max(end, 1))
	margin := ctx.xy(2, 0)
	for _, span := range spans {
		from := corner.Add(imgui.Vec2{X: (size.X - 1) * float32(span.start) / total})
		to := from.Add(imgui.Vec2{X: max(size.X*float32(span.duration)/total-1, 1), Y: size.Y})
		list.AddRectFilled(from, to, packColor(l.color, 1))
		if textWidth(span.name)+ctx.px(4) < to.X-from.X {
			list.AddTextVec2(from.Add(margin), packColor(backdropColor, 1), span.name)
		}
		if imgui.IsMouseHoveringRect(from.Sub(margin), to.Add(margin)) {
			tooltip(span.name + ": " + formatMilliseconds(span.duration) + ", from " + formatMilliseconds(span.start))
		}
	}
}
