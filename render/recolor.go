package render

import (
	"cmp"
	"encoding/binary"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// ConvertedTexture is a copy of a picture in another colour space. It keeps its memory from one picture to the next. The zero value is ready.
type ConvertedTexture struct {
	Texture   *Texture // of floats; nil before the first Recolor
	ForScreen bool     // colours outside the gamut are brought to 0, unless the picture had negative values itself

	conversion colorspace.Conversion
	parameters *Buffer
	view       uint32 // the texture through which the shader reads them
}

// Recolor fills the copy from a picture.
func (p *Painter) Recolor(into *ConvertedTexture, picture *Texture, conversion colorspace.Conversion) error {
	if err := into.prepare(picture.size, conversion); err != nil {
		return err
	}
	if err := cmp.Or(picture.token.ReadInGL(), p.recolor.use()); err != nil {
		return err
	}
	p.recolor.set("shown", truth(into.ForScreen), 0, 0, 0)
	gl.Uniform1i(p.recolor.uniform("conversion"), 1)
	gl.BindTextureUnit(1, into.view)
	defer gl.BindTextureUnit(1, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, into.Texture.attached())
	defer gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(0, 0, int32(picture.size.W), int32(picture.size.H))
	p.cover(picture)
	return check("convert a picture's colours")
}

func (r *ConvertedTexture) prepare(size pixel.Size, conversion colorspace.Conversion) (err error) {
	if r.Texture != nil && r.Texture.size == size && r.conversion == conversion {
		return nil
	}
	r.Close()
	parameters, _ := binary.Append(nil, binary.NativeEndian, conversion.Parameters())
	r.parameters, err = NewBuffer(len(parameters), nil)
	if err != nil {
		return err
	}
	if err := r.parameters.Write(parameters); err != nil {
		return err
	}
	gl.CreateTextures(gl.TEXTURE_BUFFER, 1, &r.view)
	gl.TextureBuffer(r.view, gl.R32F, r.parameters.name)
	r.conversion = conversion
	r.Texture, err = NewTexture(size, pixel.RGBA32F, nil)
	return err
}

// Close frees the memory.
func (r *ConvertedTexture) Close() {
	gl.DeleteTextures(1, &r.view)
	r.Texture.Close()
	r.parameters.Close()
	*r = ConvertedTexture{ForScreen: r.ForScreen}
}
