package ui

import (
	"image"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/impl/opengl3"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// painter draws ImGui's triangles with GL. It keeps the triangles of a layout for all the frames that reuse the layout.
type painter struct {
	batch render.TriangleBatch
}

// invalidate drops the triangles of the last layout.
func (p *painter) invalidate() { p.batch.Clear() }

// paint draws the last layout. ImGui's own backend is slow, because of its many uploads and queries. It therefore gets
// only the frames that change the font's texture, and any frame that the batch fails to draw.
func (p *painter) paint(windowSize pixel.Size) {
	data := imgui.CurrentDrawData()
	if textures := data.Textures(); textures.Size > 1 || textures.Data.Status() != imgui.TextureStatusOK {
		opengl3.RenderDrawData(data)
		return
	}

	if p.batch.Empty() {
		p.fillBatch(data)
	}
	if err := p.batch.Draw(windowSize); err != nil {
		opengl3.RenderDrawData(data)
	}
}

func (p *painter) fillBatch(data *imgui.DrawData) {
	for _, list := range data.CommandLists() {
		p.batch.AddList(bytesAt(list.GetVertexBuffer()), bytesAt(list.GetIndexBuffer()))
		for _, command := range list.Commands() {
			edges := command.ClipRect()
			clip := image.Rectangle{Min: image.Pt(int(edges.X), int(edges.Y)), Max: image.Pt(int(edges.Z), int(edges.W))}
			p.batch.AddDraw(uint32(command.TexID()), clip, int(command.VtxOffset()), int(command.IdxOffset()), int(command.ElemCount()))
		}
	}
}

func (p *painter) close() { p.batch.Close() }

func bytesAt(start unsafe.Pointer, length int) []byte { return unsafe.Slice((*byte)(start), length) }
