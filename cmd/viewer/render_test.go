package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// renderReport repeats the keys of headless.Report, so that a renamed key fails the tests.
type renderReport struct {
	Route    string         `json:"route"`
	Device   string         `json:"device"`
	Frames   int            `json:"frames"`
	Emulated bool           `json:"emulated"`
	Reasons  []string       `json:"reasons"`
	Outputs  []string       `json:"outputs"`
	Warnings []string       `json:"warnings"`
	Skipped  int            `json:"skipped"`
	Runs     map[string]int `json:"runs"`
	Fused    [][]string
	Failures []struct{ Input, Error string } `json:"failures"`
}

// renderJSON runs a render that must succeed and name its route and device, and returns its report.
func renderJSON(t *testing.T, dir, line string) (r renderReport) {
	t.Helper()
	p := launch(t, dir, line, "--json").exits(t, 0)
	p.decodeJSON(t, &r)
	p.said(t, "route "+r.Route, r.Device)
	return r
}

func TestRenderChain(t *testing.T) {
	dir, picture := sampleFolder(t)
	r := renderJSON(t, dir, "DISPLAY= render -i in.png -k invert -k my.cl --set gain=2 -o out.png")
	routesPassedOver := slices.Index([]string{"share", "external", "copy"}, r.Route)
	if r.Frames != 1 || r.Device == "" || r.Emulated || len(r.Reasons) != 1+routesPassedOver {
		t.Errorf("want one frame, and a reason for the device and for each route passed over: %+v", r)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, func(x, y int) [4]float32 {
		c := testkit.Inverted(picture)(x, y)
		return [4]float32{min(2*c[0], 1), min(2*c[1], 1), min(2*c[2], 1), c[3]}
	}))
}

func TestRenderPhotograph(t *testing.T) {
	photo := testkit.SharedImages(t, "photos/rocket.jpg")[0]
	dir := t.TempDir()
	launch(t, dir, "render -k invert -o out.png -i", photo).exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(readImage(t, photo))))
}

func TestSetByNode(t *testing.T) {
	dir, picture := sampleFolder(t)
	for settings, gain := range map[string]float32{
		"--set gain=0.5":                         0.25,
		"--set 2.gain=0.5":                       0.5,
		"--set brighten.gain=0.5 --set 1.gain=1": 0.5,
		"--set my.cl.gain=0":                     0,
	} {
		launch(t, dir, "render -i in.png -k my.cl -k my.cl:brighten -o out.png "+settings).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 0.6/255, func(x, y int) [4]float32 {
			c := picture.At(x, y)
			return [4]float32{gain * c[0], gain * c[1], gain * c[2], c[3]}
		}))
	}
}

func TestRenderFrames(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "clock.cl", generatorKernel("write_imagef(dst, p, (float4)(frame / 255.0f, time, 0, 1))"))
	r := renderJSON(t, dir, "render -k clock.cl --size 5x3 --frames 9-11 --fps 255 -o f%03d.png")
	want := []string{"f009.png", "f010.png", "f011.png"}
	if r.Frames != 3 || !slices.Equal(r.Outputs, want) || len(fileNames(t, dir)) != 4 {
		t.Fatalf("%+v, and the files %v", r, fileNames(t, dir))
	}
	for frame := byte(9); frame <= 11; frame++ {
		m := readImage(t, fmt.Sprintf("%s/f%03d.png", dir, frame))
		if !bytes.Equal(m.Pix, bytes.Repeat([]byte{frame, frame, 0, 255}, 15)) {
			t.Errorf("frame %d is %v", frame, m.Pix)
		}
	}
}

func TestLateFrameOfASceneHasItsHistory(t *testing.T) {
	testkit.Slow(t, "it runs a simulation several times")
	dir := t.TempDir()
	launch(t, dir, "render -k particles --size 161x91 --fps 2 --frames 3 -o all%d.png").exits(t, 0)
	launch(t, dir, "render -k particles --size 161x91 --fps 2 --frames 2-2 -o last.png").exits(t, 0)
	last := readImage(t, dir+"/last.png").Pix
	if !bytes.Equal(last, readImage(t, dir+"/all2.png").Pix) || bytes.Equal(last, readImage(t, dir+"/all0.png").Pix) {
		t.Error("frame 2 alone should equal frame 2 of a run, and differ from frame 0")
	}
}

