package ui

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// nodePanel edits what a pipeline file can say about the selected node, apart from its controls and wires.
type nodePanel struct {
	fields textFields
}

// nodeEditor makes the fields for one node.
type nodeEditor struct {
	ctx    *drawContext
	node   *workspace.Node
	fields *textFields
}

func (p *nodePanel) draw(ctx *drawContext) {
	nodes := ctx.nodesToEdit()
	if len(nodes) == 0 {
		wrappedText(dimColor, "Select a node in the graph to change its name, size, rounds and bindings.")
		return
	}
	e := nodeEditor{ctx: ctx, node: nodes[0], fields: &p.fields}
	if active := ctx.selection.active(); active != nil {
		e.node = active
	}
	imgui.PushIDInt(int32(e.node.ID()))
	defer imgui.PopID()

	isKernel := e.node.Pipeline == nil
	e.draw(e.nameField())
	if isKernel {
		e.draw(e.sizeField(), e.formatField())
	}
	e.draw(e.repeatField())
	e.drawGroup()
	if isKernel {
		e.drawKernelSections()
	}
	e.drawBuildSection()
}

func (e nodeEditor) draw(fields ...settingField) {
	for _, field := range fields {
		field.draw(e.ctx, e.fields)
	}
}

func (e nodeEditor) nameField() settingField {
	return settingField{
		label: "Name", value: e.node.Name(), help: "Wires, expressions and --set know the node by this name",
		apply: changing(e.ctx, func(w *workspace.Workspace, text string) error { return w.RenameNode(e.node, text) }),
	}
}

func (e nodeEditor) sizeField() settingField {
	return settingField{
		label: "Size", value: e.node.Spec.SizeText(), hint: "as its first input",
		help: "A fraction of the first input's size such as 1/2, the name of a picture, or pixels such as 640x480",
		presets: func() []fieldPreset {
			presets := presetsOf("1/2", "1/4", "1/8", "2/1")
			for _, name := range e.ctx.viewer.Document.PicturesBefore(e.node) {
				presets = append(presets, fieldPreset{title: "as " + name, text: name})
			}
			return presets
		},
		apply: changing(e.ctx, func(w *workspace.Workspace, text string) error { return w.SetNodeSize(e.node, text) }),
	}
}

func (e nodeEditor) formatField() settingField {
	return settingField{
		label: "Format", value: textUnlessZero(e.node.Spec.Format), hint: "the pipeline's", help: "The format of the node's outputs",
		presets: func() []fieldPreset {
			return presetsOf("rgba32f", "rgba16f", "rgba16", "rgba8", "rg32f", "r32f", "r16f", "r16", "r8")
		},
		apply: parsing(e.ctx, pixel.ParseFormat, func(_ *workspace.Workspace, format pixel.Format) { e.node.Spec.Format = format }),
	}
}

func (e nodeEditor) repeatField() settingField {
	field := countField(e.ctx, e.node.Spec.Repeat, func(_ *workspace.Workspace, count pipelinefile.RepeatCount) { e.node.Spec.Repeat = count })
	field.help = "How often the node runs in each frame, each time on its own output. " + field.help
	return field
}

// countField returns the field for the rounds of a node or a group.
func countField(ctx *drawContext, count pipelinefile.RepeatCount, store func(*workspace.Workspace, pipelinefile.RepeatCount)) settingField {
	publish := func() {
		ctx.viewer.Graph.Change(func(w *workspace.Workspace) error {
			following, err := w.PublishCount(count.Number)
			if err == nil {
				store(w, following)
			}
			return err
		})
	}
	return settingField{
		label: "Repeat", value: count.String(), hint: "once", help: "A number, or an expression of controls and the size",
		presets: func() []fieldPreset {
			presets := presetsOf("2", "3", "4", "5", "10", "20", "50")
			presets = append(presets, fieldPreset{title: "for each halving down to 4 pixels", text: "log2(min(width, height) / 4)"})
			for _, control := range ctx.viewer.Document.Published.Kernel.Controls {
				if control.Type.Width == 1 {
					presets = append(presets, fieldPreset{title: "as " + control.Name + " says", text: control.Name})
				}
			}
			return append(presets, fieldPreset{title: "as a new published control says", run: publish})
		},
		apply: parsing(ctx, pipelinefile.ParseCount, store),
	}
}

// section draws a heading that folds, and reports whether its content is to be drawn.
func section(title string, startsOpen bool) bool {
	imgui.SetNextItemOpenV(startsOpen, imgui.CondOnce)
	return imgui.CollapsingHeaderTreeNodeFlags(title)
}

// splitList reads a list that is typed with semicolons between its items.
func splitList(text string) []string {
	items := strings.Split(text, ";")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}
