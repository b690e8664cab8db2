package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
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

// folderWith4KPicture starts an X server, and returns a folder with my.cl and a 4K in.png.
func folderWith4KPicture(b *testing.B) (dir string) {
	dir, _ = sampleFolder(b)
	testkit.Must(b, imagefile.Write(dir+"/in.png", mosaic(fractal(b), pixel.Size{W: 3840, H: 2160}, 0)))
	screen.Start(b)
	return dir
}

func medianMilliseconds(times []time.Duration) float64 {
	return median(times).Seconds() * 1e3
}

// paintsRed returns a kernel that paints the given red. Its text is unique, so no cache has its build.
func paintsRed(red byte) string {
	unique := time.Now().UnixNano()%1e7 + 2
	return strings.Replace(gainKernel, "gain * c.xyz", fmt.Sprintf("%d / 255.0f + (gain == %d), c.yz", red, unique), 1)
}

// paintsRedInBuffers is like paintsRed, for a kernel that needs guards.
func paintsRedInBuffers(red byte) string {
	const text = `kernel void paint(global const uchar4 *src, global uchar4 *dst, int width) {
	    int i = get_global_id(1) * width + get_global_id(0);
	    dst[i] = (uchar4)(%d + (width == -%d), src[i].yzw);
	}`
	return fmt.Sprintf(text, red, time.Now().UnixNano()%1e7+2)
}

// BenchmarkWindowSave measures the time from writing a kernel's file until its pixel is on the X server (ms/save). It
// also times going back to a text that was built before, which needs no compiler (ms/save-built), and the driver's
// build of a similar kernel (ms/build).
func BenchmarkWindowSave(b *testing.B) {
	b.Run("images", func(b *testing.B) { benchmarkSave(b, paintsRed) })
	b.Run("buffers", func(b *testing.B) { benchmarkSave(b, paintsRedInBuffers) })
}

func benchmarkSave(b *testing.B, paintsRed func(byte) string) {
	dir := folderWith4KPicture(b)
	devices, err := compute.Devices("")
	testkit.Must(b, err)
	driver, err := compute.NewContext(devices[0], cl.GLContext{}, false)
	testkit.Must(b, err)
	defer driver.Close()

	shown := screen.PixelReader(b)
	save := func(text string, red byte) time.Duration {
		time.Sleep(200 * time.Millisecond)
		start := time.Now()
		testkit.Write(b, dir, "my.cl", text)
		for shown(844, 322)[0] != red {
			if time.Since(start) > time.Minute {
				b.Fatal("the picture has not changed")
			}
			time.Sleep(500 * time.Microsecond)
		}
		return time.Since(start)
	}

	launch(b, dir, "in.png my.cl")
	known := paintsRed(100)
	save(known, 100)
	var fresh, again, builds []time.Duration
	for b.Loop() {
		fresh = append(fresh, save(paintsRed(101), 101))
		again = append(again, save(known, 100))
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

// procEntry is a process as /proc describes it.
type procEntry struct {
	folder, name string
	isChild      bool     // it is a child of the process that was asked for
	fields       []string // the fields of its stat file, starting with the state
}

// processAndChildren returns a process and its living children.
func processAndChildren(pid int) (all []procEntry) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		data, _ := os.ReadFile(folder + "/stat")
		from := bytes.IndexByte(data, '(') + 1
		to := bytes.LastIndexByte(data, ')')
		fields := strings.Fields(string(data[to+1:]))
		if len(fields) <= 21 {
			continue
		}
		isChild := fields[1] == fmt.Sprint(pid)
		if isChild || folder == fmt.Sprint("/proc/", pid) {
			all = append(all, procEntry{folder, string(data[from:to]), isChild, fields})
		}
	}
	return all
}

// cpuTime returns the processor time of a process and its children. Linux counts that time in ticks of 10 ms.
func cpuTime(pid int) (spent time.Duration) {
	for _, p := range processAndChildren(pid) {
		var user, system time.Duration
		_, _ = fmt.Sscan(p.fields[11]+" "+p.fields[12], &user, &system)
		spent += (user + system) * 10 * time.Millisecond
	}
	return spent
}

// BenchmarkWindowIdle measures the processor use of an idle viewer and its worker. Each iteration lasts one second.
func BenchmarkWindowIdle(b *testing.B) {
	dir := folderWith4KPicture(b)
	testkit.Write(b, dir, "my.cl", paintsRed(99))
	p := launch(b, dir, "in.png my.cl")
	shown := screen.PixelReader(b)
	testkit.Until(b, "there is a picture", func() bool { return shown(844, 322)[0] == 99 })
	time.Sleep(3 * time.Second)
	before := cpuTime(p.Process.Pid)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*(cpuTime(p.Process.Pid)-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(0, "ns/op")
}

// timedOverlay measures an overlay's wall-clock time, which is an upper bound on its processor time. For each frame it
// sends the total of that frame's draws to frames.
type timedOverlay struct {
	app.Overlay
	paused bool          // playback is paused, and each draw counts as a frame
	frame  int           // the frame of the previous draw
	ended  bool          // this draw ends a frame
	spent  time.Duration // the time so far for this frame
	frames chan time.Duration
}

func (s *timedOverlay) Layout(v *app.Viewer) image.Rectangle {
	if s.paused {
		v.Player.Play(false)
		v.Loop.DrawIn(0)
	}
	s.ended = v.Status().HasPicture && (s.paused || s.frame != v.Document.Frame)
	s.frame = v.Document.Frame
	defer s.addTimeSince(time.Now())
	return s.Overlay.Layout(v)
}

func (s *timedOverlay) addTimeSince(start time.Time) { s.spent += time.Since(start) }

func (s *timedOverlay) Paint() {
	start := time.Now()
	s.Overlay.Paint()
	s.addTimeSince(start)
	if s.ended {
		select {
		case s.frames <- s.spent:
		default:
		}
		s.spent = 0
	}
}

// BenchmarkWindowInterface times the layout and painting of all panels, over a 4K picture in a window as large as the
// screen. The paused case lays out the panels in every draw, as any window does while the mouse moves.
func BenchmarkWindowInterface(b *testing.B) {
	b.Run("playing", func(b *testing.B) { timeInterface(b, false) })
	b.Run("paused", func(b *testing.B) { timeInterface(b, true) })
}

func timeInterface(b *testing.B, paused bool) {
	dir := folderWith4KPicture(b)
	testkit.Write(b, os.Getenv("XDG_CONFIG_HOME"), "kernelscope/window.json", `{"width": 3840, "height": 2160}`)
	pipeline := workspace.Pipeline{Inputs: []string{dir + "/in.png"}, Kernels: []string{"gaussian", "invert", "julia"}}
	ctx, stop := context.WithCancel(b.Context())
	overlay := &timedOverlay{paused: paused, frames: make(chan time.Duration, 1)}
	ended := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		ended <- app.RunWindow(ctx, app.WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto},
			Opened: logRoute, Problem: func(err error) { b.Error(err) },
			Overlay: func(w *window.Window) (_ app.Overlay, err error) {
				overlay.Overlay, err = ui.New(w)
				return overlay, err
			},
		})
	}()

	for range 30 { // warm up
		select {
		case <-overlay.frames:
		case err := <-ended:
			b.Fatal(err)
		}
	}

	var spent time.Duration
	for b.Loop() {
		spent += <-overlay.frames
	}
	stop()
	testkit.Must(b, <-ended)
	b.ReportMetric(spent.Seconds()*1e3/float64(b.N), "ms/frame")
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric(0, "ns/op")
}
