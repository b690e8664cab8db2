package ui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// This file holds the parts of the Controls panel for expressions and for the pipeline's published controls.

// drawPublished draws the pipeline's published controls, if it has any.
func (p *controlsPanel) drawPublished(ctx *drawContext) {
	published := ctx.viewer.Document.Published
	if len(published.Values) == 0 {
		return
	}
	imgui.PushIDStr("published")
	defer imgui.PopID()
	imgui.PushFont(ctx.headingFont, 0)
	plainText("Published controls")
	imgui.PopFont()
	for i := 0; i < len(published.Values); i++ { // A control's menu may remove the control.
		p.drawControl(ctx, published, i)
	}
	imgui.Spacing()
	imgui.Separator()
}

// expressionField returns the field for the expression that sets a control.
func expressionField(ctx *drawContext, node *workspace.Node, control int) settingField {
	return settingField{
		label: "Expression", value: node.Expression(control), hint: "none",
		help:    "Arithmetic of other controls, time, frame, width, height and round, as in 2 * blur.sigma. Empty it to keep the present value",
		presets: func() []preset { return presetsOf(ctx.viewer.Document.VariablesFor(node, control)...) },
		apply:   changing(ctx, func(_ *workspace.Workspace, text string) error { return node.SetExpression(control, text) }),
	}
}

// drawExpressionRow draws a control that follows an expression: its name, its expression and its present value.
func (p *controlsPanel) drawExpressionRow(ctx *drawContext, node *workspace.Node, control int) {
	ctx.rowLabel(node.Kernel.Controls[control].Name)
	tooltip(node.Kernel.Controls[control].Help)
	var numbers []string
	for _, value := range node.Values[control] {
		numbers = append(numbers, fmt.Sprintf("%.4g", value))
	}
	values := strings.Join(numbers, ", ")

	imgui.PushStyleColorVec4(imgui.ColText, expressionColor)
	expressionField(ctx, node, control).drawValue(&p.fields, widthBesideIcon()-iconSpacing())
	imgui.PopStyleColor()
	imgui.SameLine()
	plainText(shortenText(values, imgui.ContentRegionAvail().X))
	tooltip(values)
}

// drawControlMenu draws the menu that a right click on a control opens.
func (p *controlsPanel) drawControlMenu(ctx *drawContext, node *workspace.Node, control int) {
	graph := ctx.viewer.Graph
	imgui.Dummy(imgui.Vec2{X: ctx.px(280)})
	if node == ctx.viewer.Document.Published {
		p.drawPublishedMenu(ctx, control)
		return
	}

	field := expressionField(ctx, node, control)
	field.draw(ctx, &p.fields)
	if imgui.MenuItemBool("Publish") {
		graph.Change(func(w *workspace.Workspace) error { return w.Publish(node, control) })
	}
	tooltip("Make it a control of the whole pipeline, for --set, the top of this panel, and pipelines that use this one as a node")
	if imgui.MenuItemBool("Back to its default") {
		graph.ResetControl(node, control)
	}
}

func (p *controlsPanel) drawPublishedMenu(ctx *drawContext, index int) {
	control := ctx.viewer.Document.Published.Kernel.Controls[index]
	settingField{
		label: "Name", value: control.Name, help: "Expressions and --set know the control by this name",
		apply: changing(ctx, func(w *workspace.Workspace, name string) error {
			return w.EditPublished(index, name, control.Min, control.Max)
		}),
	}.draw(ctx, &p.fields)
	settingField{
		label: "Range", value: pipelinefile.FormatNumbers([]float64{control.Min, control.Max}), help: "The ends of the slider",
		apply: changing(ctx, func(w *workspace.Workspace, text string) error {
			ends, err := numberlist.ParseNumbers(text)
			if err != nil || len(ends) != 2 {
				return fmt.Errorf("%q is not a range; write the lowest value and then the highest, as in 0, 1", text)
			}
			return w.EditPublished(index, control.Name, ends[0], ends[1])
		}),
	}.draw(ctx, &p.fields)

	if imgui.MenuItemBool("Remove") {
		ctx.viewer.Graph.Change(func(w *workspace.Workspace) error { return w.Unpublish(index) })
	}
	tooltip("The controls that follow it keep their present values")
}
