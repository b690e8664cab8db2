package main

import (
	"cmp"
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

// These benchmarks time whole processes without a GPU, beside other programs ("peers") that do the same job. The metric
// x-PEER is the peer's time divided by the viewer's, so more is better. The metric cpu-x-PEER is the same ratio of
// processor time, which other work on the machine disturbs less.

//go:embed testdata/peers.cl
var peerKernels string

var (
	fullHD = pixel.Size{W: 1920, H: 1080}
	fourK  = pixel.Size{W: 3840, H: 2160}
)

// competitor is a program that takes part in a comparison.
type competitor struct {
	name   string
	writes string      // a glob that matches its outputs
	run    func(n int) // processes the first n frames or files of the job
}

// childSeconds returns the processor time of all child processes that have ended.
func childSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compareSpeeds warms up each competitor on a few items, and calls check on their results. Then it times the
// competitors in turn on all items. The first competitor must be the viewer.
func compareSpeeds(b *testing.B, few, all int, check func(), competitors ...competitor) {
	for _, e := range competitors {
		e.run(few)
	}
	check()

	wall := make([][]float64, len(competitors))
	cpu := make([][]float64, len(competitors))
	for b.Loop() {
		for i, e := range competitors {
			old, _ := filepath.Glob(e.writes)
			for _, file := range old {
				testkit.Must(b, os.Remove(file))
			}
			syscall.Sync() // so that no run pays for flushing the files of an earlier run
			start := time.Now()
			before := childSeconds()
			e.run(all)
			wall[i] = append(wall[i], time.Since(start).Seconds())
			cpu[i] = append(cpu[i], childSeconds()-before)
		}
	}

	b.ReportMetric(0, "ns/op")
	for i, e := range competitors {
		b.ReportMetric(median(wall[i]), e.name+"-s")
		if i > 0 {
			b.ReportMetric(median(wall[i])/median(wall[0]), "x-"+e.name)
			b.ReportMetric(median(cpu[i])/median(cpu[0]), "cpu-x-"+e.name)
		}
	}
}

// expectSimilar fails if the root mean square difference of two series of 8-bit samples is more than levels.
func expectSimilar(b *testing.B, what string, ours, theirs []byte, levels float64) {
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
	return readImage(b, testkit.SharedImages(b, "photos/coffee.png")[0])
}

// BenchmarkPeersVideo runs one kernel file over an H.264 clip in the viewer and in FFmpeg, which keeps its own, quicker
// colour conversions. The Y4M cases leave the encoder out. In the MP4 cases both programs use the same x264 with the
// same settings, and x264 takes most of the viewer's time.
func BenchmarkPeersVideo(b *testing.B) {
	const frames = 150
	dir := ffmpegFolder(b)
	testkit.Write(b, dir, "peers.cl", peerKernels)
	testkit.Must(b, imagefile.Write(dir+"/scene.png", photograph(b)))
	testkit.Must(b, imagefile.Write(dir+"/still.png", mosaic(photograph(b), fullHD, 0)))
	const pan = "scale=2400:1600,loop=-1:1,crop=1920:1080:3*n:2*n,format=yuv420p,noise=alls=4:allf=t"
	runTool(b, dir, "ffmpeg", fmt.Sprintf("-v error -i scene.png -vf %s -frames:v %d -preset veryfast in.mp4", pan, frames))

	for _, kernel := range []string{"negative", "box", "warp"} {
		filter := "-vf format=rgba,hwupload,program_opencl=source=peers.cl:kernel=" + kernel + ",hwdownload,format=rgba"
		for _, out := range []struct{ ending, options string }{{"y4m", ""}, {"mp4", "-crf 16"}} {
			b.Run(kernel+"-"+out.ending, func(b *testing.B) {
				viewer := "render --device cpu -k peers.cl:" + kernel
				samples := func(name string) []byte {
					return []byte(runTool(b, dir, "ffmpeg", fmt.Sprintf("-v error -i %s.%s -f rawvideo -", name, out.ending)))
				}
				check := func() {
					launch(b, dir, viewer+" -i still.png -o ours.png").exits(b, 0)
					ffmpegCL(b, dir, "-i still.png "+filter+" theirs.png")
					expectSimilar(b, "an RGBA picture", readImage(b, dir+"/ours.png").Pix, readImage(b, dir+"/theirs.png").Pix, 0)
					expectSimilar(b, "the video", samples("ours"), samples("theirs"), 1.5)
				}
				runViewer := func(n int) {
					launch(b, dir, fmt.Sprintf("%s -i in.mp4 --frames %d -o ours.%s", viewer, n, out.ending)).exits(b, 0)
				}
				runFFmpeg := func(n int) {
					ffmpegCL(b, dir, fmt.Sprintf("-i in.mp4 %s,format=yuv420p -frames:v %d %s theirs.%s",
						filter, n, out.options, out.ending))
				}
				compareSpeeds(b, 3, frames, check,
					competitor{"viewer", dir + "/ours.*", runViewer}, competitor{"ffmpeg", dir + "/theirs.*", runFFmpeg})
			})
		}
	}
}

// BenchmarkPeersFolder filters 4K JPEGs into JPEGs of the same quality in each program. Each peer runs one process on
// each core, which is its quickest way.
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

	// With --min-ampl 0.011, libvips uses a radius of 3 sigma.
	for _, c := range []struct{ name, ours, operation, vips, magick string }{
		{"gaussian-2", "gaussian --set sigma=2", "gaussblur", "2 --min-ampl 0.011", "-blur 6x2"},
		{"gaussian-8", "gaussian --set sigma=8", "gaussblur", "8 --min-ampl 0.011", "-blur 24x8"},
		{"resize", "resize --size 1920x1080", "resize", "0.5 --kernel lanczos3", "-filter Lanczos -resize 1920x1080"},
	} {
		b.Run(c.name, func(b *testing.B) {
			competitors := func(ending, options string) []competitor {
				runViewer := func(n int) {
					line := fmt.Sprintf("render --device cpu -k %s -o ours/{name}.%s --each", c.ours, ending)
					launch(b, dir, line, files[:n]...).exits(b, 0)
				}
				runVips := func(n int) {
					onAllCores(b, n, func(i int) error {
						runTool(b, dir, "vips", fmt.Sprintf("%s %s[access=sequential] vips/%02d.%s%s %s",
							c.operation, files[i], i, ending, options, c.vips))
						return nil
					})
				}
				runMagick := func(n int) {
					const jpeg = " -quality 92 -sampling-factor 1x1 -define jpeg:optimize-coding=false "
					cores := runtime.GOMAXPROCS(0)
					shares := slices.Collect(slices.Chunk(files[:n], (n+cores-1)/cores))
					onAllCores(b, len(shares), func(i int) error {
						runTool(b, dir, "mogrify", "-path magick -format "+ending+jpeg+c.magick, shares[i]...)
						return nil
					})
				}
				return []competitor{
					{"viewer", dir + "/ours/*", runViewer},
					{"vips", dir + "/vips/*", runVips},
					{"magick", dir + "/magick/*", runMagick},
				}
			}
			compareSpeeds(b, 1, count, func() {
				for _, e := range competitors("png", "") { // results are compared as PNG, since JPEG would add its own noise
					e.run(1)
				}
				for _, peer := range []string{"vips", "magick"} {
					expectSimilar(b, peer, readImage(b, dir+"/ours/00.png").Pix, readImage(b, dir+"/"+peer+"/00.png").Pix, 1.5)
				}
			}, competitors("jpg", "[Q=92,subsample_mode=off]")...)
		})
	}
}

// BenchmarkPeersScaling renders the same number of pixels as JPEGs of 1080p, 4K and 8K. If the metric 8K/1080p is 1,
// the cost depends only on the number of pixels.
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
				line := fmt.Sprintf("render --device cpu -k %s -i %s-%%d.jpg -o out%%d.jpg %s", kernel, names[i], more)
				launch(b, dir, line).exits(b, 0)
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
				b.ReportMetric(median(times[i]), "ns/pixel-"+name)
			}
			b.ReportMetric(median(times[2])/median(times[0]), "8K/1080p")
		})
	}
}
