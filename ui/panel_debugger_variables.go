package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// maxTreeChildren is the most rows that open under one row. A longer array is divided into ranges.
const maxTreeChildren = 64

// variablesView shows the watches and the variables of one frame of the stack, as trees.
type variablesView struct {
	newWatch string
}

func (v *variablesView) draw(ctx *drawContext, frameIndex int) {
	stepper := ctx.viewer.Debugger.Stepper
	stack := stepper.Stack()
	if frameIndex >= len(stack) {
		return
	}
	frame := stack[frameIndex]
	v.drawWatchField(ctx, frame.Place)

	const flags = imgui.TableFlagsRowBg | imgui.TableFlagsScrollY | imgui.TableFlagsResizable
	if !imgui.BeginTableV("variables", 2, flags, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	imgui.TableSetupColumnV("name", imgui.TableColumnFlagsWidthStretch, 0.33, 0)
	imgui.TableSetupColumnV("value", imgui.TableColumnFlagsWidthStretch, 0.67, 0)
	ctx.pushCodeFont()
	defer imgui.PopFont()
	imgui.PushStyleVarFloat(imgui.StyleVarIndentSpacing, ctx.px(12))
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ctx.xy(1, 0))
	defer imgui.PopStyleVarV(2)

	drawWatches(ctx, frame)

	// The newest variables come first, since the parameters would push them out of sight.
	changed := justChanged(ctx)
	for _, variable := range slices.Backward(frame.Variables) {
		color := textColor
		if frameIndex == 0 && slices.Contains(changed, variable.Name) {
			color = stepColor
		}
		drawVariable(variable.Name, variable, color)
	}
}

func (v *variablesView) drawWatchField(ctx *drawContext, place replay.Place) {
	imgui.AlignTextToFramePadding()
	coloredText(dimColor, "Variables")
	imgui.SameLine()
	imgui.SetNextItemWidth(-1)
	if imgui.InputTextWithHint("##watch", "Watch an expression", &v.newWatch, imgui.InputTextFlagsEnterReturnsTrue, nil) {
		ctx.viewer.Debugger.Watches.Add(v.newWatch, place)
		v.newWatch = ""
	}
}

// justChanged names the variables that the function's previous line has set, whole or in part.
func justChanged(ctx *drawContext) (names []string) {
	stepper := ctx.viewer.Debugger.Stepper
	record := stepper.Record()
	previous := record.Moved(stepper.Position(), replay.BackOver)
	if previous == stepper.Position() {
		return nil
	}
	visit, _, _ := record.VisitAt(record.Steps[previous].Place, previous)
	for _, variable := range visit.Set {
		rest := strings.TrimLeftFunc(variable.Name, source.InWord)
		names = append(names, strings.TrimSuffix(variable.Name, rest))
	}
	return names
}

// drawWatches draws a row for each watch, with a button that removes the watch.
func drawWatches(ctx *drawContext, frame replay.StackFrame) {
	watches := ctx.viewer.Debugger.Watches
	for i, watch := range watches.List() {
		imgui.PushIDInt(int32(i))
		value, err := watches.Value(watch, frame)
		open := beginTreeRow(watch.Text, err == nil && value.Len() > 0, accentColor)
		if iconButton("remove", closeIcon, "Remove the watch") {
			watches.Remove(i)
		}
		imgui.SameLine()
		if err == nil {
			drawValue(value, textColor)
		} else {
			firstLine, _, _ := strings.Cut(err.Error(), "\n")
			coloredText(dimColor, firstLine)
			tooltip(err.Error())
		}
		if open {
			drawChildren(value, 0, value.Len())
			imgui.TreePop()
		}
		imgui.PopID()
	}
}

// beginTreeRow draws the name of a row, and moves to the row's value. If it returns true, imgui.TreePop must follow the children.
func beginTreeRow(name string, hasChildren bool, color imgui.Vec4) (open bool) {
	imgui.TableNextRow()
	imgui.TableNextColumn()
	flags := imgui.TreeNodeFlagsSpanAvailWidth
	if !hasChildren {
		flags |= imgui.TreeNodeFlagsLeaf | imgui.TreeNodeFlagsNoTreePushOnOpen
	}
	open = imgui.TreeNodeExStrStr(name, flags, "")
	imgui.SameLineV(0, 0)
	coloredText(color, name)
	imgui.TableNextColumn()
	return open && hasChildren
}

func drawVariable(name string, variable replay.Variable, color imgui.Vec4) {
	open := beginTreeRow(name, variable.Len() > 0, color)
	drawValue(variable, color)
	if open {
		drawChildren(variable, 0, variable.Len())
		imgui.TreePop()
	}
}

// drawValue writes a value exactly if it fits, and its type after it. The tooltip always has the exact value.
func drawValue(variable replay.Variable, color imgui.Vec4) {
	text := variable.String()
	typeName := variable.Type
	if variable.Space == "local" && !strings.Contains(typeName, "local") {
		typeName = "local " + typeName
	}
	help := typeName + "\n" + text
	if textWidth(text) > imgui.ContentRegionAvail().X {
		text = formatBriefly(variable)
	}
	coloredText(color, text)
	tooltip(help)

	imgui.SameLine()
	if width := textWidth(typeName) + 1; width < imgui.ContentRegionAvail().X {
		alignRight(width)
		coloredText(dimColor, typeName)
	}
}

// drawChildren draws the children from the index from up to the index to, or ranges of them if they are many.
func drawChildren(parent replay.Variable, from, to int) {
	rangeLength := 1
	for to-from > rangeLength*maxTreeChildren {
		rangeLength *= maxTreeChildren
	}
	for first := from; first < to; first += rangeLength {
		end := min(first+rangeLength, to)
		if rangeLength == 1 {
			child := parent.Child(first)
			drawVariable(child.Name, child, textColor)
		} else if beginTreeRow(fmt.Sprintf("[%d…%d]", first, end-1), true, dimColor) {
			drawChildren(parent, first, end)
			imgui.TreePop()
		}
	}
}
