package ui

import (
	"fmt"
	"image"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

// dockArea is one of the groups of tabs that a layout puts around the picture.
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
	needsReset bool               // The next draw builds the layout anew.
	toRaise    []panelName        // The panels that wait to be brought to the front.
	inSight    []panelName        // The panels that the last draw has shown.

	layout           layout
	nextLayout       layoutName // The layout that has been asked for, if it is another one.
	beforeDebugging  layoutName // The layout to go back to. It is empty while the debugger is off.
	selectionChanges int        // The selection's count of changes at the last draw.

	// lastNodes holds, for each area, the dock node of that area's panel that was drawn last. A panel that a saved layout
	// does not know joins this node.
	lastNodes [dockAreaCount]imgui.ID
}

// defaultWindowClass stands in for a null pointer, which the binding does not take.
var defaultWindowClass = new(imgui.WindowClass)

// windowID returns the part of a window's label by which ImGui identifies the panel, whatever count the tab shows.
func (name panelName) windowID() string { return "###" + string(name) }

// show opens a panel and brings it to the front of its tabs. It leaves the keyboard where it is, unless that is in
// another of those tabs. The Source panel brings the layout for editing, if the present layout has no room for it.
func (d *dock) show(name panelName) {
	if name == sourcePanelName && d.layout.sourceShare == 0 && d.nextLayout == "" && !slices.Contains(d.inSight, name) {
		d.chooseLayout(editingLayoutName)
	}
	d.open(name)
}

func (d *dock) open(name panelName) {
	d.hidden = false
	d.toRaise = append(d.toRaise, name)
}

// followSelection brings up the controls of a node that has just been selected, unless the Node panel shows that node.
func (d *dock) followSelection(ctx *drawContext) {
	changed := d.selectionChanges != ctx.selection.changes
	d.selectionChanges = ctx.selection.changes
	if changed && ctx.selection.active() != nil && !d.hidden && !slices.Contains(d.inSight, nodePanelName) {
		d.show(controlsPanelName)
	}
}

// toggle closes a panel that is open, and shows a panel that is closed.
func (d *dock) toggle(name panelName) {
	if d.closed[name] {
		d.open(name)
	} else {
		d.closed[name] = true
	}
}

// reset takes back the user's changes to the layout.
func (d *dock) reset() {
	d.needsReset = true
	d.hidden = false
}

// draw draws the panels, and returns the area that they leave free.
func (d *dock) draw(ctx *drawContext) image.Rectangle {
	viewport := imgui.MainViewport()
	id := imgui.IDStr("dock")
	d.fitWindow(ctx, id, viewport)
	d.inSight = d.inSight[:0]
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
	if d.nextLayout == "" { // Otherwise the panels are meant for the next layout.
		d.raisePanels()
	}

	centre := imgui.InternalDockBuilderGetCentralNode(id)
	if centre.CData == nil { // A saved layout has no place for the picture.
		d.needsReset = true
		return toRectangle(viewport.WorkPos(), viewport.WorkSize())
	}
	return toRectangle(centre.Pos(), centre.Size())
}

// fitWindow builds the layout if it is needed. Otherwise it scales the layout to a window that has been resized.
func (d *dock) fitWindow(ctx *drawContext, id imgui.ID, viewport *imgui.Viewport) {
	root := imgui.InternalDockBuilderGetNode(id)
	size := viewport.Size()
	hasArea := size.X*size.Y > 0
	switch {
	case d.needsReset || root.CData == nil:
		d.buildLayout(ctx, id, viewport.WorkSize())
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
		d.inSight = append(d.inSight, entry.name)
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

// raisePanels opens the panels in toRaise, and selects their tabs. A panel that ImGui has not placed yet waits for a later layout.
func (d *dock) raisePanels() {
	var waiting []panelName
	for _, name := range d.toRaise {
		w := imgui.InternalFindWindowByName(name.windowID())
		switch {
		case d.closed[name]:
			d.closed[name] = false
			waiting = append(waiting, name)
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
