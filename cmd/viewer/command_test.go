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

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
)

// script is an overlay that takes its next step whenever the window has been at rest for some draws.
type script struct {
	steps []func(*app.Viewer)
	rest  int
}

func (s *script) Layout(v *app.Viewer) image.Rectangle {
	v.Loop.DrawIn(20e6)
	s.rest++
	if v.Status().Building || v.Status().Slow > 0 {
		s.rest = 0
	}
	if s.rest > 25 && len(s.steps) > 0 {
		s.steps[0](v)
		s.steps = s.steps[1:]
		s.rest = 0
	}
	return image.Rect(0, 0, 120, 90)
}
func (*script) Paint() {}
func (*script) Close() {}

func runScript(t *testing.T, p workspace.Pipeline, steps ...func(*app.Viewer)) {
	t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	testkit.Must(t, app.RunWindow(context.Background(), app.WindowJob{
		Pipeline: p, Route: interop.Options{Route: interop.Auto}, Opened: func(interop.Info) {}, Problem: func(err error) { t.Error(err) },
		Stuck: func(err error) { panic(err) }, Restart: func() error { return errors.New("a test cannot restart") },
		Overlay: func(*window.Window) (app.Overlay, error) { return &script{steps: steps}, nil },
	}))
}

func TestCopiedCommandGivesWhatIsOnScreen(t *testing.T) {
	const awkward = `-it's "$HOME" 100% é`
	seek := func(v *app.Viewer) {
		v.Player.Play(false)
		v.Player.Seek(7)
	}
	for name, c := range map[string]struct {
		kernels []string
		change  func(*app.Viewer)
		words   string
	}{
		"controls":    {[]string{"my.cl", "gaussian"}, func(v *app.Viewer) { v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{1.0 / 3}) }, "--set 1.gain=0.33333334 -k gaussian"},
		"viewed node": {[]string{"invert", "gaussian"}, func(v *app.Viewer) { v.Graph.View(v.Boxes()[1].Outs[0].Ref) }, "-k invert --fps"},
		"bypass":      {[]string{"invert", "gaussian"}, func(v *app.Viewer) { v.Graph.SetBypassed(v.Document.Nodes[0], true) }, "pipeline.toml"},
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
			dir, _ := desk(t)
			screen.Start(t)
			t.Chdir(dir)
			testkit.Must(t, os.Rename("in.png", awkward+".png"))
			testkit.Write(t, dir, "trail.cl", strings.Replace(trailKernel, "image2d_t last,", "image2d_t last, // @bind previous\n", 1))
			var command string
			runScript(t, workspace.Pipeline{Inputs: []string{awkward + ".png"}, Kernels: c.kernels, FPS: 60}, c.change, func(v *app.Viewer) {
				command, _ = v.Exporter.Command()
				v.Exporter.ExportPicture("shown.png")
				v.ConfirmExit()
			})
			self, err := os.Executable()
			testkit.Must(t, err)
			elsewhere := t.TempDir()
			testkit.Run(t, elsewhere, "sh", "-c", `viewer() { `+beViewer+`=1 "$0" "$@"; }; `+command, self)
			if !strings.Contains(command, c.words) || !bytes.Equal(read(t, "shown.png").Pix, read(t, elsewhere+"/out.png").Pix) {
				t.Errorf("other pixels, or no %q, from: %s", c.words, command)
			}
		})
	}
}
