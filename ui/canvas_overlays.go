package ui

import (
	"image"

	"example.com/kernelscope/app/inspector"
	"github.com/AllenDang/cimgui-go/imgui"
)

// outlines marks the measured region and the pixel that prints.
func (o *overlay) outlines() {
	outline := func(r image.Rectangle, margin float32, color imgui.Vec4) {
		around := imgui.Vec2{X: margin, Y: margin}
		from := o.onScreen(float64(r.Min.X), float64(r.Min.Y)).Sub(around)
		to := o.onScreen(float64(r.Max.X), float64(r.Max.Y)).Add(around)
		imgui.WindowDrawList().AddRectV(from, to, packed(night, 1), 0, 0, o.px(3))
		imgui.WindowDrawList().AddRectV(from, to, packed(color, 1), 0, 0, o.px(1))
	}
	if region := o.scrutiny.Region; !region.Empty() {
		outline(region, 0, ink)
	}
	if c := o.viewer.Console.Status(); c.HasPrintf && c.Pixel != nil && !o.status.Scene {
		outline(cell(*c.Pixel), max(o.px(5)-float32(o.status.Placement.Zoom)/2, 0), caution)
	}
}

// chip is a label over the picture. align is 0 for one that starts at the place, and 1 for one that ends there.
func (o *overlay) chip(at imgui.Vec2, align float32, s string) {
	padding := o.xy(6, 2)
	size := imgui.Vec2{X: widthOf(s), Y: imgui.TextLineHeight()}.Add(padding.Mul(2))
	at.X -= align * size.X
	imgui.WindowDrawList().AddRectFilledV(at, at.Add(size), packed(night, 0.8), o.px(3), 0)
	imgui.WindowDrawList().AddTextVec2(at.Add(padding), packed(ink, 1), s)
}

func (o *overlay) comparisonMarks(port image.Rectangle) {
	name := o.readings.ReferenceName
	margin := o.xy(8, 8)
	corner := vec(port.Min)
	if name == "" {
		return
	}
	switch o.scrutiny.Compare {
	case inspector.NoComparison:
	case inspector.Difference:
		o.chip(corner.Add(margin), 0, "difference from "+name)
	case inspector.Flicker:
		if !o.readings.ShowsReference {
			name = "result"
		}
		o.chip(corner.Add(margin), 0, name)
	case inspector.SideBySide:
		o.chip(corner.Add(margin), 0, name)
		middle := vec(o.status.Pane.Min)
		o.chip(middle.Add(margin), 0, "result")
		imgui.WindowDrawList().AddRectFilled(middle.Sub(o.xy(1, 0)), middle.Add(imgui.Vec2{X: o.px(1), Y: float32(port.Dy())}), packed(night, 1))
	case inspector.Wipe:
		corner.X += float32(int(o.scrutiny.Wipe * float64(port.Dx())))
		o.chip(corner.Add(o.xy(-8, 8)), 1, name)
		o.chip(corner.Add(margin), 0, "result")
		o.wipeHandle(corner, port)
	}
}

func (o *overlay) wipeHandle(top imgui.Vec2, port image.Rectangle) {
	list := imgui.WindowDrawList()
	height := float32(port.Dy())
	list.AddRectFilled(top.Sub(o.xy(1, 0)), top.Add(imgui.Vec2{X: o.px(1), Y: height}), packed(ink, 1))
	middle := top.Add(imgui.Vec2{Y: height / 2})
	list.AddRectFilledV(middle.Sub(o.xy(4, 16)), middle.Add(o.xy(4, 16)), packed(ink, 1), o.px(4), 0)
	imgui.SetCursorScreenPos(top.Sub(o.xy(8, 0)))
	imgui.InvisibleButton("wipe", imgui.Vec2{X: o.px(16), Y: height})
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeEW)
	}
	if imgui.IsItemActive() {
		o.scrutiny.Wipe = min(max(float64(imgui.MousePos().X-float32(port.Min.X))/float64(port.Dx()), 0), 1)
	}
}
