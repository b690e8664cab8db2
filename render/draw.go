package render

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

// draw runs a fragment shader over outputs of the given size. The program and its inputs must be bound. The framebuffer and
// the vertex array are made for each draw, because contexts do not share them. It fails only if the tiler is cancelled.
func (s *Shader) draw(args []Argument, size [2]int, tiler *Tiler) error {
	var framebuffer, array uint32
	gl.CreateFramebuffers(1, &framebuffer)
	defer gl.DeleteFramebuffers(1, &framebuffer)
	gl.CreateVertexArrays(1, &array)
	defer gl.DeleteVertexArrays(1, &array)

	var drawBuffers []uint32
	for i, a := range args {
		u := &s.Uniforms[i]
		if u.Type.Opaque != shader.Attachment {
			continue
		}
		channels := u.Type.Rows
		if s.discards || channels < 4 || u.Unit == noUnit {
			background := [4]float32{3: float32(boolToFloat(channels < 4))} // An output without alpha is opaque.
			gl.ClearTexImage(a.Picture.name, 0, gl.RGBA, gl.FLOAT, gl.Ptr(&background[0]))
		}
		if u.Unit == noUnit {
			continue
		}

		for len(drawBuffers) <= u.Unit {
			drawBuffers = append(drawBuffers, gl.NONE)
		}
		drawBuffers[u.Unit] = gl.COLOR_ATTACHMENT0 + uint32(u.Unit)
		gl.NamedFramebufferTexture(framebuffer, drawBuffers[u.Unit], a.Picture.name, 0)
		gl.ColorMaski(uint32(u.Unit), true, channels > 1, channels > 2, channels > 3)
	}
	if drawBuffers == nil {
		return nil
	}
	defer gl.ColorMask(true, true, true, true)

	gl.NamedFramebufferDrawBuffers(framebuffer, int32(len(drawBuffers)), &drawBuffers[0])
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.BindVertexArray(array)
	gl.Viewport(0, 0, int32(size[0]), int32(size[1]))
	return tiler.draw(pixel.Size{W: size[0], H: size[1]}, func() { gl.DrawArrays(gl.TRIANGLE_STRIP, 0, 4) })
}
