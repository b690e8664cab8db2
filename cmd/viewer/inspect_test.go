package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestInspectShowsEveryGuess(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "inc/types.h", "#ifdef WIDE\ntypedef float4 texel;\n#else\ntypedef uchar4 texel;\n#endif\n")
	testkit.Write(t, dir, "k.cl", "#include <types.h>\n"+
		"kernel void k(global texel *result, global texel *pInput0, int n, float gain) {}\n"+
		"kernel void odd(global float *a, global float *b) {}")
	for _, c := range []struct{ flags, want string }{
		{
			"k.cl:k -I inc",
			"result global uchar4* output, pInput0 global uchar4* input:1, n int count, gain float control",
		},
		{
			"k.cl:k -Iinc -DWIDE --bind gain=time --bind pInput0=previous --bind n=control",
			"result global float4* output, pInput0 global float4* previous:result, n int control, gain float time",
		},
	} {
		var found struct {
			Kernels []struct {
				Args []struct{ Name, Type, Role, Why string }
			}
		}
		launch(t, dir, "inspect --json "+c.flags).exits(t, 0).decodeJSON(t, &found)
		var got []string
		for _, a := range found.Kernels[0].Args {
			if a.Why != "" {
				got = append(got, a.Name+" "+a.Type+" "+a.Role)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s gave %q", c.flags, got)
		}
	}

	testkit.Write(t, dir, "inc/types.h", "typedef float4 texel;")
	for _, env := range []string{"", "OCL_ICD_VENDORS=/nowhere OCL_ICD_FILENAMES= "} {
		out := launch(t, dir, env+"inspect k.cl -I inc").exits(t, exitFailed).stdout.String()
		if !strings.Contains(out, "pInput0") || !strings.Contains(out, "--bind a=input") {
			t.Errorf("want both kernels, and the flag that binds the second:\n%s", out)
		}
	}
}

func TestDefinesAndIncludesReachTheBuildAndItsCache(t *testing.T) {
	dir := t.TempDir()
	kernel := generatorKernel("write_imagef(dst, p, (float4)(LEVEL + EXTRA, 0, 0, 255) / 255)")
	testkit.Write(t, dir, "k.cl", "#include \"level.h\"\n"+strings.Replace(kernel, "make", "rotate", 1))
	for _, c := range []struct {
		header, define string
		want           byte
	}{{"10", "EXTRA", 11}, {"10", "EXTRA=2 * 3", 16}, {"20", "EXTRA=2 * 3", 26}, {"10", "EXTRA", 11}} {
		testkit.Write(t, dir, "my headers/level.h", "\ufeff#define LEVEL "+c.header+"\r\n")
		launch(t, dir, "render --device cpu -k k.cl:rotate --size 1x1 -o out.png", "-I", "my headers", "-D", c.define).exits(t, 0)
		if got := readImage(t, dir+"/out.png").Pix[0]; got != c.want {
			t.Errorf("%+v gave %d", c, got)
		}
	}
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
