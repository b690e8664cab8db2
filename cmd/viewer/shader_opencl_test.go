package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/testkit"
)

// quadToy has references, a global, helpers and a derivative. It makes a NaN on line 11, in the pixel at 2,5 of 8x8.
const quadToy = `#define HALF 0.5
const float TWO = 2. * 1.; float total = 0.;
uniform float gain = 2.; // @range 0 4
void bump(inout vec2 p, out float k) {
    p.x += 1.;
    k = mod(p.x, 2.); total += k;
}
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    float local; bump(uv, local);
    vec3 n = normalize(vec3(fragCoord - 2.5, 0));
    mat2 m = mat2(gain);
    fragColor = vec4(n.xy * m, fwidth(uv.x) + total, 1);
}
`

// untranslatable calls a function on line 5 that only GL has.
const untranslatable = `#version 430
layout(local_size_x = 8, local_size_y = 8) in;
writeonly uniform image2D dst; const ivec2 offsets[4] = ivec2[4](ivec2(0), ivec2(1), ivec2(2), ivec2(3));
uniform sampler2D src; // @bind previous
void main() { imageStore(dst, ivec2(gl_GlobalInvocationID.xy), textureGatherOffsets(src, vec2(0.5), offsets)); }
`

func shaderFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "toy.frag", quadToy)
	testkit.Write(t, dir, "gl.comp", untranslatable)
	return dir
}

func TestReportsSayWhichAPIRanAShader(t *testing.T) {
	t.Parallel()
	dir := shaderFolder(t)
	for _, api := range []workspace.ShaderAPI{workspace.GLShaders, workspace.OpenCLShaders} {
		flags := " --shaders " + string(api)
		summary := "a Shadertoy shader that " + api.Title() + " runs"
		p := launch(t, dir, "render -k toy.frag --size 8x8 -o out.png --json"+flags).exits(t, 0)
		p.said(t, summary)
		var report headless.Report
		p.decodeJSON(t, &report)
		if got := report.Shaders; len(got) != 1 || got[0].API != api || got[0].Form != "Shadertoy" || (got[0].Dispatches == 1) != (api == workspace.GLShaders) {
			t.Errorf("%s: the report has %+v", flags, got)
		}

		launch(t, dir, "bench -k toy.frag --size 8x8 --frames 1"+flags).exits(t, 0).said(t, summary)
		if page := launch(t, dir, "inspect toy.frag"+flags).exits(t, 0).stdout.String(); !strings.Contains(page, summary) || strings.Contains(page, "group") {
			t.Errorf("inspect%s printed:\n%s", flags, page)
		}
	}
}

func TestShaderOnGLIsNotChecked(t *testing.T) {
	t.Parallel()
	dir := shaderFolder(t)
	launch(t, dir, "render -k toy.frag --size 8x8 -o out.exr --check --shaders gl").exits(t, 0).said(t, "not checked: toy.frag", "--shaders gl")
	launch(t, dir, "debug -k toy.frag --size 8x8 --pixel 0,0 --shaders gl").exits(t, 2).said(t, "cannot be debugged", "--shaders gl")
	launch(t, dir, "render -k gl.comp --size 8x8 -o out.exr --check").exits(t, 0).said(t, "not checked: gl.comp", "gl.comp:5: cannot translate")
	launch(t, dir, "render -k gl.comp --size 8x8 -o out.exr --shaders opencl").exits(t, 1).said(t, "gl.comp:5: cannot translate")
}

func TestCheckSpeaksOfTheGLSL(t *testing.T) {
	t.Parallel()
	dir := shaderFolder(t)
	var report headless.Report
	launch(t, dir, "render -k toy.frag --size 8x8 -o out.exr --check --json").exits(t, 1).decodeJSON(t, &report)
	if len(report.Findings) != 1 || len(report.Warnings) > 0 {
		t.Fatalf("the check found %v, with the warnings %v", report.Findings, report.Warnings)
	}
	f := report.Findings[0]
	if f.Place != "toy.frag:11" || f.Column != 0 || len(f.Calls) > 0 || !strings.Contains(f.Message, "NaN in normalize,") || !slices.Equal(f.WorkItem, []int{2, 5}) {
		t.Errorf("the finding is %+v", f)
	}
}

