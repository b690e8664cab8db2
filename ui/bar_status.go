package ui

import (
	"fmt"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

const noticeTime = 8 * time.Second

// routeBadge ends the menu bar, so that the route and the device are always in sight.
func (o *overlay) routeBadge() {
	info := o.status.Route
	label := info.Label()
	device := "  ·  " + info.Device
	alignRight(widthOf(label+device) + o.px(4))
	imgui.BeginGroup()
	colored(routeColor(info), label)
	imgui.SameLineV(0, 0)
	colored(dim, device)
	imgui.EndGroup()
	if imgui.IsItemClicked() {
		o.show("Route")
	}
}

func (o *overlay) statusBar() {
	if imgui.InternalBeginViewportSideBar("##status", imgui.MainViewport(), imgui.DirDown, imgui.FrameHeight(), fixed|imgui.WindowFlagsMenuBar) && imgui.BeginMenuBar() {
		if s := o.status; s.HasPicture {
			colored(dim, fmt.Sprintf("%v at %.0f%%", s.Size, 100*s.Placement.Zoom))
			o.pixelValues()
		}
		o.activity()
		imgui.EndMenuBar()
	}
	imgui.End()
}

func (o *overlay) activity() {
	s := o.status
	color := caution
	var line string
	var stop func()
	left := noticeTime - time.Since(s.Notice.At)
	switch {
	case s.Slow > 0:
		line = fmt.Sprintf("This frame has run for %.0f s", s.Slow.Seconds())
		stop = o.viewer.Player.Stop
	case s.Export.Total > 0:
		line = fmt.Sprintf("Exported %d of %d frames", s.Export.Done, s.Export.Total)
		stop = o.viewer.Exporter.Cancel
	case s.Building:
		line = "Building…"
	case s.Loading:
		line = "Loading…"
	case left > 0 && !s.Notice.IsError:
		color = good
		line = s.Notice.Text
		o.viewer.Loop.DrawIn(left)
	default:
		color = dim
		line = "? lists the shortcuts"
	}
	room := widthOf(line) + o.px(4)
	if stop != nil {
		room += o.px(52)
	}
	alignRight(room)
	colored(color, strings.ReplaceAll(line, "\n", " "))
	if stop != nil && imgui.Button("Stop") {
		stop()
	}
}
