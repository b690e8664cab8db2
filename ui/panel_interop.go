package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/interop"
)

var (
	routes = []interop.Route{interop.Share, interop.External, interop.Copy}
	syncs  = []interop.Sync{interop.Implicit, interop.Events, interop.Finish}
)

func (o *overlay) interop() {
	ledger := o.viewer.InteropMonitor.Status()
	// Side by side where there is room, as in the first layout.
	columns := int32(1)
	if imgui.ContentRegionAvail().X > o.px(760) {
		columns = 2
	}
	if !imgui.BeginTableV("interop", columns, imgui.TableFlagsBordersInnerV, imgui.Vec2{}, 0) {
		return
	}
	if columns > 1 {
		imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthStretch, 0.6, 0)
		imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthStretch, 0.4, 0)
	}
	imgui.TableNextColumn()
	o.routeSwitches()
	o.sharedObjects(ledger.Objects)
	imgui.TableNextColumn()
	o.events(ledger.Events)
	imgui.EndTable()
}

func (o *overlay) routeSwitches() {
	info := o.status.Route
	imgui.BeginDisabledV(o.viewer.Router.Switching())
	if i := switcher("Route", info.Route, routes, o.px(92)); i >= 0 && routes[i] != info.Route {
		o.viewer.Router.Switch(routes[i], "")
	}
	imgui.SameLine()
	modes := slices.DeleteFunc(slices.Clone(syncs), func(s interop.Sync) bool { return interop.Options{Route: info.Route, Sync: s}.Check() != nil })
	if i := switcher("Sync", info.Sync, modes, o.px(92)); i >= 0 && modes[i] != info.Sync {
		o.viewer.Router.Switch(info.Route, modes[i])
	}
	imgui.EndDisabled()
	imgui.SameLine()
	if button("Lab…", "Make the classic mistakes, safely, and see what each does") {
		o.prompt = labTitle
	}
	switch {
	case o.viewer.Router.Switching():
		imgui.SameLine()
		colored(caution, "Trying it…")
	case o.viewer.Router.Refusal() != "":
		wrapped(alarm, o.viewer.Router.Refusal())
	case info.Emulated:
		imgui.SameLine()
		colored(caution, "EMULATED")
	}
}

func switcher[T ~string](label string, current T, choices []T, width float32) int {
	imgui.AlignTextToFramePadding()
	colored(dim, label)
	imgui.SameLine()
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return picker(label, string(current), names, width)
}

func (o *overlay) sharedObjects(objects []engine.SharedObject) {
	if len(objects) == 0 {
		wrapped(dim, "Nothing is shared yet.")
		return
	}
	if !imgui.BeginTableV("objects", 4, imgui.TableFlagsRowBg|imgui.TableFlagsSizingStretchProp, imgui.Vec2{}, 0) {
		return
	}
	for _, name := range []string{"Object", "In GL", "In OpenCL"} {
		imgui.TableSetupColumn(name)
	}
	imgui.TableSetupColumnV("Owner", imgui.TableColumnFlagsWidthFixed, widthOf("OpenCL"), 0)
	imgui.TableHeadersRow()
	for _, object := range objects {
		use := ", which kernels only read"
		if object.Writes {
			use = ", which kernels write"
		}
		for _, cell := range []string{object.Name, object.GL, object.OpenCL} {
			imgui.TableNextColumn()
			text(cell)
			tip(object.Name + ": " + object.Size + use + "\nIn GL: " + object.GL + "\nIn OpenCL: " + object.OpenCL)
		}
		imgui.TableNextColumn()
		if object.Acquired {
			colored(accent, "OpenCL")
		} else {
			colored(good, "GL")
		}
	}
	imgui.EndTable()
}
