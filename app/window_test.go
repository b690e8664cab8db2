package app

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
)

func TestIdleWindowDrawsNothing(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.waitForRed(10)
	time.Sleep(300 * time.Millisecond) // lets the X server's first events arrive
	p.waitUntilIdle()

	var paints, frames int
	p.do(func(v *Viewer) {
		paints = p.paints
		frames = v.Player.Shown().Serial
	})
	testkit.Write(t, dir, "unrelated.txt", "")
	time.Sleep(time.Second)
	p.do(func(v *Viewer) {
		if p.paints != paints || v.Player.Shown().Serial != frames {
			t.Errorf("%d draws and %d frames while nothing changed", p.paints-paints, v.Player.Shown().Serial-frames)
		}
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{3})
	})
	p.waitForRed(30)
	p.waitFor("the change is drawn", func(*Viewer) bool { return p.paints > paints })
}

func TestReload(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.setControl(0, 2)
	p.waitForRed(20)

	path := testkit.Write(t, dir, "my.cl", flatKernel(", int seed, int gain", "LEVEL * gain + 1"))
	p.waitForRed(21) // the reload keeps the value that the user set
	testkit.Write(t, dir, "level.h", "#define LEVEL 40\n")
	p.waitForRed(81)

	// Many editors save by renaming a temporary file.
	for _, red := range []uint8{5, 6} {
		testkit.Must(t, os.Rename(testkit.Write(t, dir, ".my.cl.swp", flatKernel("", fmt.Sprint(red))), path))
		p.waitForRed(red)
	}

	testkit.Write(t, dir, "my.cl", flatKernel("", "oops"))
	p.waitForProblem(path + ":3:")
	p.waitForRed(6)
	testkit.Write(t, dir, "my.cl", flatKernel(", read_only image2d_t a, read_only image2d_t b", "7"))
	p.waitForProblem("needs picture 2")
	p.waitForRed(6)
	testkit.Must(t, os.Remove(path))
	p.waitForProblem("cannot read " + path)
	testkit.Write(t, dir, "my.cl", flatKernel("", "8"))
	p.waitForRed(8)
	p.waitFor("the problems are gone", func(v *Viewer) bool { return len(v.Status().Problems) == 0 })
}

func TestReloadThroughLink(t *testing.T) {
	dir := t.TempDir()
	elsewhere := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	testkit.Must(t, os.Symlink(testkit.Write(t, elsewhere, "real.cl", flatKernel("", "1")), filepath.Join(dir, "my.cl")))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{filepath.Join(dir, "my.cl")}, Size: oddSize})
	p.waitForRed(1)
	testkit.Write(t, elsewhere, "real.cl", flatKernel("", "2"))
	p.waitForRed(2)
}

func TestReloadAfterTheFolderIsReplaced(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	p.waitForRed(10)
	testkit.Must(t, os.RemoveAll(dir))
	p.waitForProblem("cannot read")
	testkit.Write(t, dir, "level.h", "#include \"new/deep/level.h\"\n")
	testkit.Write(t, dir, "my.cl", flatKernel("", "LEVEL"))
	p.waitForProblem("new/deep/level.h")
	testkit.Write(t, dir, "new/deep/level.h", "#define LEVEL 33\n")
	p.waitForRed(33)
}

func TestWarningOfATransparentResultComesAndGoes(t *testing.T) {
	const faint = `kernel void faint(write_only image2d_t dst, float seed) {
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(seed));
	}`
	p := openKernel(t, "faint.cl", faint, oddSize)
	p.waitFor("it warns", func(v *Viewer) bool { return slices.Contains(v.Status().Warnings, engine.TransparentWarning) })
	p.do(func(v *Viewer) {
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{1})
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{math.NaN()})
	})
	p.waitForRed(255)
	p.waitFor("the warning is gone", func(v *Viewer) bool { return len(v.Status().Warnings) == 0 })
}

func TestFieldsOfAStructAreControlsAndAGuessIsNamed(t *testing.T) {
	for _, c := range []struct{ parameter, field string }{{"Ink ink", "ink.red"}, {"constant Ink *ink", "ink->red"}} {
		kernel := "typedef struct { char tag; int red; } Ink;\nkernel void fill(write_only image2d_t dst, " + c.parameter + ") {\n" +
			"write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(" + c.field + " / 255.0f, 0.5f, 0, 1)); }"
		t.Run(c.parameter, func(t *testing.T) {
			p := openKernel(t, "fill.cl", kernel, oddSize)
			p.waitFor("it names the guess", func(v *Viewer) bool { return strings.Contains(strings.Join(v.Status().Warnings, ""), "ink.red=1") })
			p.do(func(v *Viewer) {
				v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{7})
				v.Graph.SetControl(v.Document.Nodes[0], 1, []float64{90})
			})
			p.waitForRed(90)
			p.waitFor("it is saved, and the warning is gone", func(v *Viewer) bool {
				return strings.Contains(v.Document.PipelineText(), `set."ink.red" = 90`) && len(v.Status().Warnings) == 0
			})
		})
	}
}

