package main

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// These time whole processes without a GPU. A metric x-PEER is the peer's time over the viewer's, so more is better.
// Its twin cpu-x-PEER is of processor time, which other work on the machine disturbs less.

//go:embed testdata/peers.cl
var peerKernels string

var (
	fullHD = pixel.Size{W: 1920, H: 1080}
	fourK  = pixel.Size{W: 3840, H: 2160}
)

// entrant does the first n frames or files of a job.
type entrant struct {
	name   string
	writes string // a glob
	run    func(n int)
}

func childSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compete warms each entrant on a few items and has their results checked. Then it runs them in turn on all. The viewer is the first.
func compete(b *testing.B, few, all int, check func(), entrants ...entrant) {
	for _, e := range entrants {
		e.run(few)
	}
	check()
	wall := make([][]float64, len(entrants))
	busy := make([][]float64, len(entrants))
	for b.Loop() {
		for i, e := range entrants {
			old, _ := filepath.Glob(e.writes)
			for _, file := range old {
				testkit.Must(b, os.Remove(file))
			}
			syscall.Sync() // so that none pays for the files of an earlier run
			start := time.Now()
			before := childSeconds()
			e.run(all)
			wall[i], busy[i] = append(wall[i], time.Since(start).Seconds()), append(busy[i], childSeconds()-before)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, e := range entrants {
		b.ReportMetric(middle(wall[i]), e.name+"-s")
		if i > 0 {
			b.ReportMetric(middle(wall[i])/middle(wall[0]), "x-"+e.name)
			b.ReportMetric(middle(busy[i])/middle(busy[0]), "cpu-x-"+e.name)
		}
	}
}

// alike fails unless two runs of 8-bit samples differ by at most that many levels, as a root mean square.
func alike(b *testing.B, what string, ours, theirs []byte, levels float64) {
	b.Helper()
	if len(ours) != len(theirs) || len(ours) == 0 {
		b.Fatalf("%s: %d samples against %d", what, len(ours), len(theirs))
	}
	sum := 0.0
	for i, v := range ours {
		off := float64(v) - float64(theirs[i])
		sum += off * off
	}
	rms := math.Sqrt(sum / float64(len(ours)))
	b.Logf("%s differs by %.2f levels", what, rms)
	if rms > levels {
		b.Fatalf("that is more than %v", levels)
	}
}

func photograph(b *testing.B) *pixel.Image {
	return read(b, testkit.SharedImages(b, "photos/coffee.png")[0])
}

// BenchmarkPeersVideo runs one kernel file over an H.264 clip, beside FFmpeg with its own, quicker colour conversions.
// Y4M leaves the encoder out. In MP4 both have the same x264 with the same settings, which takes most of the viewer's time.
func BenchmarkPeersVideo(b *testing.B) {
	const frames = 150
	dir := ffmpegDesk(b)
	testkit.Write(b, dir, "peers.cl", peerKernels)
	testkit.Must(b, imagefile.Write(dir+"/scene.png", photograph(b)))
	testkit.Must(b, imagefile.Write(dir+"/still.png", mosaic(photograph(b), fullHD, 0)))
	tool(b, dir, "ffmpeg", fmt.Sprintf("-v error -i scene.png -vf scale=2400:1600,loop=-1:1,crop=1920:1080:3*n:2*n,format=yuv420p,noise=alls=4:allf=t -frames:v %d -preset veryfast in.mp4", frames))
	for _, kernel := range []string{"negative", "box", "warp"} {
		filter := "-vf format=rgba,hwupload,program_opencl=source=peers.cl:kernel=" + kernel + ",hwdownload,format=rgba"
		for _, out := range []struct{ ending, options string }{{"y4m", ""}, {"mp4", "-crf 16"}} {
			b.Run(kernel+"-"+out.ending, func(b *testing.B) {
				viewer := "render --device cpu -k peers.cl:" + kernel
				samples := func(name string) []byte {
					return []byte(tool(b, dir, "ffmpeg", fmt.Sprintf("-v error -i %s.%s -f rawvideo -", name, out.ending)))
				}
				compete(b, 3, frames, func() {
					launch(b, dir, viewer+" -i still.png -o ours.png").exits(b, 0)
					ffmpegCL(b, dir, "-i still.png "+filter+" theirs.png")
					alike(b, "an RGBA picture", read(b, dir+"/ours.png").Pix, read(b, dir+"/theirs.png").Pix, 0)
					alike(b, "the video", samples("ours"), samples("theirs"), 1.5)
				}, entrant{"viewer", dir + "/ours.*", func(n int) {
					launch(b, dir, fmt.Sprintf("%s -i in.mp4 --frames %d -o ours.%s", viewer, n, out.ending)).exits(b, 0)
				}}, entrant{"ffmpeg", dir + "/theirs.*", func(n int) {
					ffmpegCL(b, dir, fmt.Sprintf("-i in.mp4 %s,format=yuv420p -frames:v %d %s theirs.%s", filter, n, out.options, out.ending))
				}})
			})
		}
	}
}

// BenchmarkPeersFolder takes 4K JPEGs to JPEGs of one quality. Each peer has a process on every core, which is its quickest way.
func BenchmarkPeersFolder(b *testing.B) {
	const count = 50
	dir := b.TempDir()
	sample := photograph(b)
	for _, folder := range []string{"in", "vips", "magick"} {
		testkit.Must(b, os.Mkdir(dir+"/"+folder, 0o755))
	}
	var files []string
	for i := range count {
		files = append(files, fmt.Sprintf("in/%02d.jpg", i))
	}
	onAllCores(b, count, func(i int) error { return imagefile.Write(dir+"/"+files[i], mosaic(sample, fourK, i)) })
	b.Setenv("VIPS_CONCURRENCY", "1")
	b.Setenv("MAGICK_THREAD_LIMIT", "1")
	testkit.Need(b, "vips")
	testkit.Need(b, "mogrify")
	// An amplitude of 0.011 gives libvips the radius of 3 sigma.
	for _, c := range []struct{ name, ours, operation, vips, magick string }{
		{"gaussian-2", "gaussian --set sigma=2", "gaussblur", "2 --min-ampl 0.011", "-blur 6x2"},
		{"gaussian-8", "gaussian --set sigma=8", "gaussblur", "8 --min-ampl 0.011", "-blur 24x8"},
		{"resize", "resize --size 1920x1080", "resize", "0.5 --kernel lanczos3", "-filter Lanczos -resize 1920x1080"},
	} {
		b.Run(c.name, func(b *testing.B) {
			entrants := func(ending, options string) []entrant {
				return []entrant{{"viewer", dir + "/ours/*", func(n int) {
					launch(b, dir, fmt.Sprintf("render --device cpu -k %s -o ours/{name}.%s --each", c.ours, ending), files[:n]...).exits(b, 0)
				}}, {"vips", dir + "/vips/*", func(n int) {
					onAllCores(b, n, func(i int) error {
						tool(b, dir, "vips", fmt.Sprintf("%s %s[access=sequential] vips/%02d.%s%s %s", c.operation, files[i], i, ending, options, c.vips))
						return nil
					})
				}}, {"magick", dir + "/magick/*", func(n int) {
					shares := slices.Collect(slices.Chunk(files[:n], (n+runtime.GOMAXPROCS(0)-1)/runtime.GOMAXPROCS(0)))
					onAllCores(b, len(shares), func(i int) error {
						tool(b, dir, "mogrify", "-path magick -format "+ending+" -quality 92 -sampling-factor 1x1 -define jpeg:optimize-coding=false "+c.magick, shares[i]...)
						return nil
					})
				}}}
			}
			compete(b, 1, count, func() {
				for _, e := range entrants("png", "") { // JPEG would add its own noise
					e.run(1)
				}
				for _, peer := range []string{"vips", "magick"} {
					alike(b, peer, read(b, dir+"/ours/00.png").Pix, read(b, dir+"/"+peer+"/00.png").Pix, 1.5)
				}
			}, entrants("jpg", "[Q=92,subsample_mode=off]")...)
		})
	}
}

// BenchmarkPeersScaling renders the same number of pixels as JPEGs of 1080p, 4K and 8K. A metric of 1 is a cost that follows the pixels alone.
func BenchmarkPeersScaling(b *testing.B) {
	dir := b.TempDir()
	sample := photograph(b)
	names := []string{"1080p", "4K", "8K"}
	testkit.Write(b, dir, "peers.cl", peerKernels)
	sizes := []pixel.Size{fullHD, fourK, {W: 7680, H: 4320}}
	pixels := 24 * sizes[2].Pixels() // enough frames of 8K to keep all cores busy
	for i, size := range sizes {
		first := fmt.Sprintf("%s/%s-0.jpg", dir, names[i])
		testkit.Must(b, imagefile.Write(first, mosaic(sample, size, 0)))
		for n := 1; n < pixels/size.Pixels(); n++ {
			testkit.Must(b, os.Link(first, fmt.Sprintf("%s/%s-%d.jpg", dir, names[i], n)))
		}
	}
	for _, kernel := range []string{"peers.cl:box", "gaussian", "resize"} {
		b.Run(strings.TrimPrefix(kernel, "peers.cl:"), func(b *testing.B) {
			run := func(i int, more string) {
				if kernel == "resize" {
					more += fmt.Sprintf(" --size %dx%d", sizes[i].W/2, sizes[i].H/2)
				}
				launch(b, dir, fmt.Sprintf("render --device cpu -k %s -i %s-%%d.jpg -o out%%d.jpg %s", kernel, names[i], more)).exits(b, 0)
			}
			times := make([][]float64, len(sizes))
			for i := range sizes {
				run(i, "--frames 1")
			}
			for b.Loop() {
				for i := range sizes {
					start := time.Now()
					run(i, "")
					times[i] = append(times[i], float64(time.Since(start).Nanoseconds())/float64(pixels))
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, name := range names {
				b.ReportMetric(middle(times[i]), "ns/pixel-"+name)
			}
			b.ReportMetric(middle(times[2])/middle(times[0]), "8K/1080p")
		})
	}
}
