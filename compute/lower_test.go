package compute

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// loweringTester runs the kernels of one program both as written and lowered.
type loweringTester struct {
	*Context
	program *Program
}

func newLoweringTester(t *testing.T, text string) loweringTester {
	t.Helper()
	c := openCPU(t)
	if !c.Device.WorksInPlace() {
		t.Skipf("nothing is lowered on %s", c.Device.Name)
	}
	p, err := c.Compile(source.FromText("k.cl", text))
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	return loweringTester{c, p}
}

// operand is a kernel's argument. If the argument is memory, data is its initial contents, or nil for an output.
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

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// launch runs a step once. It returns what the step has written, and whether the step ran lowered.
func (w loweringTester) launch(t fataler, lowering loweringMode, step plan.Step, operands []operand) (written []byte, lowered bool) {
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
			o.Index = len(memory)
			memory = append(memory, m)
			if o.data != nil {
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

// checkSameResult fails unless the step writes the same bytes with lowering off and on, and unless it really is lowered
// exactly when wantLowered is set. It returns those bytes.
func (w loweringTester) checkSameResult(t fataler, wantLowered bool, step plan.Step, operands ...operand) []byte {
	t.Helper()
	want, offLowered := w.launch(t, loweringOff, step, operands)
	got, lowered := w.launch(t, loweringAlways, step, operands)
	if offLowered || lowered != wantLowered {
		t.Fatalf("%s: lowered is %v when off and %v when on", step.Kernel, offLowered, lowered)
	}
	for i := range want {
		at := i &^ 15
		if got[i] != want[i] {
			t.Fatalf("%s: from byte %d it writes % x, and as written % x", step.Kernel, at, got[at:min(at+16, len(got))], want[at:min(at+16, len(got))])
		}
	}
	return got
}

func row(kernel string, n int) plan.Step {
	return plan.Step{Kernel: kernel, Dims: 1, Global: plan.Extent{n, 1}, Local: plan.Extent{1, 1}}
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
		"a choice of samplers": {`constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR, sharp = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
			float4 any_kind(read_only image2d_t m, sampler_t s, float2 q) {
				return get_image_channel_data_type(m) == CLK_UNSIGNED_INT8 ? convert_float4(read_imageui(m, s, q)) : read_imagef(m, s, q);
			}` + head + `float2 q = 0.7f * convert_float2(p); float4 c;
			if (p.y < 9) c = any_kind(a, smooth, q); else c = any_kind(a, sharp, q);
			write_imagef(dst, p, c); }`, true},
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
			a := imageOf(size, pixel.UNorm8)
			b := imageOf(size, pixel.Half)
			got := newLoweringTester(t, c.text).checkSameResult(t, c.lowered, plan.Step{Kernel: "k", Dims: 2, Global: plan.Extent{size.W, size.H}, Local: plan.Extent{8, 8}},
				writing(imageOf(size, pixel.Float)), reading(a, noise(a, 1)), reading(b, noise(b, 2)))
			if slices.Max(got) == 0 {
				t.Error("it wrote nothing")
			}
		})
	}
}

func TestOnlyEnoughWorkIsLowered(t *testing.T) {
	for _, c := range []struct {
		side   int
		cached bool
		want   []bool // by launch
	}{
		{side: 64, cached: true, want: []bool{false, false}},
		{side: 800, cached: true, want: []bool{false, true}},
		{side: 1024, cached: true, want: []bool{true}},
		{side: 2048, cached: false, want: []bool{false, true}},
	} {
		w := newLoweringTester(t, "kernel void k(write_only image2d_t dst) { write_imagef(dst, (int2)(get_global_id(0), 0), (float4)(1)); }")
		w.lowering = loweringAuto
		w.program.cached = c.cached
		layout := imageOf(pixel.Size{W: c.side, H: c.side}, pixel.UNorm8)
		step := row("k", 4)
		mem, err := w.Allocate(layout, cl.ReadWrite)
		testkit.Must(t, err)
		t.Cleanup(mem.Close)
		step.Args = []plan.Arg{{}}
		r, err := w.NewRunner([]plan.Step{step}, func(int) (*Program, error) { return w.program, nil })
		testkit.Must(t, err)
		t.Cleanup(r.Close)
		for n, want := range c.want {
			testkit.Must(t, r.RunToEnd([]*Memory{Adopt(mem, layout, nil)}, new(plan.Values)))
			if r.Lowered(0) != want {
				t.Errorf("%+v: launch %d is wrong", c, n)
			}
		}
	}
}
