package app

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/lab"
)

// tallyKernel gives frame n the red 3n + 1, which shows whether state is lost or is stepped twice.
const tallyKernel = `kernel void tally(read_only image2d_t last, write_only image2d_t dst, int frame) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, (float4)(read_imagef(last, p).x + (frame ? 3 : 1) / 255.0f, 0, 0, 1));
}`

// interopStatus waits until the shown frame's OpenCL events have been collected, and returns the status and the route.
func (p *testWindow) interopStatus() (status debugger.InteropStatus, info interop.Info) {
	p.t.Helper()
	p.waitFor("the last frame's events are in", func(v *Viewer) bool {
		status = v.InteropMonitor.Status()
		info = v.Status().Route
		return !v.Router.Switching() && v.Player.UpToDate() &&
			slices.ContainsFunc(status.Events, func(e engine.Event) bool {
				return e.Serial == v.Player.Shown().Run.Serial && e.Track == engine.OpenCLTrack
			})
	})
	return status, info
}

// checkInteropStatus checks that the status lists the output texture, and the events of a frame in their order.
func (p *testWindow) checkInteropStatus(status debugger.InteropStatus) {
	p.t.Helper()
	isOutput := func(o engine.SharedObject) bool {
		return strings.HasSuffix(o.GL, "GL_RGBA32F") && strings.HasPrefix(o.OpenCL, "CL_RGBA CL_FLOAT") && o.Writes && !o.Acquired
	}
	if !slices.ContainsFunc(status.Objects, isOutput) {
		p.t.Errorf("the output is not among %+v", status.Objects)
	}

	var order []engine.Event
	for _, name := range []string{"acquire", "tally", "release", engine.DisplayEvent} {
		if i := slices.IndexFunc(status.Events, func(e engine.Event) bool { return e.Name == name }); i >= 0 {
			order = append(order, status.Events[i])
		}
	}
	if len(order) != 4 || !slices.IsSortedFunc(order, func(a, b engine.Event) int { return int(a.Start - b.Start) }) {
		p.t.Errorf("the events are not in the order of a frame: %+v", status.Events)
	}
}

// requiredRoutes returns the routes that must work. Unless KERNELSCOPE_TEST_ROUTES names them, the test uses the emulation of
// sharing, which needs a process of its own. The result is empty if the test has already run in that process.
func requiredRoutes(t *testing.T) string {
	t.Helper()
	if required := os.Getenv("KERNELSCOPE_TEST_ROUTES"); required != "" {
		return required
	}
	if _, inside := testkit.InEmulationProcess(t); !inside {
		return ""
	}
	testkit.Must(t, interop.Options{Emulate: true}.Prepare())
	return "share,copy"
}

func TestRecordingThatStartsDuringAFrameGetsAWholeFrame(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	kernel := testkit.Write(t, dir, "flat.cl", flatKernel(", int level", "level"))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{kernel}, Size: pixel.Size{W: 8, H: 8}})
	p.waitUntilIdle()
	p.do(func(v *Viewer) {
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{7})
		v.Player.Update()
		if !v.Player.Busy() {
			t.Error("no frame is running")
		}
		v.InteropMonitor.Status()
	})
	status, _ := p.interopStatus()
	if !slices.ContainsFunc(status.Events, func(e engine.Event) bool { return e.Name == engine.AcquireEvent }) {
		t.Errorf("the start of the frame is not among %+v", status.Events)
	}
}

