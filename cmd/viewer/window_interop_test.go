package main

import (
	"slices"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// These xdotool actions move the mouse to the parts of the interop panel.
const (
	onInteropTab  = "mousemove 286 637 "
	onRoutePicker = "mousemove 100 668 "
	onThirdRoute  = "mousemove 90 744 "
	onLabButton   = "mousemove 310 668 "
)

func TestInteropPanelSwitchesRoutesAndOpensTheLab(t *testing.T) {
	testkit.NeedEmulation(t)
	dir := quartersFolder(t)
	u := openWindow(t, dir, "in.png -k my.cl --route share --emulate --trace t.json")
	u.seesQuarters("the picture", red, green, blue)
	u.does(onInteropTab + click)
	u.sees("who owns the objects, on the timeline", func() bool {
		for x := 800; x < 1140; x++ {
			if u.at(x, 705) == [3]byte{0xb9, 0xa0, 0xf5} {
				return true
			}
		}
		return false
	})
	u.does(onRoutePicker + click + onThirdRoute + click)
	u.seesInLog("route copy (through host memory)")
	u.seesQuarters("the picture on the new route", red, green, blue)

	u.does(onLabButton + click)
	u.sees("a black texture beside a light one", func() bool { return u.at(420, 220) == black && u.at(830, 220)[0] > 200 })
	u.does("key Escape")
	u.quits()

	tracks := readTrace(t, dir+"/t.json")
	for track, name := range map[string]string{"Host": "swap", "OpenCL device": "brighten", "GL device": "display"} {
		if !slices.ContainsFunc(tracks[track], func(s tracedSpan) bool { return s.Name == name }) {
			t.Errorf("the trace lacks %s on %s", name, track)
		}
	}
}
