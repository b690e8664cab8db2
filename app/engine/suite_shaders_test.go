package engine

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// startShader starts a chain of one shader, and adds the words in more to the chain. It supplies the shader's version
// and work-group size. In body, p is the pixel.
func startShader(e *Engine, declarations, body, more string, pictures ...*pixel.Image) *chainTest {
	text := "#version 430\nlayout(local_size_x = 8, local_size_y = 8) in;\n" + declarations +
		"\nvoid main() {\nivec2 p = ivec2(gl_GlobalInvocationID.xy);\n" + body + "\n}\n"
	src, _ := source.Options{}.LoadText("my.comp", text)
	return startChainWith(e, map[string]*source.Source{"my.comp": src}, "my.comp "+more, pictures...)
}

// scaled is the reference for scale.comp, which multiplies green and blue.
func scaled(by float32, was func(x, y int) rgba) func(x, y int) rgba {
	return func(x, y int) rgba {
		c := was(x, y)
		return rgba{c[0], c[1] * by, c[2] * by, c[3]}
	}
}

// shadersAmongKernels detects stale data on the way to OpenCL or back, and counts the handovers between GL and OpenCL.
func shadersAmongKernels(e *Engine) error {
	for _, c := range []struct {
		chain     string
		handovers int
		scale     float32
	}{
		{"counter scale.comp", 1, 0.5},
		{"scale.comp scale.comp counter", 1, 0.25},
		{"scale.comp counter scale.comp invert invert scale.comp", 2, 0.125},
		{"counter swap_bytes swap_bytes scale.comp swap_bytes swap_bytes factor=1", 2, 1},
		{"counter scale.comp scale.comp format:rgba8ui 2.factor=1 3.factor=1", 2, 1},
	} {
		picture := pixel.Pattern(pixel.Size{W: 301, H: 97}, pixel.RGBA8, 2)
		before := e.Bridge.Handovers()
		t := startChain(e, c.chain, picture)
		const frames = 9
		for frame := range frames {
			if frame%4 == 3 {
				picture = pixel.Pattern(picture.Size, pixel.RGBA8, frame)
				t.do(func() error { return t.InputTexture(0).Write(picture) })
			}
			t.run(frame)
			if frame%3 != 1 {
				t.expect(byteStep, scaled(c.scale, counterResult(picture, frame)))
			}
		}
		if n := e.Bridge.Handovers() - before; t.err != nil || n != frames*c.handovers {
			return errors.Join(t.err, fmt.Errorf("%s: %d frames took %d acquires", c.chain, frames, n))
		}
	}
	return nil
}

func onlyChangedShadersRun(e *Engine) error {
	e.Mode = Mode{Rerun: ChangedNodes, Controls: LiveControls}
	defer func() {
		e.Mode = Mode{}
		e.OnShaderTimed = nil
	}()
	runs := map[int]int{}
	e.OnShaderTimed = func(timing ShaderTiming) { runs[timing.Node]++ }

	m := pixel.Pattern(oddSize, pixel.RGBA32F, 3)
	t := startChain(e, "scale.comp copy scale.comp", m).run(0).run(1).expect(floatStep, scaled(0.25, m.At))
	t.do(func() error { return t.set("3.factor=4") }).run(2).expect(floatStep, scaled(2, m.At))
	e.shaderRun.stopwatch.Collect(true)
	if t.err == nil && (runs[0] != 1 || runs[2] != 2) {
		return fmt.Errorf("by node, the shaders ran %v times", runs)
	}
	return t.err
}