func TestRouteIsSwitchedLive(t *testing.T) {
	required := requiredRoutes(t)
	if required == "" {
		return
	}

	p := openWindow(t, workspace.Pipeline{
		Kernels: []string{testkit.Write(t, t.TempDir(), "tally.cl", tallyKernel)},
		Flags:   nodeflag.RawFlags{Bind: []string{"last=previous:dst"}}.MustParse(),
		Size:    pixel.Size{W: 8, H: 8},
	})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitForRed(1)
	status, _ := p.interopStatus()
	p.checkInteropStatus(status)

	red := uint8(1)
	switched := 0
	routes := interop.Options{Route: interop.Auto}.Combinations()
	for _, o := range append(routes, interop.Options{Route: interop.Share, Sync: interop.Finish}) {
		_, before := p.interopStatus()
		p.do(func(v *Viewer) { v.Router.Switch(o.Route, o.Sync) })
		status, info := p.interopStatus()
		var refusal string
		p.do(func(v *Viewer) { refusal = v.Router.Refusal() })
		changed := info.Route != before.Route || info.Sync != before.Sync
		switch {
		case refusal != "" && (strings.Contains(required, string(o.Route)) || changed):
			t.Fatalf("%s-%s: %s; the route is now %v", o.Route, o.Sync, refusal, info)
		case refusal == "" && (info.Route != o.Route || info.Sync != o.Sync || strings.Contains(info.String(), "--route")):
			t.Fatalf("asked for %s-%s, got %v", o.Route, o.Sync, info)
		case refusal == "":
			switched++
		}

		p.checkInteropStatus(status)
		p.waitForRed(red)
		p.do(func(v *Viewer) { v.Player.Step() })
		red += 3
		p.waitForRed(red)
	}
	if switched < 5 {
		t.Errorf("only %d switches were made", switched)
	}
}

// On a GPU, a missing fence between the window's context and the shader thread's would show as the red of an earlier frame.
func TestShaderThreadWorksOnEveryRoute(t *testing.T) {
	required := requiredRoutes(t)
	if required == "" {
		return
	}

	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	p := openWindow(t, workspace.Pipeline{Size: pixel.Size{W: 640, H: 360}, Kernels: []string{
		testkit.Write(t, dir, "flat.cl", flatKernel(", int level", "level")),
		testkit.Write(t, dir, "add.comp", flatShader("uniform sampler2D src;", "255 * texelFetch(src, p, 0).r + 5")),
		"invert",
	}})

	level := 0
	objectsAfterFrames := func(route interop.Options) (objects int) {
		p.do(func(v *Viewer) { v.Router.Switch(route.Route, route.Sync) })
		p.interopStatus()
		for range 5 {
			level++
			p.setControl(0, float64(level))
			p.waitForRed(byte(250 - level))
		}
		p.waitUntilIdle()
		p.do(func(v *Viewer) {
			if v.Router.Refusal() != "" {
				t.Errorf("%s-%s: %s", route.Route, route.Sync, v.Router.Refusal())
			}
			v.engine.Tracer.Flush()
			objects = v.engine.Usage().GLObjects
		})
		return objects
	}

	routes := slices.DeleteFunc(interop.Options{Route: interop.Auto}.Combinations(), func(o interop.Options) bool {
		return !strings.Contains(required, string(o.Route))
	})
	var before int
	for _, route := range routes {
		before = objectsAfterFrames(route)
	}
	objectsAfterFrames(routes[0])
	if after := objectsAfterFrames(routes[len(routes)-1]); after != before {
		t.Errorf("there were %d GL objects, and now there are %d", before, after)
	}
}

// The effect of each mistake depends on the driver, so it is logged and not checked.
func TestLabRunsOnThisDriver(t *testing.T) {
	testkit.Slow(t, "it runs each lesson in a child process")
	shares := strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), "share")
	if !shares {
		testkit.NeedEmulation(t)
	}
	p, _ := openFlat(t, "", "LEVEL")
	for m, lesson := range lab.Lessons {
		var e debugger.Experiment
		p.waitFor(lesson.Name+" has run", func(v *Viewer) bool {
			e = v.Lab.Experiment(lab.Mistake(m))
			return !e.Running
		})
		t.Logf("%s on %s: %s %+v", lesson.Name, e.Wrong.Device, e.Wrong.Effect, e.Wrong.Findings)
		if e.Problem != "" || !e.Fixed.Right || e.Fixed.Texture == 0 || len(e.Fixed.Findings) > 0 || shares && e.Fixed.Emulated {
			t.Errorf("%s, fixed: %s%s %+v", lesson.Name, e.Problem, e.Fixed.Effect, e.Fixed.Findings)
		}
		if len(e.Wrong.Findings) == 0 && e.Wrong.Remark == "" {
			t.Errorf("%s has no diagnosis: %s", lesson.Name, e.Wrong.Unwatched)
		}
	}
	p.waitForRed(10)
}
