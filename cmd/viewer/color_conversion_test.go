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
