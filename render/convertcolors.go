package render

import (
	"cmp"
	"encoding/binary"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// ConvertedTexture is a copy of a picture in another colour space. It keeps its memory from one picture to the next.
// The zero value is ready to use.
type ConvertedTexture struct {
	// Texture holds the converted pixels as floats. It is nil before the first ConvertColors.
	Texture *Texture
	// ForScreen clamps the negative values of out-of-gamut colours to 0, unless the pixel was negative already.
	ForScreen bool

	conversion colorspace.Conversion
	parameters *Buffer
	view       uint32 // a buffer texture, through which the shader reads the parameters
}

// ConvertColors converts a picture's colours, and stores the result in into.
func (p *Painter) ConvertColors(into *ConvertedTexture, picture *Texture, conversion colorspace.Conversion) error {
	if err := into.prepare(picture.size, conversion); err != nil {
		return err
	}
	if err := cmp.Or(picture.token.ReadInGL(), p.convertColors.use()); err != nil {
		return err
	}

	p.convertColors.set("shown", boolToFloat(into.ForScreen), 0, 0, 0)
	gl.Uniform1i(p.convertColors.uniform("conversion"), 1)
	gl.BindTextureUnit(1, into.view)
	defer gl.BindTextureUnit(1, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, into.Texture.ensureFramebuffer())
	defer gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(0, 0, int32(picture.size.W), int32(picture.size.H))
	p.drawFullscreen(picture)
	return check("convert a picture's colours")
}

// prepare makes the texture and uploads the conversion's parameters, unless both are already in place.
func (t *ConvertedTexture) prepare(size pixel.Size, conversion colorspace.Conversion) (err error) {
	if t.Texture != nil && t.Texture.size == size && t.conversion == conversion {
		return nil
	}
	t.Close()

	parameters, _ := binary.Append(nil, binary.NativeEndian, conversion.Parameters())
	t.parameters, err = NewBuffer(len(parameters), nil)
	if err != nil {
		return err
	}
	if err := t.parameters.Write(parameters); err != nil {
		return err
	}
	gl.CreateTextures(gl.TEXTURE_BUFFER, 1, &t.view)
	gl.TextureBuffer(t.view, gl.R32F, t.parameters.name)
	t.conversion = conversion
	t.Texture, err = NewTexture(size, pixel.RGBA32F, nil)
	return err
}

// Close frees the memory.
func (t *ConvertedTexture) Close() {
	gl.DeleteTextures(1, &t.view)
	t.Texture.Close()
	t.parameters.Close()
	*t = ConvertedTexture{ForScreen: t.ForScreen}
}
