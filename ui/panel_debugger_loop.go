package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/lang/replay"
)

// loopView shows the variables of the loop around the current step at the end of each round, as a table and a plot.
type loopView struct {
	plotted    string // The name of the column that the user has chosen to plot.
	currentRow int    // The row of the current step at the last draw.
}

func (v *loopView) draw(ctx *drawContext) {
	stepper := ctx.viewer.Debugger.Stepper
	loop := stepper.Loop()
	if loop == nil || len(loop.Rows) == 0 {
		wrappedText(dimColor, "Step into a loop to see its variables round by round.")
		return
	}
	later, _ := slices.BinarySearchFunc(loop.Rows, stepper.Position()+1, func(row replay.LoopRow, step int) int { return row.Step - step })
	current := max(later-1, 0)
	column := v.plottedColumn(loop)

	width := imgui.ContentRegionAvail().X
	if column >= 0 {
		width *= 0.6
	}
	clicked := v.drawTable(ctx, loop, current, column, width)
	if column >= 0 {
		imgui.SameLine()
		clicked = max(clicked, drawLoopPlot(ctx, loop, current, column))
	}
	if clicked >= 0 {
		stepper.GoTo(loop.Rows[clicked].Step)
	}
}

// plottedColumn returns the column that the user has chosen, or else the last column of numbers. It returns -1 if there is none.
func (v *loopView) plottedColumn(loop *replay.LoopTable) int {
	if chosen := slices.Index(loop.Columns, v.plotted); chosen >= 0 {
		return chosen
	}
	for column, value := range slices.Backward(loop.Rows[0].Values) {
		if value.Numbers() != nil {
			return column
		}
	}
	return -1
}

// drawTable returns the row that was clicked, or -1. A click on a column's name plots that column.
func (v *loopView) drawTable(ctx *drawContext, loop *replay.LoopTable, current, plotted int, width float32) (clicked int) {
	clicked = -1
	const flags = imgui.TableFlagsRowBg | imgui.TableFlagsScrollY | imgui.TableFlagsScrollX | imgui.TableFlagsBordersInnerV |
		imgui.TableFlagsNoSavedSettings
	if !imgui.BeginTableV(fmt.Sprint("rounds", loop.Line, loop.Columns), int32(len(loop.Columns)+1), flags, imgui.Vec2{X: width}, 0) {
		return clicked
	}
	defer imgui.EndTable()
	ctx.pushCodeFont()
	defer imgui.PopFont()

	v.drawHeader(loop, plotted)
	forVisibleRows(len(loop.Rows), func(from, to int) {
		for i := from; i < to; i++ {
			if drawLoopRow(loop, i, i == current) {
				clicked = i
			}
		}
	})

	if current != v.currentRow {
		v.currentRow = current
		scrollToTableRow(current)
	}
	return clicked
}

func (v *loopView) drawHeader(loop *replay.LoopTable, plotted int) {
	imgui.TableSetupScrollFreeze(1, 1)
	imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthFixed, textWidth(fmt.Sprintf("%5d", loop.Rows[len(loop.Rows)-1].Round)), 0)
	for column, name := range loop.Columns {
		width := textWidth(name)
		for _, row := range []int{0, len(loop.Rows) / 2, len(loop.Rows) - 1} {
			width = max(width, textWidth(formatBriefly(loop.Rows[row].Values[column])+" "))
		}
		imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthFixed, width, 0)
	}

	imgui.TableNextRowV(imgui.TableRowFlagsHeaders, 0)
	imgui.TableNextColumn()
	coloredText(dimColor, "round")
	for column, name := range loop.Columns {
		imgui.TableNextColumn()
		color := textColor
		if column == plotted {
			color = accentColor
		}
		coloredText(color, name)
		tooltip("Click to plot " + name)
		if linkClicked() {
			v.plotted = name
		}
	}
}

// drawLoopRow draws a round, and reports whether it was clicked. A round that follows rounds that are left out is yellow.
func drawLoopRow(loop *replay.LoopTable, index int, isCurrent bool) (clicked bool) {
	row := loop.Rows[index]
	color := dimColor
	if index > 0 && row.Round > loop.Rows[index-1].Round+1 {
		color = accentColor
	}
	imgui.TableNextRow()
	imgui.TableNextColumn()
	imgui.PushStyleColorVec4(imgui.ColText, color)
	const flags = imgui.SelectableFlagsSpanAllColumns
	clicked = imgui.SelectableBoolV(strconv.Itoa(row.Round), isCurrent, flags, imgui.Vec2{})
	imgui.PopStyleColor()

	for _, value := range row.Values {
		if imgui.TableNextColumn() {
			plainText(formatBriefly(value))
			tooltip(value.String())
		}
	}
	return clicked
}

