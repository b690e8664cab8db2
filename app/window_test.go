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

// puppet is an overlay that counts draws, and lets a test reach the viewer on its own thread.
type puppet struct {
	t      *testing.T
	v      *Viewer
	ready  chan struct{}
	port   image.Rectangle
	paints int
	slow   bool            // it has been drawn during a long frame
	each   func(v *Viewer) // at each draw
}

func (p *puppet) Layout(v *Viewer) image.Rectangle {
	if p.v == nil {
		p.v = v
		close(p.ready)
	}
	p.slow = p.slow || v.Status().Slow > 0
	if p.each != nil {
		p.each(v)
	}
	return p.port
}
func (p *puppet) Paint() { p.paints++ }
func (p *puppet) Close() {}

func openPuppet(t *testing.T, pipeline workspace.Pipeline) *puppet {
	t.Helper()
	screen.Start(t)
	p := &puppet{t: t, ready: make(chan struct{}), port: image.Rect(0, 0, 200, 100)}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	pipeline.FPS = 60
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		ended <- RunWindow(ctx, WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto}, Opened: func(interop.Info) {}, Problem: func(error) {}, Stuck: func(err error) { panic(err) },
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
	p.until("the kernels have been built", func(v *Viewer) bool { return !v.Opener.Busy() })
	return p
}

func (p *puppet) do(work func(v *Viewer)) {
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

func (p *puppet) until(what string, done func(v *Viewer) bool) {
	p.t.Helper()
	testkit.Until(p.t, what, func() (ok bool) {
		p.do(func(v *Viewer) { ok = done(v) })
		return ok
	})
}

func (p *puppet) settle() {
	p.t.Helper()
	p.until("the window is idle", func(v *Viewer) bool {
		return v.sleepTime() == mainloop.Forever && (v.Player.UpToDate() || v.Player.Halted()) && !v.Status().Building && !v.Status().Loading
	})
}

// shows waits until the top left pixel has that much red.
func (p *puppet) shows(red uint8) {
	p.t.Helper()
	p.until(fmt.Sprintf("the picture's red is %d", red), func(v *Viewer) bool {
		m := pixel.NewImage(v.engine.FrontSize(), pixel.RGBA8)
		return v.engine.Front() != nil && v.engine.Front().Read(m) == nil && m.Pix[0] == red
	})
}

// summarizes waits until the one-line summary of the first problem starts with those words.
func (p *puppet) summarizes(start string) {
	p.t.Helper()
	p.until("the summary starts with "+start, func(v *Viewer) bool {
		problems := v.Status().Problems
		return len(problems) > 0 && strings.HasPrefix(problems[0].Summary, start)
	})
}

func (p *puppet) complains(words string) {
	p.t.Helper()
	p.until("the window shows "+words, func(v *Viewer) bool {
		return slices.ContainsFunc(v.Status().Problems, func(e problem.Error) bool { return strings.Contains(e.Text, words) })
	})
}

func flat(parameters, red string) string {
	return "#include \"level.h\"\nkernel void flat(write_only image2d_t dst" + parameters + ") {\n" +
		"write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)((" + red + ") / 255.0f, 0, 0, 1));\n}\n"
}

func openFlat(t *testing.T, parameters, red string) (p *puppet, dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.Write(t, dir, "level.h", "#define LEVEL 10\n")
	return openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, dir, "my.cl", flat(parameters, red))}, Size: oddSize}), dir
}

func TestIdleWindowDrawsNothing(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.shows(10)
	time.Sleep(300 * time.Millisecond) // for the X server's first events
	p.settle()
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
	p.shows(30)
	p.until("the change is drawn", func(*Viewer) bool { return p.paints > paints })
}

func TestReload(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{2}) })
	p.shows(20)

	path := testkit.Write(t, dir, "my.cl", flat(", int seed, int gain", "LEVEL * gain + 1"))
	p.shows(21) // the user's value stays
	testkit.Write(t, dir, "level.h", "#define LEVEL 40\n")
	p.shows(81)
	for _, red := range []uint8{5, 6} {
		testkit.Must(t, os.Rename(testkit.Write(t, dir, ".my.cl.swp", flat("", fmt.Sprint(red))), path))
		p.shows(red)
	}

	testkit.Write(t, dir, "my.cl", flat("", "oops"))
	p.complains(path + ":3:")
	p.shows(6)
	testkit.Write(t, dir, "my.cl", flat(", read_only image2d_t a, read_only image2d_t b", "7"))
	p.complains("needs picture 2")
	p.shows(6)
	testkit.Must(t, os.Remove(path))
	p.complains("cannot read " + path)
	testkit.Write(t, dir, "my.cl", flat("", "8"))
	p.shows(8)
	p.until("the problems are gone", func(v *Viewer) bool { return len(v.Status().Problems) == 0 })
}

func TestReloadThroughLink(t *testing.T) {
	dir := t.TempDir()
	elsewhere := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	testkit.Must(t, os.Symlink(testkit.Write(t, elsewhere, "real.cl", flat("", "1")), filepath.Join(dir, "my.cl")))
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{filepath.Join(dir, "my.cl")}, Size: oddSize})
	p.shows(1)
	testkit.Write(t, elsewhere, "real.cl", flat("", "2"))
	p.shows(2)
}

