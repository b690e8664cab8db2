package main

import (
	"bytes"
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

// runPiped pipes the input file into the viewer, and returns the viewer's standard output.
func runPiped(t *testing.T, dir, input, line string) []byte {
	t.Helper()
	t.Setenv(runAsViewer, "1")
	return testkit.Run(t, dir, "sh", "-c", `cat "$1" | "$0" `+line, viewerPath(t), input).Bytes()
}

func TestADashIsStandardInputOrOutput(t *testing.T) {
	dir, picture := sampleFolder(t)
	for flags, start := range map[string]string{"-o -": "\x89PNG", "-o tif:-": "II*"} {
		out := runPiped(t, dir, "in.png", "render -i - -k invert "+flags)
		if !bytes.HasPrefix(out, []byte(start)) {
			t.Fatalf("%s starts with %.8q", flags, out)
		}
		got := readImage(t, testkit.Write(t, t.TempDir(), "out", string(out)))
		testkit.Must(t, testkit.Compare(got, 1e-6, testkit.Inverted(picture)))
	}
	runPiped(t, dir, "in.png", "diff - in.png --max-error 0")
	launch(t, dir, "render -i in.png -o - --json").exits(t, exitUsage).said(t, "standard output")
	if got := strings.Join(fileNames(t, dir), " "); got != "in.png my.cl" {
		t.Errorf("the folder has %s", got)
	}

	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i testsrc2=size=64x48:rate=10:duration=0.3 in.y4m")
	testkit.Write(t, dir, "out.y4m", string(runPiped(t, dir, "in.y4m", "render -i - -o y4m:-")))
	if got := strings.Count(testkit.Read(t, dir+"/out.y4m"), "FRAME\n"); got != 3 {
		t.Errorf("%d frames came through", got)
	}
}

func TestAnOutputTakesAsManyFramesAsItHolds(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "count.cl", generatorKernel("write_imagef(dst, p, (float4)((float3)(frame * 0.2f), 1))"))
	launch(t, dir, "render -k count.cl --size 16x16 --frames 3 --fps 5 -o a.png").exits(t, 0)
	launch(t, dir, "render -i a.png -o b.webp").exits(t, 0)
	launch(t, dir, "render -i b.webp -o c.tif").exits(t, 0)
	launch(t, dir, "render -i c.tif -o d%d.png").exits(t, 0)
	expectSolid(t, dir+"/d2.png", 1e-6, [4]float32{0.4, 0.4, 0.4, 1})

	testkit.Write(t, dir, "clock.cl", "float3 clock(float3 colour, float time) { return time; }")
	launch(t, dir, "render -i b.webp -k clock.cl --frames 2-2 -o time.png").exits(t, 0)
	expectSolid(t, dir+"/time.png", 1e-6, [4]float32{0.4, 0.4, 0.4, 1})

	launch(t, dir, "render -i c.tif -o e.jpg").exits(t, 0).said(t, "frame 0 of 3", "e%04d.jpg")
	expectSolid(t, dir+"/e.jpg", 0, [4]float32{3: 1})
	launch(t, dir, "render -i c.tif --frames 1-2 -o f.jpg").exits(t, exitUsage).said(t, "need a number")
}

func TestKernelsGetTheChosenLayer(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "oiiotool",
		"--pattern constant:color=0.25,0.25,0.25,0.125,0.5,1 8x8 6 --chnames R,G,B,spec.R,spec.G,spec.B -d half -o in.exr")
	testkit.Write(t, dir, "p.toml", `version = 1
inputs.a = { file = 'in.exr', layer = 'spec' }
nodes = [{ kernel = 'invert' }]`)
	for _, flags := range []string{"-i in.exr --layer spec -k invert", "p.toml"} {
		launch(t, dir, "render -o out.exr "+flags).exits(t, 0).said(t, "--layer")
		expectSolid(t, dir+"/out.exr", 0, [4]float32{0.25, 0.25, 0.25, 1})
		launch(t, dir, "render -i out.exr --layer 1=spec -o spec.pfm").exits(t, 0)
		expectSolid(t, dir+"/spec.pfm", 0, [4]float32{0.875, 0.5, 0, 1})
	}
	launch(t, dir, "render -i in.exr --layer gloss -o out.exr").exits(t, exitFailed).said(t, "gloss", "spec")
}

func TestPixelAspectGoesBetweenVideoAndStills(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i testsrc2=size=64x48 -frames:v 1 -vf setsar=2 in.mp4")
	launch(t, dir, "render -i in.mp4 -o still.png").exits(t, 0)
	launch(t, dir, "render -i still.png -o back.mp4").exits(t, 0)
	launch(t, dir, "render -i in.mp4 -k resize --size 32x48 -o narrow.mp4").exits(t, 0)
	launch(t, dir, "render -i still.png -k resize --size 128x48 -o wide.tif").exits(t, 0)
	if got := readImage(t, dir+"/wide.tif").SourceInfo.Aspect; got > 1 {
		t.Errorf("a still at its display shape has the pixel aspect %v", got)
	}
	for name, want := range map[string]string{"back.mp4": "2:1", "narrow.mp4": "4:1"} {
		got := runTool(t, dir, "ffprobe", "-v error -show_entries stream=sample_aspect_ratio -of csv=p=0", name)
		if strings.TrimSpace(got) != want {
			t.Errorf("%s has the pixel aspect %q, want %s", name, got, want)
		}
	}

	// Pixels that are twice as wide are half as many to a unit across. ffprobe 5.1 reads that the wrong way round, so
	// exiftool is asked.
	got := strings.Fields(runTool(t, dir, "exiftool", "-s3 -PixelsPerUnitX -PixelsPerUnitY still.png"))
	if strings.Join(got, ":") != "1:2" {
		t.Errorf("the still has %v pixels to a unit", got)
	}
}

