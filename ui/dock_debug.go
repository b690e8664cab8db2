package ui

import "github.com/AllenDang/cimgui-go/imgui"

// These are the least shares of the window that the two panels get while the debugger is on.
const (
	debuggerHeightShare = 0.33
	sourceWidthShare    = 0.47
)

// enlargedDockNode is a dock node that has been made larger for the debugger.
type enlargedDockNode struct {
	id            imgui.ID
	before, after imgui.Vec2
}

// debugLayout shows the Debugger panel when the debugger starts. It makes room for the variables and for the values
// beside the source while the debugger is on.
type debugLayout struct {
	on       bool
	enlarged []enlargedDockNode
}

// update must run before the dock is drawn.
func (l *debugLayout) update(ctx *drawContext) {
	on := ctx.viewer.Debugger.On()
	if on == l.on {
		return
	}
	l.on = on
	if !on {
		l.restore()
		return
	}
	ctx.showPanel(debuggerPanelName)
	window := imgui.MainViewport().WorkSize()
	l.enlarge(debuggerPanelName, imgui.AxisY, imgui.Vec2{Y: debuggerHeightShare * window.Y})
	l.enlarge(sourcePanelName, imgui.AxisX, imgui.Vec2{X: sourceWidthShare * window.X})
}

// enlarge gives a panel at least that size, if the panel is docked beside its neighbour along that axis.
func (l *debugLayout) enlarge(name panelName, axis imgui.Axis, least imgui.Vec2) {
	w := imgui.InternalFindWindowByName(name.windowID())
	if w.CData == nil || w.DockId() == 0 {
		return
	}
	node := imgui.InternalDockBuilderGetNode(w.DockId())
	if node.CData == nil || node.ParentNode().CData == nil || node.ParentNode().SplitAxis() != axis {
		return
	}
	before := node.SizeRef()
	after := imgui.Vec2{X: max(before.X, float32(int(least.X))), Y: max(before.Y, float32(int(least.Y)))}
	node.SetSizeRef(after)
	l.enlarged = append(l.enlarged, enlargedDockNode{id: node.ID(), before: before, after: after})
}

// restore gives the nodes their old sizes, except for a node that the user has resized since.
func (l *debugLayout) restore() {
	for _, enlarged := range l.enlarged {
		if node := imgui.InternalDockBuilderGetNode(enlarged.id); node.CData != nil && node.SizeRef() == enlarged.after {
			node.SetSizeRef(enlarged.before)
		}
	}
	l.enlarged = nil
}
