package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/engine"
)

// drawIntermediate draws the rest of the Buffers panel once a node is chosen: the choice of a launch and of an argument, and
// the argument's table.
func drawIntermediate(ctx *drawContext, table *elementTable) {
	intermediates := ctx.viewer.Intermediates
	contents := intermediates.Table()
	launch, argument, found := intermediates.Chosen()
	if found {
		drawIntermediateLaunch(ctx, launch)
		drawIntermediateArgument(ctx, launch, argument)
		drawTableOrPicture(ctx)
	}

	switch err := intermediates.Problem(); {
	case err != nil:
		wrappedText(warningColor, err.Error())
	case found && intermediates.WantsPicture():
		wrappedText(dimColor, argument.Name+" is shown in place of the result, as it is after this launch. The Inspect panel measures it.")
		drawLaunchNote(ctx)
	case contents == nil:
		wrappedText(dimColor, "Reading…")
	default:
		drawContents(ctx, table, contents, argument.IsPicture)
	}
}

// drawIntermediateLaunch has arrows beside its list, for walking through passes and rounds.
func drawIntermediateLaunch(ctx *drawContext, chosen engine.Launch) {
	intermediates := ctx.viewer.Intermediates
	launches := intermediates.Launches()
	var names []string
	for _, launch := range launches {
		names = append(names, debugger.LaunchName(launch))
	}
	index := slices.IndexFunc(launches, func(l engine.Launch) bool { return l.Number == chosen.Number })

	imgui.SameLine()
	picked := dropDown("launch", debugger.LaunchName(chosen), names, ctx.px(200))
	imgui.SameLineV(0, ctx.px(2))
	if imgui.ArrowButton("earlier launch", imgui.DirLeft) {
		picked = index - 1
	}
	imgui.SameLineV(0, ctx.px(2))
	if imgui.ArrowButton("later launch", imgui.DirRight) {
		picked = index + 1
	}
	if picked >= 0 && picked < len(launches) {
		intermediates.Select(intermediates.Node(), launches[picked].Number)
	}
}

func drawIntermediateArgument(ctx *drawContext, launch engine.Launch, chosen engine.LaunchArgument) {
	name := func(a engine.LaunchArgument) string { return fmt.Sprintf("%s (%s)", a.Name, a.Role) }
	var names []string
	for _, argument := range launch.Arguments {
		names = append(names, name(argument))
	}
	imgui.SameLine()
	if picked := dropDown("argument", name(chosen), names, ctx.px(170)); picked >= 0 {
		ctx.viewer.Intermediates.SelectArgument(launch.Arguments[picked].Name)
	}
}

func drawTableOrPicture(ctx *drawContext) {
	intermediates := ctx.viewer.Intermediates
	imgui.SameLine()
	if imgui.RadioButtonBool("Table", !intermediates.WantsPicture()) {
		intermediates.HidePicture()
	}
	imgui.SameLine()
	if imgui.RadioButtonBool("Picture", intermediates.WantsPicture()) {
		intermediates.ShowPicture()
		ctx.focusPicture()
	}
}

func drawLaunchNote(ctx *drawContext) {
	if note := ctx.viewer.Intermediates.Note(); note != "" {
		wrappedText(warningColor, note)
	}
}

func drawContents(ctx *drawContext, table *elementTable, contents *debugger.BufferContents, isPicture bool) {
	count := contents.Size.String()
	if contents.Size.H == 1 {
		count = fmt.Sprint(contents.Size.W)
	}
	imgui.SameLine()
	coloredText(dimColor, count+" × "+contents.Element+",")
	imgui.SameLine()
	table.drawStartField(ctx, contents.Size)
	drawLaunchNote(ctx)

	table.draw(ctx, elementSource{
		size: contents.Size, columns: contents.Columns, isPicture: isPicture, picked: -1,
		load:          func(_, _ int) func(element, column int) string { return contents.Text },
		onDoubleClick: ctx.viewer.Intermediates.DebugElement,
	})
}
