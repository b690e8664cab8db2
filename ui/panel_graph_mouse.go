package ui

import (
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

const graphZoomStep = 1.2

// graphGestureKind is what a mouse button that is down does in the graph.
type graphGestureKind int

const (
	noGraphGesture graphGestureKind = iota
	movingBoxes
	draggingWire
	selectingBoxes
	panningGraph
)

// graphGesture lasts from the press of a mouse button until its release.
type graphGesture struct {
	kind    graphGestureKind
	button  imgui.MouseButton
	dragged bool       // The mouse has moved too far for a click.
	start   imgui.Vec2 // In graph units.
	last    imgui.Vec2 // Where the mouse was in the window when the gesture last acted.
	boxName string     // The box that was pressed, or whose pin was.
	pin     graphPin
}

// handleMouse must follow the item that covers the graph.
func (p *graphPanel) handleMouse(ctx *drawContext, scene *graphScene) {
	if imgui.IsItemHovered() {
		handleGraphWheel(ctx)
	}
	for _, button := range []imgui.MouseButton{imgui.MouseButtonLeft, imgui.MouseButtonRight, imgui.MouseButtonMiddle} {
		if imgui.IsItemClickedV(button) {
			p.gesture = beginGraphGesture(ctx, scene, button)
		}
	}

	g := &p.gesture
	g.pin.box = indexOfBox(scene.boxes, g.boxName)
	if g.kind == noGraphGesture || g.boxName != "" && g.pin.box < 0 { // The box may be removed during the gesture.
		*g = graphGesture{}
		return
	}
	g.dragged = g.dragged || distance(imgui.MousePos(), g.last) > ctx.px(3)
	if g.dragged {
		g.drag(ctx, scene)
	}
	if !imgui.IsMouseDown(g.button) {
		p.endGesture(ctx, scene)
		*g = graphGesture{}
	}
}

// handleGraphWheel zooms about the mouse. A sideways wheel pans, and so does the wheel with Shift.
func handleGraphWheel(ctx *drawContext) {
	io := imgui.CurrentIO()
	wheel := imgui.Vec2{X: io.MouseWheelH(), Y: io.MouseWheel()}
	switch {
	case wheel.X != 0 || wheel.Y != 0 && io.KeyShift():
		ctx.graphView.panBy(imgui.Vec2{X: (wheel.X + wheel.Y) * ctx.px(48)})
	case wheel.Y != 0:
		ctx.graphView.zoomAt(ctx, imgui.MousePos(), float32(math.Pow(graphZoomStep, float64(wheel.Y))))
	}
}

func beginGraphGesture(ctx *drawContext, scene *graphScene, button imgui.MouseButton) graphGesture {
	g := graphGesture{kind: selectingBoxes, button: button, start: ctx.graphView.toGraph(imgui.MousePos()), last: imgui.MousePos()}
	if box := scene.boxAt(g.start); box >= 0 {
		g.kind = movingBoxes
		g.boxName = scene.boxes[box].Name
	}
	if button != imgui.MouseButtonLeft {
		g.kind = panningGraph
		return g
	}

	for _, side := range []pinSide{inputSide, outputSide} {
		if pin, found := scene.nearestPin(g.start, side, min(max(10, ctx.px(7)/ctx.graphView.zoom), columnGap/2)); found {
			g.kind = draggingWire
			g.boxName = scene.boxes[pin.box].Name
			g.pin = pin
		}
	}
	return g
}

func (g *graphGesture) drag(ctx *drawContext, scene *graphScene) {
	view := &ctx.graphView
	moved := imgui.MousePos().Sub(g.last)
	g.last = imgui.MousePos()

	switch g.kind {
	case panningGraph:
		view.panBy(moved)
	case movingBoxes:
		movesSelection := ctx.selection.has(scene.boxes[g.pin.box].Node)
		for i, box := range scene.boxes {
			if i == g.pin.box || movesSelection && ctx.selection.has(box.Node) {
				view.moveBox(scene, i, moved.Div(view.zoom))
			}
		}
	case noGraphGesture, draggingWire, selectingBoxes:
	}
}

// wireTarget returns the pin that the dragged wire would join if it were dropped now. Over a box, that is the pin of that
// box which is nearest to the mouse.
func (g *graphGesture) wireTarget(ctx *drawContext, scene *graphScene) (target graphPin, found bool) {
	mouse := ctx.graphView.toGraph(imgui.MousePos())
	side := outputSide - g.pin.side
	if target, found = scene.nearestPin(mouse, side, columnGap/2); found {
		return target, true
	}
	box := scene.boxAt(mouse)
	if box < 0 || box == g.pin.box {
		return target, false
	}
	pins := scene.pinsOf(box, side)
	if len(pins) == 0 {
		return target, false
	}
	row := int((mouse.Y - scene.boxes[box].position.Y - pinY(0) + pinRowHeight/2) / pinRowHeight)
	return pins[min(max(row, 0), len(pins)-1)], true
}

// draw draws the wire or the rectangle that is being dragged out.
func (g *graphGesture) draw(ctx *drawContext, scene *graphScene) {
	view := &ctx.graphView
	switch {
	case !g.dragged:
	case g.kind == selectingBoxes:
		list := imgui.WindowDrawList()
		list.AddRectFilled(view.toWindow(g.start), imgui.MousePos(), packColor(accentColor, 0.12))
		list.AddRect(view.toWindow(g.start), imgui.MousePos(), packColor(accentColor, 1))
	case g.kind == draggingWire:
		ends := [2]imgui.Vec2{view.toGraph(imgui.MousePos()), view.toGraph(imgui.MousePos())} // By side.
		ends[g.pin.side] = scene.pinPosition(g.pin)
		if target, found := g.wireTarget(ctx, scene); found {
			ends[target.side] = scene.pinPosition(target)
		}
		stroke := wireStroke{color: textColor, alpha: 1, width: wireWidth(ctx)}
		stroke.draw(ctx, wirePath(view, ends[outputSide], ends[inputSide], nil))
	}
}

func (p *graphPanel) endGesture(ctx *drawContext, scene *graphScene) {
	g := &p.gesture
	switch {
	case g.kind == selectingBoxes:
		g.selectBoxes(ctx, scene)
	case g.kind == draggingWire && g.dragged:
		g.dropWire(ctx, scene)
	case g.dragged || g.button == imgui.MouseButtonMiddle:
	case g.button == imgui.MouseButtonLeft:
		clickBox(ctx, scene.boxes[g.pin.box].Box)
	case g.boxName == "":
		askForNode(ctx)
	default:
		p.openBoxMenu(ctx, scene.boxes[g.pin.box].Box)
	}
}

// extendsSelection reports whether Shift or Ctrl is held.
func extendsSelection() bool { return imgui.CurrentIO().KeyShift() || imgui.CurrentIO().KeyCtrl() }

func (g *graphGesture) selectBoxes(ctx *drawContext, scene *graphScene) {
	var nodes []*workspace.Node
	if extendsSelection() {
		nodes = ctx.selectedNodes()
	}
	for _, box := range scene.boxes {
		if box.Node != nil && !slices.Contains(nodes, box.Node) && box.overlaps(g.start, ctx.graphView.toGraph(imgui.MousePos())) {
			nodes = append(nodes, box.Node)
		}
	}
	ctx.selection.set(nodes...)
}

// dropWire connects two pins, and with Shift makes the wire carry the previous frame. A wire from an output that is dropped on
// the background asks for a node to read that output.
func (g *graphGesture) dropWire(ctx *drawContext, scene *graphScene) {
	if !slices.Contains(scene.pinsOf(g.pin.box, g.pin.side), g.pin) { // The kernel has been rebuilt meanwhile.
		return
	}
	var ends [2]graphPin // By side.
	ends[g.pin.side] = g.pin
	target, found := g.wireTarget(ctx, scene)
	if found {
		ends[target.side] = target
	}
	from := ends[outputSide]
	to := ends[inputSide]
	source := scene.boxes[from.box].Outs[from.row].Ref

	onBackground := imgui.IsItemHovered() && scene.boxAt(ctx.graphView.toGraph(imgui.MousePos())) < 0
	if found {
		source.Previous = imgui.CurrentIO().KeyShift()
		ctx.viewer.Graph.Connect(source, scene.boxes[to.box].Node, to.row)
	} else if g.pin.side == outputSide && onBackground {
		ctx.viewer.Graph.View(source)
		askForNode(ctx)
	}
}

// clickBox selects a box and views it. With Shift or Ctrl, it adds the box to the selection or takes it out.
func clickBox(ctx *drawContext, box app.Box) {
	switch {
	case box.Node == nil:
		ctx.selection.set()
	case extendsSelection():
		ctx.selection.toggle(box.Node)
		return
	default:
		ctx.selection.set(box.Node)
	}
	ctx.viewer.Graph.View(box.Outs[0].Ref)
}
