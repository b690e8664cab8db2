package main

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
)

// scriptedOverlay is an overlay that runs its next step whenever the window has been idle for a number of draws.
type scriptedOverlay struct {
	steps     []func(*app.Viewer)
	idleDraws int // the number of draws since the last step, build or slow frame
}

func (s *scriptedOverlay) Layout(v *app.Viewer) image.Rectangle {
	v.Loop.DrawIn(20 * time.Millisecond)
	s.idleDraws++
	if v.Status().Building || v.Status().Slow > 0 {
		s.idleDraws = 0
	}
	if s.idleDraws > 25 && len(s.steps) > 0 {
		s.steps[0](v)
		s.steps = s.steps[1:]
		s.idleDraws = 0
	}
	return image.Rect(0, 0, 120, 90)
}
func (*scriptedOverlay) Paint() {}
func (*scriptedOverlay) Close() {}

// runScript opens a window in this process and runs the steps in it. The last step must close the window.
func runScript(t *testing.T, p workspace.Pipeline, steps ...func(*app.Viewer)) {
	t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	testkit.Must(t, app.RunWindow(context.Background(), app.WindowJob{
		Pipeline: p, Route: interop.Options{Route: interop.Auto},
		Opened:  func(interop.Info) {},
		Problem: func(err error) { t.Error(err) },
		Stuck:   func(err error) { panic(err) },
		Restart: func() error { return errors.New("a test cannot restart") },
		Overlay: func(*window.Window) (app.Overlay, error) { return &scriptedOverlay{steps: steps}, nil },
	}))
}

func TestCopiedCommandGivesWhatIsOnScreen(t *testing.T) {
	testkit.Slow(t, "it opens a window and renders for each case")
	const awkward = `-it's "$HOME" 100% é`
	seek := func(v *app.Viewer) {
		v.Player.Play(false)
		v.Player.Seek(7)
	}
	for name, c := range map[string]struct {
		kernels []string
		change  func(*app.Viewer)
		words   string // what the copied command must contain
	}{
		"controls": {[]string{"my.cl", "gaussian"}, func(v *app.Viewer) {
			v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{1.0 / 3})
		}, "--set 1.gain=0.33333334 -k gaussian"},
		"viewed node": {[]string{"invert", "gaussian"}, func(v *app.Viewer) {
			v.Graph.View(v.Boxes()[1].Outs[0].Ref)
		}, "-k invert --fps"},
		"bypass": {[]string{"invert", "gaussian"}, func(v *app.Viewer) {
			v.Graph.SetBypassed(v.Document.Nodes[0], true)
		}, "pipeline.toml"},
		"unsaved source": {[]string{"my.cl"}, func(v *app.Viewer) {
			v.Editor.Edit(v.Editor.Buffers()[0], strings.Replace(gainKernel, "c.xyz", "c.zzx", 1))
		}, "snapshots"},
		"frame": {[]string{"julia"}, seek, "--frames 7-7"},
		"feedback": {[]string{"trail.cl"}, func(v *app.Viewer) {
			n := v.Document.Nodes[0]
			v.Graph.Connect(v.Boxes()[1].Outs[0].Ref, n, 1)
			seek(v)
		}, "--frames 7-7"},
		"camera": {[]string{"mesh"}, func(v *app.Viewer) {
			v.Navigator.Orbit(-2, 0.1)
			seek(v)
		}, "--camera=-1.5,"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := sampleFolder(t)
			screen.Start(t)
			t.Chdir(dir)
			testkit.Must(t, os.Rename("in.png", awkward+".png"))
			testkit.Write(t, dir, "trail.cl",
				strings.Replace(trailKernel, "image2d_t last,", "image2d_t last, // @bind previous\n", 1))

			var command string
			pipeline := workspace.Pipeline{Inputs: []string{awkward + ".png"}, Kernels: c.kernels, FPS: 60}
			runScript(t, pipeline, c.change, func(v *app.Viewer) {
				command, _ = v.Exporter.Command()
				v.Exporter.ExportPicture("shown.png")
				v.ConfirmExit()
			})

			self := viewerPath(t)
			elsewhere := t.TempDir()
			testkit.Run(t, elsewhere, "sh", "-c", `viewer() { `+runAsViewer+`=1 "$0" "$@"; }; `+command, self)
			samePixels := bytes.Equal(readImage(t, "shown.png").Pix, readImage(t, elsewhere+"/out.png").Pix)
			if !strings.Contains(command, c.words) || !samePixels {
				t.Errorf("other pixels, or no %q, from: %s", c.words, command)
			}
		})
	}
}
