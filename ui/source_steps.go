package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/internal/lang/replay"
)

var (
	valueColor = rgb(0x9fe6b8)
	valueFill  = rgb(0x161a20)
)

// drawnLineValues says what drawSteps has put beside the text.
type drawnLineValues struct {
	linesWithValues []int
	pointerOnValues bool
}

// lineValues is what a line has set in one visit.
type lineValues struct {
	line   int
	visit  debugger.LineVisit
	number int // The visit's number among those of the line.

	// These say what is written, and where. The row is a line of the text, and the columns count from 0.
	text        string
	row, column int
}

// drawSteps draws the record over the text: the current line, the lines that did not run, and each line's values.
func (v *textView) drawSteps(ctx *drawContext, grid textGrid, marks []mark) (drawn drawnLineValues) {
	stepper := ctx.viewer.Debugger.Stepper
	record := stepper.Record()
	if record == nil {
		return drawn
	}

	var values []lineValues
	for line, place := range v.visiblePlaces() {
		v.shadeLine(stepper, grid, line, place)
		visit, number, _ := record.VisitAt(place, stepper.Position())
		if text := formatVisit(visit); text != "" {
			values = append(values, lineValues{line: line, visit: visit, number: number, text: text})
		}
	}

	newValueLayout(v, grid, marks).place(values)
	for _, value := range values {
		drawn.linesWithValues = append(drawn.linesWithValues, value.row)
		if hovered := v.drawLineValues(ctx, grid, value); hovered {
			drawn.pointerOnValues = true
			drawVisitTooltip(value.visit, value.number)
		}
	}
	return drawn
}

// shadeLine highlights the current line and the lines of its callers, and dims a line that did not run.
func (v *textView) shadeLine(stepper *debugger.Stepper, grid textGrid, line int, place replay.Place) {
	record := stepper.Record()
	list := imgui.WindowDrawList()
	from, to := grid.row(line)
	isCaller := func(frame replay.StackFrame) bool { return frame.Place == place }
	switch {
	case record.Steps[stepper.Position()].Place == place:
		list.AddRectFilled(from, to, packColor(stepColor, 0.17))
	case slices.ContainsFunc(stepper.Stack(), isCaller):
		list.AddRectFilled(from, to, packColor(goodColor, 0.12))
	case v.built.statements.Skipped(place, record.Lines):
		list.AddRectFilled(from, to, packColor(editorFill, 0.68))
	}
}

// drawLineValues writes what a line has set, and reports whether the pointer is on those values. The values of a line that is still
// to run are grey, unless one of them is not finite.
func (v *textView) drawLineValues(ctx *drawContext, grid textGrid, value lineValues) (hovered bool) {
	color := valueColor
	switch {
	case slices.ContainsFunc(value.visit.Set, hasNonFinite):
		color = warningColor
	case value.visit.Last >= ctx.viewer.Debugger.Stepper.Position():
		color = dimColor
	}

	_, rowEnd := grid.row(value.row)
	from := grid.corner(value.row-1, value.column)
	to := imgui.Vec2{X: from.X + textWidth(value.text), Y: rowEnd.Y - 1}
	padding := imgui.Vec2{X: grid.cellSize.X / 2}
	list := imgui.WindowDrawList()
	if len(v.syntax[value.row-1]) > value.column && value.text != valuesSign { // No scraps of a covered comment may show.
		list.AddRectFilled(from.Sub(padding.Mul(2*valueGap)), rowEnd, packColor(editorFill, 1))
	}
	list.AddRectFilledV(from.Sub(padding), to.Add(padding), packColor(valueFill, 1), ctx.px(3), 0)
	list.AddTextVec2(from, packColor(color, 1), value.text)
	return imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(from.Sub(padding), to.Add(padding))
}

func hasNonFinite(variable replay.Variable) bool {
	return slices.ContainsFunc(variable.Numbers(), func(number float64) bool { return !isFinite(number) })
}

// formatVisit leaves out a kernel's pointer that points to the start of its own buffer, which says nothing.
func formatVisit(visit debugger.LineVisit) string {
	var parts []string
	for _, variable := range visit.Set {
		if text := formatBriefly(variable); text != "&"+variable.Name+"[0]" {
			parts = append(parts, variable.Name+" = "+text)
		}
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
func drawVisitTooltip(visit debugger.LineVisit, number int) {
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
