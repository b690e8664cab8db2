package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// checkCopies fails unless a kernel gives back its input. A kernel with "mixed" in its name gets the picture twice.
func checkCopies(t *testing.T, path string) {
	dir, picture := sampleFolder(t)
	line := "render -i in.png -o out.png"
	if strings.Contains(filepath.Base(path), "mixed") {
		line += " -i in.png"
	}
	launch(t, dir, line, "-k", path).exits(t, 0)
	if !bytes.Equal(readImage(t, dir+"/out.png").Pix, picture.Pix) {
		t.Error("the result is not the input")
	}
}

func TestSharedBindingCasesCopyTheirInput(t *testing.T) {
	testkit.Slow(t, "it builds each kernel")
	paths, _ := filepath.Glob(filepath.Join(testkit.Root(t), "..", "shared", "cases", "binding", "*.cl"))
	if paths == nil {
		t.Skip("there is no ../shared/cases/binding beside the checkout")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkCopies(t, path) })
	}
}

func TestKernelsAreBoundAfterPreprocessing(t *testing.T) {
	testkit.Slow(t, "it builds each kernel")
	const place = "int2 at = (int2)(get_global_id(0), get_global_id(1));"
	for name, text := range map[string]string{
		"computed channels": `enum { COLOURS = 3, SAMPLES = COLOURS + sizeof(char) };
			kernel void k(global const uchar *in, global uchar *out, int width) {
				int first = SAMPLES * (get_global_id(0) + width * get_global_id(1));
				for (int i = first; i < first + SAMPLES; i++) out[i] = in[i];
			}`,
		"a computed dimension": `#define AXIS (2 - 2)
			kernel void k(global const uchar4 *in, global uchar4 *out) { out[get_global_id(AXIS)] = in[get_global_id(AXIS)]; }`,
		"a default for each device": `float4 k(float4 c,
			#ifdef __IMAGE_SUPPORT__
				// @default 1
			#else
				// @default 0
			#endif
				float gain) { return gain * c; }`,
		"a macro that is not chosen": `#if __OPENCL_VERSION__ < 100
			#define GET(m) convert_float4(read_imagei(m, at))
			kernel void ancient(global int *unused) {}
			#else
			#define GET(m) read_imagef(m, at)
			#endif
			kernel void k(read_only image2d_t in, write_only image2d_t out) { ` + place + ` write_imagef(out, at, GET(in)); }`,
		"mixed reads in helpers": `float4 levels(image2d_t m, int2 at) { return convert_float4(read_imageui(m, at)) / 255; }
			float4 darker(image2d_t whole, image2d_t real, int2 at) { return min(levels(whole, at), read_imagef(real, at)); }
			kernel void k(image2d_t first, image2d_t second, write_only image2d_t out) { ` + place + ` write_imagef(out, at, darker(second, first, at)); }`,
	} {
		t.Run(name, func(t *testing.T) { checkCopies(t, testkit.Write(t, t.TempDir(), name+".cl", text)) })
	}
}

func TestFusedFunctionsKeepTheirOwnNames(t *testing.T) {
	testkit.Slow(t, "it builds three programs")
	dir, picture := sampleFolder(t)
	const text = `#define SCALE AMOUNT
enum { x = 1 };
typedef struct { float x; } S;
struct Inner { int w; };
constant S w = {.x = SCALE};
float4 f(float4 c) { constant S *s = &w; return c * s->x * (x + 0 * c.x + 0 * c.w); }`
	testkit.Write(t, dir, "up.cl", strings.Replace(text, "AMOUNT", "2", 1))
	testkit.Write(t, dir, "down.cl", strings.Replace(text, "AMOUNT", "0.5f", 1))
	var report struct{ Fused [][]string }
	launch(t, dir, "render -i in.png -k up.cl -k down.cl -o out.png --json").exits(t, 0).decodeJSON(t, &report)
	if len(report.Fused) != 1 || !bytes.Equal(readImage(t, dir+"/out.png").Pix, picture.Pix) {
		t.Errorf("the fused nodes are %q, or the result is not the input", report.Fused)
	}
}

func TestWithoutClang(t *testing.T) {
	testkit.Slow(t, "it runs the doctor")
	dir, _ := sampleFolder(t)
	testkit.Must(t, os.Mkdir(dir+"/bin", 0o700))
	testkit.Must(t, os.Symlink(testkit.Need(t, "ld"), dir+"/bin/ld")) // PoCL links each kernel.
	noClang := "KERNELSCOPE_CLANG= PATH=" + dir + "/bin "
	testkit.Write(t, dir, "my.cl", "// "+dir+"\n"+gainKernel)

	const render = "render -i in.png -k my.cl -k invert -o out.png"
	launch(t, dir, noClang+render).exits(t, 1).said(t, "my.cl", "apt install clang")
	launch(t, dir, render).exits(t, 0)
	launch(t, dir, noClang+render).exits(t, 0)
	launch(t, dir, noClang+"list").exits(t, 0)

	for environment, want := range map[string]string{noClang: "absent", "": "pass"} {
		var report struct {
			Clang   struct{ Outcome string }
			Verdict struct{ Route string }
		}
		launch(t, dir, environment+"doctor --json").exits(t, 0).decodeJSON(t, &report)
		if report.Clang.Outcome != want || report.Verdict.Route == "" {
			t.Errorf("with %q the doctor reports %+v", environment, report)
		}
	}
}
