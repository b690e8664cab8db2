package app

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
	"example.com/kernelscope/render"
)

// rampKernel writes known values, among them negative numbers, NaN and infinity. shift changes only row 2.
const rampKernel = `kernel void ramp(write_only image2d_t dst, int shift) { // @default 0
	int x = get_global_id(0), y = get_global_id(1);
	write_imagef(dst, (int2)(x, y), (float4)(x - 4 + (y == 2) * shift, y / 8.0f, x == y ? NAN : x == 0 ? INFINITY : 0.5f, 1));
}`

// waitForReadings waits until the inspector's answer to the request is right.
func (p *testWindow) waitForReadings(what string, request inspector.Request, right func(inspector.Readings) bool) {
	p.t.Helper()
	p.waitFor("it reads "+what, func(v *Viewer) bool { return right(v.Inspector.Inspect(request)) })
}

func openRamp(t *testing.T) *testWindow {
	t.Helper()
	return openKernel(t, "ramp.cl", rampKernel, oddSize)
}

func TestValuesAndStatistics(t *testing.T) {
	p := openRamp(t)
	p.waitForReadings("a pixel", inspector.Request{Probe: image.Rect(30, 3, 99, 5)}, func(r inspector.Readings) bool {
		rgba, _ := r.Values.At(image.Pt(36, 4))
		return rgba == [4]float32{32, 0.5, 0.5, 1}
	})

	region := inspector.Request{Measure: true, Region: image.Rect(0, 1, 10, 4)}
	p.waitForReadings("a region", region, func(r inspector.Readings) bool {
		if r.Stats == nil {
			return false
		}
		red := &r.Stats.Channels[0]
		green := &r.Stats.Channels[1]
		blue := &r.Stats.Channels[2]
		return red.Min == -4 && red.Max == 5 && red.Mean() == 0.5 && red.Negative == 12 &&
			red.Histogram[0] == 3 && red.Histogram[stats.Bins-1] == 3 &&
			math.Abs(green.Deviation()-math.Sqrt(2.0/3)/8) < 1e-6 &&
			blue.NaN == 3 && blue.Infinite == 3 && blue.Finite == 24
	})
}

// Depending on its GL, the window computes statistics either in a shader or on the host.
func TestStatisticsFromGLAgreeWithTheHost(t *testing.T) {
	p := openRamp(t)
	p.waitUntilIdle()
	p.do(func(v *Viewer) { compareStatisticsFromGL(t, v, v.engine.Front(), image.Rect(0, 1, 33, 18)) })
}

// compareStatisticsFromGL measures an area in a shader and on the host. It runs on the viewer's thread.
func compareStatisticsFromGL(t *testing.T, v *Viewer, texture *render.Texture, area image.Rectangle) {
	t.Helper()
	const low, high = -4, 28
	var query render.StatsQuery
	defer query.Close()
	picture, err := texture.ReadArea(area)
	if err != nil || v.engine.Painter.Measure(&query, render.Layer{Texture: texture}, render.Layer{}, area, low, high) != nil {
		t.Error("cannot measure")
		return
	}
	render.Finish()
	got := query.Take()
	want := stats.Measure(picture, nil, nil, low, high)

	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(stats.Channel{}, "Shift", "Sum", "Squares")); diff != "" {
		t.Error(diff)
		return
	}
	for c := range want.Channels {
		g := &got.Channels[c]
		w := &want.Channels[c]
		if math.Abs(g.Mean()-w.Mean())+math.Abs(g.Deviation()-w.Deviation()) > 1e-5 {
			t.Errorf("channel %d: %g ± %g, want %g ± %g", c, g.Mean(), g.Deviation(), w.Mean(), w.Deviation())
		}
	}
}

