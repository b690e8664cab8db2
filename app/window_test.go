package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/problem"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
)

var oddSize = pixel.Size{W: 37, H: 19}

func samplePicture(t *testing.T) *pixel.Image {
	t.Helper()
	sample, err := workspace.SampleInput()
	testkit.Must(t, err)
	return sample.Picture
}

// testWindow is a window without panels. It is the viewer's overlay, in which role it counts draws, and it lets a test
// run code on the viewer's thread.
type testWindow struct {
	t              *testing.T
	v              *Viewer
	ready          chan struct{}   // closed at the first draw, once v is set
	viewport       image.Rectangle // the area in which the picture is shown
	paints         int             // the number of draws so far
	drawnWhileSlow bool            // a draw has happened while a slow frame was running
	onDraw         func(v *Viewer) // if not nil, it is called at each draw
}

func (p *testWindow) Layout(v *Viewer) image.Rectangle {
	if p.v == nil {
		p.v = v
		close(p.ready)
	}
	p.drawnWhileSlow = p.drawnWhileSlow || v.Status().Slow > 0
	if p.onDraw != nil {
		p.onDraw(v)
	}
	return p.viewport
}
func (p *testWindow) Paint() { p.paints++ }
func (p *testWindow) Close() {}

// openWindow opens a window on a new X server, and waits until its kernels have been built.
func openWindow(t *testing.T, pipeline workspace.Pipeline) *testWindow {
	t.Helper()
	screen.Start(t)
	p := &testWindow{t: t, ready: make(chan struct{}), viewport: image.Rect(0, 0, 200, 100)}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	pipeline.FPS = 60

	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		ended <- RunWindow(ctx, WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto},
			Opened:  func(interop.Info) {},
			Problem: func(error) {},
			Stuck:   func(err error) { panic(err) },
			Restart: func() error { return errors.New("a test cannot restart") },
			Overlay: func(*window.Window) (Overlay, error) { return p, nil },
		})
	}()
	select {
	case <-p.ready:
	case err := <-ended:
		t.Fatal(err)
	}

	t.Cleanup(func() {
		stop()
		testkit.Must(t, <-ended)
	})
	p.waitFor("the kernels have been built", func(v *Viewer) bool { return !v.Opener.Busy() })
	return p
}

// do runs work on the viewer's thread, and waits for it.
func (p *testWindow) do(work func(v *Viewer)) {
	done := make(chan struct{})
	p.v.Loop.Post(func() {
		work(p.v)
		close(done)
	})
	select {
	case <-done:
	case <-p.v.Loop.Context.Done():
		p.t.Fatal("the window has closed")
	}
}

// setControl sets the first control of a node.
func (p *testWindow) setControl(node int, value float64) {
	p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[node], 0, []float64{value}) })
}

// waitFor calls done on the viewer's thread until it returns true.
func (p *testWindow) waitFor(what string, done func(v *Viewer) bool) {
	p.t.Helper()
	testkit.Until(p.t, what, func() (ok bool) {
		p.do(func(v *Viewer) { ok = done(v) })
		return ok
	})
}

func (p *testWindow) waitUntilIdle() {
	p.t.Helper()
	p.waitFor("the window is idle", func(v *Viewer) bool {
		return v.sleepTime() == mainloop.Forever && (v.Player.UpToDate() || v.Player.Halted()) &&
			!v.Status().Building && !v.Status().Loading
	})
}

// waitForRed waits until the result's top left pixel has the given red.
func (p *testWindow) waitForRed(red uint8) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf("the picture's red is %d", red), func(v *Viewer) bool {
		m := pixel.NewImage(v.engine.FrontSize(), pixel.RGBA8)
		return v.engine.Front() != nil && v.engine.Front().Read(m) == nil && m.Pix[0] == red
	})
}

// waitForSummary waits until the one-line summary of the first problem starts with the given text.
func (p *testWindow) waitForSummary(start string) {
	p.t.Helper()
	p.waitFor("the summary starts with "+start, func(v *Viewer) bool {
		problems := v.Status().Problems
		return len(problems) > 0 && strings.HasPrefix(problems[0].Summary, start)
	})
}

// waitForProblem waits until the window shows a problem that contains the words.
func (p *testWindow) waitForProblem(words string) {
	p.t.Helper()
	p.waitFor("the window shows "+words, func(v *Viewer) bool {
		return slices.ContainsFunc(v.Status().Problems, func(e problem.Error) bool { return strings.Contains(e.Text, words) })
	})
}

// flatKernel returns a kernel that includes level.h, and paints every pixel with the red expression, from 0 to 255. The
// expression is on line 3.
func flatKernel(parameters, red string) string {
	return "#include \"level.h\"\nkernel void flat(write_only image2d_t dst" + parameters + ") {\n" +
		"write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)((" + red + ") / 255.0f, 0, 0, 1));\n}\n"
}

// openKernel opens a window on one kernel, which it saves under the given file name. A zero size means the default.
func openKernel(t *testing.T, name, text string, size pixel.Size) *testWindow {
	t.Helper()
	return openWindow(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, t.TempDir(), name, text)}, Size: size})
}

// openFlat opens a window on a flatKernel. The kernel is dir/my.cl, and dir/level.h defines LEVEL as 10.
func openFlat(t *testing.T, parameters, red string) (p *testWindow, dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.Write(t, dir, "level.h", "#define LEVEL 10\n")
	path := testkit.Write(t, dir, "my.cl", flatKernel(parameters, red))
	return openWindow(t, workspace.Pipeline{Kernels: []string{path}, Size: oddSize}), dir
}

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
