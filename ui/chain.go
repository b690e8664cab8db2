package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"
)

func (o *overlay) chain() {
	v, w, choices := o.viewer, o.viewer.Workspace(), o.status.Choices
	full := imgui.ContentRegionAvail().X
	o.section("Kernels")
	if len(w.Inputs) > 1 {
		var names []string
		for _, in := range w.Inputs {
			names = append(names, in.Name)
		}
		if i := picker("input", names[0], names, full); i >= 0 {
			v.Promote(i)
		}
		tip("The first picture")
	}
	for place, n := range w.Nodes {
		imgui.PushIDInt(int32(place))
		square := imgui.FrameHeight()
		if i := picker("kernel", n.Ref, choices, full-square-imgui.CurrentStyle().ItemSpacing().X); i >= 0 {
			v.Pick(n, choices[i])
		}
		imgui.SameLine()
		imgui.BeginDisabledV(len(w.Nodes) == 1)
		if imgui.ButtonV("×", imgui.Vec2{X: square}) {
			v.Remove(n)
		}
		tip("Take this kernel out of the chain")
		imgui.EndDisabled()
		if n.Kernel != nil {
			if n.Kernel.Help != "" {
				colored(dim, n.Kernel.Help)
			}
			o.controls(n)
		}
		imgui.Spacing()
		imgui.PopID()
	}
	if i := picker("add", "Add a kernel…", choices, full); i >= 0 {
		v.Add(choices[i])
	}
}
