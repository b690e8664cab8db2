package ui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// pen draws in a square that runs from -1 to 1.
type pen struct {
	list   *imgui.DrawList
	centre imgui.Vec2
	unit   float32
	color  uint32
}

func (p pen) at(x, y float32) imgui.Vec2 {
	return p.centre.Add(imgui.Vec2{X: x * p.unit, Y: y * p.unit})
}

func (p pen) bar(left, right float32) { p.list.AddRectFilled(p.at(left, -1), p.at(right, 1), p.color) }

func (p pen) arrow(tail, head float32) {
	up := float32(math.Copysign(1, float64(head-tail))) // smooth edges need a clockwise order
	p.list.AddTriangleFilled(p.at(tail, -up), p.at(head, 0), p.at(tail, up), p.color)
}

func playIcon(p pen) { p.arrow(-0.7, 1) }

func pauseIcon(p pen) {
	p.bar(-0.8, -0.2)
	p.bar(0.2, 0.8)
}

func stepIcon(p pen) {
	p.arrow(-0.9, 0.5)
	p.bar(0.5, 0.9)
}

func rewindIcon(p pen) {
	p.arrow(0.9, -0.5)
	p.bar(-0.9, -0.5)
}

func closeIcon(p pen) {
	p.list.AddLineV(p.at(-0.9, -0.9), p.at(0.7, 0.7), p.color, p.unit/4)
	p.list.AddLineV(p.at(-0.9, 0.7), p.at(0.7, -0.9), p.color, p.unit/4)
}

func resetIcon(p pen) {
	p.list.PathArcTo(p.centre, p.unit, -0.75*math.Pi, 0.85*math.Pi)
	p.list.PathStrokeV(p.color, 0, p.unit/3.5)
	p.list.AddTriangleFilled(p.at(-1.25, -1.25), p.at(-0.15, -0.2), p.at(-1.25, -0.2), p.color)
}

// iconButton is a square button.
func iconButton(id string, icon func(pen), help string) bool {
	side := imgui.FrameHeight()
	at := imgui.CursorScreenPos()
	pressed := imgui.ButtonV("##"+id, imgui.Vec2{X: side, Y: side})
	icon(pen{imgui.WindowDrawList(), at.Add(imgui.Vec2{X: side / 2, Y: side / 2}), side / 4.6, imgui.ColorU32Col(imgui.ColText)})
	tip(help)
	return pressed
}

// besideIcon is the width of an item that leaves room for one.
func besideIcon() float32 {
	return imgui.ContentRegionAvail().X - imgui.FrameHeight() - imgui.CurrentStyle().ItemSpacing().X
}
