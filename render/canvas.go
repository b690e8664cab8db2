package render

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// canvas is where geometry is drawn before it reaches its texture.
type canvas struct {
	size        pixel.Size
	format      pixel.Format
	light       *Texture  // for glowing points
	framebuffer uint32    // multisampled, for all else
	attachments [2]uint32 // colour and depth
}

// fit keeps what already suits the target.
func (c *canvas) fit(target *Texture, glow bool) (err error) {
	if c.size != target.size || c.format != target.format {
		c.close()
		c.size = target.size
		c.format = target.format
	}
	switch {
	case glow && c.light == nil:
		c.light, err = NewTexture(c.size, pixel.RGBA16F, nil)
	case !glow && c.framebuffer == 0:
		samples := int32(min(4, integer(gl.MAX_SAMPLES)))
		gl.CreateFramebuffers(1, &c.framebuffer)
		gl.CreateRenderbuffers(2, &c.attachments[0])
		for i, use := range [][2]uint32{{gl.COLOR_ATTACHMENT0, formats[c.format].internal}, {gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24}} {
			gl.NamedRenderbufferStorageMultisample(c.attachments[i], samples, use[1], int32(c.size.W), int32(c.size.H))
			gl.NamedFramebufferRenderbuffer(c.framebuffer, use[0], gl.RENDERBUFFER, c.attachments[i])
		}
		err = check("make a multisampled framebuffer")
		if err != nil {
			c.close()
		}
	}
	return err
}

func (c *canvas) close() {
	c.light.Close()
	gl.DeleteFramebuffers(1, &c.framebuffer)
	gl.DeleteRenderbuffers(2, &c.attachments[0])
	*c = canvas{}
}
