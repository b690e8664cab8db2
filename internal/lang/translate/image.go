package translate

import (
	"math/bits"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

var (
	float2Type = floatType.Vector(2)
	float4Type = floatType.Vector(4)
	int2Type   = intType.Vector(2)
)

// imageValue translates a read of a picture, or a question about one. A picture has one level, so a bias, a level and a gradient
// change nothing.
func (f *function) imageValue(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	p := f.pictureOf(in.Word(2))
	switch in.Op {
	case spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod:
		return f.reinterpret(f.partOf(p, sizePart), t)
	case spirv.OpImageQueryLevels:
		return f.convertedOne(t)
	case spirv.OpImageFetch, spirv.OpImageRead:
		return narrowed(f.fetch(p, in), t)
	case spirv.OpImageSampleImplicitLod, spirv.OpImageSampleExplicitLod, spirv.OpImageSampleProjImplicitLod, spirv.OpImageSampleProjExplicitLod:
		at := f.samplePoint(p, in, 4)
		if f.program.YUp() {
			at = call(float2Type, f.helper("glsl_flip", nil), at)
		}
		return f.decode(p, call(float4Type, f.helper("glsl_texture", nil), f.partOf(p, imagePart), f.partOf(p, samplerPart), at))
	case spirv.OpImageGather:
		up := code("0")
		if f.program.YUp() {
			up = code("1")
		}
		at := f.samplePoint(p, in, 5)
		return f.decode(p, call(float4Type, f.helper("glsl_textureGather", nil),
			f.partOf(p, imagePart), f.partOf(p, samplerPart), f.partOf(p, sizePart), at, f.use(in.Word(4)), up))
	}
	f.refuse("it compares depths, or asks for the level of detail of a picture")
	return expression{}
}

// offsetOf reads the optional operands of an instruction, which start with the word at an index. It returns the offset among
// them, or an expression with no text.
func (f *function) offsetOf(in spirv.Instruction, maskIndex int) (offset expression) {
	mask := in.Word(maskIndex)
	if mask&spirv.ImageOffsets != 0 {
		f.refuse("it calls textureGatherOffsets")
	}
	// A gradient is two operands.
	position := bits.OnesCount32(mask&(spirv.ImageBias|spirv.ImageLod|spirv.ImageGrad)) + bits.OnesCount32(mask&spirv.ImageGrad)
	for i, id := range in.From(maskIndex + 1) {
		if i == position && mask&(spirv.ImageConstOffset|spirv.ImageOffset) != 0 {
			offset = f.signed(f.use(id), true)
		} else {
			f.remaining[id]--
		}
	}
	return offset
}

// samplePoint returns the point that an instruction samples, from 0 to 1.
func (f *function) samplePoint(p pictureHandle, in spirv.Instruction, maskIndex int) expression {
	at := f.use(in.Word(3))
	f.require(at.t.Kind == spirv.Vector)
	switch {
	case in.Op == spirv.OpImageSampleProjImplicitLod || in.Op == spirv.OpImageSampleProjExplicitLod:
		at = f.reusable(at)
		at = infix(float2Type, suffixed(float2Type, at, ".xy"), "/", f.part(at, 2))
	case at.t.Len > 2:
		at = suffixed(float2Type, at, ".xy")
	}
	if offset := f.offsetOf(in, maskIndex); offset.text != "" {
		at = infix(float2Type, at, "+", infix(float2Type, f.convert(offset, float2Type), "/", f.convert(f.partOf(p, sizePart), float2Type)))
	}
	return at
}

// pixelPosition returns a position in whole pixels as the picture counts them.
func (f *function) pixelPosition(p pictureHandle, at expression) expression {
	at = f.signed(at, true)
	if at.t.Components() > 2 {
		at = suffixed(int2Type, at, ".xy")
	}
	if f.program.YUp() {
		return call(int2Type, f.helper("glsl_flipRow", nil), at, f.partOf(p, sizePart))
	}
	return at
}

// fetch reads one pixel. Outside the picture that gives zeros.
func (f *function) fetch(p pictureHandle, in spirv.Instruction) expression {
	at := f.use(in.Word(3))
	if offset := f.offsetOf(in, 4); offset.text != "" {
		at = infix(int2Type, f.signed(at, true), "+", offset)
	}
	if p.kind.isBuffer() {
		texel, inside := f.texelPlace(p, at)
		zero := f.zero(texel.t)
		return f.vectorOf(texel.t.Vector(4), []expression{choose(inside, texel.expression, zero), zero, zero, f.convertedOne(texel.t)})
	}

	at = f.pixelPosition(p, at)
	if p.kind.format == "" && strings.HasPrefix(p.kind.cType, "read_only") {
		return f.decode(p, call(float4Type, f.helper("glsl_texelFetch", nil), f.partOf(p, imagePart), f.partOf(p, sizePart), at))
	}
	at = f.reusable(at)
	read := f.decode(p, call(float4Type, "read_imagef", f.partOf(p, imagePart), at))
	return choose(f.isInside(p, at), read, f.zero(read.t))
}

func (f *function) isInside(p pictureHandle, at expression) expression {
	return call(boolType, f.helper("glsl_isInside", nil), at, f.partOf(p, sizePart))
}

// texelPlace returns the place of a pixel of a picture that is a buffer, and whether the pixel is within the picture.
func (f *function) texelPlace(p pictureHandle, at expression) (texel memoryPlace, inside expression) {
	f.require(p.kind.isBuffer())
	at = f.reusable(f.pixelPosition(p, at))
	image := f.partOf(p, imagePart)
	index := infix(intType, infix(intType, f.part(at, 1), "*", f.part(f.partOf(p, sizePart), 0)), "+", f.part(at, 0))
	texel = memoryPlace{expression: suffixed(withSign(uintType, p.kind.scalar == "int"), image, "["+index.text+"]"), space: "global"}
	texel.root = slices.Collect(f.mentioned(image.text))[0]
	texel.cheap = false
	return texel, f.isInside(p, at)
}

// imageWrite writes one pixel. GL drops a write outside the picture.
func (f *function) imageWrite(in spirv.Instruction) {
	p := f.pictureOf(in.Word(0))
	at := f.use(in.Word(1))
	value := f.use(in.Word(2))
	image := f.partOf(p, imagePart)
	for v := range f.mentioned(image.text) {
		f.require(!v.readOnly)
		f.willChange(v)
	}
	f.willHaveEffect()
	value = f.asPixel(value)

	if p.kind.isBuffer() {
		texel, inside := f.texelPlace(p, at)
		f.addIf(inside, f.collect(func() { f.assign(texel, f.reinterpret(f.part(value, 0), texel.t)) }), nil)
		return
	}
	at = f.reusable(f.pixelPosition(p, at))
	written := call(float4Type, "write_imagef", image, at, f.encode(p, value))
	f.addIf(f.isInside(p, at), f.collect(func() { f.add(expressionStatement, written.text) }), nil)
}

// asPixel fills a value up to four channels, with 0 for a colour and 1 for alpha.
func (f *function) asPixel(value expression) expression {
	scalar := value.t.Scalar()
	missing := []expression{f.zero(scalar), f.zero(scalar), f.convertedOne(scalar)}[value.t.Components()-1:]
	if len(missing) == 0 {
		return value
	}
	return f.vectorOf(scalar.Vector(4), append([]expression{value}, missing...))
}
