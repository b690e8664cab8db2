package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// These two files use the same names for different things, which fusion must keep apart.
const (
	liftFunction = `#define AMOUNT 0.25f
typedef struct { float by; } step_t;
enum { TWICE = 2, OTHER };
constant float weights[2] = {0.5f, 1.0f}, spare = 0;
float helper(float v, step_t s) { return v * weights[0] + s.by; }

float4 shade(float4 c, float shade /* @default 1 */) {
    step_t s = {AMOUNT * shade + spare};
    return (float4)(helper(c.x, s), c.y * TWICE, c.zw);
}`
	dropFunction = `#ifndef AMOUNT
#define AMOUNT 0.125f
#endif
typedef float step_t;
enum { TWICE = 3 };
constant float weights[1] = {-1.0f};
static inline float3 helper(float3 v) { return v + weights[0] * AMOUNT; }

float3 shade(float3 rgb, step_t by /* @default 1 */, constant float *list /* @default 0,0.5 */) {
    return helper(rgb) * by / TWICE + list[1];
}`
)

func TestPerPixelFunctionsGetWhatTheyName(t *testing.T) {
	dir, in := sampleFolder(t)
	testkit.Write(t, dir, "f.cl", `
float4 where(int2 p, float2 uv, int2 size, int x, int y, int frame) { return (float4)(p.x + y, uv.y, size.x - x, frame + 1); }
float3 beside(float4 a, float3 b, float4 tint, bool swap) { return (swap ? b : a.xyz) + 0 * tint.xyz; }
// @tile 4x1
float4 mirror(read_only image2d_t dst, int2 p, int width) { return read_imagef(dst, (int2)(width - 1 - p.x, p.y)); }`)
	for flags, want := range map[string]func(x, y int) [4]float32{
		"-k f.cl:where": func(x, y int) [4]float32 {
			return [4]float32{float32(x + y), (float32(y) + 0.5) / 19, float32(37 - x), 1}
		},
		"-k f.cl": func(x, y int) [4]float32 { return in.At(36-x, y) },
		"-i in.png --data 2 -k invert -k f.cl:beside --set swap=1": in.At,
	} {
		renderJSON(t, dir, "render -i in.png --data 1 --depth 32f -o out.tif "+flags)
		if err := testkit.Compare(readImage(t, dir+"/out.tif"), 1e-6, want); err != nil {
			t.Errorf("%s: %v", flags, err)
		}
	}

	launch(t, dir, "render -i in.png -k f.cl:other -o out.tif").exits(t, 1).
		said(t, `no per-pixel function "other"; it has where, beside, mirror`)
	testkit.Write(t, dir, "f.cl", "\ufefffloat4 f(float4 c) {\r\n\r\n    return f(c, 1);\r\n}")
	launch(t, dir, "render -i in.png -k f.cl -o out.tif").exits(t, 1).said(t, "f.cl:3:")
}

func TestTheCompilerChoosesAmongFunctionsUnderAnIf(t *testing.T) {
	dir, in := sampleFolder(t)
	testkit.Write(t, dir, "f.cl", `float4 plain(float4 c) { return c; }
#if LEVEL == 1
float4 f(float4 c, float k /* @default 0.25 */) { return (float4)(c.xyz * k, c.w); }
#elif LEVEL == 2
float3 f(float3 c, float k /* @default 0.5 */) {
#ifdef WRONG
    return wrong;
#endif
    return c * k;
}
#elif LEVEL == 3
float4 f(float4 c
#ifdef MORE
    , float more
#endif
) { return c; }
#endif
#if 0
float4 draft(float4 c) { return 0; }
#endif`)
	const line = "render -i in.png --data 1 --depth 32f -o out.tif -k f.cl -k invert -D LEVEL="
	for level, gain := range []float32{1, 0.25, 0.5} {
		if r := renderJSON(t, dir, fmt.Sprint(line, level)); len(r.Fused) != 1 {
			t.Errorf("level %d fused %v", level, r.Fused)
		}
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.tif"), 1e-6, func(x, y int) [4]float32 {
			c := in.At(x, y)
			return [4]float32{1 - gain*c[0], 1 - gain*c[1], 1 - gain*c[2], c[3]}
		}))
	}
	launch(t, dir, line+"2 -D WRONG").exits(t, 1).said(t, "f.cl:7:")
	launch(t, dir, line+"3 -D MORE --set more=1").exits(t, 0)
	launch(t, dir, line+"3 --set more=1").exits(t, 2).said(t, "more")
}

