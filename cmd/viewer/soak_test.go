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

// Red tells which text runs, and green how many frames have.
const tallyKernel = `kernel void tally(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst, int frame) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float count = frame ? rint(read_imagef(last, p).y * 255) + 1 : 0;
    write_imagef(dst, p, (float4)(%d / 255.0f + (frame == -%d), fmod(count, 256) / 255, read_imagef(src, p).z, 1));
}
`

// soak plays geometry, a blur and feedback. Each round switches the route, resizes window and picture, and reloads a kernel.
type soak struct {
	*director
	dir            string
	routes         []interop.Options
	salt           int // sets the texts apart from those in a driver's cache
	rounds, frames int
	shown          func(x, y int) [3]byte
}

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
	s := &soak{dir: t.TempDir(), routes: routesOf(routes), salt: salt, shown: screen.PixelReader(t)}
	s.director = direct(t, workspace.Pipeline{
		Kernels: []string{testkit.Write(t, s.dir, "dots.cl", dotsKernel), "gaussian", s.save()}, Flags: nodeflag.Texts{Bind: []string{"last=previous:dst"}}.MustParse(), Size: pixel.Size{W: 8, H: 8},
	})
	s.until("there is a picture", func(v *app.Viewer) bool { return v.Status().HasPicture })
	return s
}

// cycle is the rounds after which sizes and routes are as they were, so that counts can be compared.
func (s *soak) cycle() int { return len(s.routes) * ((3 + len(s.routes)) / len(s.routes)) }

func (s *soak) red() byte { return byte(1 + s.rounds%250) }

func (s *soak) save() string {
	path := filepath.Join(s.dir, "tally.cl")
	_ = os.WriteFile(path, fmt.Appendf(nil, tallyKernel, s.red(), s.salt+s.rounds), 0o644)
	return path
}

func (s *soak) round(frames int) {
	s.rounds++
	phase := s.rounds % s.cycle()
	route := s.routes[phase%len(s.routes)]
	size := pixel.Size{W: 40 + 7*phase, H: 60 - 3*phase}
	if phase == 1 {
		testkit.Write(s.t, s.dir, "tally.cl", "kernel void tally(oops")
		s.until("the mistake is shown", func(v *app.Viewer) bool { return len(v.Status().Problems) > 0 })
	}
	s.save()
	s.do(func(v *app.Viewer) {
		v.Player.Play(false)
		v.Router.Switch(route.Route, route.Sync)
		v.Graph.SetSettings(workspace.Settings{Size: size, FPS: 1e4})
		s.window.Resize(pixel.Size{W: 400 + phase, H: 260 - phase})
		v.Player.Rewind()
	})
	s.until(fmt.Sprintf("round %d has begun", s.rounds), func(v *app.Viewer) bool {
		status := v.Status()
		return status.Route.Route == route.Route && status.Route.Sync == route.Sync && status.Size == size && s.shows(v)
	})
	s.until("the frames have run", func(v *app.Viewer) bool {
		playing := v.Document.Frame < frames
		v.Player.Play(playing)
		return !playing
	})
	s.until(fmt.Sprintf("the last frame of round %d is right", s.rounds), s.shows)
	s.do(func(v *app.Viewer) { s.frames += v.Document.Frame })
}

func (s *soak) shows(v *app.Viewer) bool {
	pane := v.Status().Pane
	at := pane.Min.Add(image.Pt(pane.Dx()/2, pane.Dy()/2))
	colour := s.shown(at.X, at.Y)
	return colour[0] == s.red() && colour[1] == byte(v.Document.Frame)
}

// census is what the viewer and its children hold. Memory is in KiB.
type census struct {
	Handles                             handles
	Go, C, Resident, Children, OnDevice int
}

type handles struct{ GLObjects, Events, Descriptors, Children int }

func (s *soak) census() (c census) {
	for range 2 { // each of the two results gets its framebuffer when it is first measured
		var next int
		s.do(func(v *app.Viewer) {
			next = v.Document.Frame + 1
			v.Player.Step()
		})
		s.until("the frame is measured", func(v *app.Viewer) bool {
			measured := v.Inspector.Inspect(inspector.Request{Look: render.DefaultLook(), Measure: true}).Stats // another look would link a shader
			return measured != nil && byte(measured.Channels[1].Max*255+0.5) == byte(next)
		})
	}
	time.Sleep(500 * time.Millisecond) // for the journal
	s.do(func(*app.Viewer) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		c.Handles = handles{GLObjects: render.LiveObjects(), Events: cl.LiveEvents()}
		c.Go, c.C, c.OnDevice = int(stats.HeapAlloc>>10), nativeheap.InUse()>>10, -s.window.GL.FreeDeviceMemory()>>10
	})
	for _, p := range family(os.Getpid()) {
		if p.name == "Xvfb" {
			continue
		}
		descriptors, _ := os.ReadDir(p.folder + "/fd")
		var size, resident, ofFiles int // the system may take back the last at any time
		statm, _ := os.ReadFile(p.folder + "/statm")
		_, _ = fmt.Sscan(string(statm), &size, &resident, &ofFiles)
		pages := resident - ofFiles
		c.Handles.Descriptors += len(descriptors)
		if p.child {
			c.Handles.Children, c.Children = c.Handles.Children+1, c.Children+pages*os.Getpagesize()>>10
		} else {
			c.Resident = pages * os.Getpagesize() >> 10
		}
	}
	return c
}

// cycles runs whole cycles, and fails if they leave handles behind.
func (s *soak) cycles(n, frames int, before *census) census {
	for range n * s.cycle() {
		s.round(frames)
	}
	after := s.census()
	s.t.Logf("%6d frames, %4d rounds: %+v", s.frames, s.rounds, after)
	if before != nil && after.Handles != before.Handles {
		s.t.Errorf("the handles were %+v, and are %+v", before.Handles, after.Handles)
	}
	return after
}

// soakRoutes are those that the machine must have, or else the emulation's.
func soakRoutes(t testing.TB) string {
	if routes := os.Getenv("KERNELSCOPE_TEST_ROUTES"); routes != "" {
		return routes
	}
	testkit.NeedEmulation(t)
	testkit.Must(t, interop.Options{Emulate: true}.Prepare())
	return "share,copy"
}

func TestShortSoakLeaksNoHandle(t *testing.T) {
	if _, inside := testkit.InEmulationProcess(t); !inside {
		return
	}
	s := startSoak(t, soakRoutes(t), 1)
	s.cycles(1, 5, new(s.cycles(1, 5, nil)))

	// By now the driver has compiled and launched in this process, and has had every chance to take Go's signals.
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

// BenchmarkSoak reports what has grown since the warm-up. With KERNELSCOPE_TEST_ROUTES=copy, a CPU's kernels stay in the worker.
func BenchmarkSoak(b *testing.B) {
	const allFrames, warmUp, counts = 100_000, 60, 12
	s := startSoak(b, soakRoutes(b), int(time.Now().Unix()%1e6)*1000)
	cycles := 1 + (*soakRounds-1)/(counts*s.cycle())
	frames := 1 + allFrames/(counts*cycles*s.cycle())
	first := s.cycles(warmUp/s.cycle(), 10, nil)
	last := first
	began := s.frames
	for b.Loop() {
		for range counts {
			last = s.cycles(cycles, frames, &first)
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
