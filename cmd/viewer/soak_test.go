package main

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

const dotsKernel = `kernel void dots(global float4 *positions /* @bind positions,count=64 */, float time) {
    float turn = get_global_id(0) + time;
    positions[get_global_id(0)] = (float4)(cos(turn), sin(turn), 0, 1);
}
`

// tallyKernel is a format for a kernel's text. Its red, the first value, tells which version of the text is running,
// and its green counts the frames. The second value only makes the text unique.
const tallyKernel = `kernel void tally(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst, int frame) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float count = frame ? rint(read_imagef(last, p).y * 255) + 1 : 0;
    write_imagef(dst, p, (float4)(%d / 255.0f + (frame == -%d), fmod(count, 256) / 255, read_imagef(src, p).z, 1));
}
`

// soak is a long run of a window that plays geometry, a blur and feedback. Each round switches the route, resizes the
// window and the picture, and reloads a kernel.
type soak struct {
	*windowDriver
	dir            string
	routes         []interop.Options
	salt           int                    // makes the kernel's texts differ from any in a driver's cache
	rounds, frames int                    // how many have run so far
	screenPixel    func(x, y int) [3]byte // reads a pixel from the X server
}

// routesOf returns each valid combination of a sync mode and one of the routes, which are separated by commas.
func routesOf(names string) (routes []interop.Options) {
	for name := range strings.SplitSeq(names, ",") {
		for _, sync := range []interop.Sync{interop.Events, interop.Implicit, interop.Finish} {
			if o := (interop.Options{Route: interop.Route(name), Sync: sync}); o.Check() == nil {
				routes = append(routes, o)
			}
		}
	}
	return routes
}

func startSoak(t testing.TB, routes string, salt int) *soak {
	screen.Start(t)
	s := &soak{dir: t.TempDir(), routes: routesOf(routes), salt: salt, screenPixel: screen.PixelReader(t)}
	s.windowDriver = startWindowDriver(t, workspace.Pipeline{
		Kernels: []string{testkit.Write(t, s.dir, "dots.cl", dotsKernel), "gaussian", s.saveKernel()},
		Flags:   nodeflag.RawFlags{Bind: []string{"last=previous:dst"}}.MustParse(),
		Size:    pixel.Size{W: 8, H: 8},
	})
	s.waitFor("there is a picture", func(v *app.Viewer) bool { return v.Status().HasPicture })
	return s
}

// cycleLength returns the number of rounds after which the sizes and routes repeat. Resource counts can be compared
// only after whole cycles.
func (s *soak) cycleLength() int { return len(s.routes) * ((3 + len(s.routes)) / len(s.routes)) }

// red returns the red that this round's kernel paints.
func (s *soak) red() byte { return byte(1 + s.rounds%250) }

// saveKernel writes this round's kernel, and returns its path.
func (s *soak) saveKernel() string {
	path := filepath.Join(s.dir, "tally.cl")
	_ = os.WriteFile(path, fmt.Appendf(nil, tallyKernel, s.red(), s.salt+s.rounds), 0o644)
	return path
}

// round makes one round of changes, plays the frames, and checks the last frame on the screen.
func (s *soak) round(frames int) {
	s.rounds++
	phase := s.rounds % s.cycleLength()
	route := s.routes[phase%len(s.routes)]
	size := pixel.Size{W: 40 + 7*phase, H: 60 - 3*phase}

	if phase == 1 {
		testkit.Write(s.t, s.dir, "tally.cl", "kernel void tally(oops")
		s.waitFor("the mistake is shown", func(v *app.Viewer) bool { return len(v.Status().Problems) > 0 })
	}
	s.saveKernel()
	s.do(func(v *app.Viewer) {
		v.Player.Play(false)
		v.Router.Switch(route.Route, route.Sync)
		v.Graph.SetSettings(workspace.Settings{Size: size, FPS: 1e4})
		s.window.Resize(pixel.Size{W: 400 + phase, H: 260 - phase})
		v.Player.Rewind()
	})

	s.waitFor(fmt.Sprintf("round %d has begun", s.rounds), func(v *app.Viewer) bool {
		status := v.Status()
		return status.Route.Route == route.Route && status.Route.Sync == route.Sync &&
			status.Size == size && s.showsCurrentFrame(v)
	})
	s.waitFor("the frames have run", func(v *app.Viewer) bool {
		playing := v.Document.Frame < frames
		v.Player.Play(playing)
		return !playing
	})
	s.waitFor(fmt.Sprintf("the last frame of round %d is right", s.rounds), s.showsCurrentFrame)
	s.do(func(v *app.Viewer) { s.frames += v.Document.Frame })
}

// showsCurrentFrame reports whether the screen shows the current frame of this round's kernel.
func (s *soak) showsCurrentFrame(v *app.Viewer) bool {
	pane := v.Status().Pane
	at := pane.Min.Add(image.Pt(pane.Dx()/2, pane.Dy()/2))
	colour := s.screenPixel(at.X, at.Y)
	return colour[0] == s.red() && colour[1] == byte(v.Document.Frame)
}

// resourceUsage is what the viewer and its child processes hold. Memory is in KiB.
type resourceUsage struct {
	Handles                             handleCounts
	Go, C, Resident, Children, OnDevice int
}

