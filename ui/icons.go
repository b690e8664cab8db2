package ui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// iconPainter draws an icon in a square whose coordinates run from -1 to 1.
type iconPainter struct {
	list   *imgui.DrawList
	centre imgui.Vec2
	unit   float32 // The number of pixels from the centre to an edge of the square.
	color  uint32
}

func (p iconPainter) at(x, y float32) imgui.Vec2 {
	return p.centre.Add(imgui.Vec2{X: x * p.unit, Y: y * p.unit})
}

// bar draws a rectangle of full height.
func (p iconPainter) bar(left, right float32) {
	p.list.AddRectFilled(p.at(left, -1), p.at(right, 1), p.color)
}

// arrow draws a triangle of full height that points from tail to head.
func (p iconPainter) arrow(tail, head float32) {
	up := float32(math.Copysign(1, float64(head-tail))) // ImGui smooths the edges only of clockwise shapes.
	p.list.AddTriangleFilled(p.at(tail, -up), p.at(head, 0), p.at(tail, up), p.color)
}

// diamond draws the sign of a keyframe.
func (p iconPainter) diamond(filled bool) {
	if filled {
		p.list.AddQuadFilled(p.at(0, -1.3), p.at(1.3, 0), p.at(0, 1.3), p.at(-1.3, 0), p.color)
	} else {
		p.list.AddQuadV(p.at(0, -1.1), p.at(1.1, 0), p.at(0, 1.1), p.at(-1.1, 0), p.color, p.unit/3.5)
	}
}

func playIcon(p iconPainter) { p.arrow(-0.7, 1) }

func pauseIcon(p iconPainter) {
	p.bar(-0.8, -0.2)
	p.bar(0.2, 0.8)
}

func stepIcon(p iconPainter) {
	p.arrow(-0.9, 0.5)
	p.bar(0.5, 0.9)
}

func rewindIcon(p iconPainter) {
	p.arrow(0.9, -0.5)
	p.bar(-0.9, -0.5)
}

func closeIcon(p iconPainter) {
	p.list.AddLineV(p.at(-0.9, -0.9), p.at(0.7, 0.7), p.color, p.unit/4)
	p.list.AddLineV(p.at(-0.9, 0.7), p.at(0.7, -0.9), p.color, p.unit/4)
}

func resetIcon(p iconPainter) {
	p.list.PathArcTo(p.centre, p.unit, -0.75*math.Pi, 0.85*math.Pi)
	p.list.PathStrokeV(p.color, 0, p.unit/3.5)
	p.list.AddTriangleFilled(p.at(-1.25, -1.25), p.at(-0.15, -0.2), p.at(-1.25, -0.2), p.color)
}

func reverseIcon(p iconPainter) { p.arrow(0.7, -1) }

func stopIcon(p iconPainter) { p.list.AddRectFilled(p.at(-0.85, -0.85), p.at(0.85, 0.85), p.color) }

// statementDot stands for the statement in the icons of the steps.
func (p iconPainter) statementDot() { p.list.AddCircleFilled(p.at(0, 1), 0.36*p.unit, p.color) }

// arcOverDot draws an arrow that jumps over the dot, to the right if side is 1 and to the left if it is -1.
func (p iconPainter) arcOverDot(side float32) {
	p.list.PathArcTo(p.at(0, 0.1), 1.1*p.unit, math.Pi, 2*math.Pi)
	p.list.PathStrokeV(p.color, 0, p.unit/3.5)
	p.list.AddTriangleFilled(p.at(1.1*side-0.6, -0.1), p.at(1.1*side+0.6, -0.1), p.at(1.1*side, 0.75), p.color)
	p.statementDot()
}

func stepOverIcon(p iconPainter) { p.arcOverDot(1) }

func stepBackIcon(p iconPainter) { p.arcOverDot(-1) }

func stepInIcon(p iconPainter) {
	p.list.AddRectFilled(p.at(-0.18, -1.4), p.at(0.18, -0.4), p.color)
	p.list.AddTriangleFilled(p.at(-0.75, -0.5), p.at(0.75, -0.5), p.at(0, 0.4), p.color)
	p.statementDot()
}

func stepOutIcon(p iconPainter) {
	p.list.AddRectFilled(p.at(-0.18, -0.6), p.at(0.18, 0.35), p.color)
	p.list.AddTriangleFilled(p.at(-0.75, -0.5), p.at(0, -1.4), p.at(0.75, -0.5), p.color)
	p.statementDot()
}

// iconButton draws a square button with a tooltip, and reports whether it was pressed.
func iconButton(id string, icon func(iconPainter), help string) bool {
	side := imgui.FrameHeight()
	centre := imgui.CursorScreenPos().Add(imgui.Vec2{X: side / 2, Y: side / 2})
	pressed := imgui.ButtonV("##"+id, imgui.Vec2{X: side, Y: side})
	icon(iconPainter{list: imgui.WindowDrawList(), centre: centre, unit: side / 4.6, color: imgui.ColorU32Col(imgui.ColText)})
	tooltip(help)
	return pressed
}

// widthBesideIcon returns the width of an item that fills the row, except for the room of an icon button after it.
func widthBesideIcon() float32 { return imgui.ContentRegionAvail().X - iconSpacing() }

// iconSpacing returns the width of an icon button and of the gap before it.
func iconSpacing() float32 { return imgui.FrameHeight() + imgui.CurrentStyle().ItemSpacing().X }
