package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestDiffSeesEveryLayerPartAndOverscan(t *testing.T) {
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
