package render

import (
	"fmt"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

// imageFormats gives the internal format for each of GLSL's image format qualifiers.
var imageFormats = map[string]uint32{
	"rgba32f": gl.RGBA32F, "rgba16f": gl.RGBA16F, "rg32f": gl.RG32F,
	"rg16f": gl.RG16F, "r32f": gl.R32F, "r16f": gl.R16F, "r11f_g11f_b10f": gl.R11F_G11F_B10F,
	"rgba16": gl.RGBA16, "rgba8": gl.RGBA8, "rg16": gl.RG16,
	"rg8": gl.RG8, "r16": gl.R16, "r8": gl.R8, "rgb10_a2": gl.RGB10_A2,
	"rgba16_snorm": gl.RGBA16_SNORM, "rgba8_snorm": gl.RGBA8_SNORM, "rg16_snorm": gl.RG16_SNORM,
	"rg8_snorm": gl.RG8_SNORM, "r16_snorm": gl.R16_SNORM, "r8_snorm": gl.R8_SNORM,
	"rgba32i": gl.RGBA32I, "rgba16i": gl.RGBA16I, "rgba8i": gl.RGBA8I,
	"rg32i": gl.RG32I, "rg16i": gl.RG16I, "rg8i": gl.RG8I, "r32i": gl.R32I,
	"r16i": gl.R16I, "r8i": gl.R8I,
	"rgba32ui": gl.RGBA32UI, "rgba16ui": gl.RGBA16UI, "rgba8ui": gl.RGBA8UI,
	"rgb10_a2ui": gl.RGB10_A2UI, "rg32ui": gl.RG32UI, "rg16ui": gl.RG16UI, "rg8ui": gl.RG8UI,
	"r32ui": gl.R32UI, "r16ui": gl.R16UI, "r8ui": gl.R8UI,
}

// surface is a texture of any internal format, described as a conversion needs it.
type surface struct {
	name, internal uint32
	prefix         string // the prefix of its GLSL image type: "i", "u", or empty for floats
	size           pixel.Size
}

func (t *Texture) surface() surface { return surface{t.name, glFormats[t.format].internal, "", t.size} }

// scratchTexture has the format that a shader declares, and takes the place of a picture that has another format.
// Given the picture itself, GL would reinterpret its bits or refuse it.
type scratchTexture struct{ surface }

// requiredFormat returns the internal format in which a uniform must be given a picture.
func requiredFormat(u *shader.Uniform, t *Texture) uint32 {
	switch {
	case u.Format != "":
		return imageFormats[u.Format]
	case u.Type.Scalar == "uint":
		return gl.RGBA32UI
	case u.Type.Scalar == "int":
		return gl.RGBA32I
	}
	return glFormats[t.format].internal
}

// surfaceFor returns the picture's own texture if its format suits uniform i, and otherwise a scratch texture.
func (s *Shader) surfaceFor(i int, t *Texture) surface {
	u := &s.Uniforms[i]
	own := t.surface()
	internal := requiredFormat(u, t)
	if internal == own.internal {
		return own
	}

	if old := s.scratch[i]; old == nil || old.size != t.size {
		old.close()
		made := &scratchTexture{surface{internal: internal, prefix: u.Type.Prefix(), size: t.size}}
		gl.CreateTextures(gl.TEXTURE_2D, 1, &made.name)
		gl.TextureStorage2D(made.name, 1, internal, int32(t.size.W), int32(t.size.H))
		gl.TextureParameteri(made.name, gl.TEXTURE_MIN_FILTER, gl.NEAREST) // with a linear filter, integers would read as zero
		gl.TextureParameteri(made.name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
		s.scratch[i] = made
	}
	return s.scratch[i].surface
}

func (t *scratchTexture) close() {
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

// converter copies pictures between formats. It holds a program for each pair of surface prefixes that it has met.
type converter map[[2]string]*program

// convert copies a picture in the same way as the conversions in OpenCL: a larger picture is cropped, and a smaller one
// has its edge repeated. In an integer format, white is the given value, but at most the format's highest and at least 255.
func (c *converter) convert(from, to surface, white int) error {
	const groupW, groupH = 32, 8 // as in convert.comp
	if *c == nil {
		*c = converter{}
	}
	prefixes := [2]string{from.prefix, to.prefix}
	p := (*c)[prefixes]
	if p == nil {
		p = &program{files: []string{"convert.comp"}, macros: fmt.Sprintf(
			"#define SOURCE %ssampler2D\n#define TARGET %simage2D\n#define TEXEL %[2]svec4\n#define FROM_INTEGER %t\n#define TO_INTEGER %t\n",
			from.prefix, to.prefix, from.prefix != "", to.prefix != "")}
		(*c)[prefixes] = p
	}
	if err := p.use(); err != nil {
		return err
	}

	limits := integerLimits[to.internal]
	if from.prefix != "" {
		limits = integerLimits[from.internal]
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

// integerLimit describes the range of an integer format.
type integerLimit struct {
	low, high float64 // the lowest and the highest value, rounded inward to what a float can hold
	opaque    float64 // the alpha of an opaque pixel, or zero if the format has no alpha
}

// integerLimits has an entry for each internal format that holds integers.
var integerLimits = func() map[uint32]integerLimit {
	limits := map[uint32]integerLimit{gl.RGB10_A2UI: {0, 1023, 3}}
	for name, internal := range imageFormats {
		if f, err := pixel.ParseFormat(name); err == nil && f.Integer() {
			high := float64(f.Highest() &^ (f.Highest() >> 24)) // a float holds only the top 24 bits
			limits[internal] = integerLimit{-(high + 1) * boolToFloat(f.Texel() == "i"), high, 255 * boolToFloat(f.Channels == 4)}
		}
	}
	return limits
}()

func (c converter) close() {
	for _, p := range c {
		p.close()
	}
}
