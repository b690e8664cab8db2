package video

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
	"example.com/kernelscope/internal/testkit"
)

// These tests compute the samples of a blob of blue chroma themselves, since ffmpeg's idea of chroma siting depends on
// its version.

const blobX, blobY = 30.3, 21.6

var blobSize = pixel.Size{W: 64, H: 48}

func blob(x, y float64) float64 {
	distance := math.Hypot(x-blobX, y-blobY)
	return math.Exp(-distance * distance / 60)
}

// chromaGrid says where the samples of a chroma plane lie, in pixels: the first sample, and the step to the next.
type chromaGrid struct {
	first        yuv.Siting
	stepX, stepY int
}

func (g chromaGrid) size() pixel.Size {
	return pixel.Size{W: blobSize.W / g.stepX, H: blobSize.H / g.stepY}
}

func (g chromaGrid) position(x, y int) (float64, float64) {
	return float64(x*g.stepX) + g.first.X, float64(y*g.stepY) + g.first.Y
}

// blobClip encodes the blob, and returns the file's path. The options must not resample it.
func blobClip(t *testing.T, name, format, options string, g chromaGrid) string {
	t.Helper()
	raw := bytes.Repeat([]byte{128}, blobSize.Pixels()+2*g.size().Pixels())
	for i := range g.size().Pixels() {
		weight := blob(g.position(i%g.size().W, i/g.size().W))
		raw[blobSize.Pixels()+i] += byte(math.Round(50 * weight))
	}
	return makeFile(t, name, fmt.Sprintf("-f rawvideo -s %v -pix_fmt %s -i @ %s", blobSize, format, options), rawFile(t, raw))
}

// weightedSample returns the position of a sample in pixels, and how much of the blob it holds.
type weightedSample func(x, y int) (px, py, weight float64)

// checkCentre checks the centre of mass of the samples.
func checkCentre(t *testing.T, what string, size pixel.Size, wantX, wantY float64, at weightedSample) {
	t.Helper()
	var sumX, sumY, total float64
	for i := range size.Pixels() {
		x, y, weight := at(i%size.W, i/size.W)
		weight *= weight // so that rounding far from the blob does not count
		sumX += x * weight
		sumY += y * weight
		total += weight
	}
	checkNear(t, what+": x", sumX/total, wantX, 0.06)
	checkNear(t, what+": y", sumY/total, wantY, 0.06)
}

func checkBlob(t *testing.T, m *pixel.Image, wantX, wantY float64) {
	t.Helper()
	checkCentre(t, "read", m.Size, wantX, wantY, func(x, y int) (float64, float64, float64) {
		rgba := m.At(x, y)
		return float64(x), float64(y), float64(rgba[2] - rgba[0])
	})
}

// checkFile checks the blob's position in a file, taking the samples to lie where the file's own siting tag says.
func checkFile(t *testing.T, path string) {
	t.Helper()
	s := inspect(t, path).Streams[0]
	g := chromaGrid{first: sitings[colourTags{siting: s.Siting, levels: s.Levels}.sitingTag()], stepX: 2, stepY: 2}
	if strings.Contains(s.Format, "422") {
		g.stepY = 1
		g.first.Y = 0
	}
	plane := rawFrames(t, path)[blobSize.Pixels():]
	checkCentre(t, "written", g.size(), blobX, blobY, func(x, y int) (float64, float64, float64) {
		px, py := g.position(x, y)
		return px, py, float64(plane[y*g.size().W+x]) - 128
	})
}

func TestSitingIsKeptFromYUV(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	for _, c := range []struct {
		in, format, options string
		grid                chromaGrid
		outs                []string
	}{
		{"left.mp4", "yuv420p", "-qp 0", chromaGrid{yuv.Siting{X: 0, Y: 0.5}, 2, 2}, []string{"b.mp4", "b.y4m"}},
		{
			"topleft.mp4", "yuv420p", "-qp 0 -x264-params chromaloc=2",
			chromaGrid{yuv.Siting{X: 0, Y: 0}, 2, 2}, []string{"b.mp4", "b.webm"},
		},
		{"centre.y4m", "yuv420p", "", chromaGrid{yuv.Siting{X: 0.5, Y: 0.5}, 2, 2}, []string{"b.mp4", "b.mkv", "b.avi"}},
		{"jpeg.avi", "yuvj422p", "-c:v mjpeg -q:v 1", chromaGrid{yuv.Siting{X: 0.5, Y: 0}, 2, 1}, []string{"b.mp4", "b.y4m"}},
		{"411.mkv", "yuv411p", "-c:v ffv1", chromaGrid{yuv.Siting{X: 0, Y: 0}, 4, 1}, []string{"b.mkv"}},
	} {
		t.Run(c.in, func(t *testing.T) {
			t.Parallel()
			clip := probe(t, blobClip(t, c.in, c.format, c.options, c.grid))
			checkBlob(t, readFrames(t, clip, 0, 1)[0], blobX, blobY)
			for _, name := range c.outs {
				t.Run(name, func(t *testing.T) {
					out, _ := transcode(t, clip, name, func(s *OutputSpec) {
						if name != "b.y4m" {
							s.Quality = bestQuality
						}
					})
					checkFile(t, out)
				})
			}
		})
	}
}

