package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/kernelscope/assets"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// fractal returns the viewer's sample picture.
func fractal(b *testing.B) *pixel.Image {
	sample, err := imagefile.Decode(assets.Sample)
	testkit.Must(b, err)
	return sample
}

// mosaic fills a picture of the given size with copies of the sample, moved up by shift rows. Tiling keeps the sample's
// detail, which scaling would lose.
func mosaic(sample *pixel.Image, size pixel.Size, shift int) *pixel.Image {
	m := pixel.NewImage(size, pixel.RGBA8)
	for y := range size.H {
		row := m.Row(y)
		from := sample.Row((y + shift) % sample.Size.H)
		for len(row) > 0 {
			row = row[copy(row, from):]
		}
	}
	return m
}

// onAllCores runs job for each i below n, with one goroutine for each core.
func onAllCores(b *testing.B, n int, job func(i int) error) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := job(i); err != nil {
					b.Error(err)
				}
			}
		})
	}
	workers.Wait()
}

// timeAgainst runs ours and peer once to warm the caches. Then it times them in turn, and reports their median seconds.
func timeAgainst(b *testing.B, peerName string, ours, peer func()) {
	ours()
	peer()
	var times [2][]float64
	for b.Loop() {
		for i, run := range []func(){ours, peer} {
			start := time.Now()
			run()
			times[i] = append(times[i], time.Since(start).Seconds())
		}
	}

	b.Logf("viewer %.3f\n%s %.3f", times[0], peerName, times[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "viewer-s")
	b.ReportMetric(median(times[1]), peerName+"-s")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
}

// routeLine returns the viewer's first message, which names its route and device.
func routeLine(p *process) string {
	line, _, _ := strings.Cut(p.stderr.String(), "\n")
	return line
}

// BenchmarkFolder times the whole process over 200 4K JPEGs, and compares that with only decoding and encoding them.
func BenchmarkFolder(b *testing.B) {
	b.Run("photograph", func(b *testing.B) { benchmarkFolder(b, photograph(b)) })
	b.Run("fractal", func(b *testing.B) { benchmarkFolder(b, fractal(b)) })
}

func benchmarkFolder(b *testing.B, sample *pixel.Image) {
	const count = 200
	dir := b.TempDir()
	pool := pixel.Pool{Limit: runtime.GOMAXPROCS(0)}
	name := func(folder string, i int) string { return filepath.Join(dir, folder, fmt.Sprintf("%03d.jpg", i)) }
	for _, folder := range []string{"in", "plain"} {
		testkit.Must(b, os.Mkdir(filepath.Join(dir, folder), 0o755))
	}
	onAllCores(b, count, func(i int) error {
		return imagefile.Write(name("in", i), mosaic(sample, pixel.Size{W: 3840, H: 2160}, i))
	})

	var p *process
	timeAgainst(b, "codec", func() {
		p = launch(b, dir, "render --each in -k gaussian -o out/{name}.jpg").exits(b, 0)
	}, func() {
		onAllCores(b, count, func(i int) error {
			m, err := imagefile.Reader{Alloc: pool.Get}.Read(name("in", i))
			if err != nil {
				return err
			}
			defer pool.Put(m)
			return imagefile.Write(name("plain", i), m)
		})
	})

	info, err := os.Stat(name("in", 0))
	testkit.Must(b, err)
	b.Logf("%d cores; inputs of %d kB; %s", runtime.GOMAXPROCS(0), info.Size()/1000, routeLine(p))
	if got := len(fileNames(b, dir+"/out")); got != count {
		b.Errorf("%d outputs", got)
	}
}

// BenchmarkOnePicture times a render of one 1080p picture on the CPU with warm caches, and compares that with FFmpeg
// running the same kernel file.
func BenchmarkOnePicture(b *testing.B) {
	for _, ending := range []string{"png", "jpg"} {
		b.Run(ending, func(b *testing.B) {
			dir := ffmpegFolder(b)
			testkit.Must(b, imagefile.Write(dir+"/big."+ending, mosaic(fractal(b), pixel.Size{W: 1920, H: 1080}, 0)))
			var p *process
			timeAgainst(b, "ffmpeg", func() {
				line := fmt.Sprintf("render --device cpu -i big.%s -k ffmpeg.cl:box -o ours.%[1]s", ending)
				p = launch(b, dir, line).exits(b, 0)
			}, func() {
				const filter = "format=rgba,hwupload,program_opencl=source=ffmpeg.cl:kernel=box,hwdownload,format=rgba"
				ffmpegCL(b, dir, fmt.Sprintf("-i big.%s -vf %s theirs.%[1]s", ending, filter))
			})
			b.Log(routeLine(p))
		})
	}
}

// BenchmarkMemory compares the peak resident memory of a render of 100 frames with that of 1,000 frames. A video
// involves several processes, and its figure is that of the largest.
func BenchmarkMemory(b *testing.B) {
	for _, c := range []struct{ name, flags string }{
		{"sequence", "-i in%04d.jpg -k invert -o out%04d.png"},
		{"feedback", "-i in%04d.jpg -k trail.cl --bind last=previous -o out%04d.jpg"},
		{"folder", "-k invert -o out/{name}.jpg"},
		{"video", "-i in.mp4 -k invert -o out.mp4"},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			testkit.Write(b, dir, "trail.cl", trailKernel)
			testkit.Must(b, imagefile.Write(dir+"/in0000.jpg", mosaic(fractal(b), pixel.Size{W: 1280, H: 720}, 0)))
			for i := 1; i < 1000; i++ {
				testkit.Must(b, os.Link(dir+"/in0000.jpg", fmt.Sprintf("%s/in%04d.jpg", dir, i)))
			}
			if c.name == "video" {
				runTool(b, dir, "ffmpeg", "-v error -i in%04d.jpg -preset ultrafast -pix_fmt yuv420p in.mp4")
			}

			var p *process
			peak := func(frames int) float64 {
				part := fmt.Sprint("--frames ", frames)
				if c.name == "folder" {
					part = "--each " + map[int]string{2: "in000[01].jpg", 100: "in00??.jpg", 1000: "in0???.jpg"}[frames]
				}
				p = launch(b, dir, "render "+c.flags+" "+part).exits(b, 0)
				usage, _ := p.ProcessState.SysUsage().(*syscall.Rusage)
				return float64(usage.Maxrss) / 1024
			}
			peak(2) // fills the caches, since compiling takes memory too
			var few, many float64
			for b.Loop() {
				few = max(few, peak(100))
				many = max(many, peak(1000))
			}

			b.Log(routeLine(p))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(few, "MiB-100")
			b.ReportMetric(many, "MiB-1000")
			b.ReportMetric(many/few, "ratio")
		})
	}
}
