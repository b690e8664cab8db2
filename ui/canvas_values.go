package ui

import (
	"fmt"
	"image"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/render"
)

// legibleZoom is the least at which a pixel has room for its values.
const legibleZoom = 56

var (
	channelNames  = [4]string{"R", "G", "B", "A"}
	channelColors = [4]imgui.Vec4{rgb(0xff8a80), rgb(0x8be39c), rgb(0x8ab8ff), rgb(0xd5d9e3)}
)

// exact is the shortest spelling that reads back as the same float.
func exact(value float32) string { return strconv.FormatFloat(float64(value), 'g', -1, 32) }

// pixelValues tells of the pixel under the pointer.
func (o *overlay) pixelValues() {
	p := o.pointer
	if !p.over {
		return
	}
	o.inCode()
	defer imgui.PopFont()
	text(fmt.Sprintf("  %4d,%-4d", p.pixel.X, p.pixel.Y))
	if rgba, known := o.readings.Values.At(p.pixel); known {
		for c, value := range rgba {
			colored(channelColors[c], fmt.Sprintf("%s %-11s", channelNames[c], exact(value)))
		}
	}
	if rgba, known := o.readings.ReferenceValues.At(p.pixel); known {
		colored(dim, fmt.Sprintf("  was %.4g %.4g %.4g %.4g", rgba[0], rgba[1], rgba[2], rgba[3]))
	}
}

// writeValues writes into each pixel, at a high zoom, and returns those that it needs.
func (o *overlay) writeValues(port image.Rectangle) (seen image.Rectangle) {
	s := o.status
	if s.Placement.Zoom < legibleZoom*float64(o.scale) {
		return seen
	}
	seen = cell(o.pixelAt(vec(s.Pane.Min))).Union(cell(o.pixelAt(vec(s.Pane.Max)))).Intersect(o.picture())
	o.writeCells(seen, 0)
	if s.Pane.Min.X > port.Min.X { // side by side
		o.writeCells(seen, port.Min.X-s.Pane.Min.X)
	}
	return seen
}

// writeCells takes a shift to the left for the reference's pane.
func (o *overlay) writeCells(seen image.Rectangle, shift int) {
	s := o.status
	place := func(x, y float64) imgui.Vec2 { return o.onScreen(x, y).Add(vec(image.Pt(shift, 0))) }
	s.Pane = s.Pane.Add(image.Pt(shift, 0))
	size := min(float32(s.Placement.Zoom)/5.2/o.scale, codeSize)
	imgui.PushFont(o.code, float32(int(size)))
	defer imgui.PopFont()
	list := imgui.WindowDrawList()
	height := imgui.TextLineHeight()
	digit := widthOf("0")
	list.PushClipRectV(vec(s.Pane.Min), vec(s.Pane.Max), true)
	defer list.PopClipRect()
	room := int((float32(s.Placement.Zoom) - o.px(6)) / digit)
	for x := seen.Min.X; x < seen.Max.X; x++ {
		list.AddLine(place(float64(x), float64(seen.Min.Y)), place(float64(x), float64(seen.Max.Y)), packed(dim, 0.3))
	}
	for y := seen.Min.Y; y < seen.Max.Y; y++ {
		list.AddLine(place(float64(seen.Min.X), float64(y)), place(float64(seen.Max.X), float64(y)), packed(dim, 0.3))
		for x := seen.Min.X; x < seen.Max.X; x++ {
			middle := place(float64(x)+0.5, float64(y)+0.5)
			lines, longest := o.cellLines(image.Pt(x, y), middle.X, shift != 0, room)
			if longest == 0 {
				continue
			}
			at := middle.Sub(imgui.Vec2{X: float32(longest) * digit / 2, Y: 2 * height})
			list.AddRectFilled(at.Sub(o.xy(2, 0)), at.Add(imgui.Vec2{X: float32(longest)*digit + o.px(2), Y: 4 * height}), packed(night, 0.8))
			for c, line := range lines {
				if shown := o.scrutiny.Look.Channel; shown == render.Color || shown == render.Luma || int(shown-render.Red) == c {
					list.AddTextVec2(at.Add(imgui.Vec2{Y: float32(c) * height}), packed(channelColors[c], 1), line)
				}
			}
		}
	}
}

// cellLines spells what is shown in a pixel, whose middle is at that column of the window, in so many characters a line.
func (o *overlay) cellLines(p image.Point, column float32, beside bool, room int) (lines [4]string, longest int) {
	rgba, known := o.readings.Values.At(p)
	before, compared := o.readings.ReferenceValues.At(p)
	mode := o.scrutiny.Compare
	pane := o.status.Pane
	switch {
	case o.readings.ReferenceName == "":
	case beside, mode == inspector.Flicker && o.readings.ShowsReference, mode == inspector.Wipe && float64(column) < float64(pane.Min.X)+o.scrutiny.Wipe*float64(pane.Dx()):
		rgba = before
		known = compared
	case mode == inspector.Difference:
		for c := range rgba {
			rgba[c] -= before[c]
		}
		known = known && compared
	}
	for c := 0; c < len(rgba) && known; c++ {
		lines[c] = exact(rgba[c])
		for digits := 7; len(lines[c]) > room && digits > 0; digits-- {
			lines[c] = strconv.FormatFloat(float64(rgba[c]), 'g', digits, 32)
		}
		longest = max(longest, len(lines[c]))
	}
	return lines, longest
}