type handleCounts struct{ GLObjects, Events, Descriptors, Children int }

// measureUsage counts the resources, after bringing the window into a state in which counts can be compared.
func (s *soak) measureUsage() (c resourceUsage) {
	// Each of the two result textures gets a framebuffer when it is first measured, so both are measured.
	for range 2 {
		var next int
		s.do(func(v *app.Viewer) {
			next = v.Document.Frame + 1
			v.Player.Step()
		})
		s.waitFor("the frame is measured", func(v *app.Viewer) bool {
			// Any look but the default would link another shader.
			measured := v.Inspector.Inspect(inspector.Request{Measure: true}).Stats
			return measured != nil && byte(measured.Channels[1].Max*255+0.5) == byte(next)
		})
	}
	time.Sleep(500 * time.Millisecond) // lets the recovery file be written

	s.do(func(*app.Viewer) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second collection empties each sync.Pool
		runtime.ReadMemStats(&stats)
		c.Handles = handleCounts{GLObjects: render.LiveObjects(), Events: cl.LiveEvents()}
		c.Go = int(stats.HeapAlloc >> 10)
		c.C = nativeheap.InUse() >> 10
		c.OnDevice = -s.window.GL.FreeDeviceMemory() >> 10
	})

	for _, p := range processAndChildren(os.Getpid()) {
		if p.name == "Xvfb" {
			continue
		}
		descriptors, _ := os.ReadDir(p.folder + "/fd")
		var size, resident, fileBacked int // pages that map files do not count, since the system may reclaim them at any time
		statm, _ := os.ReadFile(p.folder + "/statm")
		_, _ = fmt.Sscan(string(statm), &size, &resident, &fileBacked)
		pages := resident - fileBacked
		c.Handles.Descriptors += len(descriptors)
		if p.isChild {
			c.Handles.Children++
			c.Children += pages * os.Getpagesize() >> 10
		} else {
			c.Resident = pages * os.Getpagesize() >> 10
		}
	}
	return c
}

// runCycles runs n whole cycles. Unless before is nil, it fails if the number of handles has changed since then.
func (s *soak) runCycles(n, frames int, before *resourceUsage) resourceUsage {
	for range n * s.cycleLength() {
		s.round(frames)
	}
	after := s.measureUsage()
	s.t.Logf("%6d frames, %4d rounds: %+v", s.frames, s.rounds, after)
	if before != nil && after.Handles != before.Handles {
		s.t.Errorf("the handles were %+v, and are %+v", before.Handles, after.Handles)
	}
	return after
}

// soakRoutes returns the routes that KERNELSCOPE_TEST_ROUTES requires. Without that variable it sets up the emulation,
// and returns the routes that the emulation gives.
func soakRoutes(t testing.TB) string {
	if routes := os.Getenv("KERNELSCOPE_TEST_ROUTES"); routes != "" {
		return routes
	}
	testkit.NeedEmulation(t)
	testkit.Must(t, interop.Options{Emulate: true}.Prepare())
	return "share,copy"
}

func TestShortSoakLeaksNoHandle(t *testing.T) {
	testkit.Slow(t, "it reloads, resizes and switches routes many times")
	if _, inside := testkit.InEmulationProcess(t); !inside {
		return
	}
	s := startSoak(t, soakRoutes(t), 1)
	warm := s.runCycles(1, 5, nil)
	s.runCycles(1, 5, &warm)

	// By this point the driver has compiled and launched kernels in this process, so it has had every chance to replace
	// Go's signal handlers. A nil pointer must still panic.
	s.do(func(*app.Viewer) {
		defer func() {
			if _, panicked := recover().(runtime.Error); !panicked {
				t.Error("a nil pointer did not panic")
			}
		}()
		t.Log(map[int]*soak{}[0].frames)
	})
}

var soakRounds = flag.Int("soak.rounds", 1000, "the rounds among which BenchmarkSoak divides its frames")

// BenchmarkSoak reports how much each kind of memory has grown since the warm-up. With KERNELSCOPE_TEST_ROUTES=copy,
// the kernels of a CPU device run in the worker process throughout.
func BenchmarkSoak(b *testing.B) {
	const (
		allFrames = 100_000
		warmUp    = 60 // rounds
		counts    = 12 // how often the resources are counted
	)
	s := startSoak(b, soakRoutes(b), int(time.Now().Unix()%1e6)*1000)
	cycles := 1 + (*soakRounds-1)/(counts*s.cycleLength())
	frames := 1 + allFrames/(counts*cycles*s.cycleLength())
	first := s.runCycles(warmUp/s.cycleLength(), 10, nil)
	last := first
	began := s.frames
	for b.Loop() {
		for range counts {
			last = s.runCycles(cycles, frames, &first)
		}
	}

	s.do(func(v *app.Viewer) { b.Log(v.Status().Route) })
	b.ReportMetric(float64(s.frames-began), "frames")
	for unit, grown := range map[string]int{
		"go": last.Go - first.Go, "c": last.C - first.C, "resident": last.Resident - first.Resident,
		"children": last.Children - first.Children, "device": last.OnDevice - first.OnDevice,
	} {
		b.ReportMetric(float64(grown), "KiB-"+unit)
	}
	b.ReportMetric(0, "ns/op")
}
