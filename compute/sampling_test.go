package compute

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

var everyType = []pixel.Type{
	pixel.UNorm8, pixel.UNorm16, pixel.Half, pixel.Float, pixel.SNorm8, pixel.SNorm16, pixel.Uint8, pixel.Uint16, pixel.Uint32, pixel.Int8, pixel.Int16, pixel.Int32,
}

// noise returns random finite pixels. 32-bit integers stay well within their range, because the result is undefined if a
// filter's sum goes past that range.
func noise(layout plan.Layout, seed uint64) (data []byte) {
	r := rand.New(rand.NewPCG(seed, 0))
	order := binary.NativeEndian
	for len(data) < layout.Bytes() {
		switch layout.Format.Type {
		case pixel.Half:
			data = order.AppendUint16(data, float16.Fromfloat32(float32(r.NormFloat64())).Bits())
		case pixel.Float:
			data = order.AppendUint32(data, math.Float32bits(float32(r.NormFloat64())))
		case pixel.Uint32:
			data = order.AppendUint32(data, r.Uint32N(1<<30))
		case pixel.Int32:
			data = order.AppendUint32(data, uint32(r.Int32N(1<<30)-1<<29))
		default:
			data = order.AppendUint32(data, r.Uint32())
		}
	}
	return data
}

func everySampling() (all []pixel.Sampling) {
	for n := range 20 {
		s := pixel.Sampling{Normalized: n&1 != 0, Linear: n&2 != 0, Outside: pixel.AddressMode(n / 4)}
		if s.Normalized || s.Outside != pixel.Repeat && s.Outside != pixel.Mirror {
			all = append(all, s)
		}
	}
	return all
}

// samplingKernels returns two kernels that read an image at given places, and store the bits that they get.
// The first takes its sampler as an argument, and the second has every sampler as a constant.
func samplingKernels(texel string) string {
	text := `#define READ(...) *out++ = as_uint4(read_image` + texel + `(__VA_ARGS__))
#define START(n) float2 p = places[get_global_id(0)], size = convert_float2(get_image_dim(m)); int2 q = convert_int2(floor(p)); out += n * get_global_id(0)
kernel void given(global uint4 *out, read_only image2d_t m, global const float2 *places, sampler_t s, int normalized) {
	START(3); READ(m, s, normalized ? p / size : p); READ(m, s, q); READ(m, q);
}
`
	body := ""
	for i, s := range everySampling() {
		words := strings.Split(strings.ToUpper(s.String()), ",")
		text += fmt.Sprintf("constant sampler_t s%d = CLK_FILTER_%s | CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s;\n", i, words[0], strings.ToUpper(fmt.Sprint(s.Normalized)), words[2])
		body += fmt.Sprintf("READ(m, s%d, %v ? p / size : p); READ(m, s%[1]d, q);\n", i, s.Normalized)
	}
	return text + fmt.Sprintf("kernel void fixed(global uint4 *out, read_only image2d_t m, global const float2 *places) { START(%d);\n%s}\n", 2*len(everySampling()), body)
}

// coordinate generates coordinates, favouring the edges and centres of pixels and the floats next to those.
func coordinate(side int) *rapid.Generator[float32] {
	marks := rapid.Custom(func(t *rapid.T) float32 {
		mark := float32(rapid.IntRange(-5*side, 7*side).Draw(t, "halves")) / 2
		return math.Nextafter32(mark, mark+float32(rapid.IntRange(-1, 1).Draw(t, "towards")))
	})
	return rapid.OneOf(marks, rapid.Float32Range(-2, float32(side+2)), rapid.Float32Range(-1e6, 1e6))
}

func TestLoweredSamplersKeepTheirMeaning(t *testing.T) {
	const places = 24
	for _, kind := range everyType {
		format := pixel.Format{Channels: 4, Type: kind}
		t.Run(format.String(), func(t *testing.T) {
			w := newLoweringTester(t, samplingKernels(format.Texel()))
			rapid.Check(t, func(t *rapid.T) {
				layout := imageOf(pixel.Size{W: rapid.IntRange(1, 19).Draw(t, "width"), H: rapid.IntRange(1, 11).Draw(t, "height")}, kind)
				var at []float32
				for range places {
					at = append(at, coordinate(layout.Size.W).Draw(t, "x"), coordinate(layout.Size.H).Draw(t, "y"))
				}
				out := func(reads int) operand { return writing(plan.BytesLayout(16 * reads * places)) }
				picture := reading(layout, noise(layout, rapid.Uint64().Draw(t, "seed")))
				s := rapid.SampledFrom(everySampling()).Draw(t, "sampler")
				normalized := plan.Arg{Source: plan.FromBytes, Bytes: make([]byte, 4)}
				if s.Normalized {
					normalized.Bytes[0] = 1
				}
				w.checkSameResult(t, true, row("given", places), out(3), picture, floats(at), operand{Arg: plan.Arg{Source: plan.FromSampler, Sampling: s}}, operand{Arg: normalized})
				w.checkSameResult(t, true, row("fixed", places), out(2*len(everySampling())), picture, floats(at))
			})
		})
	}
}

func TestLoweredWritesKeepTheirMeaning(t *testing.T) {
	// One launch writes all the formats, which also tests the variant that has to tell them apart at run time.
	var params, body string
	for i, kind := range everyType {
		texel := pixel.Format{Channels: 4, Type: kind}.Texel()
		params += fmt.Sprintf(", write_only image2d_t m%d", i)
		body += fmt.Sprintf("write_image%s(m%d, p, %s);\n", texel, i, map[string]string{"f": "c", "ui": "as_uint4(n)", "i": "n"}[texel])
	}
	w := newLoweringTester(t, "kernel void put(global const float4 *values"+params+") {\n"+
		"int i = get_global_id(0); int2 p = (int2)(i % 6, i / 6) - 1; float4 c = values[i]; int4 n = convert_int4_sat(c * 255.0f);\n"+body+"}")
	ties := rapid.Custom(func(t *rapid.T) float32 {
		white := rapid.SampledFrom([]int{127, 255, 32767, 65535}).Draw(t, "white")
		return (float32(rapid.IntRange(-white-2, white+2).Draw(t, "level")) + 0.5) / float32(white)
	})
	odd := rapid.SampledFrom([]float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))})
	values := rapid.SliceOfN(rapid.OneOf(ties, rapid.Float32Range(-2, 2), rapid.Float32(), odd), 4*30, 4*30)
	rapid.Check(t, func(t *rapid.T) {
		operands := []operand{floats(values.Draw(t, "values"))}
		for _, kind := range everyType {
			operands = append(operands, writing(imageOf(pixel.Size{W: 4, H: 3}, kind)))
		}
		w.checkSameResult(t, true, row("put", 30), operands...)
	})
}
