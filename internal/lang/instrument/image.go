package instrument

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/clc"
)

// imageCheck finds the uses of images that OpenCL C leaves undefined: coordinates outside the image where nothing clamps them,
// samplers that do not suit a read, and functions that do not suit the image's format.
var imageCheck = check{
	replace: replaceImageCall,
	runtime: `
// These are the flags of SamplerFlags. A driver's own CLK_ constants may have other values.
enum { _KS_NORMALIZED = 1, _KS_ADDRESSING = 14, _KS_REPEAT = 6, _KS_MIRROR = 8, _KS_LINEAR = 32 };

// Returns the number of the first rule in samplerMistakes that a read breaks, or 0.
_KS_INLINE uint _ks_sampler_mistake(uint flags, bool integer_coordinates, bool integer_pixels, bool finite) {
    bool repeats = (flags & _KS_ADDRESSING) == _KS_REPEAT || (flags & _KS_ADDRESSING) == _KS_MIRROR;
    return integer_coordinates && flags & _KS_NORMALIZED ? 1
         : integer_pixels && flags & _KS_LINEAR          ? 2
         : integer_coordinates && flags & _KS_LINEAR     ? 3
         : repeats && !(flags & _KS_NORMALIZED)          ? 4
         : !finite                                       ? 5 : 0;
}

// Reports whether a read at a position in pixels uses a pixel outside the image.
_KS_INLINE bool _ks_reads_outside(uint flags, float4 at, int4 size) {
    float4 end = convert_float4(size);
    if (flags & _KS_LINEAR) return any(at.xyz < 0.5f || at.xyz > end.xyz - 0.5f);
    return any(at.xyz < 0.0f || at.xyz >= end.xyz);
}

// Notes at one site a linear read at the corner of the work-item's own pixel, and at the next site a read that is at no corner.
_KS_INLINE void _ks_note_corner(_ks_state *_ks, uint site, float2 at) {
    float2 corner = rint(at);
    if (any(fabs(at - corner) > 0.002f)) _ks_note(_ks->report, site + 1);
    else if (corner.x == get_global_id(0) && corner.y == get_global_id(1) && _ks->item) _ks_note(_ks->report, site);
}
`,
}

var addressFlags = map[pixel.AddressMode]uint64{pixel.ClampToEdge: 2, pixel.ClampToBorder: 4, pixel.Repeat: 6, pixel.Mirror: 8}

// SamplingOf is the inverse of SamplerFlags.
func SamplingOf(flags uint64) pixel.Sampling {
	s := pixel.Sampling{Normalized: flags&1 != 0, Linear: flags&32 != 0, Outside: pixel.Unchecked}
	for mode, bits := range addressFlags {
		if flags&14 == bits {
			s.Outside = mode
		}
	}
	return s
}

// SamplerFlags returns the ulong that a checked kernel takes for a sampler. The flags have clang's values.
func SamplerFlags(s pixel.Sampling) uint64 {
	flags := addressFlags[s.Outside]
	if s.Normalized {
		flags |= 1
	}
	if s.Linear {
		flags |= 32
	}
	return flags
}

// ImageKind is the ulong that a checked kernel takes for an image. It says which functions suit the image's format.
type ImageKind uint64

// The kinds of image.
const (
	AnyImage ImageKind = iota // an emulated read_write image, which suits all functions
	FloatImage
	SignedImage
	UnsignedImage
)

var (
	imageKindOfSuffix = map[string]ImageKind{"f": FloatImage, "h": FloatImage, "i": SignedImage, "ui": UnsignedImage}
	imageKindNames    = map[ImageKind]string{FloatImage: "floats", SignedImage: "signed integers", UnsignedImage: "unsigned integers"}
)

var samplerMistakes = []string{
	1: "integer coordinates and a sampler with CLK_NORMALIZED_COORDS_TRUE",
	2: "a sampler with CLK_FILTER_LINEAR, but integers cannot be filtered",
	3: "integer coordinates and a sampler with CLK_FILTER_LINEAR",
	4: "a sampler that repeats but has no CLK_NORMALIZED_COORDS_TRUE",
	5: "a coordinate that is NaN or infinite",
}

var (
	imageWriteOutside = newRule("image write outside", WriteOutside, "return early from the work-items that lie outside get_image_dim",
		func(h Hit) string { return "writes " + h.outsideImage() })
	imageReadOutside = newRule("image read outside", ReadOutside, "read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE, or clamp the coordinates",
		func(h Hit) string { return "reads " + h.outsideImage() })
	wrongSampler = newRule("wrong sampler", Sampler,
		"integer coordinates need CLK_NORMALIZED_COORDS_FALSE and CLK_FILTER_NEAREST, integer pixels need CLK_FILTER_NEAREST, "+
			"repeating needs CLK_NORMALIZED_COORDS_TRUE, and coordinates must be finite",
		func(h Hit) string {
			return fmt.Sprintf("calls %s on %s with %s; the result is undefined", h.Site.Name, h.Object.Name, samplerMistakes[h.Values[0]%6])
		})
	wrongFormat = newRule("wrong format", Sampler, "use the same kind of function for all accesses to one image",
		func(h Hit) string {
			return fmt.Sprintf("calls %s on %s, which holds %s; the result is undefined", h.Site.Name, h.Object.Name, imageKindNames[ImageKind(h.Values[0])])
		})

	cornerRead = newRule("corner read", Advice, "a pixel's centre is at its position plus 0.5",
		func(Hit) string {
			return "filters linearly at the corners of pixels, which blurs the picture and shifts it by half a pixel"
		})
	offCornerRead = newRule("off corner read", evidence, "", nil)
)

