package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/gallery"
)

// galleryDialog shows a preview of each built-in kernel on the user's picture.
type galleryDialog struct {
	hovered string // The name of the tile that was under the mouse in the last layout. It plays even if it is slow.
}

func (d *galleryDialog) draw(ctx *drawContext) {
	ctx.forceLayouts()
	tiles := ctx.viewer.Gallery.Tiles(d.hovered)
	d.hovered = ""

	coloredText(dimColor, "Each runs on your picture. Click one to use it.")
	columns := max(int32(imgui.ContentRegionAvail().X/ctx.px(215)), 1)
	if !imgui.BeginTableV("tiles", columns, imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	for _, tile := range tiles {
		imgui.TableNextColumn()
		imgui.PushIDStr(tile.Name)
		d.drawPreview(ctx, tile)
		d.drawCaption(ctx, tile)
		imgui.PopID()
	}
	imgui.EndTable()
}

// drawPreview draws a tile's picture, which is also the button that uses the kernel.
func (d *galleryDialog) drawPreview(ctx *drawContext, tile gallery.Tile) {
	corner := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	size := imgui.Vec2{X: width, Y: width / 1.6}
	if imgui.ButtonV("##use", size) {
		ctx.viewer.Browser.UseKernel(tile.Name)
		imgui.CloseCurrentPopup()
	}

	list := imgui.WindowDrawList()
	if tile.Texture != 0 {
		addTexture(list, tile.Texture, corner, corner.Add(size))
	}
	if imgui.IsItemHovered() {
		d.hovered = tile.Name
		list.AddRectV(corner, corner.Add(size), packColor(accentColor, 1), 0, 0, ctx.px(2))
	}
}

// drawCaption draws a tile's name, buttons and description.
func (*galleryDialog) drawCaption(ctx *drawContext, tile gallery.Tile) {
	imgui.PushFont(ctx.headingFont, 0)
	plainText(tile.Name)
	imgui.PopFont()

	const addLabel, copyLabel = "Add", "Edit a copy"
	style := imgui.CurrentStyle()
	imgui.SameLine()
	alignRight(textWidth(addLabel+copyLabel) + 4*style.FramePadding().X + style.ItemSpacing().X)
	if imgui.SmallButton(addLabel) {
		ctx.viewer.Graph.Add(tile.Name)
		imgui.CloseCurrentPopup()
	}
	tooltip("Put it after the picture that is shown")
	imgui.SameLine()
	if imgui.SmallButton(copyLabel) {
		newKernel(ctx, tile.Name)
		imgui.CloseCurrentPopup()
	}

	if tile.Problem != "" {
		wrappedText(errorColor, tile.Problem)
	} else {
		wrappedText(dimColor, tile.Help)
	}
	imgui.Spacing()
}
