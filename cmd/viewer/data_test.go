package main

import (
	"math"
	"os/exec"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

const addOneKernel = `kernel void add(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(dst, p, read_imageui(src, p) + (uint4)(1, 1, 1, 0));
}`

const addOneShader = `#version 430
layout(local_size_x = 8, local_size_y = 2) in;
layout(rgba16ui, binding = 0) readonly uniform uimage2D src;
layout(rgba16ui, binding = 1) writeonly uniform uimage2D dst;
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    imageStore(dst, p, imageLoad(src, p) + uvec4(1, 1, 1, 0));
}`

func TestAnIntegerKernelMustBeToldTheValueOfWhite(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	dir := t.TempDir()
	grey := func(level float32) [4]float32 { return [4]float32{level / 65535, level / 65535, level / 65535, 1} }
	writeSolid(t, dir+"/in.tif", pixel.RGBA16, colorspace.Space{}, grey(1000))
	testkit.Write(t, dir, "add.cl", addOneKernel)
	testkit.Write(t, dir, "add.comp", addOneShader)
	for _, chain := range []string{"-k add.cl", "-k copy -k add.cl", "-k add.comp"} {
		launch(t, dir, "render -i in.tif -o refused.tif "+chain).exits(t, exitFailed).said(t, "65535", "--format rgba16ui")
		launch(t, dir, "render -i in.tif -o out.tif --format rgba16ui "+chain).exits(t, 0)
		expectSolid(t, dir+"/out.tif", 0, grey(1001))
	}
	launch(t, dir, "render -i in.tif -o out.tif -k add.cl --bind src=input,white=255").exits(t, 0)
	expectSolid(t, dir+"/out.tif", 0, grey(5*257))

	writeSolid(t, dir+"/in.png", pixel.RGBA8, colorspace.Space{}, fromBytes(7, 7, 7))
	launch(t, dir, "render -i in.png -o out.png -k add.cl --format rgba16ui").exits(t, 0)
	expectSolid(t, dir+"/out.png", 0, fromBytes(8, 8, 8))
}

func TestBuffersAreWrittenAsNumbers(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	dir := t.TempDir()
	// The buffer "tally" is state, so it grows from frame to frame.
	testkit.Write(t, dir, "dots.cl", `// @count 2
kernel void dots(global float3 *positions, global int *tally /* @bind state */) {
    int i = get_global_id(0);
    positions[i] = (float3)(i, 0.5f, -0.25f);
    tally[i] += i + 1;
}`)
	testkit.Write(t, dir, "ramp.cl",
		"kernel void ramp(global float *out) { out[get_global_id(0)] = 1.5f * get_global_id(0); }")
	launch(t, dir, "render -k dots.cl --frames 3 -o pos.csv --buffer dots.tally=tally.csv --buffer tally=t%d.csv").exits(t, 0)
	launch(t, dir, "render -k ramp.cl --size 3x1 -o ramp.png --buffer out=ramp.csv --buffer out=ramp.npy").exits(t, 0)
	for name, want := range map[string]string{
		"pos.csv": "0,0.5,-0.25 1,0.5,-0.25", "tally.csv": "3 6", "t0.csv": "1 2", "t2.csv": "3 6", "ramp.csv": "0 1.5 3",
	} {
		if got := strings.Join(strings.Fields(testkit.Read(t, dir+"/"+name)), " "); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}

	launch(t, dir, "render -k dots.cl --buffer pos=p.csv").exits(t, exitUsage).said(t, "dots.positions, dots.tally")
	launch(t, dir, "render -k julia -o p.csv").exits(t, exitUsage).said(t, "no kernel has a buffer")
	launch(t, dir, "render -k dots.cl --buffer tally=p.png").exits(t, exitUsage).said(t, ".npy or .csv")

	runNumPy(t, dir, "a = np.load('ramp.npy'); assert a.dtype == 'f4' and a.tolist() == [0, 1.5, 3], a")
}

// runNumPy runs Python code with NumPy imported as np. It skips the test if NumPy is not installed.
func runNumPy(t *testing.T, dir, code string) {
	t.Helper()
	if exec.Command("/usr/bin/python3", "-c", "import numpy").Run() != nil {
		t.Skip("NumPy is not installed")
	}
	testkit.Run(t, dir, "/usr/bin/python3", "-c", "import numpy as np; "+code)
}

func TestMeasurementsAreNotTakenForColours(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/in.png", pixel.RGBA8, adobeRGB(t), fromBytes(0, 0, 128))
	size := readImage(t, dir+"/in.png").Size
	pixels := float32(size.W * size.H)
	launch(t, dir, "render -i in.png -k histogram --set show=counts -o out.png").exits(t, 0).said(t, "clipped", ".npy")
	for _, output := range []string{"out.npy", "out.exr", "out.tif", "out.pfm"} {
		for chain, want := range map[string][3]float32{
			"-k histogram --set show=counts --size 256x1": {pixels, pixels, 0},
			"-k statistics --set show=values -k copy":     {0, 0, 128.0 / 255},
		} {
			launch(t, dir, "render -i in.png -o "+output+" "+chain).exits(t, 0)
			got := readImage(t, dir+"/"+output).ToFloats().At(0, 0)
			for channel := range want {
				if math.Abs(float64(got[channel]-want[channel])) > 1e-6 {
					t.Errorf("%s to %s starts with %v, and should with %v", chain, output, got, want)
				}
			}
		}
	}
}

func TestAnArrayOfCountsKeepsItsNumbers(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	dir := t.TempDir()
	runNumPy(t, dir, "np.save('in.npy', np.array([[1290, -3], [200, 2**53 + 1]], 'i8'))")
	testkit.Write(t, dir, "k.cl", "float3 plus(float3 count) { return count + (count < 2000 ? 1.0f : 0.0f); }")
	testkit.Write(t, dir, "add.cl", strings.NewReplacer("imageui", "imagei", "uint4", "int4").Replace(addOneKernel))
	for flags, want := range map[string]string{
		"-k k.cl":                    "a.dtype == 'i8' and a.tolist() == [[1291, -2], [201, 2**53 + 1]]",
		"--depth 32f":                "a.dtype == 'f4' and a.tolist() == [[1290, -3], [200, 2**53]]",
		"--depth 16":                 "a.dtype == 'u2' and a.tolist() == [[1290, 0], [200, 65535]]",
		"-k add.cl --format rgba32i": "a[0].tolist() == [1291, -2]",
	} {
		launch(t, dir, "render -i in.npy -o out.npy "+flags).exits(t, 0)
		runNumPy(t, dir, "a = np.load('out.npy'); assert "+want+", a")
	}

	launch(t, dir, "render -i in.npy --depth 8 -o out.png").exits(t, 0).said(t, "clipped to the range from 0 to 255")
	if got := readImage(t, dir+"/out.png").At(0, 1); got != fromBytes(200, 200, 200) {
		t.Errorf("200 has become %v", got)
	}
	launch(t, dir, "render -i in.npy -o out.tif").exits(t, 0)
	launch(t, dir, "render -i out.tif --depth 16 -o scaled.tif").exits(t, 0).said(t, "scaled from their type's whole range")
	launch(t, dir, "render -i out.tif -k add.cl --format rgba16i -o refused.tif").exits(t, exitFailed).
		said(t, "--format rgba32i")
}

func TestANarrowFormatScalesWhiteDown(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "k.cl", `kernel void k(global const ushort4 *in, global ushort4 *out) {
	out[get_global_id(0)] = in[get_global_id(0)]; }`)
	testkit.Write(t, dir, "p.toml", `version = 1
nodes = [{ kernel = 'k.cl', format = 'rgba8ui', bind = { in = 'input,white=4095', out = 'output,white=4095' } }]`)
	launch(t, dir, "render p.toml -i in.png -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, picture.At))
}