// ImagePosition returns the coordinates that a hit on an image has recorded. It reports false for a hit on other memory.
func (h Hit) ImagePosition() (x, y, z float32, ok bool) {
	ok = h.Object.Param >= 0 && h.Object.Space == "" && h.Kind != Sampler
	if h.Kind == ReadOutside || h.Kind == WriteOutside {
		z = math.Float32frombits(uint32(h.Values[2]))
	}
	return math.Float32frombits(uint32(h.Values[0])), math.Float32frombits(uint32(h.Values[0] >> 32)), z, ok
}

func (h Hit) outsideImage() string {
	x, y, _, _ := h.ImagePosition()
	width := uint32(h.Values[1])
	height := h.Values[1] >> 32
	if depth := h.Values[3]; depth > 1 {
		return fmt.Sprintf("%s at (%.9g, %.9g, %s), outside its %dx%dx%d pixels", h.Object.Name, x, y, formatFloat(h.Values[2]), width, height, depth)
	}
	return fmt.Sprintf("%s at (%.9g, %.9g), outside its %dx%d pixels", h.Object.Name, x, y, width, height)
}

var imageFunction = regexp.MustCompile(`^(read|write)_image(f|h|i|ui)$`)

// imageCall is a call of read_image or write_image on a 2D or 3D image. Its setup evaluates the arguments, and declares _ks_r
// for the image's region, _ks_size for its size, and _ks_at for the coordinates.
type imageCall struct {
	setup       string
	args        []string
	suffix      string
	coordinates *clc.Node
	sampler     string // the sampler's flags, or "" for a call without a sampler
}

// takeImageCall reports false for any other node.
func (w *rewriter) takeImageCall(n *clc.Node) (call imageCall, ok bool) {
	if n.Kind != clc.CallExpr || n.Decl != nil || !imageFunction.MatchString(n.Name) {
		return call, false
	}
	image := n.Children[0]
	if image.Type.Name != "image2d_t" && image.Type.Name != "image3d_t" || n.Guessed {
		w.skip(n, "this call of "+n.Name)
		return call, false
	}

	call.suffix = imageFunction.FindStringSubmatch(n.Name)[2]
	at := 1
	if sampler := n.Children[1]; sampler.Type.IsSampler() {
		at = 2
		call.sampler = w.regionOf(sampler) + ".size"
		if call.sampler == unknownRegion+".size" {
			w.skip(n, "a sampler that is chosen while the kernel runs")
			return call, false
		}
	}
	call.coordinates = n.Children[at]
	call.setup, call.args = w.arguments(n)

	size := "(int4)(get_image_dim(%s), 1, 1)"
	position := "(float4)(convert_float2(%s), 0.5f, 0.5f)"
	if image.Type.Name == "image3d_t" {
		size = "get_image_dim(%s)"
		position = "(float4)(convert_float3(%s.xyz), 0.5f)"
	}
	call.setup += fmt.Sprintf("_ks_region _ks_r = %s; int4 _ks_size = "+size+"; float4 _ks_at = "+position+";", w.regionOf(image), call.args[0], call.args[at])
	return call, true
}

func replaceImageCall(w *rewriter, n *clc.Node) (string, bool) {
	call, ok := w.takeImageCall(n)
	if !ok {
		return "", false
	}
	hit := func(r *rule, values string) string {
		return fmt.Sprintf("_ks_hit(_ks, %d, _ks_path, _ks_r.object, %s);", w.namedSite(n, r, n.Name), values)
	}
	const position = "as_ulong(_ks_at.xy), as_ulong(_ks_size.xy), as_uint(_ks_at.z), _ks_size.z"
	tests := fmt.Sprintf("if (_ks_r.size != %d && _ks_r.size != %d && _ks_r.object != _KS_UNKNOWN) %s",
		AnyImage, imageKindOfSuffix[call.suffix], hit(wrongFormat, "_ks_r.size, 0, 0, 0"))
	original := callText(n.Name, call.args...) + ";"

	if strings.HasPrefix(n.Name, "write") {
		tests += " else if (_ks_reads_outside(0, _ks_at, _ks_size)) " + hit(imageWriteOutside, position)
		return block(call.setup, tests, "else {", w.storesNaNInImage(n, call), markImagePixel, original, "} (void)0;"), true
	}
	if call.sampler == "" {
		tests += " else if (_ks_reads_outside(0, _ks_at, _ks_size)) " + hit(imageReadOutside, position)
		return block(call.setup, defineZero(n.Type, "_ks_v", ""), tests, "else _ks_v = "+original, "_ks_v;"), true
	}

	call.setup += fmt.Sprintf("uint _ks_flags = %s; uint _ks_mistake = _ks_sampler_mistake(_ks_flags, %t, %t, all(isfinite(_ks_at)));",
		call.sampler, call.coordinates.Type.IsInteger(), n.Type.IsInteger())
	call.setup += "if (_ks_flags & _KS_NORMALIZED) _ks_at *= convert_float4(_ks_size);"
	// With a wrong sampler the read still happens, so that the picture shows what this driver makes of it.
	tests += " else if (_ks_mistake) { " + hit(wrongSampler, "_ks_mistake, 0, 0, 0") + " if (all(isfinite(_ks_at))) _ks_v = " + original + " }"
	tests += " else if (!(_ks_flags & _KS_ADDRESSING) && _ks_reads_outside(_ks_flags, _ks_at, _ks_size)) " + hit(imageReadOutside, position)
	corner := fmt.Sprintf("if (_ks_flags & _KS_LINEAR) _ks_note_corner(_ks, %d, _ks_at.xy);", w.site(n, cornerRead))
	w.site(n, offCornerRead)
	return block(call.setup, defineZero(n.Type, "_ks_v", ""), tests, "else {", corner, "_ks_v = "+original, "} _ks_v;"), true
}
