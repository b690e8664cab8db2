package render

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// canvas holds the render targets on which geometry is drawn before it reaches its texture.
type canvas struct {
	size        pixel.Size
	format      pixel.Format
	light       *Texture  // the summed light of glowing points
	framebuffer uint32    // a multisampled framebuffer, for every other style
	attachments [2]uint32 // colour and depth
}

// fit makes the render target for glowing points or for the other styles. It keeps what already suits the target.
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
		samples := int32(min(4, getInteger(gl.MAX_SAMPLES)))
		gl.CreateFramebuffers(1, &c.framebuffer)
		gl.CreateRenderbuffers(2, &c.attachments[0])
		attach := func(renderbuffer, attachment, format uint32) {
			gl.NamedRenderbufferStorageMultisample(renderbuffer, samples, format, int32(c.size.W), int32(c.size.H))
			gl.NamedFramebufferRenderbuffer(c.framebuffer, attachment, gl.RENDERBUFFER, renderbuffer)
		}
		attach(c.attachments[0], gl.COLOR_ATTACHMENT0, glFormats[c.format].internal)
		attach(c.attachments[1], gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)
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
