package compute

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/internal/testkit"
)

// twoWays runs one program's kernels as written and lowered.
type twoWays struct {
	*Context
	program *Program
}

func newTwoWays(t *testing.T, text string) twoWays {
	t.Helper()
	c := open(t)
	if !c.Device.WorksInPlace() {
		t.Skipf("nothing is lowered on %s", c.Device.Name)
	}
	p, err := c.Compile(source.FromText("k.cl", text))
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	return twoWays{c, p}
}

// operand is an argument, and if it is memory what that starts with.
type operand struct {
	plan.Arg
	layout plan.Layout
	data   []byte
}

func imageOf(size pixel.Size, t pixel.Type) plan.Layout {
	return plan.Layout{Size: size, Format: pixel.Format{Channels: 4, Type: t}}
}

func reading(layout plan.Layout, data []byte) operand {
	return operand{plan.Arg{Type: signature.Type{Const: true}}, layout, data}
}

func writing(layout plan.Layout) operand { return operand{layout: layout} }

func floats(values []float32) operand {
	data, _ := binary.Append(nil, binary.NativeEndian, values)
	return reading(plan.BytesLayout(len(data)), data)
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// launch runs a step once, and returns what it has written and whether it was lowered.
func (w twoWays) launch(t fataler, lowering string, step plan.Step, operands []operand) (written []byte, lowered bool) {
	must := func(err error) {
		if err != nil {
			t.Fatalf("%s: %v", step.Kernel, err)
		}
	}
	w.lowering = lowering
	var memory []*Memory
	for _, o := range operands {
		if o.Source == plan.FromResource {
			mem, err := w.Allocate(o.layout, cl.ReadWrite)
			must(err)
			m := Adopt(mem, o.layout, nil)
			defer m.Close()
			if o.Index, memory = len(memory), append(memory, m); o.data != nil {
				must(w.Write(m, o.data))
			} else {
				must(w.Write(m, bytes.Repeat([]byte{0x5a}, o.layout.Bytes())))
				step.Clear = append(step.Clear, o.Index)
			}
		}
		step.Args = append(step.Args, o.Arg)
	}
	r, err := w.NewRunner([]plan.Step{step}, func(int) (*Program, error) { return w.program, nil })
	must(err)
	defer r.Close()
	must(r.RunToEnd(memory, new(plan.Values)))
	for _, n := range step.Clear {
		data := make([]byte, memory[n].layout.Bytes())
		must(w.Read(memory[n], 0, data))
		written = append(written, data...)
	}
	return written, r.Lowered(0)
}

// agree fails unless both ways write the same bytes, and the second is lowered or not as wanted.
func (w twoWays) agree(t fataler, wantLowered bool, step plan.Step, operands ...operand) []byte {
	t.Helper()
	want, offLowered := w.launch(t, "off", step, operands)
	got, lowered := w.launch(t, "always", step, operands)
	if offLowered || lowered != wantLowered {
		t.Fatalf("%s: lowered is %v when off and %v when on", step.Kernel, offLowered, lowered)
	}
	for i := range want {
		if at := i &^ 15; got[i] != want[i] {
			t.Fatalf("%s: from byte %d it writes % x, and as written % x", step.Kernel, at, got[at:min(at+16, len(got))], want[at:min(at+16, len(got))])
		}
	}
	return got
}

func row(kernel string, n int) plan.Step {
	return plan.Step{Kernel: kernel, Dims: 1, Global: [2]int{n, 1}, Local: [2]int{1, 1}}
}

var everyType = []pixel.Type{
	pixel.UNorm8, pixel.UNorm16, pixel.Half, pixel.Float, pixel.SNorm8, pixel.SNorm16, pixel.Uint8, pixel.Uint16, pixel.Uint32, pixel.Int8, pixel.Int16, pixel.Int32,
}

// noise is any finite pixels. Wide integers stay where a float holds them, since a filter's sum past their range is undefined.
func noise(layout plan.Layout, seed uint64) (data []byte) {
	r, order := rand.New(rand.NewPCG(seed, 0)), binary.NativeEndian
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
		s := pixel.Sampling{Normalized: n&1 != 0, Linear: n&2 != 0, Outside: pixel.Outside(n / 4)}
		if s.Normalized || s.Outside != pixel.Repeat && s.Outside != pixel.Mirror {
			all = append(all, s)
		}
	}
	return all
}

// samplingKernels read at given places, and store the bits that they get. The last has every sampler as a constant.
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

