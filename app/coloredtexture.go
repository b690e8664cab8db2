package app

import (
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/render"
)

// coloredTexture is a picture in the window with the colour space of its values, which is zero if they are not colours.
type coloredTexture struct {
	texture *render.Texture
	space   colorspace.Space
	serial  int // which changes with the texture's contents
}

// layer is the picture's own values.
func (t coloredTexture) layer() render.Layer {
	return render.Layer{Texture: t.texture, Linear: t.space.Transfer == colorspace.Linear}
}

// plain reports whether drawing and measuring can take the values as they are. Both know sRGB and its linear light, and no other space.
func (t coloredTexture) plain() bool { return !t.space.Tagged() || t.space.Plain() }

// colorConversionCache keeps a picture in another space, and converts it again only when it has changed.
type colorConversionCache struct {
	copy render.ConvertedTexture
	of   coloredTexture
	to   colorspace.Space
}

func (r *colorConversionCache) convert(painter *render.Painter, t coloredTexture, to colorspace.Space) (render.Layer, error) {
	conversion := colorspace.Between(t.space, to)
	if t.texture == nil || !conversion.Changes() {
		return t.layer(), nil
	}
	if r.of != t || r.to != to {
		if err := painter.Recolor(&r.copy, t.texture, conversion); err != nil {
			return render.Layer{}, err
		}
		r.of = t
		r.to = to
	}
	return coloredTexture{texture: r.copy.Texture, space: to}.layer(), nil
}

// forScreen returns what is drawn of a picture. A view of one channel shows the values themselves.
func (r *colorConversionCache) forScreen(painter *render.Painter, t coloredTexture, look render.Look) (render.Layer, error) {
	if t.plain() || look.Channel != render.Color || look.FalseColor {
		return t.layer(), nil
	}
	r.copy.ForScreen = true
	unbounded := t.space.Transfer == colorspace.Linear && t.space.Peak == 0
	return r.convert(painter, t, colorspace.Space{}.Resolved(unbounded))
}

// matching returns a reference as it is compared with a result.
func (r *colorConversionCache) matching(painter *render.Painter, reference, result coloredTexture) (render.Layer, error) {
	if reference.plain() && result.plain() || !result.space.Writable() {
		return reference.layer(), nil
	}
	return r.convert(painter, reference, result.space)
}

func (r *colorConversionCache) close() {
	r.copy.Close()
	*r = colorConversionCache{}
}
