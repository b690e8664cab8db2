package ui

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// This file holds the sections of the Node panel that say how a node's kernel is built, bound and launched.

func (e nodeEditor) drawKernelSections() {
	if e.node.TakesMesh() {
		e.draw(e.meshField())
	}
	arguments := e.arguments()
	if len(arguments) > 0 && section("Bindings", true) {
		imgui.PushIDStr("bindings")
		for _, argument := range arguments {
			e.draw(roleField(e.ctx, e.node, argument))
		}
		imgui.PopID()
	}
	if section("Launch", false) {
		e.draw(
			e.launchField("Local", plan.LocalSize, "The size of a work-group", "8x8", "16x16", "32x8", "64", "256", "8x8x4"),
			e.launchField("Global", plan.GlobalSize, "The number of work-items"),
			e.launchField("Groups", plan.GroupCount, "The number of work-groups"),
		)
	}
	if e.node.Kernel != nil && e.node.HasState() && section("Feedback and state", true) {
		e.drawStateFields()
	}
}

// arguments lists the arguments of the kernel that runs, and those of a newer kernel that has been refused.
func (e nodeEditor) arguments() []workspace.BoundArgument {
	arguments := e.node.Arguments()
	for _, refusal := range e.ctx.status.Refusals {
		for _, param := range refusal.Params {
			listed := slices.ContainsFunc(arguments, func(a workspace.BoundArgument) bool { return a.Param.Name == param.Name })
			if refusal.Node == e.node && !listed {
				arguments = append(arguments, refusedArgument(param))
			}
		}
	}
	return arguments
}

func refusedArgument(param signature.Param) workspace.BoundArgument {
	return workspace.BoundArgument{Param: param, Role: "choose a role"}
}

func roleField(ctx *drawContext, node *workspace.Node, argument workspace.BoundArgument) settingField {
	param := argument.Param
	field := settingField{
		label: param.Name, value: node.Override(workspace.BindKey(param.Name)), hint: argument.Role,
		help:    "What this " + param.Type.String() + " gets, written as after --bind",
		presets: func() []fieldPreset { return presetsOf(binding.RoleChoices(param)...) },
		apply:   func(role string) { ctx.viewer.SetRole(node, param.Name, role) },
	}
	if field.value != "" {
		field.hint = "as the source says"
	}
	return field
}

func (e nodeEditor) launchField(label string, part plan.ShapePart, help string, presets ...string) settingField {
	shape := &e.node.Spec.Shape
	return settingField{
		label: label, value: textUnlessZero(*shape.Part(part)), hint: "automatic", help: help + ", as X, XxY or XxYxZ",
		presets: func() []fieldPreset { return presetsOf(presets...) },
		apply: parsing(e.ctx, plan.ParseExtent, func(_ *workspace.Workspace, extent plan.Extent) {
			*shape.Part(part) = extent
			shape.Place = ""
		}),
	}
}

func (e nodeEditor) drawStateFields() {
	node := e.node
	seed := ""
	if node.Spec.Seed != nil {
		seed = node.Spec.Seed.String()
	}
	e.draw(settingField{
		label: "Seed", value: seed, hint: "zeros", help: "The picture that the feedback starts from",
		presets: func() []fieldPreset { return presetsOf(e.ctx.viewer.Document.PicturesBefore(node)...) },
		apply:   changing(e.ctx, func(w *workspace.Workspace, text string) error { return w.SetSeed(node, text) }),
	}, settingField{
		label: "Reset", value: textUnlessZero(node.Spec.Reset), hint: "never", help: "The interval of frames at which feedback and state start again",
		presets: func() []fieldPreset { return presetsOf("30", "60", "300") },
		apply:   parsing(e.ctx, parseFrameCount, func(_ *workspace.Workspace, frames int) { node.Spec.Reset = frames }),
	})

	e.draw(e.overrideField("Init", workspace.InitKey, "The kernel that fills the state before frame 0", "none"))
	if node.DrawsGeometry() {
		e.draw(e.overrideField("Draw", workspace.DrawKey, "How the geometry is drawn", "points", "glow", "lines", "strip", "mesh"))
	}
}

func (e nodeEditor) overrideField(label string, key workspace.OverrideKey, help string, presets ...string) settingField {
	return settingField{
		label: label, value: e.node.Override(key), hint: "as the source says", help: help,
		presets: func() []fieldPreset { return presetsOf(presets...) },
		apply:   e.rebuilding(func(text string) error { return e.node.SetOverride(key, text) }),
	}
}

// rebuilding returns a field's apply function for a setting that takes effect with the next build.
func (e nodeEditor) rebuilding(change func(text string) error) func(string) {
	return func(text string) {
		e.ctx.viewer.Graph.ChangeBuild(e.node, func() error { return change(text) })
	}
}

func (e nodeEditor) drawBuildSection() {
	if e.node.BuiltIn() || !section("Build", false) {
		return
	}
	build := &e.node.Spec.Build
	e.draw(
		e.listField("Define", "Macros, as in TAPS=9; FAST", &build.Defines, source.CheckDefine),
		e.listField("Include", "The folders in which headers are looked for, with semicolons between them", &build.Includes, source.CheckInclude),
	)
	if e.node.Pipeline != nil {
		return
	}
	setCommon := e.rebuilding(func(path string) error {
		build.Common = path
		return nil
	})
	e.draw(settingField{
		label: "Common", value: build.Common, hint: "none", help: "A file whose text is put before the node's own source",
		presets: func() []fieldPreset {
			return []fieldPreset{{title: "From a file…", run: func() { askForKernel(e.ctx, setCommon) }}}
		},
		apply: setCommon,
	})
}

func (e nodeEditor) listField(label, help string, list *[]string, check func(string) error) settingField {
	return settingField{
		label: label, value: strings.Join(*list, "; "), hint: "none", help: help,
		apply: e.rebuilding(func(text string) error {
			items := splitList(text)
			for _, item := range items {
				if err := check(item); err != nil {
					return err
				}
			}
			*list = items
			return nil
		}),
	}
}