func TestConvertKeepsDepth(t *testing.T) {
	dir := t.TempDir()
	deep := pixel.NewImage(pixel.Size{W: 37, H: 19}, pixel.RGBA16)
	for i := range deep.Pix {
		deep.Pix[i] = byte(i * 7)
	}
	testkit.Must(t, imagefile.Write(dir+"/deep.png", deep))
	launch(t, dir, "render -i deep.png -o", "a, 100% odd name.PNG").exits(t, 0)
	if !bytes.Equal(readImage(t, dir+"/a, 100% odd name.PNG").Pix, deep.Pix) {
		t.Error("16-bit pixels changed")
	}
	launch(t, dir, "render -i deep.png -o out.jpg").exits(t, 0)
	if m := readImage(t, dir+"/out.jpg"); m.Size != deep.Size || m.Format != pixel.RGBA8 {
		t.Errorf("the JPEG is %v %v", m.Size, m.Format)
	}
}

func TestEmulationIsLabelledAndGivesTheSamePixels(t *testing.T) {
	testkit.NeedEmulation(t)
	dir, _ := sampleFolder(t)
	const job = "render -i in.png -k gaussian -k my.cl --set gain=1.3 "
	launch(t, dir, job+"--route copy -o copy.png").exits(t, 0)
	launch(t, dir, job+"--route share --emulate -o share.png").exits(t, 0).said(t, "EMULATED")
	if r := renderJSON(t, dir, job+"--route share --emulate -o share.png"); r.Route != "share" || !r.Emulated {
		t.Errorf("%+v", r)
	}
	if !bytes.Equal(readImage(t, dir+"/copy.png").Pix, readImage(t, dir+"/share.png").Pix) {
		t.Error("the routes differ")
	}
}

func TestKernelOutputStaysOffStandardOutput(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "talk.cl",
		generatorKernel(`if (p.y == 0) printf("hello %d\n", p.x / frame * 0); write_imagef(dst, p, (float4)(1))`))
	p := launch(t, dir, "render -k talk.cl --size 1x1 -o out.png --json").exits(t, 0)
	p.said(t, "hello")
	if !json.Valid([]byte(p.stdout.String())) {
		t.Errorf("standard output is not one JSON document: %s", &p.stdout)
	}
}

func TestDivisionByZeroInAKernelIsSurvived(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "zero.cl", generatorKernel("write_imagef(dst, p, (float4)((p.x + 7) / frame, 1, 1, 1))"))
	launch(t, dir, "render -k zero.cl --size 3x1 -o out.png").exits(t, 0)
	if c := readImage(t, dir+"/out.png").At(2, 0); c[1] != 1 {
		t.Errorf("the pixel is %v", c)
	}
}

func TestBlankResultsGetAWarning(t *testing.T) {
	dir := t.TempDir()
	for body, want := range map[string]string{
		"write_imagef(dst, p, (float4)(1, 1, 1, 0))":                     "transparent",
		"write_imagef(dst, p, (float4)((float3)(sqrt(time - 1.0f)), 1))": "NaN",
		"write_imagef(dst, p, (float4)(0, 0, 0, 1))":                     "all black",
		"write_imagef(dst, p, (float4)(1, 0, 0, 1))":                     "",
	} {
		testkit.Write(t, dir, "blank.cl", generatorKernel(body))
		got := strings.Join(renderJSON(t, dir, "render -k blank.cl --size 5x3 -o out.png").Warnings, "")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: warned %q, want %q", body, got, want)
		}
	}
}

func TestInterruptLeavesWholeFiles(t *testing.T) {
	testkit.Slow(t, "it interrupts long renders")
	dir := t.TempDir()
	p := launch(t, dir, "render -k julia --size 321x203 --frames 100000 -o f%07d.png")
	testkit.Until(t, "frames appear", func() bool { return len(fileNames(t, dir)) > 3 })
	testkit.Must(t, p.Process.Signal(os.Interrupt))
	p.exits(t, exitFailed).said(t, "interrupted")
	for _, name := range fileNames(t, dir) {
		readImage(t, dir+"/"+name)
		if !strings.HasPrefix(name, "f0") {
			t.Errorf("%s is left", name)
		}
	}
}

func TestReturnBeforeABarrierIsWarnedOf(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl",
		generatorKernel("if (p.x > 99) return;\n barrier(CLK_LOCAL_MEM_FENCE); write_imagef(dst, p, (float4)(1))"))
	launch(t, dir, "render -k k.cl --size 8x8 --local 4x4 -o out.png").exits(t, 0).
		said(t, "warning: k.cl:1: make may return at line 3, before a barrier")
}

func (p *process) report(t *testing.T) (report headless.Report) {
	t.Helper()
	p.decodeJSON(t, &report)
	return report
}

func TestBlendSaysThatItCropsALayer(t *testing.T) {
	dir, _ := sampleFolder(t)
	launch(t, dir, "render -i in.png -k copy --size 50x30 -o large.png").exits(t, 0)
	launch(t, dir, "render -i in.png -i large.png -k blend -o out.png").exits(t, 0).
		said(t, "blend makes 37x19", "layer is 50x30", "cropped")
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
