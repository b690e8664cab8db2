package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestDiffSeesEveryLayerPartAndOverscan(t *testing.T) {
	testkit.Slow(t, "it runs oiiotool many times")
	t.Parallel()
	dir := t.TempDir()
	const fill = " --fill:color=0.5,0.5,0.5,0.5,0.75 "
	runTool(t, dir, "oiiotool", `--pattern constant:color=0.5 12x12 5 --chnames R,G,B,A,Z --origin -2-2 --fullsize 8x8+0+0 -d float
		--label a -o a.exr
		--attrib owner Ann -o owned.exr
		a`+fill+`1x1+3+4 -o depth.exr
		a --fill:color=1,0.5,0.5,0.5,0.5 1x1-1-2 -o overscan.exr
		a --ch R,G,B,A -o flat.exr`)
	for name, second := range map[string]string{"parts.exr": "owned.exr", "right.exr": "depth.exr"} {
		runTool(t, dir, "oiiotool",
			"a.exr --attrib oiio:subimagename left "+second+" --attrib oiio:subimagename right --siappend -o "+name)
	}

	launch(t, dir, "diff --max-error 0 a.exr owned.exr").exits(t, 0)
	launch(t, dir, "diff --max-error 0 a.exr depth.exr").exits(t, exitFailed).said(t, "0.25 at (3, 4) in layer Z")
	launch(t, dir, "diff --max-error 0 a.exr overscan.exr").exits(t, exitFailed).said(t, "(-1, -2) in layer rgba")
	launch(t, dir, "diff --max-error 0 parts.exr right.exr").exits(t, exitFailed).said(t, "layer right.Z")
	launch(t, dir, "diff --max-error 9 flat.exr a.exr").exits(t, exitFailed).said(t, "only a.exr has Z")
	if out := launch(t, dir, "diff a.exr flat.exr").exits(t, 0).stdout.String(); !strings.Contains(out, "only a.exr has Z") {
		t.Error(out)
	}
}

func TestDiffSeesEveryFrame(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, seeds := range map[string][]int{
		"a.png": {0, 1, 2}, "a.tif": {0, 1, 2}, "b.webp": {0, 1, 3}, "short.png": {0, 1},
	} {
		file, err := imagefile.Writer{}.Create(dir+"/"+name, 0)
		testkit.Must(t, err)
		for _, seed := range seeds {
			testkit.Must(t, file.Add(pixel.Pattern(pixel.Size{W: 4, H: 3}, pixel.RGBA8, seed), time.Second))
		}
		_, err = file.Close()
		testkit.Must(t, err)
	}

	launch(t, dir, "diff --max-error 0 a.png a.tif").exits(t, 0)
	launch(t, dir, "diff --max-error 1 a.png short.png").exits(t, exitFailed).
		said(t, "frames is 3 in a.png, and 2 in short.png")

	p := launch(t, dir, "diff --max-error 0 --json a.png b.webp -o d.png").exits(t, exitFailed)
	p.said(t, "in frame 2")
	var got struct {
		Frame, Frames int
		Compared      int `json:"compared_pixels"`
		Differences   []struct {
			Frame   int
			Channel string
		}
	}
	p.decodeJSON(t, &got)
	if fmt.Sprint(got) != "{2 3 36 [{2 b}]}" || readImage(t, dir+"/d.png").Pix[2] != 11 {
		t.Errorf("%+v, and the picture starts with %v", got, readImage(t, dir+"/d.png").Pix[:4])
	}
}

func TestDiffSeesTheLastBitOfWideSamples(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, samples := range []pixel.SampleType{pixel.SamplesUint32, pixel.SamplesInt64, pixel.SamplesDouble} {
		data := []byte(strings.Repeat("?", 16))
		testkit.Must(t, imagefile.WriteArray(dir+"/a.npy", 2, samples, data))
		data[0]++
		testkit.Must(t, imagefile.WriteArray(dir+"/b.npy", 2, samples, data))
		testkit.Must(t, imagefile.Write(dir+"/a.tif", readImage(t, dir+"/a.npy")))
		launch(t, dir, "diff --max-error 0 a.npy a.tif").exits(t, 0)
		launch(t, dir, "diff --max-error 0 a.tif b.npy").exits(t, exitFailed).said(t, "(0, 0)")
	}
}

func TestDiffComparesStraightColoursWhereOnlyOneFileIsPremultiplied(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Must(t, imagefile.Write(dir+"/a.exr", pixel.Pattern(pixel.Size{W: 9, H: 9}, pixel.RGBA32F, 0)))
	testkit.Must(t, imagefile.Write(dir+"/a.tif", readImage(t, dir+"/a.exr")))
	launch(t, dir, "diff --max-error 0 a.exr a.tif").exits(t, 0)
}

func TestDiff(t *testing.T) {
	dir := t.TempDir()
	a := pixel.NewImage(pixel.Size{W: 4, H: 3}, pixel.RGBA8)
	b := pixel.NewImage(pixel.Size{W: 4, H: 3}, pixel.RGBA16)
	for i := range 12 {
		a.Set(i%4, i/4, [4]float32{0.2, 0.4, 0.6, 1})
		b.Set(i%4, i/4, [4]float32{0.2, 0.4, 0.6, 1})
	}
	b.Set(2, 1, [4]float32{0.2 + 3.0/255, 0.4 - 4.0/255, 0.6, 1})
	testkit.Must(t, imagefile.Write(dir+"/a.png", a))
	testkit.Must(t, imagefile.Write(dir+"/b.tif", b))

	var got struct {
		Max        float64 `json:"max_error"`
		X, Y       int
		RMSE, PSNR float64
	}
	launch(t, dir, "diff a.png b.tif --json --max-error 4/255 -o d.png --gain 10").exits(t, 0).decodeJSON(t, &got)
	rmse := 5.0 / 6 / 255
	off := math.Abs(got.Max-4.0/255) + math.Abs(got.RMSE-rmse) + math.Abs(got.PSNR+20*math.Log10(rmse))
	if off > 1e-9 || got.X != 2 || got.Y != 1 {
		t.Errorf("%+v", got)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/d.png"), 1e-5, func(x, y int) [4]float32 {
		if x == 2 && y == 1 {
			return [4]float32{30.0 / 255, 40.0 / 255, 0, 1}
		}
		return [4]float32{0, 0, 0, 1}
	}))

	launch(t, dir, "diff a.png b.tif --max-error 0.015").exits(t, exitFailed).said(t, "(2, 1)")
	launch(t, dir, "diff a.png b.tif -o a.png").exits(t, exitUsage).said(t, "would replace")
	if out := launch(t, dir, "diff a.png a.png --max-error 0").exits(t, 0).stdout.String(); !strings.Contains(out, "inf dB") {
		t.Error(out)
	}

	for i, v := range []float32{1, float32(math.NaN())} {
		m := pixel.NewImage(pixel.Size{W: 1, H: 1}, pixel.RGBA32F)
		m.Set(0, 0, [4]float32{v, 0, 0, 1})
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/%d.pfm", dir, i), m))
	}
	launch(t, dir, "diff 0.pfm 1.pfm --max-error 1000 --json").exits(t, exitFailed).said(t, "differ by")
	launch(t, dir, "diff 1.pfm 1.pfm --max-error 0 --json").exits(t, 0)
	launch(t, dir, "diff 0.pfm a.png").exits(t, exitFailed).said(t, "1x1", "4x3")
}
