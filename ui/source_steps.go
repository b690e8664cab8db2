package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/internal/lang/replay"
)

// maxCoveredShare is the share of the editor's width that a line's values may take from the end of a long line.
const maxCoveredShare = 0.42

var (
	valueColor = rgb(0x9fe6b8)
	valueFill  = rgb(0x161a20)
)

// drawSteps draws the record over the text: the current line, the lines that did not run, and each line's values.
func (v *textView) drawSteps(ctx *drawContext, grid textGrid) {
	stepper := ctx.viewer.Debugger.Stepper
	record := stepper.Record()
	if record == nil {
		return
	}
	list := imgui.WindowDrawList()
	for line, place := range v.visiblePlaces() {
		from, to := grid.row(line)
		count, hasStatement := record.Lines[place]
		isCaller := func(frame replay.Frame) bool { return frame.Place == place }
		switch {
		case record.Steps[stepper.Position()].Place == place:
			list.AddRectFilled(from, to, packColor(stepColor, 0.17))
		case slices.ContainsFunc(stepper.Stack(), isCaller):
			list.AddRectFilled(from, to, packColor(goodColor, 0.12))
		case hasStatement && count == 0:
			list.AddRectFilled(from, to, packColor(editorFill, 0.68))
		}
		v.drawLineValues(ctx, grid, line, place)
	}
}

// drawLineValues writes what a line has set after the line. The values of a line that is still to run are grey. Where
// the line is too long, the values cover its end, unless the user is pointing at the line's text or typing in the line.
func (v *textView) drawLineValues(ctx *drawContext, grid textGrid, line int, place replay.Place) {
	stepper := ctx.viewer.Debugger.Stepper
	record := stepper.Record()
	visit, number, found := record.VisitAt(place, stepper.Position())
	if !found || len(visit.Set) == 0 {
		return
	}
	text := formatVisit(visit)
	color := valueColor
	if visit.Last >= stepper.Position() {
		color = dimColor
	}

	rowStart, rowEnd := grid.row(line)
	right := rowEnd.X - imgui.CurrentStyle().ScrollbarSize()
	from := grid.corner(line-1, v.codeLength(line)+2)
	left := right - min(textWidth(text)+grid.cellSize.X, maxCoveredShare*(right-rowStart.X))
	pointedAt := imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(rowStart, imgui.Vec2{X: from.X, Y: rowEnd.Y})
	if cursorLine, _ := v.cursor(); !pointedAt && (cursorLine != line || !imgui.IsWindowFocused()) {
		from.X = min(from.X, left)
	}

	text = cutToLength(text, int((right-from.X)/grid.cellSize.X))
	padding := imgui.Vec2{X: grid.cellSize.X / 2}
	to := imgui.Vec2{X: from.X + textWidth(text), Y: rowEnd.Y - 1}
	list := imgui.WindowDrawList()
	if grid.corner(line-1, len(v.syntax[line-1])).X > from.X { // No scraps of the covered text may show.
		list.AddRectFilled(from.Sub(padding.Mul(2)), rowEnd, packColor(editorFill, 1))
	}
	list.AddRectFilledV(from.Sub(padding), to.Add(padding), packColor(valueFill, 1), ctx.px(3), 0)
	list.AddTextVec2(from, packColor(color, 1), text)

	if imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(from, to) {
		drawVisitTooltip(visit, number, record.Lines[place])
	}
}

func formatVisit(visit debugger.Visit) string {
	var parts []string
	for _, variable := range visit.Set {
		parts = append(parts, variable.Name+" = "+formatBriefly(variable))
	}
	return strings.Join(parts, ", ")
}

// formatBriefly rounds floating-point numbers to four digits.
func formatBriefly(variable replay.Variable) string {
	numbers := variable.Numbers()
	scalar := strings.TrimRight(variable.Type, "0123456789")
	if numbers == nil || !slices.Contains([]string{"half", "float", "double"}, scalar) {
		return variable.String()
	}
	var parts []string
	for _, number := range numbers {
		parts = append(parts, fmt.Sprintf("%.4g", number))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// drawVisitTooltip gives a visit's values exactly.
func drawVisitTooltip(visit debugger.Visit, number, timesRun int) {
	if !imgui.BeginTooltip() {
		return
	}
	for _, variable := range visit.Set {
		plainText(variable.Name + " = " + variable.String())
	}
	if number > 0 || timesRun > 1 {
		coloredText(dimColor, fmt.Sprintf("The work-item runs this line %d times.", timesRun))
	}
	imgui.EndTooltip()
}
