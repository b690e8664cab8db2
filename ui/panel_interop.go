package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/interop"
)

var (
	allSyncModes = []interop.Sync{interop.Implicit, interop.Events, interop.Finish}

	// eventLanes has a lane for each of the engine's tracks, under the track's name.
	eventLanes = []lane{
		{engine.HostTrack, rgb(0x4fdde6)},
		{engine.OwnerTrack, rgb(0xb9a0f5)},
		{engine.OpenCLTrack, accentColor},
		{engine.GLTrack, goodColor},
	}
)

// interopPanel switches the route, lists the objects that GL and OpenCL share, and shows a timeline of recent events.
type interopPanel struct{}

func (p interopPanel) draw(ctx *drawContext) {
	status := ctx.viewer.InteropMonitor.Status()

	// The timeline goes beside the rest if there is room, as there is in the first layout.
	columns := int32(1)
	if imgui.ContentRegionAvail().X > ctx.px(760) {
		columns = 2
	}
	if !imgui.BeginTableV("interop", columns, imgui.TableFlagsBordersInnerV, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	if columns > 1 {
		imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthStretch, 0.6, 0)
		imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthStretch, 0.4, 0)
	}

	imgui.TableNextColumn()
	p.drawRouteChoice(ctx)
	p.drawSharedObjects(status.Objects)
	imgui.TableNextColumn()
	p.drawEvents(ctx, status.Events)
}

func (interopPanel) drawRouteChoice(ctx *drawContext) {
	router := ctx.viewer.Router
	info := ctx.status.Route
	syncModes := slices.DeleteFunc(slices.Clone(allSyncModes), func(mode interop.Sync) bool {
		return interop.Options{Route: info.Route, Sync: mode}.Check() != nil
	})

	imgui.BeginDisabledV(router.Switching())
	if route := labelledDropDown("Route", info.Route, interop.Routes(), ctx.px(92)); route != info.Route {
		router.Switch(route, "")
	}
	imgui.SameLine()
	if mode := labelledDropDown("Sync", info.Sync, syncModes, ctx.px(92)); mode != info.Sync {
		router.Switch(info.Route, mode)
	}
	imgui.EndDisabled()

	imgui.SameLine()
	if buttonWithTooltip("Lab…", "Make the classic mistakes, safely, and see what each does") {
		ctx.openDialog(labDialogName)
	}

	switch {
	case router.Switching():
		imgui.SameLine()
		coloredText(dimColor, "Trying it…")
	case router.Refusal() != "":
		wrappedText(errorColor, router.Refusal())
	case info.Emulated:
		imgui.SameLine()
		coloredText(warningColor, "EMULATED")
	}
}

// labelledDropDown draws a label and a drop-down list. It returns the choice that was clicked, or else the current choice.
func labelledDropDown[T ~string](label string, current T, choices []T, width float32) T {
	imgui.AlignTextToFramePadding()
	coloredText(dimColor, label)
	imgui.SameLine()

	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	if picked := dropDown(label, string(current), names, width); picked >= 0 {
		return choices[picked]
	}
	return current
}

func (interopPanel) drawSharedObjects(objects []engine.SharedObject) {
	if len(objects) == 0 {
		wrappedText(dimColor, "Nothing is shared yet.")
		return
	}
	if !imgui.BeginTableV("objects", 4, imgui.TableFlagsRowBg|imgui.TableFlagsSizingStretchProp, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()

	for _, name := range []string{"Object", "In GL", "In OpenCL"} {
		imgui.TableSetupColumn(name)
	}
	imgui.TableSetupColumnV("Owner", imgui.TableColumnFlagsWidthFixed, textWidth("OpenCL"), 0)
	imgui.TableHeadersRow()

	for _, object := range objects {
		access := ", which kernels only read"
		if object.Writes {
			access = ", which kernels write"
		}
		details := object.Name + ": " + object.Size + access + "\nIn GL: " + object.GL + "\nIn OpenCL: " + object.OpenCL
		for _, cell := range []string{object.Name, object.GL, object.OpenCL} {
			imgui.TableNextColumn()
			plainText(cell)
			tooltip(details)
		}

		imgui.TableNextColumn()
		if object.Acquired {
			coloredText(accentColor, "OpenCL")
		} else {
			coloredText(goodColor, "GL")
		}
	}
}

func (interopPanel) drawEvents(ctx *drawContext, events []engine.Event) {
	if len(events) == 0 {
		wrappedText(dimColor, "The next frame's events will be shown here.")
		return
	}

	first := events[0] // The event that starts first.
	last := events[0]  // The event that ends last.
	for _, event := range events {
		if event.Start < first.Start {
			first = event
		}
		if event.Start+event.Duration > last.Start+last.Duration {
			last = event
		}
	}
	total := last.Start + last.Duration - first.Start

	heading := fmt.Sprint("Frame ", first.Frame)
	if last.Frame != first.Frame {
		heading = fmt.Sprintf("Frames %d to %d", first.Frame, last.Frame)
	}
	imgui.AlignTextToFramePadding()
	valueRow(heading, formatMilliseconds(total))

	for _, l := range eventLanes {
		var spans []timeSpan
		for _, event := range events {
			if event.Track == l.name {
				spans = append(spans, timeSpan{event.Name, event.Start - first.Start, event.Duration})
			}
		}
		l.draw(ctx, ctx.px(104), spans, total)
	}
}
