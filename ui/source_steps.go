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

// stepsDrawn says what drawSteps has put beside the text.
type stepsDrawn struct {
	linesWithValues []int
	pointerOnValues bool
}

// drawSteps draws the record over the text: the current line, the lines that did not run, and each line's values.
func (v *textView) drawSteps(ctx *drawContext, grid textGrid) (drawn stepsDrawn) {
	stepper := ctx.viewer.Debugger.Stepper
	record := stepper.Record()
	if record == nil {
		return drawn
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

		visit, number, ran := record.VisitAt(place, stepper.Position())
		if !ran || len(visit.Set) == 0 {
			continue
		}
		drawn.linesWithValues = append(drawn.linesWithValues, line)
		if hovered := v.drawLineValues(ctx, grid, line, visit); hovered {
			drawn.pointerOnValues = true
			drawVisitTooltip(visit, number)
		}
	}
	return drawn
}

// drawLineValues writes what a line has set after the line, and reports whether the pointer is on those values. The values of
// a line that is still to run are grey.
func (v *textView) drawLineValues(ctx *drawContext, grid textGrid, line int, visit debugger.Visit) (hovered bool) {
	text := formatVisit(visit)
	color := valueColor
	if visit.Last >= ctx.viewer.Debugger.Stepper.Position() {
		color = dimColor
	}

	rowStart, rowEnd := grid.row(line)
	right := rowEnd.X - imgui.CurrentStyle().ScrollbarSize()
	from := grid.corner(line-1, v.codeLength(line)+2)
	left := right - min(textWidth(text)+grid.cellSize.X, maxCoveredShare*(right-rowStart.X))
	if v.mayCover(grid, line, left) {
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
	return imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(from, to)
}

// mayCover reports whether values may cover a long line from the position left on. They give way while the user types in the
// line, and from the time that the pointer touches the line's code until it leaves the line.
func (v *textView) mayCover(grid textGrid, line int, left float32) bool {
	onLine := imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(grid.row(line))
	if onLine && imgui.MousePos().X < left-grid.cellSize.X {
		v.uncoveredLine = line
	} else if !onLine && v.uncoveredLine == line {
		v.uncoveredLine = 0
	}
	cursorLine, cursorColumn := v.cursor() // A step puts the cursor in the first column.
	typing := cursorLine == line && cursorColumn > 1 && imgui.IsWindowFocused()
	return v.uncoveredLine != line && !typing
}

func formatVisit(visit debugger.Visit) string {
	var parts []string
	for _, variable := range visit.Set {
		parts = append(parts, variable.Name+" = "+formatBriefly(variable))
	}
	return strings.Join(parts, ", ")
}

// specialNumbers writes NaN and infinity as a replay.Variable does.
var specialNumbers = strings.NewReplacer("NaN", "nan", "+Inf", "inf", "-Inf", "-inf")

// formatBriefly rounds floating-point numbers to four digits.
func formatBriefly(variable replay.Variable) string {
	numbers := variable.Numbers()
	scalar := strings.TrimRight(variable.Type, "0123456789")
	if numbers == nil || !slices.Contains([]string{"half", "float", "double"}, scalar) {
		return variable.String()
	}
	var parts []string
	for _, number := range numbers {
		parts = append(parts, specialNumbers.Replace(fmt.Sprintf("%.4g", number)))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// drawVisitTooltip gives a visit's values exactly.
func drawVisitTooltip(visit debugger.Visit, number int) {
	if !imgui.BeginTooltip() {
		return
	}
	for _, variable := range visit.Set {
		plainText(variable.Name + " = " + variable.String())
	}
	if number > 0 {
		coloredText(dimColor, fmt.Sprintf("This is run %d of the line in the record.", number+1))
	}
	imgui.EndTooltip()
}