func TestDebuggerSpeaksOfTheGLSL(t *testing.T) {
	t.Parallel()
	dir := shaderFolder(t)
	const watch = "vec2(fract(uv.s*2.5),mod(local,HALF)).gr+fragColor.rg+m[1].y*TWO/2."
	var report struct {
		Steps []struct {
			Line, Depth     int
			Values, Watches map[string]json.RawMessage
		}
	}
	launch(t, dir, "debug -k toy.frag --size 8x8 --pixel 3,5 --json --watch "+watch).exits(t, 0).decodeJSON(t, &report)

	var got []string
	for _, step := range report.Steps[1:] {
		line := fmt.Sprint(step.Line, " ", step.Depth)
		for _, name := range slices.Sorted(maps.Keys(step.Values)) {
			line += " " + name + ":" + withoutSpaces(string(step.Values[name]))
		}
		got = append(got, line)
	}
	want := []string{
		"9 0 uv:[0.4375,0.3125]",
		"10 0 local:0",
		"4 1 k:0 p:[0.4375,0.3125] total:0",
		"5 1 p:[1.4375,0.3125]",
		"6 1 k:1.4375 total:1.4375",
		"10 0 local:1.4375 uv:[1.4375,0.3125]",
		"11 0 n:[1,0,0]",
		"12 0 m:[2,0,0,2]",
		"13 0 fragColor:[2,0,1.5625,1]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the steps are:\n%s", strings.Join(got, "\n"))
	}
	if got := withoutSpaces(string(report.Steps[len(report.Steps)-1].Watches[watch])); got != "[2.4375,2.59375]" {
		t.Errorf("the watch is %q", got)
	}

	launch(t, dir, "render -k toy.frag --size 8x8 --probe toy.frag:5=p.x -o p.exr").exits(t, 0)
	if got := readImage(t, dir+"/p.exr").At(3, 5)[0]; got != 1.4375 {
		t.Errorf("the probe of p.x is %v", got)
	}
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func TestTranslationStandsAlone(t *testing.T) {
	t.Parallel()
	dir := shaderFolder(t)
	testkit.Write(t, dir, "toy.frag", strings.Replace(quadToy, "2.5", "OFFSET", 1))
	launch(t, dir, "translate toy.frag -D OFFSET=2. -o toy.cl").exits(t, 0)
	launch(t, dir, "render -k toy.frag -D OFFSET=2. --shaders opencl --set gain=0.5 --size 8x8 --depth 32f -o shader.exr").exits(t, 0)
	launch(t, dir, "render -k toy.cl --set gain=0.5 --size 8x8 --depth 32f -o kernel.exr").exits(t, 0)
	launch(t, dir, "diff shader.exr kernel.exr --max-error 0").exits(t, 0)

	if text := launch(t, dir, "translate toy.frag -D OFFSET=2.").exits(t, 0).stdout.String(); !strings.Contains(text, "@range 0 4") {
		t.Errorf("standard output has:\n%s", text)
	}
	launch(t, dir, "translate toy.frag -D OFFSET=2. -o ./toy.frag").exits(t, 2)
	launch(t, dir, "translate toy.cl").exits(t, 1).said(t, "only a shader")
	launch(t, dir, "translate gl.comp -o gl.cl").exits(t, 1).said(t, "gl.comp:5")
	if slices.Contains(fileNames(t, dir), "gl.cl") || !strings.Contains(testkit.Read(t, dir+"/toy.frag"), "OFFSET") {
		t.Error("a refused translation has written a file")
	}
}
