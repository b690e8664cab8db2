package ui

import (
	"fmt"
	"strconv"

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
	if ctx.viewer.Document.Bound() {
		p.drawInputName(ctx, index, input)
	}
	p.drawLayerChoice(ctx, index, input)
	return remove
}

// drawInputName draws the input's name, and the switch that marks the input as data.
func (p *pipelinePanel) drawInputName(ctx *drawContext, index int, input workspace.Input) {
	ctx.rowLabel("Name")
	settingField{
		value: ctx.viewer.Document.InputNames[index], help: "Wires, sizes and expressions know the input by this name",
		apply: changing(ctx, func(w *workspace.Workspace, name string) error { return w.RenameInput(index, name) }),
	}.drawValue(&p.fields, widthBesideIcon()-textWidth("Data "))

	imgui.SameLine()
	imgui.BeginDisabledV(input.Footage == nil)
	if imgui.Checkbox("Data", &input.IsData) {
		ctx.viewer.Inputs.SetIsData(index, input.IsData)
	}
	imgui.EndDisabled()
	tooltip("The file holds numbers and not colours, so its values are never converted")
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
	for _, field := range []settingField{
		pipelineField(ctx, "Size", "the first input's", pixel.ParseSize, func(s *workspace.Settings) *pixel.Size { return &s.Size },
			"1280x720", "1920x1080", "3840x2160"),
		pipelineField(ctx, "Format", "rgba32f", pixel.ParseFormat, func(s *workspace.Settings) *pixel.Format { return &s.Format },
			"rgba16f", "rgba16", "rgba8"),
		pipelineField(ctx, "Rate", fmt.Sprintf("%g frames a second", doc.FPS), frames.ParseRate, func(s *workspace.Settings) *float64 { return &s.FPS },
			"24", "25", "30", "60"),
		lengthField(ctx),
	} {
		field.draw(ctx, &p.fields)
	}

	settings := doc.Settings()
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

func lengthField(ctx *drawContext) settingField {
	field := pipelineField(ctx, "Length", "in frames", parseFrameCount, func(s *workspace.Settings) *int { return &s.Frames }, "30", "60", "120", "300")
	field.help = "The number of frames"
	return field
}

func parseFrameCount(text string) (int, error) {
	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number of frames", text)
	}
	return int(count), nil
}

// pipelineField returns the field for one of the pipeline's settings, which the function picks out.
func pipelineField[T comparable](ctx *drawContext, label, hint string, parse func(string) (T, error), pick func(*workspace.Settings) *T, presets ...string) settingField {
	settings := ctx.viewer.Document.Settings()
	return settingField{
		label: label, hint: hint, value: textUnlessZero(*pick(&settings)),
		presets: func() []fieldPreset { return presetsOf(presets...) },
		apply: parsing(ctx, parse, func(w *workspace.Workspace, value T) {
			*pick(&settings) = value
			w.SetSettings(settings)
		}),
	}
}