// shaderFormats passes a picture through each format that a shader's image can declare.
func shaderFormats(e *Engine, api string) error {
	m := pixel.Pattern(oddSize, pixel.RGBA8, 4)
	// For each format, steps has the tolerance of each channel, and channels the number of channels.
	steps := map[string]rgba{
		"r11f_g11f_b10f": {1.0 / 128, 1.0 / 128, 1.0 / 64},
		"rgb10_a2":       {1e-3, 1e-3, 1e-3, 1.0 / 3},
		"rgb10_a2ui":     {0, 0, 0, 1.0 / 3},
	}
	channels := map[string]int{"r11f_g11f_b10f": 3, "rgb10_a2": 4, "rgb10_a2ui": 4}
	for n, prefix := range map[int]string{1: "r", 2: "rg", 4: "rgba"} {
		for suffix, step := range map[string]float32{
			"32f": 0, "16f": 1.0 / 2048, "16": 0, "8": 0, "16_snorm": 1.0 / 32767, "8_snorm": 1.0 / 127,
			"32ui": 0, "16ui": 0, "8ui": 0, "32i": 0, "16i": 0, "8i": 0,
		} {
			steps[prefix+suffix] = rgba{step, step, step, step}
			channels[prefix+suffix] = n
		}
	}

	for format, step := range steps {
		kind := ""
		white := 1
		if strings.HasSuffix(format, "ui") {
			kind = "u"
			white = 255
		} else if strings.HasSuffix(format, "i") {
			kind = "i"
			white = 255
		}

		// The first column's red is inverted, which comes out right only if white has the right value.
		t := startShader(e, fmt.Sprintf("layout(%s) uniform %simage2D src, dst;", format, kind),
			fmt.Sprintf("%svec4 c = imageLoad(src, p); if (p.x == 0) c.r = %d - c.r; imageStore(dst, p, c);", kind, white), api, m)
		t.withFloatOutput().run(0).checkResult(func(got *pixel.Image) error {
			for i := range oddSize.Pixels() * 4 {
				x := i / 4 % oddSize.W
				y := i / 4 / oddSize.W
				c := i % 4
				want := m.At(x, y)[c]
				if strings.HasSuffix(format, "8i") {
					want = min(want, 127.0/255)
				}
				if x+c == 0 {
					want = 1 - want
				}
				if c >= channels[format] {
					want = rgba{0, 0, 0, 1}[c]
				}
				overflows := strings.HasSuffix(format, "8i") && x+c == 0
				if !overflows && !(math.Abs(float64(got.At(x, y)[c]-want)) <= float64(step[c]+floatStep)) {
					return fmt.Errorf("channel %d of (%d, %d) is %g, not %g", c, x, y, got.At(x, y)[c], want)
				}
			}
			return nil
		})
		if t.err != nil {
			return fmt.Errorf("%s: %w", format, t.err)
		}
	}
	return nil
}

// shaderUniforms returns a case that checks every kind of uniform, first with its default and then with a set value.
func shaderUniforms(name string) func(e *Engine, api string) error {
	return func(e *Engine, api string) error {
		const always = " color=1,2,3 power=4 slope=5,6,7 mixer=1,2,3,4,5,6 knots=9,8,7,6 idle=1 "
		size := pixel.Size{W: 10, H: 1}
		for _, c := range []struct {
			settings string
			want     []rgba // by column
		}{
			{"", []rgba{
				{1.0 / 3, -3, 4, 255}, {1, 4, 5, 6}, {0.25, 0.5, 0.75, 0.125}, {1, 2, 3, 4}, {0.75, 5, 6, 7},
				{4, 5, 6, 2}, {9, 8, 7, 6}, {0, 0, 1, 1}, {2, 60, 10, 1}, {},
			}},
			{"third=2 shift=1,-1 mask=3 flip=off turn=6,5,4,3,2,1 taps=3,2,1 fine=9 lift=8 warp=1,2,3,4,5,6,7,8,9", []rgba{
				{2, 1, -1, 3}, {0, 3, 2, 1}, {3, 2, 1, 9}, {1, 2, 3, 4}, {8, 5, 6, 7},
				{4, 5, 6, 2}, {9, 8, 7, 6}, {7, 8, 9, 1}, {2, 60, 10, 1}, {},
			}},
		} {
			t := startChain(e, name+api+always+c.settings).withOutput(size, pixel.RGBA32F)
			t.run(60).expect(floatStep, func(x, _ int) rgba { return c.want[x] })
			if t.err != nil {
				return t.err
			}
		}
		return nil
	}
}

// strippedModule runs SPIR-V that has no names, so that a uniform is known only by its location.
func strippedModule(e *Engine, api string) error {
	a := pixel.Pattern(oddSize, pixel.RGBA8, 5)
	b := pixel.Pattern(oddSize, pixel.RGBA16, 77)
	t := startChain(e, "invert pair.spv location3=0.25"+api, a, b).withFloatOutput()
	return t.run(0).expect(1.0/4096, func(x, y int) (want rgba) {
		for c := range want {
			want[c] = 0.75*testkit.Inverted(a)(x, y)[c] + 0.25*b.At(x, y)[c]
		}
		return want
	}).err
}

