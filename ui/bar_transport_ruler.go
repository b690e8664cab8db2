package ui

import (
	"math"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"
)

// minTickSpacing is the least distance between two numbers on the ruler.
const minTickSpacing = 56

// frameAxis maps the timeline's frames to a range of x in the window.
type frameAxis struct {
	left, width float32
	margin      float32 // The room before the first frame and after the last.
	frames      int     // It is at least 2.
}

func (a frameAxis) pixelsPerFrame() float64 { return float64(a.width-2*a.margin) / float64(a.frames-1) }

func (a frameAxis) x(frame int) float32 {
	return a.left + a.margin + float32(math.Round(float64(frame)*a.pixelsPerFrame()))
}

func (a frameAxis) frameAt(x float32) int {
	frame := int(math.Round(float64(x-a.left-a.margin) / a.pixelsPerFrame()))
	return min(max(frame, 0), a.frames-1)
}

// scrub goes to the frame under the mouse. It must follow an item that is active.
func (a frameAxis) scrub(ctx *drawContext) {
	if imgui.IsItemActivated() || imgui.CurrentIO().MouseDelta().X != 0 {
		goToFrame(ctx, a.frameAt(imgui.MousePos().X))
	}
}

// drawBackground fills a row of the timeline, up to the last frame that plays. Keyframes may lie beyond that frame.
func (a frameAxis) drawBackground(ctx *drawContext, top, bottom float32) {
	right := a.left + a.width
	if length := ctx.status.Frames; length > 0 && length < a.frames {
		right = a.x(length - 1)
	}
	imgui.WindowDrawList().AddRectFilled(imgui.Vec2{X: a.left, Y: top}, imgui.Vec2{X: right, Y: bottom}, packColor(backdropColor, 1))
}

func (a frameAxis) drawPlayhead(ctx *drawContext, top, bottom float32) {
	x := a.x(min(ctx.viewer.Document.Frame, a.frames-1))
	imgui.WindowDrawList().AddRectFilled(imgui.Vec2{X: x - ctx.px(1), Y: top}, imgui.Vec2{X: x + ctx.px(1), Y: bottom}, packColor(accentColor, 1))
}

// tickStep returns the frames between two numbers on the ruler: 1, 2 or 5 times a power of ten.
func (a frameAxis) tickStep(spacing float32) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if float64(step)*a.pixelsPerFrame() >= float64(spacing) || step >= a.frames {
				return step
			}
		}
	}
}

// drawRuler draws the frame numbers and the playhead. A click or a drag goes to a frame.
func (a frameAxis) drawRuler(ctx *drawContext) {
	imgui.InvisibleButton("ruler", imgui.Vec2{X: a.width, Y: imgui.FrameHeight()})
	if imgui.IsItemActive() {
		a.scrub(ctx)
	}

	list := imgui.WindowDrawList()
	top := imgui.ItemRectMin().Y
	bottom := imgui.ItemRectMax().Y
	a.drawBackground(ctx, top, bottom)
	step := a.tickStep(ctx.px(minTickSpacing))
	for frame := 0; frame < a.frames; frame += step {
		tick := imgui.Vec2{X: a.x(frame), Y: top}
		list.AddRectFilled(tick, tick.Add(ctx.xy(1, 8)), packColor(dimColor, 0.7))
		if number := strconv.Itoa(frame); tick.X+textWidth(number)+ctx.px(4) < a.left+a.width {
			list.AddTextVec2(tick.Add(ctx.xy(4, 4)), packColor(dimColor, 1), number)
		}
	}
	a.drawPlayhead(ctx, top, bottom)
}
