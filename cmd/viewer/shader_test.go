package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/internal/testkit"
)

func examplePath(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(testkit.Root(t), "examples", name)
}

func TestVignetteIsTheSameInEveryLanguage(t *testing.T) {
	dir, _ := sampleFolder(t)
	const line = "render -i in.png --set strength=0.8 --set tint=1,0.5,0.25,1 --depth 32f -o "
	launch(t, dir, line+"cl.exr -k", examplePath(t, "vignette.cl")).exits(t, 0)
	want := readImage(t, dir+"/cl.exr")
	same := func(t *testing.T, shader string) {
		launch(t, dir, line+"gl.exr -k", shader).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/gl.exr"), 1e-6, want.At))
	}
	t.Run("GLSL", func(t *testing.T) { same(t, examplePath(t, "vignette.comp")) })
	t.Run("SPIR-V", func(t *testing.T) {
		runTool(t, dir, "glslangValidator", "-G -g --auto-map-locations --auto-map-bindings",
			examplePath(t, "vignette.comp"), "-o", "vignette.spv")
		same(t, "vignette.spv")
	})
}

func TestShaderIsTimedOnTheGLTrack(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "tick.comp", `#version 460
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba32f) uniform image2D picture;
uniform int frame;
void main() { ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(picture, p, imageLoad(picture, p) + vec4(frame, 0, 0, 0)); }
`)
	testkit.Write(t, dir, "p.toml", `version = 1
[inputs]
photo = 'in.png'
[[nodes]]
kernel = 'my.cl'
[[nodes]]
kernel = 'tick.comp'
repeat = 2
`)

	report := launch(t, dir, "render p.toml --frames 3 -o out%d.png --trace t.json --json").exits(t, 0).report(t)
	s := report.Shaders
	if len(s) != 1 || s[0].Node != "tick" || s[0].GL != report.GL || s[0].Dispatches != 6 ||
		s[0].Time <= 0 || s[0].Converting <= 0 || report.Runs["tick"] != 3 {
		t.Errorf("the report is %+v", report)
	}

	tracks := readTrace(t, dir+"/t.json")
	has := func(track, name string) bool {
		return slices.ContainsFunc(tracks[track], func(s tracedSpan) bool { return s.Name == name })
	}
	if !has(engine.GLTrack, "tick") || !has(engine.GLTrack, "convert") ||
		has(engine.OpenCLTrack, "tick") || !has(engine.OpenCLTrack, "brighten") {
		t.Errorf("the trace is %+v", tracks)
	}
}

// Unless a route is forced, a CPU device bypasses GL for the pictures that GL does not need. A shader's input and
// output must still reach GL.
func TestShaderAtEitherEndOfAChain(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "v.comp", testkit.Read(t, examplePath(t, "vignette.comp")))
	for _, chain := range []string{"-k v.comp -k invert", "-k invert -k v.comp", "-k invert -k v.comp -k copy --check"} {
		for _, files := range []string{"-i in.png -o out-in.png ", "--each in.png -o out-{name}.png "} {
			launch(t, dir, "render --set strength=0 "+files+chain).exits(t, 0)
			testkit.Must(t, testkit.Compare(readImage(t, dir+"/out-in.png"), 1e-6, testkit.Inverted(picture)))
			testkit.Must(t, os.Remove(dir+"/out-in.png"))
		}
	}
}

func TestInspectShowsAShadersUniforms(t *testing.T) {
	p := launch(t, "", "inspect --set strength=0.25", examplePath(t, "vignette.comp")).exits(t, 0)
	page := strings.Join(strings.Fields(p.stdout.String()), " ")
	for _, want := range []string{
		"a compute shader that GL runs", "groups of 32x8", "src sampler2D input:1",
		"strength float control its annotation 0.25, range 0 to 1", "Shaders were built on",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("%q is not in: %s", want, page)
		}
	}
}

func TestBadShaders(t *testing.T) {
	dir, _ := sampleFolder(t)
	vignette := testkit.Read(t, examplePath(t, "vignette.comp"))
	for _, c := range []struct{ name, text, flags, want string }{
		{"a.comp", strings.TrimPrefix(vignette, "#version 430"), "", "a.comp:1: a shader needs a version"},
		{"a.comp", "#version 430\nvoid main() {}", "", "a.comp:1: a compute shader needs the size of its work-group"},
		{"b.comp", strings.Replace(vignette, "layout(", "#define UNUSED layout(", 1), "", "b.comp does not build on"},
		{"c.comp", vignette, "--local 8x8", "--local is 8x8, and its local_size is 32x8"},
		{"d.comp", strings.Replace(vignette, "src;", "src; // @sampler blurry", 1), "", `d.comp:6: @sampler: "blurry"`},
		{"e.spv", vignette, "", "e.spv: it does not start with SPIR-V's magic number"},
	} {
		testkit.Write(t, dir, c.name, c.text)
		launch(t, dir, "render -i in.png -o out.png -k "+c.name+" "+c.flags).exits(t, 1).said(t, c.want)
	}
}

func TestWindowRunsAShader(t *testing.T) {
	t.Run("auto", func(t *testing.T) { checkWindowRunsAShader(t, "") })
	t.Run("emulated", func(t *testing.T) {
		testkit.NeedEmulation(t)
		checkWindowRunsAShader(t, "--route share --emulate")
	})
}

func checkWindowRunsAShader(t *testing.T, flags string) {
	dir := quartersFolder(t)
	flat := strings.Replace(testkit.Read(t, examplePath(t, "vignette.comp")), "= 0.5;", "= 0.0;", 1)
	testkit.Write(t, dir, "my.comp", flat)
	u := openWindow(t, dir, "in.png -k my.cl -k my.comp -k copy "+flags)
	u.seesQuarters("the picture", red, green, blue)
	testkit.Write(t, dir, "my.comp", strings.Replace(flat, "c.rgb", "c.bgr", 1))
	u.seesQuarters("red and blue swapped", blue, green, red)
	testkit.Write(t, dir, "my.comp", strings.Replace(flat, "c.rgb", "e.rgb", 1))
	u.seesAnError(true)
	u.seesInLog("my.comp:16:")
	u.quits()
}
