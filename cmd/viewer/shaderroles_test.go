package main

import (
	"os"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// valueKernel returns a generator with further parameters, which writes one float4 to every pixel.
func valueKernel(parameters, value string) string {
	return "kernel void k(write_only image2d_t dst,\n" + parameters + "\n) {\n" +
		"    int2 p = (int2)(get_global_id(0), get_global_id(1));\n    write_imagef(dst, p, (float4)(" + value + "));\n}\n"
}

// renderValue renders k.cl to floats, and checks the first pixel.
func renderValue(t *testing.T, dir, flags string, want [4]float32) {
	t.Helper()
	launch(t, dir, "render -k k.cl --size 8x4 --depth 32f -o out.npy "+flags).exits(t, 0)
	if got := readImage(t, dir+"/out.npy").At(0, 0); got != want {
		t.Errorf("%s gives %v, want %v", flags, got, want)
	}
}

func TestDragFromTheMouseFlag(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl", valueKernel("float4 m // @bind drag", "m"))
	renderValue(t, dir, "", [4]float32{})
	renderValue(t, dir, "--mouse 3,2", [4]float32{3, 2, -3, -2})
	renderValue(t, dir, "--mouse 3,2,1", [4]float32{3, 2, 3, 2})
}

func TestRisingProgress(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl", valueKernel("float up, // @bind rising_progress\nfloat down // @bind progress", "up, down, 0, 1"))
	renderValue(t, dir, "", [4]float32{0.5, 0.5, 0, 1})
	renderValue(t, dir, "--frames 2-2 --length 8", [4]float32{0.25, 0.75, 0, 1})
	renderValue(t, dir, "--frames 2-2 --length 8 --set up=0.125", [4]float32{0.125, 0.75, 0, 1})
}

func TestAStructOfOneArrayIsOneControl(t *testing.T) {
	dir := t.TempDir()
	const types = "typedef struct { float m[9]; } Matrix;\ntypedef struct { int n[200]; } Many;\n"
	testkit.Write(t, dir, "k.cl", types+valueKernel("Matrix a, // @bind control\nMany b // @bind control @default 7", "a.m[1], a.m[8], b.n[199 - p.x], 1"))
	const set = "--set a=1,2,3,4,5,6,7,8,9"
	renderValue(t, dir, set, [4]float32{2, 9, 7, 1})
	renderValue(t, dir, set+" --check --set b=3", [4]float32{2, 9, 3, 1})
	launch(t, dir, "render -k k.cl --size 8x4 -o probe.exr --probe k.cl:7=(float2)(a.m[4],b.n[150]) "+set).exits(t, 0)
	if got := readImage(t, dir+"/probe.exr").At(0, 0); got[0] != 5 || got[1] != 7 {
		t.Errorf("the probe gives %v", got)
	}
}

func TestAPictureFileIsAConstantImage(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, os.Mkdir(dir+"/effect", 0o777))
	noise := pixel.Pattern(pixel.Size{W: 8, H: 4}, pixel.RGBA8, 1)
	testkit.Must(t, imagefile.Write(dir+"/effect/my noise.png", noise))
	testkit.Must(t, imagefile.Write(dir+"/other.png", pixel.Pattern(pixel.Size{W: 5, H: 3}, pixel.RGBA8, 2)))
	testkit.Write(t, dir, "effect/show.cl", valueKernel("read_only image2d_t noise // @bind picture @default my noise.png", "read_imagef(noise, p)"))

	launch(t, dir, "render -k effect/show.cl --size 8x4 -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 0, noise.At))
	launch(t, dir, "render -k effect/show.cl --size 8x4 -o", "effect/my noise.png").exits(t, 2).said(t, "would replace the input")
	launch(t, dir, "render -k effect/show.cl --set noise=absent.png -o out.png").exits(t, 1).said(t, "show.cl:2", "absent.png")

	const sized = "read_only image2d_t noise, // @bind picture\nint2 size // @bind size:noise"
	testkit.Write(t, dir, "k.cl", valueKernel(sized, "size.x, size.y, size.x == 1 ? read_imagef(noise, (int2)0).w : 0, 1"))
	renderValue(t, dir, "", [4]float32{1, 1, 0, 1})
	renderValue(t, dir, "--set noise=other.png", [4]float32{5, 3, 0, 1})
}

// The first pass adds 0.3 of a step to its own 8-bit picture, which rounding takes away again, and a whole step in green.
func TestAPersistentPassKeepsItsSizeAndFormat(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl", `// @then k @size ($WIDTH * $quality) (1)
kernel void count(read_only image2d_t past /* @bind previous:sum,seed=zero */, write_only image2d_t sum /* @format rgba8 */,
    float quality /* @default 0.5 */) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(sum, p, read_imagef(past, p) + (float4)(0.3f, 1, 0, 0) / 255);
}
`+valueKernel("read_only image2d_t past, // @bind previous:sum,seed=zero\nint2 size // @bind size:past",
		"round(255 * read_imagef(past, (int2)0).xy), size.x, size.y"))
	renderValue(t, dir, "--frames 5-5", [4]float32{0, 5, 4, 1})
	renderValue(t, dir, "--set quality=0.3", [4]float32{0, 0, 2, 1})
}

// In each frame two invocations add to each of the first two bins. The scratch buffer starts every frame from zero.
func TestStorageBuffersOfAShaderThatGLRuns(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.comp", `#version 430
layout(local_size_x = 2, local_size_y = 2) in;
layout(std430, binding = 0) buffer A { vec4 result[]; };
layout(std430, binding = 1) buffer B { uint bins[]; }; // @bind state,count=3
layout(std430, binding = 2) readonly buffer C { float taps[]; }; // @bind list
layout(std430, binding = 3) buffer D { uint spare[]; }; // @bind scratch,count=4
void main() {
    uint i = 2 * gl_GlobalInvocationID.y + gl_GlobalInvocationID.x;
    atomicAdd(bins[gl_GlobalInvocationID.x], 1u);
    spare[i] += 5u;
    result[i] = vec4(i, taps[1], spare[i], taps.length());
}`)
	launch(t, dir, "render -k k.comp --size 2x2 --set taps=1,7 --frames 2-2 --buffer bins=bins.csv --buffer result=result.csv").exits(t, 0)
	if got := testkit.Read(t, dir+"/bins.csv") + testkit.Read(t, dir+"/result.csv"); got != "6\n6\n0\n0,7,5,2\n1,7,5,2\n2,7,5,2\n3,7,5,2\n" {
		t.Error(got)
	}
}

func TestPersistentPassOfAShaderThatGLRuns(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.fs", `/*{"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH/2", "HEIGHT": "1"}, {}]}*/
void main() {
    vec4 old = IMG_NORM_PIXEL(sum, vec2(0.5));
    gl_FragColor = PASSINDEX == 0 ? old + vec4(1, 0, 0, 0) : vec4(old.x, IMG_SIZE(sum), 1);
}`)
	launch(t, dir, "render -k k.fs --size 8x2 --frames 2-2 --depth 32f -o out.npy").exits(t, 0)
	if got := readImage(t, dir+"/out.npy").At(0, 0); got != [4]float32{3, 4, 1, 1} {
		t.Error(got)
	}
}
