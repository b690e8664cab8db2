package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/testkit"
)

func TestProbeWritesData(t *testing.T) {
	testkit.Slow(t, "it builds a kernel for each probe")
	dir := debugFolder(t)
	testkit.Write(t, dir, "a:1=b.cl", sumKernel)
	const sum = "render -k sum.cl --size 3x2 "
	launch(t, dir, sum+"-k invert --linear --probe square.h:2=v -o v.exr -o v.npy -o v.png").exits(t, 0).said(t, "lacks reached", "clipped")
	launch(t, dir, sum+"--probe sum.cl:6=total --round 0 --frames 2 --fps 2 -o total%d.csv").exits(t, 0)
	launch(t, dir, "render -k a:1=b.cl --size 3x2 -o big.npy --probe", "a:1=b.cl:8=(long2)(big, p.y ? 5 :1==1)").exits(t, 0)

	// The pixels of column 0 never enter the loop.
	got := strings.Fields(testkit.Read(t, dir+"/total1.csv"))
	if want := "0,0,0,0 0.5,0.5,0.5,1 0.5,0.5,0.5,1 0,0,0,0 1.5,1.5,1.5,1 1.5,1.5,1.5,1"; strings.Join(got, " ") != want {
		t.Errorf("round 0 of frame 1 is %v, want %s", got, want)
	}
	if got := readImage(t, dir+"/v.exr").At(2, 1); got != [4]float32{2, 2, 2, 1} {
		t.Errorf("the last argument of square is %v, want 2", got)
	}
	if info := runTool(t, dir, "oiiotool", "--info -v v.exr"); !strings.Contains(info, "R, G, B, reached") || !strings.Contains(info, "float") {
		t.Errorf("the OpenEXR file has:\n%s", info)
	}
	runNumPy(t, dir, `a = np.load('v.npy'); assert a.dtype == 'f4' and a[1].tolist() == [[0, 0, 0, 0], [1, 1, 1, 1], [2, 2, 2, 1]], a
a = np.load('big.npy'); assert a.dtype == 'i8' and a.shape == (2, 3, 3) and a[1, 2].tolist() == [2**60 + 2, 5, 1], a`)
}

func TestAKernelThatWritesOutOfBoundsCanBeProbed(t *testing.T) {
	testkit.Slow(t, "it builds a kernel for the probe")
	dir := debugFolder(t)
	testkit.Write(t, dir, "past.cl", "kernel void past(global float4 *out) {\n    int i = 2 * get_global_id(0);\n    out[i] = 1;\n}\n")
	launch(t, dir, "render -k past.cl --size 2x1 --probe past.cl:2=i -o i.csv").exits(t, 0).said(t, "warning", "writes out[2]")
	if got := testkit.Read(t, dir+"/i.csv"); got != "0,0,0,1\n2,2,2,1\n" {
		t.Errorf("the probe holds %q", got)
	}
}

func TestHeatCountsStatements(t *testing.T) {
	testkit.Slow(t, "it builds a kernel that counts")
	dir := debugFolder(t)
	var report headless.Report
	launch(t, dir, "render -k sum.cl --size 4x2 --heat -o heat.exr --json").exits(t, 0).decodeJSON(t, &report)

	var inHelper headless.LineCount
	for _, line := range report.Lines {
		if line.File == "square.h" && line.Line == 2 {
			inHelper = line
		}
	}
	if inHelper.Count != 2*(0+1+2+3) {
		t.Errorf("the lines are %+v", report.Lines)
	}
	heat := readImage(t, dir+"/heat.exr")
	if round := heat.At(1, 0)[0] - heat.At(0, 0)[0]; round < 1 || heat.At(3, 1)[0] != heat.At(0, 0)[0]+3*round {
		t.Errorf("the counts do not grow with the rounds: %v, %v, %v", heat.At(0, 0), heat.At(1, 0), heat.At(3, 1))
	}
}

func TestBuffersOfPassesAreWritten(t *testing.T) {
	testkit.Slow(t, "it starts several renders")
	dir := debugFolder(t)
	const passes = "render -k passes.cl --size 4x4 --frames 2-2 "
	launch(t, dir, passes+"-o plain.npy").exits(t, 0)
	launch(t, dir, passes+"-o out.npy --buffer marks=marks.csv --buffer shrink.dst=small.tif --buffer 1.2.src=small.npy").exits(t, 0)

	if got := testkit.Read(t, dir+"/marks.csv"); got != "7\n8\n" {
		t.Errorf("the scratch buffer holds %q", got)
	}
	if got := readImage(t, dir+"/small.tif"); got.Size.W != 2 || got.At(1, 0) != [4]float32{1, 0, -2, 1} {
		t.Errorf("the first pass has made %v pixels, with %v at 1,0", got.Size, got.At(1, 0))
	}
	if testkit.Read(t, dir+"/out.npy") != testkit.Read(t, dir+"/plain.npy") {
		t.Error("writing the buffers has changed the picture")
	}
	runNumPy(t, dir, "a = np.load('small.npy'); assert a.shape == (2, 2, 4) and a[1, 0].tolist() == [0, 1, -2, 1], a")
}
