package main

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/testkit"
)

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
	dir, picture := desk(t)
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
		err = testkit.Compare(got, map[bool]float32{true: 0.6 / 255, false: 2e-5}[c.format == pixel.RGBA8], func(x, y int) [4]float32 {
			p := picture.At(x, y)
			return [4]float32{float32(c.want(float64(p[0]))), float32(c.want(float64(p[1]))), float32(c.want(float64(p[2]))), p[3]}
		})
		if err != nil || got.Format != c.format {
			t.Errorf("%s: %v %v", flags, got.Format, err)
		}
	}
}

func TestConvertingKeepsProfileHalvesAndHiddenColour(t *testing.T) {
	dir, m := t.TempDir(), pixel.Pattern(pixel.Size{W: 9, H: 7}, pixel.RGBA16, 1)
	m.Set(0, 0, [4]float32{1, 0.5, 0.25, 0})
	m.Origin.ICC = append([]byte("\x00\x00\x00\x84....\x02\x10\x00\x00mntrRGB XYZ ............acsp"), make([]byte, 92)...)
	testkit.Must(t, imagefile.Write(dir+"/in.png", m))
	launch(t, dir, "render -i in.png -o a.tif").exits(t, 0)
	launch(t, dir, "render -i a.tif -o b.png").exits(t, 0)
	if back := read(t, dir+"/b.png"); !bytes.Equal(back.Pix, m.Pix) || !bytes.Equal(back.Origin.ICC, m.Origin.ICC) {
		t.Error("the pixels or the profile changed")
	}
	launch(t, dir, "render -i in.png --depth 16f -o c.tif").exits(t, 0)
	launch(t, dir, "render -i c.tif -o d.exr").exits(t, 0)
	if c, d := read(t, dir+"/c.tif"), read(t, dir+"/d.exr"); c.Origin.ICC != nil || !d.Origin.Half {
		t.Errorf("linear values have the sRGB file's profile, or halves have become floats: %+v %+v", c.Origin, d.Origin)
	}
}

func TestTablesAgreeWithFFmpeg(t *testing.T) {
	table, dir := testkit.Outside(t, "cube/iridas/Colour_Correct.cube")[0], ffmpegDesk(t)
	launch(t, dir, "render -i in.png -o ours.png -i", table).exits(t, 0)
	tool(t, dir, "cp", "", table, "look.cube")
	tool(t, dir, "ffmpeg", "-v error -i in.png -vf lut3d=look.cube:interp=tetrahedral theirs.png")
	testkit.Must(t, testkit.Compare(read(t, dir+"/ours.png"), 1.001/255, read(t, dir+"/theirs.png").At))
}
