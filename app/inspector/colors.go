package inspector

import (
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/render"
)

// coloredTexture is a picture in the window, with the colour space of its values.
type coloredTexture struct {
	texture *render.Texture
	space   colorspace.Space // Zero if the values are not colours.
	serial  int              // Changes whenever the texture's contents do.
}

// layer returns the picture's own values, unconverted.
func (t coloredTexture) layer() render.Layer {
	return render.Layer{Texture: t.texture, Linear: t.space.Transfer == colorspace.Linear}
}

// needsNoConversion reports whether the values can be drawn and measured as they are. The shaders that do both know only
// sRGB and linear sRGB.
func (t coloredTexture) needsNoConversion() bool { return !t.space.Tagged() || t.space.IsPlainSRGB() }

// conversionCache keeps a copy of a picture in another colour space, and converts again only when the picture changes.
type conversionCache struct {
	converted render.ConvertedTexture
	from      coloredTexture
	to        colorspace.Space
}

func (c *conversionCache) convert(painter *render.Painter, from coloredTexture, to colorspace.Space) (render.Layer, error) {
	conversion := colorspace.NewConversion(from.space, to)
	if from.texture == nil || !conversion.Changes() {
		return from.layer(), nil
	}
	if c.from != from || c.to != to {
		if err := painter.ConvertColors(&c.converted, from.texture, conversion); err != nil {
			return render.Layer{}, err
		}
		c.from = from
		c.to = to
	}
	return coloredTexture{texture: c.converted.Texture, space: to}.layer(), nil
}

// forScreen returns the picture as it is drawn. A look that shows numbers gets the values themselves.
func (c *conversionCache) forScreen(painter *render.Painter, t coloredTexture, look render.Look) (render.Layer, error) {
	if t.needsNoConversion() || look.ShowsNumbers() {
		return t.layer(), nil
	}
	c.converted.ForScreen = true
	unbounded := t.space.Transfer == colorspace.Linear && t.space.Peak == 0
	return c.convert(painter, t, colorspace.Space{}.Resolved(unbounded))
}

// inSpaceOf returns the reference in the result's colour space, in which the two are compared.
func (c *conversionCache) inSpaceOf(painter *render.Painter, reference, result coloredTexture) (render.Layer, error) {
	if reference.needsNoConversion() && result.needsNoConversion() || !result.space.Writable() {
		return reference.layer(), nil
	}
	return c.convert(painter, reference, result.space)
}

func (c *conversionCache) close() {
	c.converted.Close()
	*c = conversionCache{}
}
