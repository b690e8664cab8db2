package ui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
)

// pipelinePanel shows the inputs, and the settings that apply to all nodes.
type pipelinePanel struct {
	fields textFields
}

func (p *pipelinePanel) draw(ctx *drawContext) {
	inputs := ctx.viewer.Document.Inputs
	toRemove := -1 // An input is removed last, so that the list does not change while it is drawn.
	for i, input := range inputs {
		if p.drawInput(ctx, i, input) {
			toRemove = i
		}
	}
	if imgui.ButtonV("Add a picture or video…", imgui.Vec2{X: -1}) {
		askForInput(ctx, len(inputs))
	}

	imgui.Separator()
	p.drawSettings(ctx)
	if toRemove >= 0 {
		ctx.viewer.Graph.RemoveInput(toRemove)
	}
}

// drawInput draws an input's row, and reports whether the user has asked to remove the input.
func (p *pipelinePanel) drawInput(ctx *drawContext, index int, input workspace.Input) (remove bool) {
	imgui.PushIDInt(int32(index))
	defer imgui.PopID()

	padding := imgui.CurrentStyle().FramePadding()
	width := widthBesideIcon()
	if imgui.ButtonV("##input", imgui.Vec2{X: width}) {
		askForInput(ctx, index)
	}
	addClippedText(imgui.WindowDrawList(), imgui.ItemRectMin().Add(padding), width-2*padding.X, input.Name)
	tooltip("Choose another file for this input")

	imgui.SameLine()
	remove = iconButton("remove", closeIcon, "Take this input out of the graph")
	p.drawLayerChoice(ctx, index, input)
	return remove
}

// drawLayerChoice chooses which layer the kernels get, if the input's file has several layers or bands.
func (*pipelinePanel) drawLayerChoice(ctx *drawContext, index int, input workspace.Input) {
	names, chosen := input.Layers()
	if len(names) == 0 {
		return
	}
	ctx.rowLabel("Layer")
	imgui.SetNextItemWidth(-1)
	if !imgui.BeginCombo("##layer", chosen) {
		return
	}
	defer imgui.EndCombo()

	for i, name := range names {
		imgui.PushIDInt(int32(i))
		position := imgui.CursorScreenPos()
		width := imgui.ContentRegionAvail().X
		if imgui.SelectableBoolV("##name", name == chosen, 0, imgui.Vec2{}) {
			ctx.viewer.Inputs.SetLayer(index, name)
		}
		addClippedText(imgui.WindowDrawList(), position, width, name) // A label would hide whatever follows a ## in the name.
		imgui.PopID()
	}
}

func (p *pipelinePanel) drawSettings(ctx *drawContext) {
	doc := ctx.viewer.Document
	settings := doc.Settings()
	editSetting(ctx, &p.fields, "Size", "the first input's", &settings.Size, pixel.ParseSize)
	editSetting(ctx, &p.fields, "Rate", fmt.Sprintf("%g frames a second", doc.FPS), &settings.FPS, frames.ParseRate)
	editSetting(ctx, &p.fields, "Length", "in frames", &settings.Frames, parseFrameCount)

	linear := settings.Transfer == plan.LinearTransfer
	imgui.Checkbox("Work in linear light", &linear)
	tooltip("Decode each picture by its own curve before the kernels, and encode after")
	settings.Transfer = plan.LinearIf(linear)

	imgui.Checkbox("Unclamped video", &settings.Unclamped)
	tooltip("Your own kernels too get a video's values outside 0 to 1, as the built-ins do")

	if settings != doc.Settings() {
		ctx.viewer.Graph.SetSettings(settings)
	}
}

func parseFrameCount(text string) (int, error) {
	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number of frames", text)
	}
	return int(count), nil
}

// editSetting draws a labelled text field for a value. An empty field stands for the zero value, and shows the hint.
func editSetting[T comparable](ctx *drawContext, fields *textFields, name, hint string, value *T, parse func(string) (T, error)) {
	ctx.rowLabel(name)
	editValue(ctx, fields, valueField{id: "##" + name, hint: hint, width: -1}, value, parse)
}

// valueField describes the text field of editValue.
type valueField struct {
	id, hint string
	width    float32
}

// editValue is editSetting without the label.
func editValue[T comparable](ctx *drawContext, fields *textFields, field valueField, value *T, parse func(string) (T, error)) {
	var zero T
	shown := ""
	if *value != zero {
		shown = fmt.Sprint(*value)
	}
	typed, done := fields.edit(field.id, field.hint, shown, field.width)
	if !done {
		return
	}

	typed = strings.TrimSpace(typed)
	if typed == "" {
		*value = zero
		return
	}
	parsed, err := parse(typed)
	if err != nil {
		ctx.viewer.Messages.Warn(err)
		return
	}
	*value = parsed
}
