package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// profileColumns is the number of characters that a line's count and divergence take.
const profileColumns = 11

var marginFill = rgb(0x21252c)

// sourceMargin is the strip to the left of the line numbers. It holds the breakpoints, the arrow at the current line, and the
// counts of the heat map. It is shown while the debugger is on, or the file has a breakpoint.
type sourceMargin struct {
	from, to imgui.Vec2
	hovered  bool
}

// reserveMargin takes the margin's room at the cursor, before the text is drawn beside it. The code font must be selected.
func (v *textView) reserveMargin(ctx *drawContext) (m sourceMargin, shown bool) {
	session := ctx.viewer.Debugger
	inFile := func(b debugger.Breakpoint) bool { return b.Path == v.built.file.Path }
	size := imgui.Vec2{X: ctx.px(18), Y: imgui.ContentRegionAvail().Y}
	if size.Y <= 0 || !session.On() && !slices.ContainsFunc(session.Breakpoints.List(), inFile) {
		return m, false
	}
	if session.Probe.Profile().Highest > 0 {
		size.X += profileColumns * textWidth("#")
	}

	m.from = imgui.CursorScreenPos()
	m.to = m.from.Add(size)
	imgui.InvisibleButton("margin", size)
	m.hovered = imgui.IsItemHovered()
	imgui.SameLineV(0, 0)
	return m, true
}

// draw draws the margin beside the text's lines. A click sets or removes a breakpoint, and a right click asks for a condition.
func (m sourceMargin) draw(ctx *drawContext, v *textView, grid textGrid, condition *conditionField) {
	session := ctx.viewer.Debugger
	list := imgui.WindowDrawList()
	list.PushClipRectV(m.from, m.to, true)
	defer list.PopClipRect()
	list.AddRectFilled(m.from, m.to, packColor(marginFill, 1))

	for line, place := range v.visiblePlaces() {
		from := imgui.Vec2{X: m.from.X, Y: grid.corner(line-1, 0).Y}
		to := imgui.Vec2{X: m.to.X, Y: from.Y + grid.cellSize.Y}
		icon := iconPainter{list: list, centre: from.Add(imgui.Vec2{X: ctx.px(9), Y: grid.cellSize.Y / 2}), unit: ctx.px(5)}
		hovered := m.hovered && imgui.IsMouseHoveringRect(from, to)

		count, counted := session.Probe.Profile().Lines[place]
		if counted {
			drawLineCount(count, session.Probe.Profile().Highest, from.Add(ctx.xy(18, 0)), to)
		}
		drawBreakpoint(session, icon, place, hovered)
		if record := session.Stepper.Record(); record != nil && record.Steps[session.Stepper.Position()].Place == place {
			icon.color = packColor(stepColor, 1)
			icon.arrow(-0.6, 1.1)
		}

		switch {
		case !hovered:
		case imgui.IsMouseClickedBool(imgui.MouseButtonLeft):
			session.Breakpoints.Toggle(place)
		case imgui.IsMouseClickedBool(imgui.MouseButtonRight):
			condition.open(ctx, place)
		default:
			drawMarginTooltip(session, place)
		}
	}
}

// drawBreakpoint draws a disc, with a bar across it if there is a condition. Under the pointer it draws a faint disc.
func drawBreakpoint(session *debugger.Session, icon iconPainter, place replay.Place, hovered bool) {
	breakpoint, found := session.Breakpoints.At(place)
	switch {
	case found:
		icon.list.AddCircleFilled(icon.centre, 1.2*icon.unit, packColor(breakpointColor, 1))
	case hovered:
		icon.list.AddCircleFilled(icon.centre, 1.2*icon.unit, packColor(breakpointColor, 0.35))
	}
	if breakpoint.Condition != "" {
		icon.list.AddRectFilled(icon.at(-0.7, -0.2), icon.at(0.7, 0.2), packColor(marginFill, 1))
	}
}

// drawLineCount writes how often a line has run, over a bar of that length, and then the share of idle work-items.
func drawLineCount(count kerneldebug.LineCount, highest uint64, from, to imgui.Vec2) {
	list := imgui.WindowDrawList()
	cell := textWidth("#")
	share := float32(count.Count) / float32(max(highest, 1))
	list.AddRectFilled(from, imgui.Vec2{X: from.X + share*6*cell, Y: to.Y - 1}, packColor(rgb(0xd9622b), 0.6))
	list.AddTextVec2(from, packColor(textColor, 1), fmt.Sprintf("%5s", formatCount(count.Count)))

	if percent := 100 * count.Idle; percent >= 0.5 {
		color := dimColor
		if percent >= 25 {
			color = warningColor
		}
		list.AddTextVec2(from.Add(imgui.Vec2{X: 6.5 * cell}), packColor(color, 1), fmt.Sprintf("%3.0f%%", percent))
	}
}

func drawMarginTooltip(session *debugger.Session, place replay.Place) {
	if !imgui.BeginTooltip() {
		return
	}
	if count, counted := session.Probe.Profile().Lines[place]; counted {
		plainText(fmt.Sprintf("This line runs %d times in all.", count.Count))
		plainText(fmt.Sprintf("Divergence: %.1f%% of a work-group sits idle while the group runs it.", 100*count.Idle))
	}
	if breakpoint, _ := session.Breakpoints.At(place); breakpoint.Condition != "" {
		plainText("Stops if " + breakpoint.Condition)
	}
	coloredText(dimColor, "Click for a breakpoint. Right-click for a condition.")
	imgui.EndTooltip()
}

// conditionField is the strip above the source in which the user types a breakpoint's condition.
type conditionField struct {
	breakpoint    debugger.Breakpoint
	isOpen        bool
	wantsKeyboard bool
}

func (f *conditionField) open(ctx *drawContext, place replay.Place) {
	f.breakpoint, _ = ctx.viewer.Debugger.Breakpoints.At(place)
	f.isOpen = true
	f.wantsKeyboard = true
	ctx.showPanel(sourcePanelName)
}

func (f *conditionField) draw(ctx *drawContext) {
	imgui.AlignTextToFramePadding()
	plainText(fmt.Sprintf("Stop at line %d if", f.breakpoint.Line))
	imgui.SameLine()
	if f.wantsKeyboard {
		f.wantsKeyboard = false
		imgui.SetKeyboardFocusHere()
	}

	const flags = imgui.InputTextFlagsEnterReturnsTrue | imgui.InputTextFlagsAutoSelectAll
	imgui.SetNextItemWidth(widthBesideIcon())
	entered := imgui.InputTextWithHint("##condition", "isnan(sum); Enter finds the pixels", &f.breakpoint.Condition, flags, nil)
	escaped := imgui.IsItemDeactivated() && keyPressed(imgui.KeyEscape)
	if entered {
		ctx.viewer.Debugger.Breakpoints.FindPixels(f.breakpoint)
		ctx.showPanel(debuggerPanelName)
	}

	imgui.SameLine()
	if iconButton("close", closeIcon, "") || entered || escaped {
		f.isOpen = false
	}
}
