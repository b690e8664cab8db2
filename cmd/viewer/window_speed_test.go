package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
	"example.com/kernelscope/ui"
)

// deskOf4K has a picture of that size, and my.cl.
func deskOf4K(b *testing.B) (dir string) {
	dir, _ = desk(b)
	testkit.Must(b, imagefile.Write(dir+"/in.png", mosaic(fractal(b), pixel.Size{W: 3840, H: 2160}, 0)))
	screen.Start(b)
	return dir
}

func medianMilliseconds(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1e3
}

// paintsRed is a kernel that no cache has seen.
func paintsRed(red byte) string {
	return strings.Replace(gainKernel, "gain * c.xyz", fmt.Sprintf("%d / 255.0f + (gain == %d), c.yz", red, time.Now().UnixNano()%1e7+2), 1)
}

// BenchmarkWindowSave times from the write of a kernel's file to its pixel on the X server, beside the driver's build of a like one.
// Going back to a text that has been built shows the same without the compiler.
func BenchmarkWindowSave(b *testing.B) {
	dir := deskOf4K(b)
	devices, err := compute.Devices("")
	testkit.Must(b, err)
	driver, err := compute.NewContext(devices[0], cl.GLContext{}, false)
	testkit.Must(b, err)
	defer driver.Close()
	shown := screen.PixelReader(b)
	save := func(text string, red byte) time.Duration {
		time.Sleep(200 * time.Millisecond)
		start := time.Now()
		for testkit.Write(b, dir, "my.cl", text); shown(844, 322)[0] != red; time.Sleep(500 * time.Microsecond) {
			if time.Since(start) > time.Minute {
				b.Fatal("the picture has not changed")
			}
		}
		return time.Since(start)
	}
	launch(b, dir, "in.png my.cl")
	known := paintsRed(100)
	save(known, 100)
	var fresh, again, builds []time.Duration
	for b.Loop() {
		fresh, again = append(fresh, save(paintsRed(101), 101)), append(again, save(known, 100))
		time.Sleep(200 * time.Millisecond)
		start := time.Now()
		program, err := driver.Compile(source.FromText("like.cl", paintsRed(101)))
		testkit.Must(b, err)
		builds = append(builds, time.Since(start))
		program.Close()
	}
	b.ReportMetric(medianMilliseconds(fresh), "ms/save")
	b.ReportMetric(medianMilliseconds(again), "ms/save-built")
	b.ReportMetric(medianMilliseconds(builds), "ms/build")
	b.ReportMetric(0, "ns/op")
}

// relative is a process as /proc tells of it.
type relative struct {
	folder, name string
	child        bool
	fields       []string // of its stat file, from the state on
}

// family is a process and its living children.
func family(pid int) (all []relative) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		data, _ := os.ReadFile(folder + "/stat")
		from := bytes.IndexByte(data, '(') + 1
		to := bytes.LastIndexByte(data, ')')
		fields := strings.Fields(string(data[to+1:]))
		if len(fields) > 21 && (folder == fmt.Sprint("/proc/", pid) || fields[1] == fmt.Sprint(pid)) {
			all = append(all, relative{folder, string(data[from:to]), fields[1] == fmt.Sprint(pid), fields})
		}
	}
	return all
}

// spentBy is the CPU time of a family, in the kernel's ticks of 10 ms.
func spentBy(pid int) (spent time.Duration) {
	for _, p := range family(pid) {
		var user, system time.Duration
		_, _ = fmt.Sscan(p.fields[11]+" "+p.fields[12], &user, &system)
		spent += (user + system) * 10 * time.Millisecond
	}
	return spent
}

// BenchmarkWindowIdle counts the viewer and its worker, one second a round.
func BenchmarkWindowIdle(b *testing.B) {
	dir := deskOf4K(b)
	testkit.Write(b, dir, "my.cl", paintsRed(99))
	p := launch(b, dir, "in.png my.cl")
	shown := screen.PixelReader(b)
	testkit.Until(b, "there is a picture", func() bool { return shown(844, 322)[0] == 99 })
	time.Sleep(3 * time.Second)
	before := spentBy(p.Process.Pid)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*(spentBy(p.Process.Pid)-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(0, "ns/op")
}

// stopwatch times an overlay by the clock, which is no less than its CPU time. For each frame it sends what all its draws took.
type stopwatch struct {
	app.Overlay
	paused bool // then each draw counts as a frame
	frame  int
	ended  bool
	spent  time.Duration
	frames chan time.Duration
}

func (s *stopwatch) Layout(v *app.Viewer) image.Rectangle {
	if s.paused {
		v.Player.Play(false)
		v.Loop.DrawIn(0)
	}
	s.ended, s.frame = v.Status().HasPicture && (s.paused || s.frame != v.Document.Frame), v.Document.Frame
	defer s.time(time.Now())
	return s.Overlay.Layout(v)
}

func (s *stopwatch) time(start time.Time) { s.spent += time.Since(start) }

func (s *stopwatch) Paint() {
	start := time.Now()
	s.Overlay.Paint()
	s.time(start)
	if s.ended {
		select {
		case s.frames <- s.spent:
		default:
		}
		s.spent = 0
	}
}

// BenchmarkWindowInterface times the layout and painting of all panels, in a window as large as the screen, over a 4K picture.
// A paused one lays them out in every draw, as does any while the mouse moves.
func BenchmarkWindowInterface(b *testing.B) {
	b.Run("playing", func(b *testing.B) { timeInterface(b, false) })
	b.Run("paused", func(b *testing.B) { timeInterface(b, true) })
}

func timeInterface(b *testing.B, paused bool) {
	dir := deskOf4K(b)
	testkit.Write(b, os.Getenv("XDG_CONFIG_HOME"), "kernelscope/window.json", `{"width": 3840, "height": 2160}`)
	pipeline := workspace.Pipeline{Inputs: []string{dir + "/in.png"}, Kernels: []string{"gaussian", "invert", "julia"}}
	ctx, stop := context.WithCancel(b.Context())
	watch := &stopwatch{paused: paused, frames: make(chan time.Duration, 1)}
	ended := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		ended <- app.RunWindow(ctx, app.WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto}, Opened: sayRoute, Problem: func(err error) { b.Error(err) },
			Overlay: func(w *window.Window) (_ app.Overlay, err error) {
				watch.Overlay, err = ui.New(w)
				return watch, err
			},
		})
	}()
	for range 30 {
		select {
		case <-watch.frames:
		case err := <-ended:
			b.Fatal(err)
		}
	}
	var spent time.Duration
	for b.Loop() {
		spent += <-watch.frames
	}
	stop()
	testkit.Must(b, <-ended)
	b.ReportMetric(spent.Seconds()*1e3/float64(b.N), "ms/frame")
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric(0, "ns/op")
}
