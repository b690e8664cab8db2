package ui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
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
		presets: func() []fieldPreset { return presetsOf(ctx.viewer.Document.VariablesFor(node, control)...) },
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

// publishedKeys are the keys of a published control's description that are typed.
var publishedKeys = []struct {
	name, help string
	presets    []string
}{
	{"type", "A number type of OpenCL C", []string{"float", "int", "float2", "float3", "float4"}},
	{"range", "The ends of the slider", []string{"0,1", "-1,1", "0,10", "1,100"}},
	{"limit", "The lowest and the highest value that it may have", []string{"0,1", "0,inf", "1,inf"}},
	{"menu", "For an int: the names of the values from 0 up", []string{"Off,On"}},
	{"point", "For two numbers: the unit in which they are a position on the picture", []string{"fractions", "pixels"}},
	{"help", "The control's tooltip", nil},
}

func (p *controlsPanel) drawPublishedMenu(ctx *drawContext, index int) {
	doc := ctx.viewer.Document
	settingField{
		label: "name", value: doc.Published.Kernel.Controls[index].Name, help: "Expressions and --set know the control by this name",
		apply: changing(ctx, func(w *workspace.Workspace, name string) error { return w.RenamePublished(index, name) }),
	}.draw(ctx, &p.fields)
	for _, key := range publishedKeys {
		settingField{
			label: key.name, value: doc.PublishedKey(index, key.name), hint: "none", help: key.help,
			presets: func() []fieldPreset { return presetsOf(key.presets...) },
			apply:   changing(ctx, func(w *workspace.Workspace, text string) error { return w.SetPublishedKey(index, key.name, text) }),
		}.draw(ctx, &p.fields)
	}
	for _, name := range []string{"color", "log"} {
		on := doc.PublishedKey(index, name) != ""
		if imgui.Checkbox(name, &on) {
			text := map[bool]string{true: "true"}[on]
			ctx.viewer.Graph.Change(func(w *workspace.Workspace) error { return w.SetPublishedKey(index, name, text) })
		}
	}

	if imgui.MenuItemBool("Remove") {
		ctx.viewer.Graph.Change(func(w *workspace.Workspace) error { return w.Unpublish(index) })
	}
	tooltip("The controls that follow it keep their present values")
}
