package ui

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
)

const fixed = imgui.WindowFlagsNoTitleBar | imgui.WindowFlagsNoResize | imgui.WindowFlagsNoMove | imgui.WindowFlagsNoSavedSettings |
	imgui.WindowFlagsNoDocking | imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoFocusOnAppearing

// The places of the first layout.
const (
	left = iota
	upperRight
	lowerRight
	below
)

type panel struct {
	name  string
	place int
	draw  func(*overlay)
	flush bool // it has no margin
}

// allPanels has the one in front first, for each place.
var allPanels = []panel{
	{"Source", left, (*overlay).source, true},
	{"Controls", upperRight, (*overlay).chain, false},
	{"Pipeline", upperRight, (*overlay).pipeline, false},
	{"Route", upperRight, (*overlay).route, false},
	{"Inspect", lowerRight, (*overlay).inspect, false},
	{"Compare", lowerRight, (*overlay).compare, false},
	{"Profile", lowerRight, (*overlay).profile, false},
	{"Graph", below, (*overlay).nodes, true},
	{"Problems", below, (*overlay).problems, false},
	{"Console", below, (*overlay).console, false},
	{"Buffers", below, (*overlay).table, false},
	{"Interop", below, (*overlay).interop, false},
}

type dock struct {
	display float32    // the screen's scale
	size    imgui.Vec2 // of the window that the layout fits
	hidden  bool       // all panels
	reset   bool
	raise   []string

	neighbours [below + 1]imgui.ID // by place, where the last panel of it is docked
}

// show brings a panel to the front of its place, and leaves the keyboard where it is.
func (o *overlay) show(name string) {
	o.prefs.Closed[name] = false
	o.dock.hidden = false
	o.dock.raise = append(o.dock.raise, name)
}

// panels returns the room that they leave.
func (o *overlay) panels() image.Rectangle {
	d := &o.dock
	view := imgui.MainViewport()
	id := imgui.IDStr("dock")
	if root := imgui.InternalDockBuilderGetNode(id); d.reset || root.CData == nil {
		o.arrange(id, view.WorkSize())
	} else if size := view.Size(); size != d.size && size.X*size.Y*d.size.X > 0 {
		stretch(root, imgui.Vec2{X: size.X / d.size.X, Y: size.Y / d.size.Y})
	}
	if size := view.Size(); size.X*size.Y > 0 {
		d.size = size
	}
	flags := imgui.DockNodeFlagsPassthruCentralNode | imgui.DockNodeFlagsNoDockingOverCentralNode | imgui.DockNodeFlags(imgui.DockNodeFlagsNoCloseButton)
	o.editor.focused = false
	if d.hidden {
		imgui.DockSpaceV(id, imgui.Vec2{}, imgui.DockNodeFlagsKeepAliveOnly, noClass)
		return rectangle(view.WorkPos(), view.WorkSize())
	}
	imgui.DockSpaceOverViewportV(id, view, flags, noClass)
	for _, p := range allPanels {
		o.panel(p)
	}
	d.raisePanels()
	if centre := imgui.InternalDockBuilderGetCentralNode(id); centre.CData != nil {
		return rectangle(centre.Pos(), centre.Size())
	}
	d.reset = true
	return rectangle(view.WorkPos(), view.WorkSize())
}

var noClass = new(imgui.WindowClass)

func (o *overlay) panel(p panel) {
	if o.prefs.Closed[p.name] {
		return
	}
	open := true
	flags := imgui.WindowFlagsNoCollapse | imgui.WindowFlagsNoFocusOnAppearing
	if p.flush {
		flags |= imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoScrollWithMouse
		imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	}
	var closer *bool // a close button takes room from every tab, so only a floating panel has one
	if w := imgui.InternalFindWindowByName("###" + p.name); w.CData != nil && w.DockId() == 0 {
		closer = &open
	}
	imgui.SetNextWindowSizeV(o.xy(360, 300), imgui.CondFirstUseEver)
	if o.dock.neighbours[p.place] != 0 { // for a panel that a saved layout does not know
		imgui.SetNextWindowDockIDV(o.dock.neighbours[p.place], imgui.CondFirstUseEver)
	}
	shown := imgui.BeginV(p.name+o.badge(p.name)+"###"+p.name, closer, flags)
	if p.flush {
		imgui.PopStyleVar()
	}
	o.dock.neighbours[p.place] = imgui.WindowDockID()
	if shown {
		p.draw(o)
	}
	imgui.End()
	o.prefs.Closed[p.name] = !open
}

func (d *dock) raisePanels() {
	var later []string
	for _, name := range d.raise {
		w := imgui.InternalFindWindowByName("###" + name)
		switch {
		case w.CData == nil || w.DockId() != 0 && w.DockNode().CData == nil:
			later = append(later, name)
		case w.DockId() != 0 && w.DockNode().TabBar().CData != nil:
			w.DockNode().TabBar().SetNextSelectedTabId(w.TabId())
		}
	}
	d.raise = later
}

func (o *overlay) arrange(id imgui.ID, size imgui.Vec2) {
	imgui.InternalDockBuilderRemoveNode(id)
	imgui.InternalDockBuilderAddNodeV(id, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	imgui.InternalDockBuilderSetNodeSize(id, size)
	var places [4]imgui.ID
	centre := id
	side := min(max(o.px(290)/size.X, 0.19), 0.3)
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirRight, side, &places[upperRight], &centre)
	imgui.InternalDockBuilderSplitNode(places[upperRight], imgui.DirDown, 0.58, &places[lowerRight], &places[upperRight])
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirDown, 0.23, &places[below], &centre)
	imgui.InternalDockBuilderSplitNode(centre, imgui.DirLeft, 0.47, &places[left], &centre)
	for _, p := range allPanels {
		imgui.InternalDockBuilderDockWindow("###"+p.name, places[p.place])
	}
	imgui.InternalDockBuilderGetNode(places[left]).InternalSetLocalFlags(imgui.DockNodeFlagsAutoHideTabBar) // its files have tabs
	imgui.InternalDockBuilderFinish(id)
	clear(o.prefs.Closed)
	o.dock.reset = false
	o.dock.raise = []string{"Controls", "Inspect", "Graph"}
}

// stretch keeps the panels' shares of a window that has changed its size.
func stretch(node *imgui.DockNode, by imgui.Vec2) {
	if node.CData == nil {
		return
	}
	size := node.SizeRef()
	node.SetSizeRef(imgui.Vec2{X: size.X * by.X, Y: size.Y * by.Y})
	for _, child := range node.ChildNodes() {
		stretch(child, by)
	}
}

func rectangle(at, size imgui.Vec2) image.Rectangle {
	return image.Rect(int(at.X), int(at.Y), int(at.X+size.X), int(at.Y+size.Y))
}

func vec(p image.Point) imgui.Vec2 { return imgui.Vec2{X: float32(p.X), Y: float32(p.Y)} }