func TestReloadAfterTheFolderIsReplaced(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	p.shows(10)
	testkit.Must(t, os.RemoveAll(dir))
	p.complains("cannot read")
	testkit.Write(t, dir, "level.h", "#include \"new/deep/level.h\"\n")
	testkit.Write(t, dir, "my.cl", flat("", "LEVEL"))
	p.complains("new/deep/level.h")
	testkit.Write(t, dir, "new/deep/level.h", "#define LEVEL 33\n")
	p.shows(33)
}

func TestWarningOfATransparentResultComesAndGoes(t *testing.T) {
	const faint = "kernel void faint(write_only image2d_t dst, float seed) { write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(seed)); }"
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, t.TempDir(), "faint.cl", faint)}, Size: oddSize})
	p.until("it warns", func(v *Viewer) bool { return slices.Contains(v.Status().Warnings, engine.TransparentWarning) })
	p.do(func(v *Viewer) {
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{1})
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{math.NaN()})
	})
	p.shows(255)
	p.until("the warning is gone", func(v *Viewer) bool { return len(v.Status().Warnings) == 0 })
}

func TestPlayPauseStep(t *testing.T) {
	p, _ := openFlat(t, ", int frame", "frame % 256")
	p.until("it plays", func(v *Viewer) bool { return v.Document.Frame > 3 })
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.settle()
	p.shows(0)
	p.do(func(v *Viewer) { v.Player.Step() })
	p.shows(1)
	p.do(func(v *Viewer) { // faster than frames finish
		for range 3 {
			v.Player.Step()
		}
	})
	p.shows(4)
	p.do(func(v *Viewer) { v.Player.Play(true) })
	p.until("it plays on", func(v *Viewer) bool { return v.Document.Frame > 6 })
}

func TestEditChain(t *testing.T) {
	p, _ := openFlat(t, "", "LEVEL")
	p.do(func(v *Viewer) { v.Graph.Add("invert") })
	p.shows(245)
	p.do(func(v *Viewer) { v.Graph.SetKernel(v.Document.Nodes[1], "copy") })
	p.shows(10)
	p.do(func(v *Viewer) { v.Graph.Remove(v.Document.Nodes[0]) })
	picture := samplePicture(t)
	p.shows(picture.Pix[0])
	p.do(func(v *Viewer) { v.Graph.Remove(v.Document.Nodes[0]) })
	p.settle()
	p.do(func(v *Viewer) {
		if choices := v.Reloader.Choices(); len(v.Document.Nodes) != 1 || !slices.ContainsFunc(choices, func(c string) bool { return strings.HasSuffix(c, "my.cl") }) {
			t.Errorf("%d nodes are left, and the picker has %v", len(v.Document.Nodes), choices)
		}
	})
}

func TestCameraAndResizeLeaveGeometryAlone(t *testing.T) {
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, t.TempDir(), "suite.cl", fixtures.Text("suite.cl")) + ":walk"}})
	p.until("it plays", func(v *Viewer) bool { return v.Document.Frame > 2 })
	p.do(func(v *Viewer) { v.Player.Play(false) })
	p.settle()
	var times []engine.StepTime // of every frame from here on
	p.do(func(v *Viewer) {
		settled := v.Player.Shown().Serial
		p.each = func(v *Viewer) {
			if v.Player.Shown().Serial != settled {
				times = append(times, v.Player.Shown().Times...)
			}
		}
		p.port = image.Rect(10, 0, 333, 201)
		v.Navigator.Orbit(1, 0.1)
	})
	p.until("the scene fills the port", func(v *Viewer) bool { return v.engine.FrontSize() == pixel.Size{W: 323, H: 201} })
	p.do(func(v *Viewer) {
		if n := slices.Concat(times, v.Player.Shown().Times); slices.ContainsFunc(n, func(t engine.StepTime) bool { return t.Node != "" }) {
			t.Errorf("a kernel ran: %v", n)
		}
	})
}

func TestWindowDrawsDuringALongKernel(t *testing.T) {
	const spin = `kernel void spin(write_only image2d_t dst, int rounds) {
		float x = 0.5f;
		for (int i = 0; i < rounds; i++) x = sin(x + i);
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(x));
	}`
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, t.TempDir(), "spin.cl", spin)}, Size: pixel.Size{W: 1, H: 1}})
	p.settle()
	p.do(func(*Viewer) { p.slow = false }) // the first frame may have been slow to compile
	for rounds, seen := 1<<16, false; !seen; rounds *= 2 {
		if rounds > 1<<30 {
			t.Fatal("the window was never drawn while a frame ran")
		}
		p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{float64(rounds)}) })
		p.settle()
		p.do(func(*Viewer) { seen = p.slow })
	}
}

func TestEndlessFrameIsStopped(t *testing.T) {
	const endless = "kernel void k(write_only image2d_t dst) { for (volatile int i = 0; i >= 0; i = 1) {} }"
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, t.TempDir(), "k.cl", endless)}, Size: oddSize})
	p.until("the frame is slow", func(v *Viewer) bool { return v.Status().Slow > 0 })
	p.do(func(v *Viewer) { v.Player.Stop() })
	p.complains("k.cl:1) was stopped after")
}
