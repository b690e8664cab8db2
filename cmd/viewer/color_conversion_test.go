package main

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// toLinear and toSRGB are the sRGB curve, written out here as a reference that is independent of the viewer's code.
func toLinear(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func toSRGB(v float64) float64 {
	if v <= 0.0031308 {
		return v * 12.92
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

func TestColoursConvertOnlyWhereTheyShould(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Must(t, imagefile.Write(dir+"/in.tif", pixel.Pattern(picture.Size, pixel.RGBA32F, 1)))
	half := func(v float64) float64 { return v / 2 }
	for flags, c := range map[string]struct {
		format pixel.Format
		want   func(float64) float64
	}{
		"-i in.png -o out.tif":                      {pixel.RGBA8, half},
		"-i in.png --depth 16 -o out.png":           {pixel.RGBA16, half},
		"-i in.png --linear -o out.png":             {pixel.RGBA8, func(v float64) float64 { return toSRGB(toLinear(v) / 2) }},
		"-i in.png --depth 32f -o out.tif":          {pixel.RGBA32F, func(v float64) float64 { return toLinear(v / 2) }},
		"-i in.png --linear --depth 32f -o out.exr": {pixel.RGBA32F, func(v float64) float64 { return toLinear(v) / 2 }},
		"-i in.png --data 1 --depth 32f -o out.exr": {pixel.RGBA32F, half},
		"-i in.tif -o out.exr":                      {pixel.RGBA32F, half},
		"-i in.tif --linear -o out.tif":             {pixel.RGBA32F, half},
		"-i in.tif -o out.png":                      {pixel.RGBA16, func(v float64) float64 { return toSRGB(v / 2) }},
		"-i in.tif --data in.tif -o out.png":        {pixel.RGBA16, half},
	} {
		launch(t, dir, "render -k my.cl --set gain=0.5 "+flags).exits(t, 0)
		got, err := imagefile.Reader{Data: strings.Contains(flags, "--data")}.Read(dir + "/" + flags[len(flags)-7:])
		testkit.Must(t, err)
		tolerance := float32(2e-5)
		if c.format == pixel.RGBA8 {
			tolerance = 0.6 / 255
		}
		err = testkit.Compare(got, tolerance, func(x, y int) [4]float32 {
			p := picture.At(x, y)
			for i := range 3 {
				p[i] = float32(c.want(float64(p[i])))
			}
			return p
		})
		if err != nil || got.Format != c.format {
			t.Errorf("%s: %v %v", flags, got.Format, err)
		}
	}
}

func TestConvertingKeepsProfileHalvesAndHiddenColour(t *testing.T) {
	dir := t.TempDir()
	m := pixel.Pattern(pixel.Size{W: 9, H: 7}, pixel.RGBA16, 1)
	m.Set(0, 0, [4]float32{1, 0.5, 0.25, 0})
	profile, err := icc.Profile(colorspace.Space{Transfer: colorspace.Power, Gamma: 1.8}, false)
	testkit.Must(t, err)
	m.SourceInfo.Space, err = icc.Parse(profile)
	testkit.Must(t, err)
	testkit.Must(t, imagefile.Write(dir+"/in.png", m))

	launch(t, dir, "render -i in.png -o a.tif").exits(t, 0)
	launch(t, dir, "render -i a.tif -o b.png").exits(t, 0)
	if back := readImage(t, dir+"/b.png"); !bytes.Equal(back.Pix, m.Pix) || back.SourceInfo.Space != m.SourceInfo.Space {
		t.Error("the pixels or the profile changed")
	}

	launch(t, dir, "render -i in.png --depth 16f -o c.tif").exits(t, 0)
	launch(t, dir, "render -i c.tif -o d.exr").exits(t, 0)
	c := readImage(t, dir+"/c.tif")
	d := readImage(t, dir+"/d.exr")
	if c.SourceInfo.Space.Tagged() || d.Samples() != pixel.SamplesHalf {
		t.Errorf("linear values have the first file's profile, or halves have become floats: %+v %+v", c.SourceInfo, d.SourceInfo)
	}
}

func TestTablesAgreeWithFFmpeg(t *testing.T) {
	table := testkit.SharedImages(t, "cube/iridas/Colour_Correct.cube")[0]
	dir := ffmpegFolder(t)
	launch(t, dir, "render -i in.png -o ours.png -i", table).exits(t, 0)
	runTool(t, dir, "cp", "", table, "look.cube")
	runTool(t, dir, "ffmpeg", "-v error -i in.png -vf lut3d=look.cube:interp=tetrahedral theirs.png")
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/ours.png"), 1.001/255, readImage(t, dir+"/theirs.png").At))
}

func TestAnOutputHasTheFormatOfTheInputThatItComesFrom(t *testing.T) {
	dir, picture := sampleFolder(t)
	floats := pixel.Pattern(picture.Size, pixel.RGBA32F, 2)
	testkit.Must(t, imagefile.Write(dir+"/in.tif", floats))
	testkit.Write(t, dir, "two.toml", `version = 1
output = ["x", "y"]
inputs = { a = "in.png", b = "in.tif" }
nodes = [{ name = "x", kernel = "copy" }, { kernel = "invert", inputs = ["b"] }, { name = "y", kernel = "copy" }]`)
	launch(t, dir, "render two.toml -o x.png -o y.tif").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/x.png"), 1e-5, picture.At))
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/y.tif"), 1e-6, testkit.Inverted(floats)))
}

func TestATableGoesToAPointerToFloats(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "t.cube", "LUT_1D_SIZE 2\n0 0 0\n0.2 0.4 0.6\n")
	for _, qualifier := range []string{"global", "global const", "constant"} {
		testkit.Write(t, dir, "k.cl", "kernel void k(read_only image2d_t src, write_only image2d_t dst, "+qualifier+` float *clut) {
	write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(vload3(1, clut), 1)); }`)
		launch(t, dir, "render -i in.png -i t.cube -k k.cl -o out.png").exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, solid([4]float32{0.2, 0.4, 0.6, 1})))
	}
}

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

func TestEachTableFindsItsNode(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "turn.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
	testkit.Write(t, dir, "same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
	testkit.Write(t, dir, "k.cl", `#define I get_global_id(0)
kernel void second(global const float4 *a, global const float4 *b, global float4 *out) { out[I] = b[I]; }
kernel void ramp(global const float4 *in, global float4 *out, global const float *lut) {
	out[I] = (float4)(mix(vload3(0, lut), vload3(1, lut), in[I].xyz), in[I].w); }`)
	for _, flags := range []string{
		"-i turn.cube -k lut -k lut --set 2.table=same.cube",
		"-i in.png -i turn.cube -k k.cl:second -k k.cl:ramp",
	} {
		launch(t, dir, "render -o out.png -i in.png "+flags).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
	}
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
