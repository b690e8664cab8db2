package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// twins lists shaders that have a kernel of the same name in testdata/twins, with the number of pictures that they take.
var twins = []struct {
	shader string
	inputs int
}{
	{"examples/blobs.frag", 0}, {"cmd/viewer/testdata/twins/clouds.frag", 0}, {"cmd/viewer/testdata/twins/zoom.fs", 1},
	{"cmd/viewer/testdata/twins/ripple.glsl", 2}, {"cmd/viewer/testdata/twins/tiled.comp", 1},
}

// twinWays returns the flags that run a shader on GL, its translation, and its twin.
func twinWays(t testing.TB, shader string) (name string, ways map[string][]string) {
	root := testkit.Root(t)
	name = strings.TrimSuffix(filepath.Base(shader), filepath.Ext(shader))
	return name, map[string][]string{
		"gl":     {"-k", filepath.Join(root, shader), "--shaders", "gl"},
		"opencl": {"-k", filepath.Join(root, shader), "--shaders", "opencl"},
		"twin":   {"-k", filepath.Join(root, "cmd", "viewer", "testdata", "twins", name+".cl")},
	}
}

// twinInputs writes the sample picture at a size, and returns the flags that give it to a kernel that many times.
func twinInputs(t testing.TB, dir, size string, inputs int) string {
	launch(t, dir, "render -k resize -o in.png --size "+size+" -i", filepath.Join(testkit.Root(t), "assets", "sample.jpg")).exits(t, 0)
	return " --size " + size + strings.Repeat(" -i in.png", inputs)
}

// TestTwinsMakeTheirShadersPictures shows that the benchmark compares like with like.
func TestTwinsMakeTheirShadersPictures(t *testing.T) {
	testkit.Slow(t, "it builds ten kernels")
	dir := t.TempDir()
	for _, twin := range twins {
		name, ways := twinWays(t, twin.shader)
		flags := twinInputs(t, dir, "96x54", twin.inputs)
		for way, more := range ways {
			launch(t, dir, "render -o "+way+".png"+flags, more...).exits(t, 0)
		}
		for _, way := range []string{"opencl", "twin"} {
			if err := testkit.Compare(readImage(t, filepath.Join(dir, way+".png")), 4.0/255, readImage(t, filepath.Join(dir, "gl.png")).At); err != nil {
				t.Errorf("%s, %s: %v", name, way, err)
			}
		}
	}
}

// BenchmarkTwins reports the device's time for each shader on GL, translated, and written by hand. Each is the median of 50
// frames at 4K, or with -short of 9 frames at 720p.
func BenchmarkTwins(b *testing.B) {
	size := "3840x2160"
	frames := 50
	if testing.Short() {
		size = "1280x720"
		frames = 9
	}
	dir := b.TempDir()
	for _, twin := range twins {
		name, ways := twinWays(b, twin.shader)
		b.Run(name, func(b *testing.B) {
			flags := twinInputs(b, dir, size, twin.inputs)
			times := map[string]float64{}
			for way, more := range ways {
				var report struct {
					Milliseconds float64 `json:"device_ms"`
				}
				launch(b, dir, fmt.Sprint("bench --no-advice --json --frames ", frames, flags), more...).exits(b, 0).decodeJSON(b, &report)
				times[way] = report.Milliseconds
				b.ReportMetric(report.Milliseconds, way+"-ms")
			}
			b.ReportMetric(times["opencl"]/times["twin"], "of-twin")
			b.ReportMetric(0, "ns/op")
		})
	}
}
