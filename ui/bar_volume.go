package ui

import (
	"fmt"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// axisNames has the letter of each render.Axis.
var axisNames = [...]string{render.AlongZ: "z", render.AlongY: "y", render.AlongX: "x"}

// drawVolumeBar puts the choice of a volume's slice or projection above the picture, and returns the area that is left.
func drawVolumeBar(ctx *drawContext, area image.Rectangle) image.Rectangle {
	size, view := ctx.viewer.Player.ShownVolume()
	height := imgui.FrameHeight() + 2*ctx.px(5)
	if !size.IsVolume() || ctx.status.Substitute != "" || area.Dy() < 3*int(height) {
		return area
	}

	imgui.SetNextWindowPos(toVec2(area.Min))
	imgui.SetNextWindowSize(imgui.Vec2{X: float32(area.Dx()), Y: height})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(6, 5))
	imgui.BeginV("volume", nil, fixedWindow|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleVar()
	defer imgui.End()

	inColumn("axis", ctx.px(120), func() { segmentedButtons(&view.Axis, "XY", "XZ", "ZY") })
	tooltip("The plane that is shown: the first axis runs across, and the second down")
	imgui.SameLine()
	inColumn("projection", ctx.px(140), func() { segmentedButtons(&view.Projection, "Slice", "Maximum") })
	tooltip("One slice, or the largest value of all slices")
	imgui.SameLine()
	drawSliceSlider(&view, size)

	ctx.viewer.Player.SetVolumeView(view)
	area.Min.Y += int(height)
	return area
}

// inColumn draws widgets that fill their row into a part of the row.
func inColumn(id string, width float32, drawContent func()) {
	imgui.BeginChildStrV(id, imgui.Vec2{X: width, Y: imgui.FrameHeight()}, 0, imgui.WindowFlagsNoScrollbar|imgui.WindowFlagsNoBackground)
	drawContent()
	imgui.EndChild()
}

// drawSliceSlider draws the slider, and the slice's number beside it. The wheel over the slider steps through the slices.
func drawSliceSlider(view *render.VolumeView, size pixel.Size) {
	axis := axisNames[view.Axis]
	last := int32(view.Slices(size) - 1)
	if view.Projection == render.MaximumProjection {
		imgui.AlignTextToFramePadding()
		coloredText(dimColor, fmt.Sprintf("along %s, of %v", axis, size))
		return
	}

	label := func(slice int32) string { return fmt.Sprintf("%s = %d of %v", axis, slice, size) }
	slice := int32(view.Slice(size))
	imgui.SetNextItemWidth(-textWidth(label(last)) - 2*imgui.CurrentStyle().ItemSpacing().X)
	moved := imgui.SliderIntV("##slice", &slice, 0, last, "", imgui.SliderFlagsNoInput)
	if wheel := int32(imgui.CurrentIO().MouseWheel()); wheel != 0 && imgui.IsItemHovered() {
		slice = min(max(slice+wheel, 0), last)
		moved = true
	}
	if moved {
		view.SetSlice(size, int(slice))
	}
	imgui.SameLine()
	plainText(label(slice))
}