// scrollToTableRow brings a row into sight, in a table that has a frozen header and rows of one line.
func scrollToTableRow(row int) {
	height := imgui.TextLineHeight() + 2*imgui.CurrentStyle().CellPadding().Y
	top := float32(row) * height
	room := imgui.WindowHeight() - 2*height - imgui.CurrentStyle().ScrollbarSize()
	if top < imgui.ScrollY() || top > imgui.ScrollY()+room {
		imgui.SetScrollYFloat(max(top-room/2, 0))
	}
}

// drawLoopPlot plots a column over the rounds, with a curve for each component. It returns the row that was clicked, or -1.
func drawLoopPlot(ctx *drawContext, loop *replay.LoopTable, current, column int) (clicked int) {
	corner := imgui.CursorScreenPos()
	size := imgui.ContentRegionAvail()
	if size.X < ctx.px(20) || size.Y < ctx.px(20) {
		return -1
	}
	imgui.InvisibleButton("plot", size)
	list := imgui.WindowDrawList()
	list.AddRectFilledV(corner, corner.Add(size), packColor(backdropColor, 1), ctx.px(3), 0)

	padding := imgui.Vec2{X: ctx.px(6), Y: imgui.TextLineHeight() + ctx.px(3)}
	plot := newLoopPlot(loop, column, corner.Add(padding), size.Sub(padding.Mul(2)))
	x := plot.x(current)
	list.AddLine(imgui.Vec2{X: x, Y: corner.Y}, imgui.Vec2{X: x, Y: corner.Y + size.Y}, packColor(stepColor, 0.7))
	plot.drawCurves(ctx)

	name := loop.Columns[column]
	list.AddTextVec2(corner.Add(imgui.Vec2{X: size.X - textWidth(name) - padding.X}), packColor(accentColor, 1), name)
	if plot.low <= plot.high {
		list.AddTextVec2(corner.Add(imgui.Vec2{X: padding.X}), packColor(dimColor, 1), fmt.Sprintf("%.4g", plot.high))
		bottom := imgui.Vec2{X: padding.X, Y: size.Y - imgui.TextLineHeight()}
		list.AddTextVec2(corner.Add(bottom), packColor(dimColor, 1), fmt.Sprintf("%.4g", plot.low))
	}

	pointed := plot.rowAt(imgui.MousePos().X)
	tooltip(fmt.Sprintf("round %d: %s", loop.Rows[pointed].Round, loop.Rows[pointed].Values[column]))
	if imgui.IsItemActive() && pointed != current {
		return pointed
	}
	return -1
}

// loopPlot places the numbers of one column in a rectangle. The rows are evenly spaced, so rounds that are left out take no room.
type loopPlot struct {
	rows         []replay.LoopRow
	numbers      [][]float64 // By row and component.
	components   int
	low, high    float64 // The range of the finite numbers.
	corner, size imgui.Vec2
}

func newLoopPlot(loop *replay.LoopTable, column int, corner, size imgui.Vec2) loopPlot {
	plot := loopPlot{rows: loop.Rows, low: math.Inf(1), high: math.Inf(-1), corner: corner, size: size}
	for _, row := range loop.Rows {
		numbers := row.Values[column].Numbers()
		plot.numbers = append(plot.numbers, numbers)
		plot.components = max(plot.components, len(numbers))
		for _, number := range numbers {
			if isFinite(number) {
				plot.low = min(plot.low, number)
				plot.high = max(plot.high, number)
			}
		}
	}
	return plot
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

func (p loopPlot) x(row int) float32 {
	return p.corner.X + p.size.X*float32(row)/float32(max(len(p.rows)-1, 1))
}

func (p loopPlot) y(number float64) float32 {
	share := 0.5
	if p.high > p.low {
		share = (p.high - number) / (p.high - p.low)
	}
	return p.corner.Y + p.size.Y*float32(share)
}

func (p loopPlot) rowAt(x float32) int {
	share := min(max((x-p.corner.X)/p.size.X, 0), 1)
	return int(share*float32(len(p.rows)-1) + 0.5)
}

// point returns the place of a row's component, unless the component is not known or not finite.
func (p loopPlot) point(row, component int) (at imgui.Vec2, found bool) {
	if row < 0 || component >= len(p.numbers[row]) || !isFinite(p.numbers[row][component]) {
		return at, false
	}
	return imgui.Vec2{X: p.x(row), Y: p.y(p.numbers[row][component])}, true
}

// drawCurves draws each component. A curve breaks at a number that is not finite, and where rounds are left out. It is drawn
// in single lines, because ImGui's polylines thin out at sharp corners.
func (p loopPlot) drawCurves(ctx *drawContext) {
	list := imgui.WindowDrawList()
	for component := range p.components {
		color := packColor(channelColors[component%4], 1)
		if p.components == 1 {
			color = packColor(accentColor, 1)
		}
		for row := range p.rows {
			to, known := p.point(row, component)
			from, follows := p.point(row-1, component)
			switch {
			case !known:
			case follows && p.rows[row].Round == p.rows[row-1].Round+1:
				list.AddLineV(from, to, color, ctx.px(1))
			default:
				list.AddCircleFilled(to, ctx.px(2), color)
			}
		}
	}
}
