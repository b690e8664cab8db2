package ui

import (
	"image"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/impl/opengl3"
)

// Paint leaves to ImGui's own backend only the frames that change the font's texture. Its many uploads and queries are slow.
func (o *overlay) Paint() {
	data := imgui.CurrentDrawData()
	if textures := data.Textures(); textures.Size > 1 || textures.Data.Status() != imgui.TextureStatusOK {
		opengl3.RenderDrawData(data)
		return
	}
	if o.flats.Empty() {
		o.gather(data)
	}
	if o.flats.Draw(o.window.Size()) != nil {
		opengl3.RenderDrawData(data)
	}
}

func (o *overlay) gather(data *imgui.DrawData) {
	for _, list := range data.CommandLists() {
		o.flats.AddList(bytesAt(list.GetVertexBuffer()), bytesAt(list.GetIndexBuffer()))
		for _, command := range list.Commands() {
			clip := command.ClipRect()
			o.flats.AddDraw(uint32(command.TexID()), image.Rectangle{Min: image.Pt(int(clip.X), int(clip.Y)), Max: image.Pt(int(clip.Z), int(clip.W))},
				int(command.VtxOffset()), int(command.IdxOffset()), int(command.ElemCount()))
		}
	}
}

func bytesAt(start unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(start), n) }
