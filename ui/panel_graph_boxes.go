package ui

import (
	"fmt"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
)

const (
	// outputMark follows the name of the pipeline's output.
	outputMark = "  →"
	// minReadableFont is the height in pixels below which text is left out.
	minReadableFont = 6
)

// boxPainter draws the parts of one box. Its coordinates are graph units from the box's top left corner.
type boxPainter struct {
	ctx  *drawContext
	list *imgui.DrawList
	box  *graphBox
}

func (p boxPainter) at(x, y float32) imgui.Vec2 {
	return p.ctx.graphView.toWindow(p.box.position.Add(imgui.Vec2{X: x, Y: y}))
}

// textRow is a line of a box, with a text at either end.
type textRow struct {
	left, right string
	middleY     float32
	fontSize    float32
	color       imgui.Vec4
}

// drawRow draws a row's texts. It shortens the left text until the two do not touch.
func (p boxPainter) drawRow(row textRow) {
	zoom := p.ctx.graphView.zoom
	pixels := float32(int(row.fontSize * zoom)) // Each size of a font takes room in ImGui's atlas.
	if pixels < minReadableFont {
		return
	}
	imgui.PushFont(p.ctx.textFont, pixels/p.ctx.scale)
	defer imgui.PopFont()

	start := p.at(boxPadding, row.middleY).Sub(imgui.Vec2{Y: float32(int(pixels / 2))})
	end := p.at(p.box.size.X-boxPadding, 0).X
	right := shortenText(row.right, end-start.X)
	end -= textWidth(right)
	p.list.AddTextVec2(imgui.Vec2{X: end, Y: start.Y}, packColor(row.color, 1), right)
	p.list.AddTextVec2(start, packColor(row.color, 1), shortenText(row.left, end-start.X))
}

func drawBox(ctx *drawContext, scene *graphScene, index int) {
	box := &scene.boxes[index]
	p := boxPainter{ctx: ctx, list: imgui.WindowDrawList(), box: box}
	from := p.at(0, noteHeight)
	to := p.at(box.size.X, box.size.Y)
	if !imgui.IsRectVisibleVec2(p.at(-boxPadding, 0), p.at(box.size.X+boxPadding, box.size.Y)) {
		return
	}

	rounding := 4 * ctx.graphView.zoom
	if box.Node != nil && box.Node.Spec.Group != "" {
		const margin = 7
		p.list.AddRectFilledV(p.at(-margin, -2), p.at(box.size.X+margin, box.size.Y+margin), packColor(expressionColor, 0.2), 2*rounding, 0)
	}
	p.list.AddRectFilledV(from, to, packColor(boxFill, 1), rounding, 0)
	titleEnd := p.at(box.size.X, noteHeight+titleHeight)
	p.list.AddRectFilledV(from, titleEnd, packColor(boxTitleColor(box.Box), 1), rounding, imgui.DrawFlagsRoundCornersTop)
	if ctx.selection.has(box.Node) {
		p.list.AddRectV(from, to, packColor(textColor, 1), rounding, 0, ctx.px(2))
	} else {
		p.list.AddRectV(from, to, packColor(boxOutlineColor, 1), rounding, 0, ctx.px(1))
	}

	p.drawTexts()
	if !ctx.graphView.thumbnailsHidden {
		p.drawThumbnail()
	}
	for _, pin := range append(scene.pinsOf(index, inputSide), scene.pinsOf(index, outputSide)...) {
		centre := ctx.graphView.toWindow(scene.pinPosition(pin))
		p.list.AddCircleFilled(centre, 5.5*ctx.graphView.zoom, packColor(graphFill, 1))
		p.list.AddCircleFilled(centre, 4.5*ctx.graphView.zoom, packColor(scene.pinColor(pin), 1))
	}
}

func (p boxPainter) drawTexts() {
	box := p.box
	note := textRow{left: boxNote(box.Box), right: roundsNote(box.Box), middleY: noteHeight/2 - 1, fontSize: 13, color: dimColor}
	if box.Broken {
		note.color = errorColor
	}
	p.drawRow(note)

	title := textRow{left: box.title, middleY: noteHeight + titleHeight/2, fontSize: textFontSize, color: textColor}
	if box.Output {
		title.right = outputMark
	}
	p.drawRow(title)

	for row := range box.pinRows() {
		p.drawRow(textRow{left: pinLabel(box.Ins, row), right: pinLabel(box.Outs, row), middleY: pinY(row), fontSize: 14, color: pinLabelColor})
	}
}

// drawThumbnail draws the box's picture below its pins. A picture that is out of date is dimmed.
func (p boxPainter) drawThumbnail() {
	const margin = 4
	top := p.box.pinsBottom() + 1
	from := p.at(margin, top)
	to := p.at(p.box.size.X-margin, top+thumbnailHeight)
	p.list.AddRectFilled(from, to, packColor(imgui.Vec4{}, 1))

	thumbnail := p.ctx.viewer.Thumbnails.OfInput(p.box.Name)
	if p.box.Node != nil {
		thumbnail = p.ctx.viewer.Thumbnails.OfNode(p.box.Node)
	}
	if thumbnail.Texture == 0 {
		p.drawRow(textRow{left: "Click to view", middleY: top + thumbnailHeight/2, fontSize: 13, color: boxOutlineColor})
		return
	}

	room := to.Sub(from)
	size := sizeToVec2(thumbnail.Size)
	spare := room.Sub(size.Mul(min(room.X/size.X, room.Y/size.Y))).Div(2)
	addTexture(p.list, thumbnail.Texture, from.Add(spare), to.Sub(spare))
	if thumbnail.Outdated {
		p.list.AddRectFilled(from, to, packColor(boxFill, 0.6))
	}
}

// boxNote returns the text above a box: an input's name, or the node's time, or the reason why it has no time.
func boxNote(box app.Box) string {
	switch {
	case box.Node == nil:
		return box.Name
	case box.Broken:
		return "error"
	case box.Bypassed:
		return "bypassed"
	case box.Time >= time.Second:
		return fmt.Sprintf("%.3g s", box.Time.Seconds())
	case box.Time != 0:
		return fmt.Sprintf("%.3g ms", box.Time.Seconds()*1e3)
	case box.Fused:
		return "fused"
	}
	return ""
}

// roundsNote returns a node's group and the number of its rounds, or an empty text for a node that runs alone and once.
func roundsNote(box app.Box) string {
	switch {
	case box.Node == nil:
		return ""
	case box.Rounds > 1:
		return fmt.Sprintf("%s ×%d", box.Node.Spec.Group, box.Rounds)
	}
	return box.Node.Spec.Group
}

func boxTitleColor(box app.Box) imgui.Vec4 {
	switch {
	case box.Broken:
		return rgb(0x7a3036)
	case box.Viewed:
		return rgb(0x2f64a8)
	case box.Node == nil:
		return rgb(0x2f4a40)
	case box.Bypassed:
		return rgb(0x24272f)
	}
	return rgb(0x3a4152)
}
