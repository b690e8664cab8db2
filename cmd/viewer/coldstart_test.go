package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// emptyCaches returns the variables that give a run empty caches: the viewer's, Mesa's, PoCL's and NVIDIA's.
func emptyCaches(t testing.TB) string {
	dir := t.TempDir()
	return "XDG_CACHE_HOME=" + dir + " POCL_CACHE_DIR= CUDA_CACHE_PATH=" + dir + "/nvidia "
}

func TestAColdRenderLeavesEveryBinaryForTheNextRun(t *testing.T) {
	testkit.Slow(t, "it builds with empty caches")
	dir, _ := sampleFolder(t)
	line := emptyCaches(t) + "POCL_DEBUG=llvm KERNELSCOPE_LOWER=always render --device cpu -i in.png -k invert -k my.cl -o out.png"
	const build = "building from sources"

	cold := launch(t, dir, line).exits(t, 0).stderr.String()
	if !strings.Contains(cold, "POCL") {
		t.Skip("the processor's driver is not PoCL")
	}
	warm := launch(t, dir, line).exits(t, 0).stderr.String()
	if !strings.Contains(cold, build) || strings.Contains(warm, build) {
		t.Errorf("the driver has built %d sources and then %d, want some and then none", strings.Count(cold, build), strings.Count(warm, build))
	}
}

// BenchmarkColdStart measures the seconds from starting the viewer with empty caches until the first picture of six built-ins
// is in its file, or on the X server. For a render it also reports when the process ends.
func BenchmarkColdStart(b *testing.B) {
	const pipeline = "-k exposure -k gaussian -k unsharp -k saturation -k curves -k resize --size 960x540"
	grey := pixel.NewImage(pixel.Size{W: 1280, H: 720}, pixel.RGBA8)
	for i := range grey.Pix {
		grey.Pix[i] = 100
	}
	grey.MakeOpaque()
	dir := b.TempDir()
	testkit.Must(b, imagefile.Write(dir+"/in.png", grey))

	b.Run("render", func(b *testing.B) {
		var pictures, exits []time.Duration
		for b.Loop() {
			start := time.Now()
			p := launch(b, dir, emptyCaches(b)+"render -i in.png -o out.png "+pipeline).exits(b, 0)
			exits = append(exits, time.Since(start))
			written, err := os.Stat(dir + "/out.png")
			testkit.Must(b, err)
			pictures = append(pictures, written.ModTime().Sub(start))
			b.Log(routeLine(p))
		}
		b.ReportMetric(median(pictures).Seconds(), "s/picture")
		b.ReportMetric(median(exits).Seconds(), "s/exit")
		b.ReportMetric(0, "ns/op")
	})

	b.Run("window", func(b *testing.B) {
		screen.Start(b)
		shown := screen.PixelReader(b)
		waitFor := func(picture bool) {
			for start := time.Now(); (shown(844, 322) == [3]byte{200, 200, 200}) != picture; time.Sleep(5 * time.Millisecond) {
				if time.Since(start) > time.Minute {
					b.Fatal("the screen has not changed")
				}
			}
		}

		var pictures []time.Duration
		for b.Loop() {
			start := time.Now()
			p := launch(b, dir, emptyCaches(b)+"in.png --set stops=1 "+pipeline)
			waitFor(true)
			pictures = append(pictures, time.Since(start))
			testkit.Must(b, p.Process.Signal(os.Interrupt))
			_ = p.Wait()
			waitFor(false)
		}
		b.ReportMetric(median(pictures).Seconds(), "s/picture")
		b.ReportMetric(0, "ns/op")
	})
}
