package ui

import (
	"example.com/kernelscope/app/gallery"
	"github.com/AllenDang/cimgui-go/imgui"
)

const galleryTitle = "Gallery"

func (o *overlay) gallery() {
	o.pace.hurry()
	tiles := o.viewer.Gallery.Tiles(o.hovered)
	o.hovered = ""
	colored(dim, "Each runs on your picture. Click one to use it.")
	columns := max(int32(imgui.ContentRegionAvail().X/o.px(215)), 1)
	if !imgui.BeginTableV("tiles", columns, imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	for _, t := range tiles {
		imgui.TableNextColumn()
		imgui.PushIDStr(t.Name)
		if o.tile(t) {
			imgui.CloseCurrentPopup()
		}
		imgui.PopID()
	}
	imgui.EndTable()
}

func (o *overlay) tile(t gallery.Tile) (chosen bool) {
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	list := imgui.WindowDrawList()
	size := imgui.Vec2{X: width, Y: width / 1.6}
	chosen = imgui.ButtonV("##use", size)
	if chosen {
		o.viewer.Browser.UseKernel(t.Name)
	}
	if t.Texture != 0 {
		addTexture(list, t.Texture, at, at.Add(size))
	}
	if imgui.IsItemHovered() {
		o.hovered = t.Name
		list.AddRectV(at, at.Add(size), packed(accent, 1), 0, 0, o.px(2))
	}
	imgui.PushFont(o.heading, 0)
	text(t.Name)
	imgui.PopFont()
	imgui.SameLine()
	alignRight(widthOf("AddEdit a copy") + 4*imgui.CurrentStyle().FramePadding().X + imgui.CurrentStyle().ItemSpacing().X)
	if imgui.SmallButton("Add") {
		o.viewer.Graph.Add(t.Name)
		chosen = true
	}
	tip("Put it after the picture that is shown")
	imgui.SameLine()
	if imgui.SmallButton("Edit a copy") {
		o.newKernel(t.Name)
		chosen = true
	}
	if t.Problem != "" {
		wrapped(alarm, t.Problem)
	} else {
		wrapped(dim, t.Help)
	}
	imgui.Spacing()
	return chosen
}
