package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/problem"
	"example.com/kernelscope/internal/testkit"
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
	t              testing.TB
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
func openWindow(t testing.TB, pipeline workspace.Pipeline) *testWindow {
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
