package translate

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/spirv"
)

// A translation reads and writes all pictures as floats. This file makes those floats behave as the format that an image declares.

// decode turns a pixel of a picture into what the shader would read in the declared format.
func (f *function) decode(p pictureHandle, read expression) expression {
	if p.kind.scalar == "float" {
		return f.rounded(p.kind.format, read)
	}
	format := f.integerFormat(p.kind)
	t := withSign(uintType, p.kind.scalar == "int").Vector(4)
	name := f.translator.define("glsl_from_"+format.name, func() string {
		return fmt.Sprintf("static %[1]s glsl_from_%[2]s(float4 pixel, int white) {\n    %[1]s v = convert_%[1]s_sat_rte(clamp(pixel * %[3]s, %[4]s));\n    return %[5]s;\n}",
			f.typeName(t), format.name, format.scale, format.limits, withChannels(f.typeName(t), format.channels, "1"))
	})
	return call(t, name, read, f.white())
}

// encode turns what the shader writes into the pixel that the declared format would hold.
func (f *function) encode(p pictureHandle, value expression) expression {
	if p.kind.scalar == "float" {
		return f.rounded(p.kind.format, value)
	}
	format := f.integerFormat(p.kind)
	t := withSign(uintType, p.kind.scalar == "int").Vector(4)
	name := f.translator.define("glsl_to_"+format.name, func() string {
		return fmt.Sprintf("static float4 glsl_to_%s(%s value, int white) {\n    float4 v = clamp(convert_float4(value), %s) / %s;\n    return %s;\n}",
			format.name, f.typeName(t), format.limits, format.scale, withChannels("float4", format.channels, "1.0f"))
	})
	return call(float4Type, name, f.reinterpret(value, t), f.white())
}

// white returns the integer that stands for a float of 1.
func (f *function) white() expression {
	supply := func(k *kernel) string { return k.extraParameter("white", "white", intType).value().text }
	return f.special(variable{name: "white", t: intType, readOnly: true, supply: supply}).value()
}

// integerFormat is a format of integers, with its numbers as OpenCL C.
type integerFormat struct {
	name     string
	channels int
	limits   string // the lowest and the highest value, as the last arguments of clamp
	scale    string // what 1 becomes in each channel, as an expression in white
}

func (f *function) integerFormat(kind pictureKind) integerFormat {
	name := cmp.Or(kind.format, map[string]string{"int": "rgba32i", "uint": "rgba32ui"}[kind.scalar])
	if name == "rgb10_a2ui" {
		return integerFormat{name, 4, "(float4)(0), (float4)(1023, 1023, 1023, 3)", "(float4)((float3)(clamp((float)white, 255.0f, 1023.0f)), 3)"}
	}
	parsed, err := pixel.ParseFormat(name)
	f.require(err == nil && parsed.Integer())
	high := float64(parsed.Highest())
	low := 0.0
	if parsed.Texel() == "i" {
		low = -high - 1
	}
	scale := fmt.Sprintf("clamp((float)white, 255.0f, %s)", floatLiteral(max(high, math.MaxUint8), 32))
	return integerFormat{name, parsed.Channels, floatLiteral(low, 32) + ", " + floatLiteral(high, 32), scale}
}

// withChannels returns the vector v with 0 for the colours that a format lacks, and with alpha if it lacks that.
func withChannels(typeName string, channels int, alpha string) string {
	if channels == 4 {
		return "v"
	}
	zero := strings.Replace(alpha, "1", "0", 1)
	return fmt.Sprintf("(%s)(v.%s%s, (%s)%s)", typeName, componentNames[:channels], strings.Repeat(", "+zero, 3-channels), strings.TrimSuffix(typeName, "4"), alpha)
}

// rounded returns a pixel as a format of floats or of fractions holds it.
func (f *function) rounded(format string, value expression) expression {
	if format == "" || format == "rgba32f" {
		return value
	}
	name := f.translator.define("glsl_as_"+format, func() string {
		channels, rounding := f.rounding(format)
		return fmt.Sprintf("static float4 glsl_as_%s(float4 pixel) {\n    float4 v = %s;\n    return %s;\n}", format, rounding, withChannels("float4", channels, "1.0f"))
	})
	return call(float4Type, name, value)
}

// rounding returns a format's number of channels, and an expression that rounds a float4 named pixel as the format does.
func (f *function) rounding(format string) (channels int, text string) {
	fractions := func(low, steps string) string {
		return fmt.Sprintf("rint(clamp(pixel, %s, 1.0f) * %s) / %[2]s", low, steps)
	}
	switch format {
	case "rgb10_a2":
		return 4, fractions("0.0f", "(float4)(1023, 1023, 1023, 3)")
	case "r11f_g11f_b10f":
		return 3, fmt.Sprintf("(float4)(%[1]s(pixel.x, 4), %[1]s(pixel.y, 4), %[1]s(pixel.z, 5), 1.0f)", f.helper("glsl_toSmallFloat", nil))
	}

	parsed, err := pixel.ParseFormat(format)
	f.require(err == nil && !parsed.Integer())
	bits := 8 * parsed.Bytes() / parsed.Channels
	switch {
	case strings.HasSuffix(format, "32f"):
		text = "pixel"
	case strings.HasSuffix(format, "16f"):
		text = f.toHalf(expression{text: "pixel", precedence: postfix, t: float4Type, cheap: true}).text
	case strings.HasSuffix(format, "_snorm"):
		text = fractions("-1.0f", fmt.Sprintf("%d.0f", 1<<(bits-1)-1))
	default:
		text = fractions("0.0f", fmt.Sprintf("%d.0f", 1<<bits-1))
	}
	return parsed.Channels, text
}

// toHalf rounds each component to a half float.
func (f *function) toHalf(value expression) expression {
	f.require(value.t.Scalar().Kind == spirv.Float)
	return f.eachComponent(value, func(x expression) expression { return call(floatType, f.helper("glsl_toHalf", nil), x) })
}