func shaderSamplers(e *Engine, api string) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 6)
	for how, want := range map[string]func(x, y int) rgba{
		"@sampler nearest,repeat": func(x, y int) rgba { return m.At((x+3)%oddSize.W, y) },
		"@sampler nearest":        func(x, y int) rgba { return m.At(min(x+3, oddSize.W-1), y) },
		"": func(x, y int) (mixed rgba) {
			for c := range mixed {
				mixed[c] = 0.25*m.At(min(x+2, oddSize.W-1), y)[c] + 0.75*m.At(min(x+3, oddSize.W-1), y)[c]
			}
			return mixed
		},
	} {
		t := startShader(e, "uniform sampler2D src; // "+how+"\nwriteonly uniform image2D dst;",
			"imageStore(dst, p, texture(src, (p + vec2(3.25, 0.5)) / imageSize(dst)));", api, m)
		t.run(0).expect(filterStep, want)
		if t.err != nil {
			return fmt.Errorf("%q: %w", how, t.err)
		}
	}
	return nil
}

// shaderMemory covers what an image can hold when the shader starts: an input, zeros, the previous frame, or state.
func shaderMemory(e *Engine, api string) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 7)
	plus := func(n float32) func(x, y int) rgba {
		return mapped(m, func(c rgba) rgba { return rgba{c[0] + n, c[1], c[2], c[3]} })
	}
	const (
		inPlace = "layout(rgba32f) uniform image2D picture;"
		add     = "imageStore(picture, p, imageLoad(picture, p) + vec4(1, 0, 0, 0));"
	)
	errs := []error{
		startShader(e, inPlace, add, api, m).run(0).run(1).expect(floatStep, plus(1)).err,
		startShader(e, inPlace, add, "bind:picture=previous"+api, m).run(0).run(1).run(2).expect(floatStep, plus(3)).err,
	}
	repeated := startShader(e, inPlace, add, api)
	repeated.w.Nodes[0].Spec.Repeat.Number = 5
	errs = append(errs, repeated.withInputs(m).run(0).expect(floatStep, plus(5)).err)

	counting := startShader(e,
		"uniform sampler2D src; writeonly uniform image2D dst;\nlayout(r32ui) uniform uimage2D visits; // @bind state",
		"imageStore(dst, p, texelFetch(src, p, 0) + vec4(imageAtomicAdd(visits, p, 1u), 0, 0, 0));", api, m)
	errs = append(errs, counting.run(0).run(1).run(2).expect(floatStep, plus(2)).run(0).expect(floatStep, plus(0)).err)

	for _, format := range []string{"rgba32f", "rgba8"} {
		part := startShader(e, "layout("+format+") writeonly uniform image2D dst; uniform int span;",
			"if (p.x < span) imageStore(dst, p, vec4(1));", "span=30"+api)
		part.withOutput(oddSize, pixel.RGBA32F).run(0)
		part.do(func() error { return part.set("span=5") }).run(1).expect(0, func(x, _ int) rgba {
			if x < 5 {
				return rgba{1, 1, 1, 1}
			}
			return rgba{}
		})
		errs = append(errs, part.err)
	}
	return errors.Join(errs...)
}

// shaderMistakes checks that errors name their line.
func shaderMistakes(e *Engine) error {
	const out = "writeonly uniform image2D dst;"
	for _, c := range []struct{ declarations, body, message string }{
		{out, "imageStore(dst, p, oops);", "my.comp:6:"},
		{out + "\n#error not yet", "", "my.comp:4:"},
		{
			out + "\nuniform sampler3D table;", "imageStore(dst, p, texture(table, vec3(p, 0)));",
			"my.comp:4: table is of type sampler3D",
		},
		{"uniform sampler2D src;", "", "my.comp:4: the shader has no output"},
	} {
		if err := startShader(e, c.declarations, c.body, "").expectError(c.message); err != nil {
			return err
		}
	}
	return nil
}

// openCLModule runs OpenCL kernels in SPIR-V if the device accepts SPIR-V. On any other device, the error must say so.
func openCLModule(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA8, 8)
	t := startChain(e, "kernels.spv:brighten scale.comp kernels.spv:reorder gain=0.5 factor=1", m)
	if device := e.Bridge.CL.Device; device.ILVersions() == "" {
		return t.expectError("kernels.spv is an OpenCL kernel in SPIR-V 1.0, and " + device.Name + " takes no SPIR-V")
	}
	return t.run(0).expect(byteStep, mapped(m, func(c rgba) rgba { return rgba{c[2], c[1], c[0] / 2, c[3]} })).err
}
