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

// pipeline is the panel of the inputs, and of what holds for all nodes.
func (o *overlay) pipeline() {
	v := o.viewer
	w := o.viewer.Document
	for i, in := range w.Inputs {
		imgui.PushIDInt(int32(i))
		padding := imgui.CurrentStyle().FramePadding()
		width := besideIcon()
		if imgui.ButtonV("##input", imgui.Vec2{X: width}) {
			o.askForInput(i)
		}
		caption(imgui.WindowDrawList(), imgui.ItemRectMin().Add(padding), width-2*padding.X, in.Name)
		tip("Choose another file for this input")
		imgui.SameLine()
		if iconButton("remove", closeIcon, "Take this input out of the graph") {
			defer v.Graph.RemoveInput(i)
		}
		o.layerMenu(i, in)
		imgui.PopID()
	}
	if imgui.ButtonV("Add a picture or video…", imgui.Vec2{X: -1}) {
		o.askForInput(len(w.Inputs))
	}
	imgui.Separator()
	s := w.Settings()
	setting(o, "Size", "the first input's", &s.Size, pixel.ParseSize)
	setting(o, "Rate", fmt.Sprintf("%g frames a second", w.FPS), &s.FPS, frames.ParseRate)
	setting(o, "Length", "in frames", &s.Frames, func(text string) (int, error) {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return 0, fmt.Errorf("%q is not a number of frames", text)
		}
		return int(n), nil
	})
	linear := s.Transfer == plan.LinearTransfer
	imgui.Checkbox("Work in linear light", &linear)
	s.Transfer = plan.LinearIf(linear)
	tip("Decode each picture by its own curve before the kernels, and encode after")
	imgui.Checkbox("Unclamped video", &s.Unclamped)
	tip("Your own kernels too get a video's values outside 0 to 1, as the built-ins do")
	if s != w.Settings() {
		v.Graph.SetSettings(s)
	}
}

// layerMenu chooses what kernels get of a file that has several layers or bands.
func (o *overlay) layerMenu(input int, in workspace.Input) {
	names, chosen := in.Layers()
	if len(names) == 0 {
		return
	}
	o.label("Layer")
	imgui.SetNextItemWidth(-1)
	if !imgui.BeginCombo("##layer", chosen) {
		return
	}
	defer imgui.EndCombo()
	for i, name := range names {
		imgui.PushIDInt(int32(i))
		at := imgui.CursorScreenPos()
		width := imgui.ContentRegionAvail().X
		if imgui.SelectableBoolV("##name", name == chosen, 0, imgui.Vec2{}) {
			o.viewer.Inputs.SetLayer(input, name)
		}
		caption(imgui.WindowDrawList(), at, width, name) // which may hold the ## that a label would hide
		imgui.PopID()
	}
}

// setting is a field that is empty for the zero value.
func setting[T comparable](o *overlay, name, hint string, value *T, parse func(string) (T, error)) {
	var zero T
	shown := ""
	o.label(name)
	if *value != zero {
		shown = fmt.Sprint(*value)
	}
	typed, done := o.fields.edit("##"+name, hint, shown, -1)
	typed = strings.TrimSpace(typed)
	switch {
	case !done:
	case typed == "":
		*value = zero
	default:
		if parsed, err := parse(typed); err != nil {
			o.viewer.Messages.Warn(err)
		} else {
			*value = parsed
		}
	}
}

// options are a node's lists, tables, structs and samplers, spelled as for --set.
func (o *overlay) options(n *workspace.Node) {
	for i, option := range n.Kernel.Options {
		imgui.PushIDInt(int32(-1 - i))
		o.label(option.Param.Name)
		if typed, done := o.fields.edit("##option", string(option.Role), n.Option(i), besideIcon()); done {
			o.viewer.Graph.SetOption(n, i, typed)
		}
		tip("A " + string(option.Role) + ", written as after --set")
		imgui.SameLine()
		if imgui.ButtonV("…", imgui.Vec2{X: imgui.FrameHeight()}) {
			kernel := n.Kernel
			o.ask(question{title: "Choose a file of values", verb: "Open", wanted: func(string) bool { return true }, answer: func(path string) {
				if n.Kernel == kernel {
					o.viewer.Graph.SetOption(n, i, "@"+path)
				}
			}})
		}
		tip("Read it from a file")
		imgui.PopID()
	}
}