func TestSitingIsRightFromRGB(t *testing.T) {
	t.Parallel()
	m := pixel.NewImage(blobSize, pixel.RGBA8)
	for i := range blobSize.Pixels() {
		x := i % blobSize.W
		y := i / blobSize.W
		m.Set(x, y, [4]float32{0.4, 0.4, float32(0.4 + 0.6*blob(float64(x), float64(y))), 1})
	}
	for name, quality := range map[string]int{"b.mp4": bestQuality, "b.y4m": 0} {
		spec := OutputSpec{Size: m.Size, Format: m.Format, FPS: 25, Quality: quality}
		out, _ := writeFrames(t, name, spec, []*pixel.Image{m})
		checkFile(t, out)
	}
}

func TestSitingRotatesWithTheFrames(t *testing.T) {
	t.Parallel()
	for format, grid := range map[string]chromaGrid{
		"yuv420p": {yuv.Siting{X: 0, Y: 0.5}, 2, 2},
		"yuv422p": {yuv.Siting{X: 0, Y: 0}, 2, 1},
	} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			in := blobClip(t, "a.mp4", format, "-qp 0", grid)
			right := float64(blobSize.W - 1)
			bottom := float64(blobSize.H - 1)
			for matrix, want := range map[[4]int32][2]float64{
				{0, -1, 1, 0}:  {blobY, right - blobX},
				{-1, 0, 0, -1}: {right - blobX, bottom - blobY},
			} {
				clip := probe(t, withDisplayMatrix(t, in, matrix))
				checkBlob(t, readFrames(t, clip, 0, 1)[0], want[0], want[1])
			}
		})
	}
}

// firstField asks a decoder which field of a file comes first.
func firstField(t *testing.T, path string) string {
	t.Helper()
	const options = "-select_streams v -read_intervals %+#1 " +
		"-show_entries frame=interlaced_frame,top_field_first -of csv=p=0 @"
	flags := string(run(t, "ffprobe", options, path))
	return map[string]string{"1,1": "top", "1,0": "bottom", "0,0": "none"}[flags[:3]]
}

func TestFieldsStayApart(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	// The even rows are red, and the odd rows blue.
	chroma := func(even, odd byte) []byte {
		return bytes.Repeat(slices.Concat(bytes.Repeat([]byte{even}, 32), bytes.Repeat([]byte{odd}, 32)), 12)
	}
	raw := slices.Concat(bytes.Repeat([]byte{100}, 64*48), chroma(100, 190), chroma(190, 100))
	for mode, first := range map[string]string{"tff": "top", "bff": "bottom"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			options := "-f rawvideo -s 64x48 -pix_fmt yuv420p -i @ -vf setfield=" + mode + " -flags +ildct+ilme -qp 1"
			clip := probe(t, makeFile(t, "a.mp4", options, rawFile(t, raw)))
			m := readFrames(t, clip, 0, 1)[0]
			testkit.Must(t, testkit.Compare(m, 0.01, func(_, y int) [4]float32 {
				return [][4]float32{{0.772, 0.229, 0.162, 1}, {0.208, 0.378, 0.874, 1}}[y%2]
			}))

			for _, name := range []string{"h264.mp4", "ffv1.mkv", "prores.mov", "utvideo.mov", ".y4m"} {
				codec, _, _ := strings.Cut(name, ".")
				out, warnings := transcode(t, clip, "b"+name, func(s *OutputSpec) { s.Codec = codec })
				checkWarning(t, warnings, "")
				written := probe(t, out)
				checkEqual(t, name, written.fieldOrder, clip.fieldOrder)
				if codec != "utvideo" {
					checkEqual(t, name+" decoded", firstField(t, out), first)
				}
				testkit.Must(t, testkit.Compare(readFrames(t, written, 0, 1)[0], 0.025, m.At))
			}

			out, warnings := transcode(t, clip, "b.mp4", func(s *OutputSpec) { s.Size.H = 24 })
			checkWarning(t, warnings, "--size")
			checkEqual(t, "resized", firstField(t, out), "none")
			_, warnings = transcode(t, clip, "b.webm", unchanged)
			checkWarning(t, warnings, "--codec")
		})
	}
}
