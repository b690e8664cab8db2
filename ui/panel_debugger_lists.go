package ui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
)

// drawReadList lists the pixels that the work-item has read. A click on a pixel goes to where it was made.
func drawReadList(ctx *drawContext) {
	session := ctx.viewer.Debugger
	record := session.Stepper.Record()
	if len(record.Inputs) == 0 {
		wrappedText(dimColor, "The work-item reads no pixel of a picture.")
		return
	}

	imgui.BeginChildStr("reads")
	defer imgui.EndChild()
	for _, input := range record.Inputs {
		imgui.PushIDInt(int32(input.Argument.Index))
		forVisibleRows(len(input.Pixels), func(from, to int) {
			for i := from; i < to; i++ {
				read := pixelRead{input.Argument, input.Pixels[i]}
				place := record.Steps[min(input.Steps[read.pixel], len(record.Steps)-1)].Place
				if listRow(i, debugger.PlaceName(place)+" reads "+read.describe(session), false, 0) {
					session.FollowRead(read.argument, read.pixel)
				} else if read.needsConsent(session) {
					tooltip(rerunWarning)
				}
			}
		})
		imgui.PopID()
	}
}

// drawBreakpointList lists the breakpoints. A click on a breakpoint shows its line.
func drawBreakpointList(ctx *drawContext) {
	session := ctx.viewer.Debugger
	breakpoints := session.Breakpoints
	if len(breakpoints.List()) == 0 && session.Stepper.Record() != nil {
		wrappedText(dimColor, "Click in the source's margin for a breakpoint. Right-click there for a condition, which finds the "+
			"pixels for which it holds.")
	}
	for i, breakpoint := range breakpoints.List() {
		imgui.PushIDInt(int32(i))
		if iconButton("remove", closeIcon, "Remove the breakpoint") {
			breakpoints.Toggle(breakpoint.Place)
		}
		imgui.SameLine()
		if buttonWithTooltip("Find pixels", "Highlights every pixel that stops here, and steps through one of them") {
			breakpoints.FindPixels(breakpoint)
		}

		text := debugger.PlaceName(breakpoint.Place)
		if breakpoint.Condition != "" {
			text += " if " + breakpoint.Condition
		}
		imgui.SameLine()
		plainText(text)
		if linkClicked() {
			ctx.showPlace(breakpoint.Place)
		}
		imgui.PopID()
	}
}

// drawSearchOutcome says how many pixels stop at a breakpoint.
func drawSearchOutcome(ctx *drawContext, search *debugger.PixelSearch) {
	noun := "pixel"
	if launch, _ := ctx.viewer.DebugTarget.Launch(); launch.IsGeometry {
		noun = "element"
	}
	what := "reach " + debugger.PlaceName(search.Breakpoint.Place)
	if search.Breakpoint.Condition != "" {
		what += " with " + search.Breakpoint.Condition
	}
	switch {
	case !search.Done:
		wrappedText(dimColor, "Finding the "+noun+"s that "+what+"…")
	case search.Problem != nil:
		wrappedText(errorColor, search.Problem.Error())
	case search.Matches.Count == 0:
		wrappedText(accentColor, "No "+noun+"s "+what+".")
	case search.Matches.Count == 1:
		wrappedText(accentColor, "Only one "+noun+" is found to "+what+".")
	default:
		wrappedText(accentColor, fmt.Sprintf("%d %ss %s. Esc clears the highlight.", search.Matches.Count, noun, what))
	}
}