func TestPlayPauseStep(t *testing.T) {
	p, _ := openFlat(t, ", int frame", "frame % 256")
	p.waitFor("it plays", func(v *Viewer) bool { return v.Document.Frame > 3 })
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitUntilIdle()
	p.waitForRed(0)
	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForRed(1)
	p.do(func(v *Viewer) { // these steps come faster than frames finish
		for range 3 {
			v.Player.Step()
		}
	})
	p.waitForRed(4)
	p.do(func(v *Viewer) { v.Player.Play(true) })
	p.waitFor("it plays on", func(v *Viewer) bool { return v.Document.Frame > 6 })
}

func TestEditChain(t *testing.T) {
	p, _ := openFlat(t, "", "LEVEL")
	p.do(func(v *Viewer) { v.Graph.Add("invert") })
	p.waitForRed(245)
	p.do(func(v *Viewer) { v.Graph.SetKernel(v.Document.Nodes[1], "copy") })
	p.waitForRed(10)
	p.do(func(v *Viewer) { v.Graph.Remove(v.Document.Nodes[0]) })
	picture := samplePicture(t)
	p.waitForRed(picture.Pix[0])
	p.do(func(v *Viewer) { v.Graph.Remove(v.Document.Nodes[0]) })
	p.waitUntilIdle()
	p.do(func(v *Viewer) {
		choices := v.Reloader.Choices()
		offersMine := slices.ContainsFunc(choices, func(c string) bool { return strings.HasSuffix(c, "my.cl") })
		if len(v.Document.Nodes) != 1 || !offersMine {
			t.Errorf("%d nodes are left, and the picker has %v", len(v.Document.Nodes), choices)
		}
	})
}

func TestCameraAndResizeLeaveGeometryAlone(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "suite.cl", fixtures.Text("suite.cl"))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path + ":walk"}})
	p.waitFor("it plays", func(v *Viewer) bool { return v.Document.Frame > 2 })
	p.do(func(v *Viewer) { v.Player.Play(false) })
	p.waitUntilIdle()

	var times []engine.StepTime // the steps of every frame from here on
	p.do(func(v *Viewer) {
		pausedAt := v.Player.Shown().Serial
		p.onDraw = func(v *Viewer) {
			if v.Player.Shown().Serial != pausedAt {
				times = append(times, v.Player.Shown().Times...)
			}
		}
		p.viewport = image.Rect(10, 0, 333, 201)
		v.Navigator.Orbit(1, 0.1)
	})
	p.waitFor("the scene fills the viewport", func(v *Viewer) bool { return v.engine.FrontSize() == pixel.Size{W: 323, H: 201} })
	p.do(func(v *Viewer) {
		steps := slices.Concat(times, v.Player.Shown().Times)
		if slices.ContainsFunc(steps, func(step engine.StepTime) bool { return step.Node != "" }) {
			t.Errorf("a kernel ran: %v", steps)
		}
	})
}

func TestWindowDrawsDuringALongKernel(t *testing.T) {
	testkit.Slow(t, "its kernel runs for seconds on purpose")
	const spin = `kernel void spin(write_only image2d_t dst, int rounds) {
		float x = 0.5f;
		for (int i = 0; i < rounds; i++) x = sin(x + i);
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(x));
	}`
	p := openKernel(t, "spin.cl", spin, pixel.Size{W: 1, H: 1})
	p.waitUntilIdle()
	p.do(func(*Viewer) { p.drawnWhileSlow = false }) // the first frame may have been slow to compile

	seen := false
	for rounds := 1 << 16; !seen; rounds *= 2 {
		if rounds > 1<<30 {
			t.Fatal("the window was never drawn while a frame ran")
		}
		p.setControl(0, float64(rounds))
		p.waitUntilIdle()
		p.do(func(*Viewer) { seen = p.drawnWhileSlow })
	}
}

func TestEndlessFrameIsStopped(t *testing.T) {
	const endless = "kernel void k(write_only image2d_t dst) { for (volatile int i = 0; i >= 0; i = 1) {} }"
	p := openKernel(t, "k.cl", endless, oddSize)
	p.waitFor("the frame is slow", func(v *Viewer) bool { return v.Status().Slow > 0 })
	p.do(func(v *Viewer) { v.Player.Stop() })
	p.waitForProblem("k.cl:1) was stopped after")
}