func TestChainsOfFunctionsFuse(t *testing.T) {
	dir, in := sampleFolder(t)
	testkit.Write(t, dir, "lift.cl", liftFunction)
	testkit.Write(t, dir, "drop.cl", dropFunction)
	const line = "render -i in.png --data 1 --depth 32f -o out.tif --trace t.json " +
		"-k lift.cl -k invert -k drop.cl -k lift.cl -k my.cl -k invert --set 4.shade=2 --set by=6"
	for prefix, fused := range map[string]string{"": "[[shade invert shade shade]]", "KERNELSCOPE_FUSE=off": "[]"} {
		r := renderJSON(t, dir, prefix+" "+line)
		if got := fmt.Sprint(r.Fused); got != fused || len(r.Warnings) > 0 {
			t.Errorf("%s fused %s, want %s; warnings %q", prefix, got, fused, r.Warnings)
		}
		for node, runs := range r.Runs {
			if runs != 1 {
				t.Errorf("%s ran %d times", node, runs)
			}
		}

		// The trace must have either the separate launches or the fused launch.
		trace := testkit.Read(t, dir+"/t.json")
		if strings.Contains(trace, `"shade"`) == strings.Contains(trace, `"fused_shade_invert_shade_shade"`) {
			t.Errorf("%s the launches are\n%s", prefix, trace)
		}

		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.tif"), 1e-5, func(x, y int) [4]float32 {
			c := in.At(x, y)
			c[0] = c[0]/2 + 0.25
			c[1] *= 2
			for i := range 3 {
				c[i] = (1-c[i]-0.125)*2 + 0.5
			}
			return [4]float32{1 - (c[0]/2 + 0.5), 1 - 2*c[1], 1 - c[2], c[3]}
		}))
	}
}

func TestFunctionsThatClashAreNotFused(t *testing.T) {
	dir, in := sampleFolder(t)
	testkit.Write(t, dir, "odd.cl", "enum sign { PLUS = 1 };\nfloat4 odd(float4 c) { return c * sign((float)PLUS); }")
	if r := renderJSON(t, dir, "render -i in.png -k invert -k odd.cl -k invert -o out.png"); len(r.Fused) > 0 {
		t.Errorf("fused %v", r.Fused)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 0, in.At))
}

func TestFunctionRunsBesideAnIncludeForTheHost(t *testing.T) {
	dir, picture := sampleFolder(t)
	const function = "float3 f(float3 c) { return 1 - c; }\n"
	testkit.Write(t, dir, "my.cl", "#ifndef __OPENCL_VERSION__\n#include <math.h>\n#endif\n"+function)
	launch(t, dir, "render -i in.png -k my.cl -k my.cl -k my.cl -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
	testkit.Write(t, dir, "my.cl", "#include \"gone.h\"\n"+function)
	launch(t, dir, "render -i in.png -k my.cl -o out.png").exits(t, 1).said(t, "my.cl:1", "gone.h")
}

func TestAPerPixelFileIncludesFromTheCurrentFolder(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "white.h", "#define WHITE 1.0f\n")
	testkit.Write(t, dir, "kernels/negative.cl", "#include \"white.h\"\nfloat3 negative(float3 c) { return WHITE - c; }\n")
	launch(t, dir, "render -i in.png -k kernels/negative.cl -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
}