func TestErrorFigures(t *testing.T) {
	// figures returns a check for the number of differing pixels, the largest error and the RMSE.
	figures := func(differ int, largest, rmse float64) func(inspector.Readings) bool {
		return func(r inspector.Readings) bool {
			if r.Errors == nil {
				return false
			}
			gotLargest, gotRMSE := r.Errors.Errors()
			return r.Errors.NonZero == differ && math.Abs(gotLargest-largest)+math.Abs(gotRMSE-rmse) < 1e-5
		}
	}

	t.Run("pinned", func(t *testing.T) {
		p := openRamp(t)
		p.waitUntilIdle()
		p.do(func(v *Viewer) { v.Inspector.Pin() })
		p.waitForReadings("no difference", inspector.Request{Compare: inspector.Difference}, figures(0, 0, 0))
		p.setControl(0, 3)
		rmse := math.Sqrt(9.0 / 3 / float64(oddSize.H))
		p.waitForReadings("one row's difference", inspector.Request{Compare: inspector.Difference}, figures(oddSize.W, 3, rmse))
	})
	t.Run("a copy", func(t *testing.T) {
		p := openWindow(t, workspace.Pipeline{Kernels: []string{"copy"}})
		p.waitForReadings("no difference", inspector.Request{Compare: inspector.Difference}, figures(0, 0, 0))
	})
	t.Run("a sequence", func(t *testing.T) {
		dir := t.TempDir()
		for frame := range 4 {
			writeGrey(t, fmt.Sprintf("%s/a%d.png", dir, frame), 0)
			writeGrey(t, fmt.Sprintf("%s/b%d.png", dir, frame), byte(51*frame))
		}
		p := openWindow(t, workspace.Pipeline{Inputs: []string{dir + "/a%d.png"}})
		p.do(func(v *Viewer) {
			v.Player.Play(false)
			v.Inspector.CompareWithFile(dir + "/b%d.png")
		})
		for _, frame := range []int{3, 1} {
			p.do(func(v *Viewer) { v.Player.Seek(frame) })
			off := 0.2 * float64(frame)
			p.waitForReadings("that frame's difference", inspector.Request{Compare: inspector.Wipe},
				figures(oddSize.Pixels(), off, off))
		}
	})
	t.Run("input and file", func(t *testing.T) {
		dir := t.TempDir()
		p := openWindow(t, workspace.Pipeline{Inputs: []string{writeGrey(t, dir+"/a.png", 51)}, Kernels: []string{"invert"}})
		p.waitForReadings("the input's difference", inspector.Request{Compare: inspector.Wipe},
			figures(oddSize.Pixels(), 0.6, 0.6))
		file := writeGrey(t, dir+"/b.png", 255)
		p.do(func(v *Viewer) { v.Inspector.CompareWithFile(file) })
		p.waitForReadings("the file's difference", inspector.Request{Compare: inspector.SideBySide},
			figures(oddSize.Pixels(), 0.2, 0.2))
	})
}

// writeGrey saves a picture of one grey level, and returns its path.
func writeGrey(t *testing.T, path string, level byte) string {
	t.Helper()
	m := pixel.NewImage(oddSize, pixel.RGBA8)
	copy(m.Pix, slices.Repeat([]byte{level, level, level, 255}, oddSize.Pixels()))
	testkit.Must(t, imagefile.Write(path, m))
	return path
}

func TestTimelineScrubsASequenceAndAVideo(t *testing.T) {
	dir := t.TempDir()
	for frame := range 50 {
		writeGrey(t, fmt.Sprintf("%s/f%02d.png", dir, frame), byte(5*frame))
	}
	for _, name := range []string{"f%02d.png", "clip.mkv"} {
		t.Run(name, func(t *testing.T) {
			if name == "clip.mkv" {
				testkit.Run(t, dir, "ffmpeg", "-v", "error", "-i", "f%02d.png", "-c:v", "ffv1", name)
			}
			p := openWindow(t, workspace.Pipeline{Inputs: []string{dir + "/" + name}})
			for _, frame := range []int{45, 3, 4, 0, 99} {
				p.do(func(v *Viewer) {
					v.Player.Play(false)
					v.Player.Seek(frame)
				})
				p.waitForRed(byte(5 * min(frame, 49)))
			}
		})
	}
}

func TestTableOfVerticesAndState(t *testing.T) {
	const dots = `// @count 500
	kernel void dots(global float4 *positions, global int *tally) { // @bind state
		int i = get_global_id(0);
		positions[i] = (float4)(i / 4.0f, 0, 0, 1);
		tally[i] = -i;
	}`
	p := openKernel(t, "dots.cl", dots, pixel.Size{})
	for buffer, want := range map[string]uint32{"dots.positions": math.Float32bits(100), "dots.tally": 1<<32 - 400} {
		wanted := debugger.RowRange{Buffer: buffer, From: 400, To: 410}
		p.do(func(*Viewer) { p.onDraw = func(v *Viewer) { v.BufferTable.Request(wanted) } })
		p.waitFor("the table has "+buffer, func(v *Viewer) bool {
			have, data := v.BufferTable.Request(wanted)
			return have == wanted && len(data) > 0 && binary.NativeEndian.Uint32(data) == want
		})
	}
}

func TestGalleryRunsEveryBuiltIn(t *testing.T) {
	testkit.Slow(t, "it builds every built-in")
	p, _ := openFlat(t, "", "LEVEL")
	p.do(func(v *Viewer) {
		p.onDraw = func(v *Viewer) { v.Gallery.Tiles("julia") }
		v.Loop.Redraw()
	})
	for i, name := range kernels.Names() {
		p.waitFor(name+" has a picture", func(v *Viewer) bool {
			tile := v.Gallery.Tiles("julia")[i]
			if tile.Problem != "" {
				t.Errorf("%s: %s", name, tile.Problem)
			}
			return tile.Problem != "" || tile.Texture != 0 && (name != "julia" || tile.Frame > 2)
		})
	}
}
