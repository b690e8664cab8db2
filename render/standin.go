package render

import (
	"fmt"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

var imageFormats = map[string]uint32{
	"rgba32f": gl.RGBA32F, "rgba16f": gl.RGBA16F, "rg32f": gl.RG32F, "rg16f": gl.RG16F, "r32f": gl.R32F, "r16f": gl.R16F, "r11f_g11f_b10f": gl.R11F_G11F_B10F,
	"rgba16": gl.RGBA16, "rgba8": gl.RGBA8, "rg16": gl.RG16, "rg8": gl.RG8, "r16": gl.R16, "r8": gl.R8, "rgb10_a2": gl.RGB10_A2,
	"rgba16_snorm": gl.RGBA16_SNORM, "rgba8_snorm": gl.RGBA8_SNORM, "rg16_snorm": gl.RG16_SNORM, "rg8_snorm": gl.RG8_SNORM, "r16_snorm": gl.R16_SNORM, "r8_snorm": gl.R8_SNORM,
	"rgba32i": gl.RGBA32I, "rgba16i": gl.RGBA16I, "rgba8i": gl.RGBA8I, "rg32i": gl.RG32I, "rg16i": gl.RG16I, "rg8i": gl.RG8I, "r32i": gl.R32I, "r16i": gl.R16I, "r8i": gl.R8I,
	"rgba32ui": gl.RGBA32UI, "rgba16ui": gl.RGBA16UI, "rgba8ui": gl.RGBA8UI, "rgb10_a2ui": gl.RGB10_A2UI,
	"rg32ui": gl.RG32UI, "rg16ui": gl.RG16UI, "rg8ui": gl.RG8UI, "r32ui": gl.R32UI, "r16ui": gl.R16UI, "r8ui": gl.R8UI,
}

// surface is a texture as a conversion sees it.
type surface struct {
	name, internal uint32
	prefix         string // of its image type: i, u or none
	size           pixel.Size
}

func (t *Texture) surface() surface { return surface{t.name, formats[t.format].internal, "", t.size} }

// standIn is a texture of the format that a shader declares, where the picture has another. GL would reinterpret the bits, or refuse.
type standIn struct{ surface }

// wanted is the format in which a uniform must get a picture.
func wanted(u *shader.Uniform, t *Texture) uint32 {
	switch {
	case u.Format != "":
		return imageFormats[u.Format]
	case u.Type.Scalar == "uint":
		return gl.RGBA32UI
	case u.Type.Scalar == "int":
		return gl.RGBA32I
	}
	return formats[t.format].internal
}

// surfaceFor is the picture's own texture if that suits uniform i, and else a stand-in.
func (s *Shader) surfaceFor(i int, t *Texture) surface {
	u := &s.Uniforms[i]
	own := t.surface()
	internal := wanted(u, t)
	if internal == own.internal {
		return own
	}
	if old := s.standIns[i]; old == nil || old.size != t.size {
		old.close()
		made := &standIn{surface{internal: internal, prefix: u.Type.Prefix(), size: t.size}}
		gl.CreateTextures(gl.TEXTURE_2D, 1, &made.name)
		gl.TextureStorage2D(made.name, 1, internal, int32(t.size.W), int32(t.size.H))
		gl.TextureParameteri(made.name, gl.TEXTURE_MIN_FILTER, gl.NEAREST) // or else integers read as zero
		gl.TextureParameteri(made.name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
		s.standIns[i] = made
	}
	return s.standIns[i].surface
}

func (t *standIn) close() {
	if t != nil {
		gl.DeleteTextures(1, &t.name)
	}
}

func (t surface) clear() {
	if t.prefix == "" {
		gl.ClearTexImage(t.name, 0, gl.RGBA, gl.FLOAT, nil)
	} else {
		gl.ClearTexImage(t.name, 0, gl.RGBA_INTEGER, gl.INT, nil)
	}
}

// converter has a program for each pair of prefixes that it has met.
type converter map[[2]string]*program

// convert copies a picture as OpenCL's conversions do: another size is cropped or its edge repeated.
// In integers white is the given value as far as the format holds it, and at least 255.
func (c *converter) convert(from, to surface, white int) error {
	const groupW, groupH = 32, 8 // as in convert.comp
	if *c == nil {
		*c = converter{}
	}
	p := (*c)[[2]string{from.prefix, to.prefix}]
	if p == nil {
		p = &program{files: []string{"convert.comp"}, macros: fmt.Sprintf(
			"#define SOURCE %ssampler2D\n#define TARGET %simage2D\n#define TEXEL %[2]svec4\n#define FROM_WHOLE %t\n#define TO_WHOLE %t\n",
			from.prefix, to.prefix, from.prefix != "", to.prefix != "")}
		(*c)[[2]string{from.prefix, to.prefix}] = p
	}
	if err := p.use(); err != nil {
		return err
	}
	limits := wholeLimits[to.internal]
	if from.prefix != "" {
		limits = wholeLimits[from.internal]
	}
	level := max(min(float64(white), limits.high), math.MaxUint8)
	if limits.opaque == math.MaxUint8 {
		limits.opaque = level
	}
	p.set("limits", limits.low, limits.high, limits.opaque, level)
	gl.BindTextureUnit(0, from.name)
	gl.BindImageTexture(0, to.name, 0, false, 0, gl.WRITE_ONLY, to.internal)
	gl.DispatchCompute(uint32(to.size.W+groupW-1)/groupW, uint32(to.size.H+groupH-1)/groupH, 1)
	gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	gl.BindTextureUnit(0, 0)
	gl.BindImageTexture(0, 0, 0, false, 0, gl.READ_ONLY, gl.RGBA8)
	return nil
}

// wholeLimit is the ends of an integer format, to the nearest float within, and its alpha for opaque, or zero if it has none.
type wholeLimit struct{ low, high, opaque float64 }

var wholeLimits = func() map[uint32]wholeLimit {
	limits := map[uint32]wholeLimit{gl.RGB10_A2UI: {0, 1023, 3}}
	for name, internal := range imageFormats {
		if f, err := pixel.ParseFormat(name); err == nil && f.Integer() {
			high := float64(f.Highest() &^ (f.Highest() >> 24))
			limits[internal] = wholeLimit{-(high + 1) * truth(f.Texel() == "i"), high, 255 * truth(f.Channels == 4)}
		}
	}
	return limits
}()

func (c converter) close() {
	for _, p := range c {
		p.close()
	}
}
