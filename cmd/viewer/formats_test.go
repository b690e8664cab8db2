package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestAnOutputTakesAsManyFramesAsItHolds(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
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
	testkit.Slow(t, "it runs ffmpeg many times")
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
