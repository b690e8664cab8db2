package ui

import (
	"fmt"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
)

// dockArea is one of the groups of tabs that the first layout puts around the picture.
type dockArea int

const (
	leftArea dockArea = iota
	upperRightArea
	lowerRightArea
	bottomArea
	dockAreaCount
)

// dock arranges the panels around the picture.
type dock struct {
	panels     []panelEntry
	closed     map[panelName]bool // The preferences share this map.
	windowSize imgui.Vec2         // The size of the window that the layout fits.
	hidden     bool               // All panels are hidden.
	needsReset bool               // The next draw goes back to the first layout.
	toRaise    []panelName        // The panels that wait to be brought to the front.

	// lastNodes holds, for each area, the dock node of that area's panel that was drawn last. A panel that a saved layout
	// does not know joins this node.
	lastNodes [dockAreaCount]imgui.ID
}

// defaultWindowClass stands in for a null pointer, which the binding does not take.
var defaultWindowClass = new(imgui.WindowClass)

// windowID returns the part of a window's label by which ImGui identifies the panel, whatever count the tab shows.
func (name panelName) windowID() string { return "###" + string(name) }

// show opens a panel and brings it to the front of its tabs. It leaves the keyboard where it is, unless that is in
// another of those tabs.
func (d *dock) show(name panelName) {
	d.closed[name] = false
	d.hidden = false
	d.toRaise = append(d.toRaise, name)
}

// toggle closes a panel that is open, and shows a panel that is closed.
func (d *dock) toggle(name panelName) {
	if d.closed[name] {
		d.show(name)
	} else {
		d.closed[name] = true
	}
}

// reset goes back to the first layout.
func (d *dock) reset() {
	d.needsReset = true
	d.hidden = false
}

// draw draws the panels, and returns the area that they leave free.
func (d *dock) draw(ctx *drawContext) image.Rectangle {
	viewport := imgui.MainViewport()
	id := imgui.IDStr("dock")
	d.fitWindow(ctx, id, viewport)
	if d.hidden {
		imgui.DockSpaceV(id, imgui.Vec2{}, imgui.DockNodeFlagsKeepAliveOnly, defaultWindowClass)
		return toRectangle(viewport.WorkPos(), viewport.WorkSize())
	}

	const flags = imgui.DockNodeFlagsPassthruCentralNode | imgui.DockNodeFlagsNoDockingOverCentralNode |
		imgui.DockNodeFlags(imgui.DockNodeFlagsNoCloseButton)
	imgui.DockSpaceOverViewportV(id, viewport, flags, defaultWindowClass)
	for _, entry := range d.panels {
		if !d.closed[entry.name] {
			d.drawPanel(ctx, entry)
		}
	}
	d.raisePanels()

	centre := imgui.InternalDockBuilderGetCentralNode(id)
	if centre.CData == nil { // A saved layout has no place for the picture.
		d.needsReset = true
		return toRectangle(viewport.WorkPos(), viewport.WorkSize())
	}
	return toRectangle(centre.Pos(), centre.Size())
}

// fitWindow builds the first layout if it is needed. Otherwise it scales the layout to a window that has been resized.
func (d *dock) fitWindow(ctx *drawContext, id imgui.ID, viewport *imgui.Viewport) {
	root := imgui.InternalDockBuilderGetNode(id)
	size := viewport.Size()
	hasArea := size.X*size.Y > 0
	switch {
	case d.needsReset || root.CData == nil:
		d.buildFirstLayout(ctx, id, viewport.WorkSize())
	case size != d.windowSize && hasArea && d.windowSize.X > 0:
		scaleDockNode(root, imgui.Vec2{X: size.X / d.windowSize.X, Y: size.Y / d.windowSize.Y})
	}
	if hasArea {
		d.windowSize = size
	}
}

