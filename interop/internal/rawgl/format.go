package rawgl

import (
	"math"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop/internal/vulkan"
)

// DepthExtension is the OpenCL extension that the depth formats need.
const DepthExtension = "cl_khr_gl_depth_images"

// Format is a GL internal format, with its equivalents in OpenCL and Vulkan.
type Format struct {
	Name    string
	Texel   string           // the suffix of read_image and write_image
	Mapped  []cl.ImageFormat // the formats that the specification allows, if any; the first has the raw bytes' channel order
	Vulkan  vulkan.Format    // zero if the external route has no equivalent
	Depth   bool
	Stencil bool
	SRGB    bool

	internal, layout, channel uint32 // GL's internalformat, format and type arguments
	channels, bytes           int    // per texel

	// Each channel of a test pattern is a whole number from low to high, divided by scale. The format holds such values
	// exactly.
	low, high, scale float64
}

// OpenCL's channel orders and types for which pixel.Format has no equivalent.
const (
	clBGRA         = 0x10B6
	clDepth        = 0x10BD
	clDepthStencil = 0x10BE
	clSRGBA        = 0x10C1
	clUNorm24      = 0x10DF
)

var colourTypes = []struct {
	kind             pixel.Type
	channel          uint32
	internal         [3]uint32 // with one, two and four channels
	low, high, scale float64
}{
	{pixel.UNorm8, gl.UNSIGNED_BYTE, [3]uint32{gl.R8, gl.RG8, gl.RGBA8}, 0, 255, 255},
	{pixel.SNorm8, gl.BYTE, [3]uint32{gl.R8_SNORM, gl.RG8_SNORM, gl.RGBA8_SNORM}, -127, 127, 127},
	{pixel.UNorm16, gl.UNSIGNED_SHORT, [3]uint32{gl.R16, gl.RG16, gl.RGBA16}, 0, 65535, 65535},
	{pixel.SNorm16, gl.SHORT, [3]uint32{gl.R16_SNORM, gl.RG16_SNORM, gl.RGBA16_SNORM}, -32767, 32767, 32767},
	{pixel.Half, gl.HALF_FLOAT, [3]uint32{gl.R16F, gl.RG16F, gl.RGBA16F}, -2047, 2047, 64},
	{pixel.Float, gl.FLOAT, [3]uint32{gl.R32F, gl.RG32F, gl.RGBA32F}, -1 << 23, 1 << 23, 1024},
	{pixel.Int8, gl.BYTE, [3]uint32{gl.R8I, gl.RG8I, gl.RGBA8I}, math.MinInt8, math.MaxInt8, 1},
	{pixel.Int16, gl.SHORT, [3]uint32{gl.R16I, gl.RG16I, gl.RGBA16I}, math.MinInt16, math.MaxInt16, 1},
	{pixel.Int32, gl.INT, [3]uint32{gl.R32I, gl.RG32I, gl.RGBA32I}, math.MinInt32, math.MaxInt32, 1},
	{pixel.Uint8, gl.UNSIGNED_BYTE, [3]uint32{gl.R8UI, gl.RG8UI, gl.RGBA8UI}, 0, math.MaxUint8, 1},
	{pixel.Uint16, gl.UNSIGNED_SHORT, [3]uint32{gl.R16UI, gl.RG16UI, gl.RGBA16UI}, 0, math.MaxUint16, 1},
	{pixel.Uint32, gl.UNSIGNED_INT, [3]uint32{gl.R32UI, gl.RG32UI, gl.RGBA32UI}, 0, math.MaxUint32, 1},
}

// Formats lists every format that the specification maps to OpenCL, followed by the common formats that it does not.
var Formats = append(colourFormats(), specialFormats()...)

// FormatNamed returns the format with that name. It panics if there is none.
func FormatNamed(name string) Format {
	for _, f := range Formats {
		if f.Name == name {
			return f
		}
	}
	panic("no format " + name)
}

