package compute

import (
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// This file translates between the project's types and those of package cl.

var (
	channelOrders = [...]uint32{1: cl.OrderR, 2: cl.OrderRG, 4: cl.OrderRGBA} // by the number of channels
	channelTypes  = [...]uint32{
		pixel.UNorm8: cl.TypeUNorm8, pixel.UNorm16: cl.TypeUNorm16,
		pixel.SNorm8: cl.TypeSNorm8, pixel.SNorm16: cl.TypeSNorm16,
		pixel.Half: cl.TypeHalf, pixel.Float: cl.TypeFloat,
		pixel.Uint8: cl.TypeUint8, pixel.Uint16: cl.TypeUint16, pixel.Uint32: cl.TypeUint32,
		pixel.Int8: cl.TypeInt8, pixel.Int16: cl.TypeInt16, pixel.Int32: cl.TypeInt32,
	}
	addressModes = [...]cl.AddressMode{
		pixel.ClampToEdge:   cl.AddressClampToEdge,
		pixel.ClampToBorder: cl.AddressClamp,
		pixel.Repeat:        cl.AddressRepeat,
		pixel.Mirror:        cl.AddressMirroredRepeat,
		pixel.Unchecked:     cl.AddressNone,
	}
)

// ImageFormat returns OpenCL's image format for a pixel format.
func ImageFormat(f pixel.Format) cl.ImageFormat {
	return cl.ImageFormat{Order: channelOrders[f.Channels], Type: channelTypes[f.Type]}
}

// PixelFormat returns the pixel format for an OpenCL image format, and reports whether there is one.
func PixelFormat(f cl.ImageFormat) (pixel.Format, bool) {
	for channels, order := range channelOrders {
		for t, channelType := range channelTypes {
			if order == f.Order && channelType == f.Type && order != 0 {
				return pixel.Format{Channels: channels, Type: pixel.Type(t)}, true
			}
		}
	}
	return pixel.Format{}, false
}

// pixelFormats lists the pixel formats of 2D images that a context's kernels can both read and write.
func pixelFormats(c cl.Context) (formats []pixel.Format) {
	for _, native := range c.ImageFormats() {
		if f, ok := PixelFormat(native); ok {
			formats = append(formats, f)
		}
	}
	return formats
}

func samplerDesc(s pixel.Sampling) cl.SamplerDesc {
	return cl.SamplerDesc{Normalized: s.Normalized, Linear: s.Linear, Address: addressModes[s.Outside]}
}

// reportedSignature returns the driver's description of a kernel in the form that package signature takes.
func reportedSignature(k cl.KernelInfo) signature.Reported {
	r := signature.Reported{
		Name:          k.Name,
		Count:         k.ArgCount,
		MaxGroup:      k.MaxGroup,
		RequiredGroup: [2]int{k.RequiredGroup[0], k.RequiredGroup[1]},
		RequiredDepth: k.RequiredGroup[2],
		LocalBytes:    k.LocalBytes,
	}
	for _, arg := range k.Args {
		r.Params = append(r.Params, signature.ReportedParam{Name: arg.Name, Type: arg.Type})
	}
	return r
}
