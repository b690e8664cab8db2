package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// fragileKernel returns a kernel that runs the failing statement on a red picture, or in the frame that its control
// "fatal" names.
func fragileKernel(failure string) string {
	return `kernel void fragile(read_only image2d_t src, write_only image2d_t dst, int frame, int fatal /* @default -1 */) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    if (frame == fatal || c.x == 1 && c.y == 0) ` + failure + `
    write_imagef(dst, p, c);
}`
}

func TestCrashKeepsTheFramesBeforeIt(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "k.cl", fragileKernel(wildWrite))
	p := launch(t, dir, "render --unguarded -i in.png -k k.cl --set fatal=5 --frames 9 -o f%d.png --json").exits(t, exitFailed)
	report := p.report(t)
	outputs := strings.Join(report.Outputs, " ")
	if outputs != "f0.png f1.png f2.png f3.png f4.png" || report.Frames != 5 || report.Device == "" {
		t.Errorf("%+v", report)
	}
	if len(report.Failures) != 1 || !strings.Contains(report.Failures[0].Error, "frame 5: kernel fragile") ||
		strings.Count(p.stderr.String(), "frame 5") != 1 {
		t.Errorf("%+v\n%s", report.Failures, &p.stderr)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/f4.png"), 1e-6, picture.At))

	p = launch(t, dir, "render --unguarded -i in.png -k k.cl --set fatal=5 --frames 9 -o -").exits(t, exitFailed)
	if sent := p.stdout.String(); sent != "" {
		t.Errorf("%d bytes of an animation that is cut short went to standard output", len(sent))
	}

	testkit.Write(t, dir, "all.tif", "an earlier result")
	launch(t, dir, "render --unguarded -i in.png -k k.cl --set fatal=5 --frames 9 -o all.tif").exits(t, exitFailed).said(t, "all.partial.tif")
	got := launch(t, dir, "render -i all.partial.tif -o p%d.png --json").exits(t, 0).report(t)
	if got.Frames != 5 || testkit.Read(t, dir+"/all.tif") != "an earlier result" {
		t.Errorf("the partial file has %d frames, or the earlier result is gone", got.Frames)
	}
}

func TestAGuardsErrorKeepsTheFramesBeforeIt(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "k.cl", fragileKernel(wildWrite))
	const render = "render -i in.png -k k.cl --set fatal=5 --frames 9 --json -o "
	if report := launch(t, dir, render+"f%d.png").exits(t, exitFailed).report(t); len(report.Outputs) != 5 {
		t.Errorf("%+v", report)
	}
	launch(t, dir, render+"all.tif").exits(t, exitFailed).said(t, "frame 5: k.cl:", "writes outside", "all.partial.tif")
	if got := launch(t, dir, "render -i all.partial.tif -o p%d.png --json").exits(t, 0).report(t); got.Frames != 5 {
		t.Errorf("the partial file has %d frames", got.Frames)
	}
}

func TestCrashOnOneFileLetsTheOthersGoOn(t *testing.T) {
	testkit.Slow(t, "it waits for a kernel to time out")
	for name, c := range map[string]struct{ failure, flags string }{
		"fault": {wildWrite, "--unguarded"},
		"hang":  {endlessLoop, "--timeout 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Write(t, dir, "k.cl", fragileKernel(c.failure))
			for file, red := range map[string]float32{"a": 0, "b": 1, "c": 0, "d": 1, "e": 0} {
				writeSolid(t, dir+"/"+file+".png", pixel.RGBA8, colorspace.Space{}, [4]float32{red, 0, 0, 1})
			}

			// The outputs match the glob too, and must not become inputs when the render resumes after the crash.
			p := launch(t, dir, "render --each *.png -k k.cl -o {name}-out.png --json "+c.flags).exits(t, exitFailed)
			p.said(t, "b.png: frame 0", "d.png: frame 0", "2 file(s) failed")
			report := p.report(t)
			if !slices.Equal(report.Outputs, []string{"a-out.png", "c-out.png", "e-out.png"}) ||
				len(report.Failures) != 2 || report.Failures[1].Input != "d.png" {
				t.Errorf("%+v", report)
			}
			if got := len(fileNames(t, dir)); got != 9 {
				t.Errorf("the folder has %v", fileNames(t, dir))
			}
		})
	}
}

func TestADamagedFrameKeepsTheFramesBeforeIt(t *testing.T) {
	dir, _ := sampleFolder(t)
	launch(t, dir, "render -i in.png --frames 8 -o in%d.png").exits(t, 0)
	testkit.Must(t, os.Truncate(dir+"/in5.png", 100))
	report := launch(t, dir, "render -i in%d.png -o out%d.png --json").exits(t, exitFailed).report(t)
	if len(report.Outputs) < 5 || report.Outputs[4] != "out4.png" || !strings.Contains(report.Failures[0].Error, "in5.png") {
		t.Errorf("%+v", report)
	}
}

func TestSkipExistingRewritesAnEmptyFile(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "f0.png", "done")
	testkit.Write(t, dir, "f1.png", "")
	report := launch(t, dir, "render -i in.png --frames 2 -o f%d.png --skip-existing --json").exits(t, 0).report(t)
	if report.Skipped != 1 {
		t.Errorf("%+v", report)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/f1.png"), 1e-6, picture.At))
}

func TestCrashAndTimeoutLeaveAMessageAndNoFile(t *testing.T) {
	testkit.Slow(t, "it waits for a kernel to time out")
	for mistake, words := range map[string]string{wildWrite: "outside its memory", endlessLoop: "has not ended in 1s"} {
		dir, _ := sampleFolder(t)
		testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", mistake+"write_", 1))
		launch(t, dir, "render -i in.png -k invert -k my.cl -o out.png --timeout 1 --unguarded").exits(t, 1).
			said(t, "kernel brighten (my.cl:1)", words)
		if left := fileNames(t, dir); !slices.Equal(left, []string{"in.png", "my.cl"}) {
			t.Errorf("the folder has %v", left)
		}
	}
}

func TestCrashOutsideARenderLeavesAMessage(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", wildWrite+"write_", 1))
	launch(t, dir, "bench --unguarded --device cpu --frames 1 -i in.png -k my.cl").exits(t, 1).
		said(t, "frame 0: a kernel", "outside its memory")
}