func colourFormats() (formats []Format) {
	for _, i := range []int{2, 1, 0} {
		for _, t := range colourTypes {
			p := pixel.Format{Channels: 1 << i, Type: t.kind}
			f := Format{
				Name:     "GL_" + strings.ToUpper(p.String()),
				Texel:    p.Texel(),
				Mapped:   []cl.ImageFormat{compute.ImageFormat(p)},
				Vulkan:   vulkan.FormatOf(p),
				internal: t.internal[i],
				layout:   [3]uint32{gl.RED, gl.RG, gl.RGBA}[i],
				channel:  t.channel,
				channels: p.Channels,
				bytes:    p.Bytes(),
				low:      t.low,
				high:     t.high,
				scale:    t.scale,
			}
			if p.Integer() {
				f.layout = [3]uint32{gl.RED_INTEGER, gl.RG_INTEGER, gl.RGBA_INTEGER}[i]
			}
			if p == pixel.RGBA8 {
				f.Mapped = append(f.Mapped, cl.ImageFormat{Order: clBGRA, Type: f.Mapped[0].Type})
			}
			formats = append(formats, f)
		}
	}
	return formats
}

func specialFormats() []Format {
	rgba := compute.ImageFormat(pixel.RGBA8)
	unorm16 := compute.ImageFormat(pixel.RGBA16).Type
	float := compute.ImageFormat(pixel.RGBA32F).Type
	bgra := cl.ImageFormat{Order: clBGRA, Type: rgba.Type}
	colour := func(name string, internal, layout, channel uint32, channels int, steps float64, mapped ...cl.ImageFormat) Format {
		return Format{
			Name: name, Texel: "f", Mapped: mapped,
			internal: internal, layout: layout, channel: channel,
			channels: channels, bytes: 4, high: steps, scale: steps,
		}
	}
	depth := func(name string, internal, channel uint32, bytes int, mapped ...cl.ImageFormat) Format {
		f := colour(name, internal, gl.DEPTH_COMPONENT, channel, 1, 65535, mapped...)
		f.Depth = true
		f.Stencil = strings.Contains(name, "STENCIL")
		f.bytes = bytes
		if f.Stencil {
			f.layout = gl.DEPTH_STENCIL
		}
		return f
	}

	srgb := colour("GL_SRGB8_ALPHA8", gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, 255,
		cl.ImageFormat{Order: clSRGBA, Type: rgba.Type})
	srgb.SRGB = true
	srgb.Vulkan = vulkan.SRGBA8
	return []Format{
		srgb,
		colour("GL_RGBA, 8_8_8_8_REV", gl.RGBA, gl.RGBA, gl.UNSIGNED_INT_8_8_8_8_REV, 4, 255, rgba, bgra),
		colour("GL_BGRA, 8_8_8_8_REV", gl.RGBA, gl.BGRA, gl.UNSIGNED_INT_8_8_8_8_REV, 4, 255, bgra, rgba),
		depth("GL_DEPTH_COMPONENT16", gl.DEPTH_COMPONENT16, gl.UNSIGNED_SHORT, 2,
			cl.ImageFormat{Order: clDepth, Type: unorm16}),
		depth("GL_DEPTH_COMPONENT32F", gl.DEPTH_COMPONENT32F, gl.FLOAT, 4,
			cl.ImageFormat{Order: clDepth, Type: float}),
		depth("GL_DEPTH24_STENCIL8", gl.DEPTH24_STENCIL8, gl.UNSIGNED_INT_24_8, 4,
			cl.ImageFormat{Order: clDepthStencil, Type: clUNorm24}),
		depth("GL_DEPTH32F_STENCIL8", gl.DEPTH32F_STENCIL8, gl.FLOAT_32_UNSIGNED_INT_24_8_REV, 8,
			cl.ImageFormat{Order: clDepthStencil, Type: float}),
		colour("GL_RGB8", gl.RGB8, gl.RGB, gl.UNSIGNED_BYTE, 3, 255),
		colour("GL_RGB32F", gl.RGB32F, gl.RGB, gl.FLOAT, 3, 256),
		colour("GL_RGB10_A2", gl.RGB10_A2, gl.RGBA, gl.UNSIGNED_INT_2_10_10_10_REV, 4, 3),
		colour("GL_R11F_G11F_B10F", gl.R11F_G11F_B10F, gl.RGB, gl.FLOAT, 3, 32),
		depth("GL_DEPTH_COMPONENT24", gl.DEPTH_COMPONENT24, gl.UNSIGNED_INT, 4),
	}
}