func TestBuiltInsDoNotTakeAChannelOfDataForAlpha(t *testing.T) {
	dir := t.TempDir()
	vector := [4]float32{5, 7, 9, 0}
	writeSolid(t, dir+"/in.npy", pixel.RGBA32F, colorspace.Space{}, vector)
	writeSolid(t, dir+"/in.tif", pixel.RGBA32F, colorspace.Space{}, vector)
	for flags, want := range map[string][4]float32{
		"-i in.npy": vector, "-i in.tif --data 1": vector, "-i in.npy --set weigh_alpha=on": {},
	} {
		launch(t, dir, "render -k gaussian -k median -o out.npy "+flags).exits(t, 0)
		expectSolid(t, dir+"/out.npy", 1e-5, want)
	}
}

func TestBuiltInsDoNotTrustTheAlphaThatAKernelGivesAnOpaquePicture(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/in0.png", pixel.RGBA8, colorspace.Space{}, fromBytes(10, 20, 30))
	writeSolid(t, dir+"/in1.png", pixel.RGBA8, colorspace.Space{}, [4]float32{1, 0, 0, 0})
	testkit.Write(t, dir, "neg.cl", "float4 neg(float4 c) { return 1.0f - c; }")
	testkit.Write(t, dir, "key.cl", "float4 key(float4 c, int2 p) { return (float4)(c.xyz, p.x == 0); }")
	for _, filter := range []string{"gaussian", "box", "median", "guided", "copy -k dilate"} {
		launch(t, dir, "render -i in0.png -k neg.cl -k "+filter+" -k neg.cl -o out.png").exits(t, 0)
		expectSolid(t, dir+"/out.png", 0, fromBytes(10, 20, 30))
	}
	launch(t, dir, "render -i in0.png -k key.cl -k erode -k key.cl -o out.png").exits(t, 0).
		said(t, "erode", "--set weigh_alpha=on")

		// Whether the input is opaque is decided for each frame, and the second frame has real alpha.
	launch(t, dir, "render -i in%d.png -k neg.cl -k neg.cl -k box -o out%d.png").exits(t, 0)
	expectSolid(t, dir+"/out0.png", 0, fromBytes(10, 20, 30))
	expectSolid(t, dir+"/out1.png", 0, [4]float32{})
}

func TestAVideoDoesNotFlashWhereOneFrameHasAMask(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i color=white:size=32x32:duration=0.12 in.mp4")
	testkit.Write(t, dir, "k.cl",
		"float4 mask(float4 c, int2 p, int frame) { return (float4)(c.xyz, frame == 1 && p.y == 0 ? 0.0f : 0.5f); }")
	launch(t, dir, "render -i in.mp4 -k k.cl -o out.mp4").exits(t, 0).said(t, "from frame 1 on", "--alpha keep")
	launch(t, dir, "render -i out.mp4 --frames 2-2 -o last.png").exits(t, 0)
	expectSolid(t, dir+"/last.png", 0.05, [4]float32{0.5, 0.5, 0.5, 1})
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

func TestConvertingBetweenVideoAndStillsNamesWhatIsLeftOut(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg",
		"-v error -f lavfi -i testsrc2=size=32x32:duration=0.1 -f lavfi -i sine=duration=0.1 -metadata title=Waves in.mkv")
	launch(t, dir, "render -i in.mkv -o out.webp").exits(t, 0).said(t, "left out: sound, tags")

	runTool(t, dir, "oiiotool",
		"--pattern constant:color=0.25,0.25,0.25,2 8x8 4 --chnames R,G,B,Z --attrib owner Someone -d half -o in.exr")
	launch(t, dir, "render -i in.exr -o out.mp4").exits(t, 0).
		said(t, "a video holds one layer", "left out: Z", "OpenEXR attributes")
}

func TestAMaskThatStartsLateHidesItsPartOfAVideo(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i color=white:size=32x32:duration=0.12 in.mp4")
	testkit.Write(t, dir, "k.cl",
		"float4 mask(float4 c, int2 p, int frame) { return (float4)(c.xyz, frame == 0 || p.y >= 16); }")
	launch(t, dir, "render -i in.mp4 -k k.cl -o out.mp4").exits(t, 0)
	launch(t, dir, "render -i out.mp4 --frames 2-2 -o last.png").exits(t, 0)
	if last := readImage(t, dir+"/last.png"); last.At(4, 4)[1] > 0.02 || last.At(4, 28)[1] < 0.98 {
		t.Errorf("the mask shows %v, and the rest %v", last.At(4, 4), last.At(4, 28))
	}
}

func TestAnAnimationConvertsFramesToTheFirstFramesSpace(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/f0.png", pixel.RGBA8, colorspace.Space{}, adobeGreen)
	writeSolid(t, dir+"/f1.png", pixel.RGBA8, adobeRGB(t), adobeGreen)
	launch(t, dir, "render -i f%d.png -o both.png").exits(t, 0)
	launch(t, dir, "render -i both.png --frames 1-1 -o second.png").exits(t, 0)
	expectSolid(t, dir+"/second.png", 0, sRGBGreen)
}
