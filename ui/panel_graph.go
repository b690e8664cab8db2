package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imnodes"

	"example.com/kernelscope/app"
)

// A pin's id is its box's place times pinsPerBox, plus its own; outputs take the upper half.
const pinsPerBox = 1 << 10

type graph struct {
	shape   string            // of the boxes and wires that were last arranged
	settled bool              // the boxes' sizes were known then
	menuOf  string            // the box whose menu is open
	pressed int32             // the box that the left button went down on, from 1
	pinRows map[int32]float32 // on the screen
}

func (t *theme) styleGraph() {
	style := imnodes.GetStyle()
	style.SetNodePadding(t.xy(9, 4))
	style.SetNodeCornerRounding(t.px(4))
	style.SetNodeBorderThickness(t.px(1))
	style.SetLinkThickness(t.px(2))
	style.SetPinCircleRadius(t.px(4.5))
	style.SetPinHoverRadius(t.px(9))
	style.SetGridSpacing(t.px(24))
	colors := style.Colors()
	for hex, uses := range map[int][]imnodes.Col{
		0x191b21: {imnodes.ColGridBackground},
		0x1f222a: {imnodes.ColGridLine},
		0x2c313d: {imnodes.ColNodeBackground, imnodes.ColNodeBackgroundHovered, imnodes.ColNodeBackgroundSelected},
		0x4a5268: {imnodes.ColNodeOutline},
		0x8d94a5: {imnodes.ColPin},
		0x5aa9ff: {imnodes.ColLink, imnodes.ColLinkHovered, imnodes.ColLinkSelected, imnodes.ColPinHovered},
	} {
		for _, use := range uses {
			colors[use] = packed(rgb(hex), 1)
		}
	}
	style.SetColors(&colors)
}

func (o *overlay) nodes() {
	boxes := o.viewer.Boxes()
	room := imgui.ContentRegionAvail()
	imnodes.BeginNodeEditor()
	o.graph.pinRows = map[int32]float32{}
	for i, box := range boxes {
		o.box(int32(i), box)
	}
	shape := fmt.Sprint(o.scale, room, o.wires(boxes))
	hovered := imnodes.IsEditorHovered()
	const hint = "Click to view  ·  drag a pin to wire  ·  right-click for more"
	imgui.WindowDrawList().AddTextVec2(imgui.WindowPos().Add(room).Sub(o.xy(10, 22)).Sub(imgui.Vec2{X: widthOf(hint)}), packed(dim, 0.7), hint)
	imnodes.EndNodeEditor()
	if g := &o.graph; shape != g.shape || !g.settled {
		g.shape, g.settled = shape, shape == g.shape
		o.placeBoxes(boxes, room)
	}
	var from, to int32
	if imnodes.IsLinkCreatedBoolPtr(&from, &to) && int(max(from, to)/pinsPerBox) < len(boxes) {
		o.viewer.Graph.Connect(boxes[from/pinsPerBox].Outs[from%pinsPerBox-pinsPerBox/2].Ref, boxes[to/pinsPerBox].Node, int(to%pinsPerBox))
	}
	if hovered {
		o.graphMouse(boxes)
	}
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, o.xy(10, 8))
	defer imgui.PopStyleVar()
	popup("add", o.additions)
	popup("box", func() {
		if i := slices.IndexFunc(boxes, func(b app.Box) bool { return b.Name == o.graph.menuOf }); i >= 0 {
			o.boxMenu(boxes[i])
		}
	})
}

func (o *overlay) graphMouse(boxes []app.Box) {
	g := &o.graph
	io := imgui.CurrentIO()
	var id int32
	onBox := imnodes.IsNodeHovered(&id) && int(id) < len(boxes)
	switch {
	case imgui.IsMouseClickedBool(imgui.MouseButtonLeft):
		g.pressed = 0
		if onBox {
			g.pressed = id + 1
		}
	case imgui.IsMouseReleased(imgui.MouseButtonLeft) && !dragged() && g.pressed > 0 && int(g.pressed) <= len(boxes):
		o.viewer.Graph.View(boxes[g.pressed-1].Outs[0].Ref)
	case imgui.IsMouseReleased(imgui.MouseButtonRight) && onBox:
		g.menuOf = boxes[id].Name
		imgui.OpenPopupStr("box")
	case imgui.IsMouseReleased(imgui.MouseButtonRight):
		imgui.OpenPopupStr("add")
	}
	if wheel := (imgui.Vec2{X: io.MouseWheelH(), Y: io.MouseWheel()}); wheel != (imgui.Vec2{}) {
		if io.KeyShift() {
			wheel.X, wheel.Y = wheel.Y, wheel.X
		}
		imnodes.EditorContextResetPanning(imnodes.EditorContextGetPanning().Add(wheel.Mul(o.px(32))))
	}
}

func (o *overlay) boxMenu(box app.Box) {
	v := o.viewer
	for i, out := range box.Outs {
		if row(i, strings.TrimSpace("View "+out.Name), false, 0) {
			v.Graph.View(out.Ref)
		}
	}
	if imgui.MenuItemBoolV("Make it the pipeline's output", "", box.Output, true) {
		v.Graph.SetOutput(box.Outs[0].Ref)
	}
	switch {
	case box.Node == nil && imgui.MenuItemBool("Choose another file…"):
		o.askForInput(box.Input)
	case box.Node != nil && imgui.MenuItemBoolV("Bypass", "", box.Bypassed, true):
		v.Graph.SetBypassed(box.Node, !box.Bypassed)
	}
	switch {
	case !imgui.MenuItemBool("Remove"):
	case box.Node == nil:
		v.Graph.RemoveInput(box.Input)
	default:
		v.Graph.Remove(box.Node)
	}
}
