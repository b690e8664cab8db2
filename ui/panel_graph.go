package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

// graphPanel draws the inputs and the nodes as boxes, joined by wires.
type graphPanel struct {
	gesture graphGesture
	menuBox string // The name of the box whose menu is open.
}

func (p *graphPanel) draw(ctx *drawContext) {
	corner := imgui.CursorScreenPos()
	size := imgui.ContentRegionAvail()
	toolbarWidth := drawGraphToolbar(ctx)
	corner.X += toolbarWidth
	size.X -= toolbarWidth
	scene := newGraphScene(ctx)
	if len(scene.boxes) == 0 || size.X < 1 || size.Y < 1 {
		return
	}
	ctx.graphView.arrange(ctx, &scene, corner, size)

	imgui.SetCursorScreenPos(corner)
	imgui.InvisibleButtonV("graph", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	p.handleMouse(ctx, &scene)

	imgui.PushClipRect(corner, corner.Add(size), true)
	imgui.WindowDrawList().AddRectFilled(corner, corner.Add(size), packColor(graphFill, 1))
	overBox := scene.boxAt(ctx.graphView.toGraph(imgui.MousePos())) >= 0
	drawWires(ctx, &scene, imgui.IsItemHovered() && !overBox && p.gesture.kind == noGraphGesture)
	for i := range scene.boxes {
		drawBox(ctx, &scene, i)
	}
	p.gesture.draw(ctx, &scene)
	imgui.PopClipRect()

	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(10, 8))
	defer imgui.PopStyleVar()
	popup("box", func() {
		if i := indexOfBox(scene.boxes, p.menuBox); i >= 0 {
			drawBoxMenu(ctx, scene.boxes[i].Box)
		}
	})
}

// drawGraphToolbar draws a column of buttons at the left edge of the panel, and returns its width.
func drawGraphToolbar(ctx *drawContext) (width float32) {
	margin := ctx.xy(6, 6)
	size := imgui.Vec2{X: ctx.px(52)}
	button := func(label, help string, run func()) {
		if imgui.ButtonV(label, size) {
			run()
		}
		tooltip(help)
	}

	imgui.SetCursorScreenPos(imgui.CursorScreenPos().Add(margin))
	imgui.BeginGroup()
	button("Add…", "Add a node: Shift+A, or a right click on the background", func() { askForNode(ctx) })
	button("Fit", "Show the whole graph: Shift+F. The wheel zooms, and the middle or right button pans", ctx.graphView.fit)
	button("Tidy", "Arrange the nodes in columns: Shift+T", ctx.graphView.tidy)
	button("Height", "Make this panel tall, or low again: Shift+Space", ctx.toggleTallGraph)
	imgui.EndGroup()
	return size.X + 2*margin.X
}

// openBoxMenu selects the box's node, unless that node is among several that are selected.
func (p *graphPanel) openBoxMenu(ctx *drawContext, box app.Box) {
	if box.Node != nil && !ctx.selection.has(box.Node) {
		ctx.selection.set(box.Node)
	}
	p.menuBox = box.Name
	imgui.OpenPopupStr("box")
}

func drawBoxMenu(ctx *drawContext, box app.Box) {
	graph := ctx.viewer.Graph
	for i, out := range box.Outs {
		if listRow(i, strings.TrimSpace("View "+out.Name), false, 0) {
			graph.View(out.Ref)
		}
	}

	picture := box.Outs[0].Ref
	if box.Viewed { // The user may be viewing another of the node's outputs.
		picture = ctx.viewer.Document.Viewed()
	}
	if imgui.MenuItemBoolV("Make it the pipeline's output", "", box.Output, true) {
		graph.SetOutput(picture)
	}
	if imgui.MenuItemBoolV("Make it a further output", "", false, !box.Output || len(box.Outs) > 1) {
		graph.Change(func(w *workspace.Workspace) error {
			w.AddOutput(picture)
			return nil
		})
	}

	if box.Node == nil {
		if imgui.MenuItemBool("Choose another file…") {
			askForInput(ctx, box.Input)
		}
		if imgui.MenuItemBool("Remove") {
			graph.RemoveInput(box.Input)
		}
		return
	}

	if imgui.MenuItemBool("Settings…") {
		ctx.showPanel(nodePanelName)
	}
	if imgui.MenuItemBool("Group the selected nodes") {
		groupSelectedNodes(ctx)
	}
	if box.Node.Pipeline != nil && imgui.MenuItemBool("Open its pipeline") {
		ctx.viewer.Browser.Open(box.Node.Ref)
	}
	if imgui.MenuItemBoolV("Bypass", "", box.Bypassed, true) {
		graph.SetBypassed(box.Node, !box.Bypassed)
	}
	if imgui.MenuItemBool("Remove") {
		graph.Remove(box.Node)
	}
}
