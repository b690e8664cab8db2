package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
)

// chain is the panel of every node's kernel and controls.
func (o *overlay) chain() {
	boxes := o.viewer.Boxes()
	if len(boxes) == 0 {
		wrapped(dim, "The controls come once the kernels have built.")
		return
	}
	for place, box := range boxes {
		if box.Node != nil {
			imgui.PushIDInt(int32(place))
			o.nodeControls(box)
			imgui.PopID()
		}
	}
	if imgui.ButtonV("Add a node…", imgui.Vec2{X: -1}) {
		imgui.OpenPopupStr("add")
	}
	popup("add", o.additions)
}

func popup(id string, draw func()) {
	if imgui.BeginPopup(id) {
		draw()
		closeOnEscape()
		imgui.EndPopup()
	}
}

func (o *overlay) nodeControls(box app.Box) {
	v := o.viewer
	n := box.Node
	running := !box.Bypassed
	if imgui.Checkbox("##runs", &running) {
		v.Graph.SetBypassed(n, !running)
	}
	tip("Untick to bypass this node")
	imgui.SameLine()
	choices := slices.Concat(o.viewer.Reloader.Choices(), []string{"From a file…"})
	imgui.PushFont(o.heading, 0)
	i := picker("kernel", n.Ref, choices, besideIcon())
	switch {
	case i == len(choices)-1:
		o.askForKernel(func(ref string) { v.Graph.SetKernel(n, ref) })
	case i >= 0:
		v.Graph.SetKernel(n, choices[i])
	}
	imgui.PopFont()
	if n.Kernel != nil {
		tip(n.Kernel.Help)
	}
	imgui.SameLine()
	if iconButton("remove", closeIcon, "Take this node out of the graph") {
		v.Graph.Remove(n)
	}
	if n.Kernel != nil && running {
		o.controls(n)
		o.options(n)
	}
	imgui.Spacing()
	imgui.Separator()
}
