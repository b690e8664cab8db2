package main

import (
	"bytes"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestAlphaDropMakesPicturesOpaque(t *testing.T) {
	dir, picture := sampleFolder(t)
	for _, depth := range []string{"8", "16", "16f", "32f"} {
		launch(t, dir, "render -i in.png --data 1 --alpha drop -o out.tif --depth "+depth).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.tif"), 1.0/2048, func(x, y int) [4]float32 {
			c := picture.At(x, y)
			return [4]float32{c[0], c[1], c[2], 1}
		}))
	}
}

func TestAnOutputWithoutAlphaRevealsNoHiddenColour(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/hidden.png", pixel.RGBA8, colorspace.Space{}, [4]float32{0, 1, 0, 0})
	writeSolid(t, dir+"/half.png", pixel.RGBA8, colorspace.Space{}, [4]float32{1, 0, 0, 0.6})
	writeSolid(t, dir+"/opaque.png", pixel.RGBA8, colorspace.Space{}, [4]float32{0, 1, 0, 1})
	testkit.Write(t, dir, "k.cl", `float4 careless(float4 c) { return 1 - c; }
float4 mask(float4 c, int2 p) { return (float4)(c.xyz, p.y >= 16); }`)
	for flags, want := range map[string][4]float32{
		"-i hidden.png": {1, 1, 1, 1}, "-i hidden.png --alpha drop": {0, 1, 0, 1}, "-i half.png": {1, 0.4, 0.4, 1},
		"-i opaque.png -k k.cl:careless": {1, 0, 1, 1}, "-i opaque.png -k k.cl:mask": {1, 1, 1, 1},
	} {
		launch(t, dir, "render -o out.jpg "+flags).exits(t, 0)
		got := readImage(t, dir+"/out.jpg")
		got.Size.H = 8
		if err := testkit.Compare(got, 2.0/255, solid(want)); err != nil {
			t.Errorf("%s: %v", flags, err)
		}
	}
	launch(t, dir, "render -i hidden.png -o out.pfm").exits(t, 0).said(t, "laid over black", "--alpha drop")
	expectSolid(t, dir+"/out.pfm", 0, [4]float32{3: 1})

	testkit.Need(t, "ffmpeg")
	launch(t, dir, "render -i hidden.png -o out.mp4").exits(t, 0).said(t, "laid over black")
	runTool(t, dir, "ffmpeg", "-v error -i out.mp4 frame.ppm")
	expectSolid(t, dir+"/frame.ppm", 1.0/255, [4]float32{3: 1})
}

func TestAlphaReachesAVideo(t *testing.T) {
	testkit.Slow(t, "it encodes a video for each codec")
	dir := videoFolder(t)
	m := pixel.Pattern(pixel.Size{W: 64, H: 48}, pixel.RGBA8, 1)
	for x := range m.Size.W {
		for y := range 16 {
			m.Set(x, y, [4]float32{1, 0, 0, 0})
		}
	}
	testkit.Must(t, imagefile.Write(dir+"/f0.png", m))

	// firstFrame renders a video, and reads its first frame back.
	firstFrame := func(line, name string) *pixel.Image {
		launch(t, dir, "render "+line+" -o "+name).exits(t, 0)
		launch(t, dir, "render --frames 1 -o back.png -i "+name).exits(t, 0)
		return readImage(t, dir+"/back.png")
	}
	testkit.Write(t, dir, "key.cl", `kernel void key(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, (float4)(read_imagef(src, p).xyz, p.y >= 16)); }`)

	for _, name := range []string{"o.mkv", "o.mov", "o.avi", "o.webm", "o.gif"} {
		got := firstFrame("-i f%d.png", name)
		lossless := name != "o.webm" && name != "o.gif"
		if got.At(5, 5)[3] > 0.02 || lossless && !bytes.Equal(got.Pix, m.Pix) {
			t.Errorf("%s has not kept the pictures: %v", name, got.At(5, 5))
		}
		if got := firstFrame("-i in.mp4 -k key.cl --alpha keep", name); got.At(5, 5)[3] > 0.02 || got.At(5, 40)[3] < 0.98 {
			t.Errorf("%s has not kept the kernel's alpha: %v %v", name, got.At(5, 5), got.At(5, 40))
		}
	}

	if got := firstFrame("-i f%d.png --alpha drop", "o.mkv"); got.At(5, 5)[3] != 1 || got.At(5, 5)[0] < 0.9 {
		t.Errorf("--alpha drop gave %v", got.At(5, 5))
	}
	launch(t, dir, "render -i in.mp4 -k key.cl -o o.mkv").exits(t, 0).said(t, "--alpha keep")
	launch(t, dir, "render -i f%d.png -o o.mp4").exits(t, 0).said(t, "no place for it")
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
