package ui

import (
	"fmt"
	"maps"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

// layoutName is the text of a layout's tab. The preferences know a layout by its name, so a name must not change.
type layoutName string

const (
	viewingLayoutName     layoutName = "Viewing"
	compositingLayoutName layoutName = "Compositing"
	editingLayoutName     layoutName = "Editing"
	debuggingLayoutName   layoutName = "Debugging"
)

// layout is an arrangement of the panels, as it is until the user changes it.
type layout struct {
	name        layoutName
	help        string
	sourceShare float32    // The Source panel's share of the width that it divides with the picture. With zero it is a tab at the bottom.
	bottomShare float32    // The bottom panels' share of the height.
	closedAreas []dockArea // The areas whose panels start closed.
	bottomFront panelName  // The tab that starts in front at the bottom.
}

var layouts = []layout{
	{
		name: viewingLayoutName, help: "The picture and its controls",
		bottomShare: 0.23, closedAreas: []dockArea{leftArea, bottomArea},
	},
	{
		name: compositingLayoutName, help: "The picture above the graph",
		bottomShare: 0.22, bottomFront: graphPanelName,
	},
	{
		name: editingLayoutName, help: "The source beside the picture",
		sourceShare: 0.47, bottomShare: 0.23, bottomFront: graphPanelName,
	},
	{
		name: debuggingLayoutName, help: "The source and the picture above the debugger",
		sourceShare: 0.589, bottomShare: 0.33, bottomFront: debuggerPanelName,
	},
}

// layoutNamed returns the layout of that name, or else the layout of the first start.
func layoutNamed(name layoutName) layout {
	if i := slices.IndexFunc(layouts, func(l layout) bool { return l.name == name }); i >= 0 {
		return layouts[i]
	}
	return layoutNamed(compositingLayoutName)
}

// savedLayout is a layout that is not in use, as the user has left it.
type savedLayout struct {
	Width  float32            `json:"width"` // The size of the window that the layout fits.
	Height float32            `json:"height"`
	Closed map[panelName]bool `json:"closed"`
	Layout string             `json:"layout"` // In ImGui's INI format.
}

// chooseLayout asks for a layout, which the next frame of the interface gets.
func (d *dock) chooseLayout(name layoutName) {
	d.hidden = false
	d.nextLayout = ""
	if name != d.layout.name {
		d.nextLayout = name
	}
}

// switchLayout puts the present layout away, and brings back the layout that has been asked for. It must run between two
// of ImGui's frames.
func (d *dock) switchLayout(p *prefs) {
	if d.nextLayout == "" {
		return
	}
	if !d.needsReset {
		p.OtherLayouts[d.layout.name] = savedLayout{
			Width: d.windowSize.X, Height: d.windowSize.Y, Closed: maps.Clone(d.closed), Layout: imgui.SaveIniSettingsToMemory(),
		}
	}
	d.layout = layoutNamed(d.nextLayout)
	d.nextLayout = ""
	p.LayoutName = d.layout.name
	imgui.CurrentIO().SetWantSaveIniSettings(true)

	saved := p.OtherLayouts[d.layout.name]
	delete(p.OtherLayouts, d.layout.name)
	d.needsReset = saved.Layout == "" || saved.Width <= 0 || saved.Height <= 0
	if !d.needsReset {
		imgui.LoadIniSettingsFromMemory(saved.Layout)
		d.windowSize = imgui.Vec2{X: saved.Width, Y: saved.Height}
		clear(d.closed)
		maps.Copy(d.closed, saved.Closed)
	}
}

// followDebugger goes to the layout for debugging when the debugger starts, and back when it stops.
func (d *dock) followDebugger(on bool) {
	switch {
	case on && d.beforeDebugging == "":
		d.beforeDebugging = d.layout.name
		d.chooseLayout(debuggingLayoutName)
		d.show(debuggerPanelName)
	case !on && d.beforeDebugging != "":
		if d.layout.name == debuggingLayoutName {
			d.chooseLayout(d.beforeDebugging)
		}
		d.beforeDebugging = ""
	}
}

// toggleTall makes a panel tall, or gives a tall panel the height of the layout's bottom area. It does nothing unless the
// panel is docked above or below its neighbour.
func (d *dock) toggleTall(name panelName) {
	const tallShare = 0.55
	d.open(name)
	w := imgui.InternalFindWindowByName(name.windowID())
	if w.CData == nil || w.DockId() == 0 {
		return
	}
	node := imgui.InternalDockBuilderGetNode(w.DockId())
	if node.CData == nil || node.ParentNode().CData == nil || node.ParentNode().SplitAxis() != imgui.AxisY {
		return
	}

	height := imgui.MainViewport().WorkSize().Y
	share := float32(tallShare)
	if node.SizeRef().Y > height*(tallShare+d.layout.bottomShare)/2 {
		share = d.layout.bottomShare
	}
	node.SetSizeRef(imgui.Vec2{X: node.SizeRef().X, Y: float32(int(share * height))})
}

// buildLayout docks every panel in its area:
//
//	+------+---------+-------------+
//	| left | picture | upper right |
//	|      |         +-------------+
//	+------+---------+ lower right |
//	|     bottom     |             |
//	+----------------+-------------+
func (d *dock) buildLayout(ctx *drawContext, id imgui.ID, size imgui.Vec2) {
	imgui.InternalDockBuilderRemoveNode(id)
	imgui.InternalDockBuilderAddNodeV(id, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	imgui.InternalDockBuilderSetNodeSize(id, size)

	var nodes [dockAreaCount]imgui.ID
	centre := id
	rightShare := min(max(ctx.px(290)/size.X, 0.19), 0.3)
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirRight, rightShare, &nodes[upperRightArea], &centre)
	imgui.InternalDockBuilderSplitNode(nodes[upperRightArea], imgui.DirDown, 0.54, &nodes[lowerRightArea], &nodes[upperRightArea])
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirDown, d.layout.bottomShare, &nodes[bottomArea], &centre)
	nodes[leftArea] = nodes[bottomArea]
	if d.layout.sourceShare > 0 {
		imgui.InternalDockBuilderSplitNode(centre, imgui.DirLeft, d.layout.sourceShare, &nodes[leftArea], &centre)
		// The Source panel has a tab for each file, so it needs no tab of its own.
		imgui.InternalDockBuilderGetNode(nodes[leftArea]).InternalSetLocalFlags(imgui.DockNodeFlagsAutoHideTabBar)
	}

	for _, entry := range d.panels {
		imgui.InternalDockBuilderDockWindow(entry.name.windowID(), nodes[entry.area])
		d.closed[entry.name] = slices.Contains(d.layout.closedAreas, entry.area)
	}
	imgui.InternalDockBuilderFinish(id)

	d.needsReset = false
	d.toRaise = slices.Insert(d.toRaise, 0, controlsPanelName, inspectPanelName)
	if d.layout.bottomFront != "" {
		d.toRaise = slices.Insert(d.toRaise, 0, d.layout.bottomFront)
	}
}

// drawLayoutTabs draws a button for each layout in the menu bar.
func drawLayoutTabs(ctx *drawContext, d *dock) {
	imgui.PushStyleVarX(imgui.StyleVarItemSpacing, 0)
	defer imgui.PopStyleVar()
	for i, l := range layouts {
		current := l.name == d.layout.name
		color := dimColor
		if current {
			color = textColor
		}
		imgui.PushStyleColorVec4(imgui.ColButton, imgui.Vec4{})
		imgui.PushStyleColorVec4(imgui.ColText, color)
		if imgui.Button(string(l.name)) {
			d.chooseLayout(l.name)
		}
		imgui.PopStyleColorV(2)

		if current {
			from := imgui.Vec2{X: imgui.ItemRectMin().X, Y: imgui.ItemRectMax().Y - ctx.px(2)}
			imgui.WindowDrawList().AddRectFilled(from, imgui.ItemRectMax(), packColor(accentColor, 1))
		}
		tooltip(l.help + ": " + layoutKeys(i))
	}
}

func layoutKeys(index int) string { return fmt.Sprint("Ctrl+", index+1) }