// coordinate favours the edges and middles of pixels, and their nearest floats.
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
			w := newTwoWays(t, samplingKernels(format.Texel()))
			rapid.Check(t, func(t *rapid.T) {
				layout := imageOf(pixel.Size{W: rapid.IntRange(1, 19).Draw(t, "width"), H: rapid.IntRange(1, 11).Draw(t, "height")}, kind)
				var at []float32
				for range places {
					at = append(at, coordinate(layout.Size.W).Draw(t, "x"), coordinate(layout.Size.H).Draw(t, "y"))
				}
				out := func(reads int) operand { return writing(plan.BytesLayout(16 * reads * places)) }
				picture, s := reading(layout, noise(layout, rapid.Uint64().Draw(t, "seed"))), rapid.SampledFrom(everySampling()).Draw(t, "sampler")
				normalized := plan.Arg{Source: plan.FromBytes, Bytes: make([]byte, 4)}
				if s.Normalized {
					normalized.Bytes[0] = 1
				}
				w.agree(t, true, row("given", places), out(3), picture, floats(at), operand{Arg: plan.Arg{Source: plan.FromSampler, Sampling: s}}, operand{Arg: normalized})
				w.agree(t, true, row("fixed", places), out(2*len(everySampling())), picture, floats(at))
			})
		})
	}
}

func TestLoweredWritesKeepTheirMeaning(t *testing.T) {
	// All formats in one launch, which is also the variant that tells them apart as it runs.
	var params, body string
	for i, kind := range everyType {
		texel := pixel.Format{Channels: 4, Type: kind}.Texel()
		params += fmt.Sprintf(", write_only image2d_t m%d", i)
		body += fmt.Sprintf("write_image%s(m%d, p, %s);\n", texel, i, map[string]string{"f": "c", "ui": "as_uint4(n)", "i": "n"}[texel])
	}
	w := newTwoWays(t, "kernel void put(global const float4 *values"+params+") {\n"+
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
		w.agree(t, true, row("put", 30), operands...)
	})
}

func TestWhatCanBeLoweredAndWhatCannot(t *testing.T) {
	const (
		head = "kernel void k(write_only image2d_t dst, read_only image2d_t a, read_only image2d_t b) { int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
		sum  = head + "write_imagef(dst, p, read_imagef(a, p) + read_imagef(b, p) / 8); }"
	)
	for name, c := range map[string]struct {
		text    string
		lowered bool
	}{
		"two formats": {sum, true},
		"queries": {head + `write_imagef(dst, p, (float4)(get_image_width(a), get_image_height(dst), get_image_channel_order(a),
			get_image_channel_data_type(a) * get_image_channel_data_type(b))); }`, true},
		"helpers and loops": {`float4 tap(__read_only image2d_t m, sampler_t s, float2 p) { return read_imagef(m, s, p); }` + head + `
			const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR; float4 c = 0;
			for (int y = -1; y <= 1; y++) for (int x = 0; x < 3; ++x) c += read_imagef(a, s, p + (int2)(x, y)) * sin((float4)(x, y, p.x, 1)) * cos(0.3f * p.y);
			write_imagef(dst, p, c + tap(b, s, 0.7f * convert_float2(p))); }`, true},
		"local memory": {head + `local float4 tile[64]; int i = get_local_id(0) + 8 * get_local_id(1); tile[i] = read_imagef(a, p);
			barrier(CLK_LOCAL_MEM_FENCE); write_imagef(dst, p, tile[63 - i]); }`, true},
		"undefined samplers": {head + `const sampler_t s = CLK_ADDRESS_CLAMP, r = CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
			write_imagef(dst, p, read_imagef(a, s, (float2)(0.5f)) + read_imagef(a, r, p) + (p.x & 1) * read_imagef(a, r, 0.3f * convert_float2(p))); }`, true},
		"a name of the prelude": {"typedef int kernelscope_flat;\n" + sum, false},
		"macros undone":         {"#undef image2d_t\n#undef write_only\n" + sum, false},
		"a written 3D image":    {"#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\nvoid f(write_only image3d_t m) { write_imagef(m, (int4)(0), (float4)(1)); }\n" + sum, false},
	} {
		t.Run(name, func(t *testing.T) {
			size := pixel.Size{W: 64, H: 40}
			a, b := imageOf(size, pixel.UNorm8), imageOf(size, pixel.Half)
			got := newTwoWays(t, c.text).agree(t, c.lowered, plan.Step{Kernel: "k", Dims: 2, Global: [2]int{size.W, size.H}, Local: [2]int{8, 8}},
				writing(imageOf(size, pixel.Float)), reading(a, noise(a, 1)), reading(b, noise(b, 2)))
			if slices.Max(got) == 0 {
				t.Error("it wrote nothing")
			}
		})
	}
}

func TestOnlyEnoughWorkIsLowered(t *testing.T) {
	w := newTwoWays(t, "kernel void k(write_only image2d_t dst) { write_imagef(dst, (int2)(get_global_id(0), 0), (float4)(1)); }")
	// Once the variant is built, any launch has it.
	for _, c := range []struct {
		side    int
		lowered bool
	}{{64, false}, {1024, false}, {2048, true}, {64, true}} {
		if _, lowered := w.launch(t, "", row("k", 4), []operand{writing(imageOf(pixel.Size{W: c.side, H: c.side}, pixel.UNorm8))}); lowered != c.lowered {
			t.Errorf("with a side of %d, lowered is %v", c.side, lowered)
		}
	}
}