func (d *dock) drawPanel(ctx *drawContext, entry panelEntry) {
	flags := imgui.WindowFlagsNoCollapse | imgui.WindowFlagsNoFocusOnAppearing
	if entry.noMargin {
		flags |= imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoScrollWithMouse
		imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	}

	// A close button takes room from every tab, so only a floating panel has a close button.
	open := true
	var closeButton *bool
	if w := imgui.InternalFindWindowByName(entry.name.windowID()); w.CData != nil && w.DockId() == 0 {
		closeButton = &open
	}

	imgui.SetNextWindowSizeV(ctx.xy(360, 300), imgui.CondFirstUseEver)
	if node := d.lastNodes[entry.area]; node != 0 {
		imgui.SetNextWindowDockIDV(node, imgui.CondFirstUseEver)
	}
	inSight := imgui.BeginV(entry.tabText(ctx)+entry.name.windowID(), closeButton, flags)
	if entry.noMargin {
		imgui.PopStyleVar()
	}
	d.lastNodes[entry.area] = imgui.WindowDockID()

	if inSight {
		entry.panel.draw(ctx)
	}
	imgui.End()
	d.closed[entry.name] = !open
}

func (entry panelEntry) tabText(ctx *drawContext) string {
	if counting, ok := entry.panel.(countingPanel); ok {
		if count := counting.count(ctx); count > 0 {
			return fmt.Sprintf("%s (%d)", entry.name, count)
		}
	}
	return string(entry.name)
}

// raisePanels selects the tabs of the panels in toRaise. A panel that ImGui has not placed yet waits for a later layout.
func (d *dock) raisePanels() {
	var waiting []panelName
	for _, name := range d.toRaise {
		w := imgui.InternalFindWindowByName(name.windowID())
		switch {
		case w.CData == nil || w.DockId() != 0 && w.DockNode().CData == nil:
			waiting = append(waiting, name)
		case w.DockId() != 0 && w.DockNode().TabBar().CData != nil:
			w.DockNode().TabBar().SetNextSelectedTabId(w.TabId())
			// ImGui keeps the tab that has the keyboard in front.
			if w.DockNode().IsFocused() && w.DockNode().VisibleWindow().CData != w.CData {
				imgui.InternalFocusWindow(w)
			}
		}
	}
	d.toRaise = waiting
}

// buildFirstLayout opens every panel, and docks it in its area:
//
//	+------+---------+-------------+
//	| left | picture | upper right |
//	|      |         +-------------+
//	+------+---------+ lower right |
//	|     bottom     |             |
//	+----------------+-------------+
func (d *dock) buildFirstLayout(ctx *drawContext, id imgui.ID, size imgui.Vec2) {
	imgui.InternalDockBuilderRemoveNode(id)
	imgui.InternalDockBuilderAddNodeV(id, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	imgui.InternalDockBuilderSetNodeSize(id, size)

	var nodes [dockAreaCount]imgui.ID
	centre := id
	rightShare := min(max(ctx.px(290)/size.X, 0.19), 0.3)
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirRight, rightShare, &nodes[upperRightArea], &centre)
	imgui.InternalDockBuilderSplitNode(nodes[upperRightArea], imgui.DirDown, 0.58, &nodes[lowerRightArea], &nodes[upperRightArea])
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirDown, 0.23, &nodes[bottomArea], &centre)
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirLeft, 0.47, &nodes[leftArea], &centre)

	for _, entry := range d.panels {
		imgui.InternalDockBuilderDockWindow(entry.name.windowID(), nodes[entry.area])
	}
	// The Source panel has a tab for each file, so it needs no tab of its own.
	imgui.InternalDockBuilderGetNode(nodes[leftArea]).InternalSetLocalFlags(imgui.DockNodeFlagsAutoHideTabBar)
	imgui.InternalDockBuilderFinish(id)

	clear(d.closed)
	d.needsReset = false
	d.toRaise = []panelName{controlsPanelName, inspectPanelName, graphPanelName}
}

// scaleDockNode scales a node and all its children, so that the panels keep their shares of a resized window.
func scaleDockNode(node *imgui.DockNode, factor imgui.Vec2) {
	if node.CData == nil {
		return
	}
	size := node.SizeRef()
	node.SetSizeRef(imgui.Vec2{X: size.X * factor.X, Y: size.Y * factor.Y})
	for _, child := range node.ChildNodes() {
		scaleDockNode(child, factor)
	}
}
