package video

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

//TESTMAIN

// format420 describes 8-bit 4:2:0 in limited range, with the chroma siting of MPEG-2.
func format420(size pixel.Size, m matrix) yuvFormat {
	layout := pixelLayout{yuv: true, depth: 8, chroma: chroma420}
	return yuvFormat{size: size, layout: layout, matrix: m, siting: chromaSiting{0, 0.5}}
}

// ffmpegScale converts a raw frame with ffmpeg's scale filter. side is "in" or "out", whichever is the YUV of format f.
func ffmpegScale(t *testing.T, f yuvFormat, from, to, filter, side string, data []byte) []byte {
	t.Helper()
	levels := "tv"
	if f.fullRange {
		levels = "pc"
	}
	scale := "scale=flags=" + filter + "+accurate_rnd+full_chroma_int+full_chroma_inp" +
		fmt.Sprintf(":%s_color_matrix=%s:%[1]s_range=%[3]s:%[1]s_h_chr_pos=%[4]v", side, f.matrix.name, levels, 256*f.siting.x)
	path := testkit.Write(t, t.TempDir(), "raw", string(data))
	return testkit.Run(t, "", "ffmpeg", "-v", "error", "-f", "rawvideo", "-s", f.size.String(), "-pix_fmt", from,
		"-i", "file:"+path, "-vf", scale+",format="+to, "-f", "rawvideo", "-").Bytes()
}

func TestSubsamplingAgreesWithFFmpegs(t *testing.T) {
	t.Parallel()
	left := format420(pixel.Size{W: 70, H: 38}, bt709)
	center := format420(pixel.Size{W: 76, H: 40}, bt2020)
	center.fullRange = true
	center.siting.x = 0.5

	for name, f := range map[string]yuvFormat{"left": left, "center": center} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := pixel.NewImage(f.size, pixel.RGBA8)
			_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)

			down := newYUVFrame(f, downsampling)
			down.fromRGB(m)
			within(t, "down", down.data, ffmpegScale(t, f, "rgba", "yuv420p", "lanczos", "out", m.Pix), 1)

			up := newYUVFrame(f, upsampling)
			copy(up.data, down.data)
			up.toRGB(m)
			theirs := *m
			theirs.Pix = ffmpegScale(t, f, "yuv420p", "rgba", "bicubic", "in", up.data)
			// ffmpeg treats the edge differently in the first three rows and columns, by a few levels on this noise.
			const shifted = 3
			for y := shifted; y < f.size.H; y++ {
				within(t, fmt.Sprint("up, row ", y), m.Row(y)[4*shifted:], theirs.Row(y)[4*shifted:], 1)
			}
		})
	}
}

// anyFormat draws a small format of any kind.
func anyPlaneFormat(t *rapid.T) yuvFormat {
	sitings := []chromaSiting{{0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}}
	return yuvFormat{
		size: pixel.Size{W: rapid.IntRange(1, 70).Draw(t, "width"), H: rapid.IntRange(1, 90).Draw(t, "height")},
		layout: pixelLayout{
			yuv:    true,
			alpha:  rapid.Bool().Draw(t, "alpha"),
			depth:  rapid.SampledFrom([]int{8, 10, 12, 16}).Draw(t, "depth"),
			chroma: rapid.SampledFrom([]subsampling{chroma420, chroma422, chroma444}).Draw(t, "chroma"),
		},
		matrix:     rapid.SampledFrom([]matrix{bt601, bt709, bt2020}).Draw(t, "matrix"),
		fullRange:  rapid.Bool().Draw(t, "full range"),
		siting:     rapid.SampledFrom(sitings).Draw(t, "siting"),
		interlaced: rapid.Bool().Draw(t, "interlaced"),
	}
}

// splitBands splits each band of a frame in two, as a machine with more cores would.
func splitBands(p *yuvFrame) *yuvFrame {
	for i, b := range p.bands {
		if middle := (b.rows.to / 2) &^ 1; middle > 0 {
			p.bands[i].rows.to = middle
			b.rows.from = middle
			b.scratch = append(b.scratch[:0:0], b.scratch...)
			p.bands = append(p.bands, b)
		}
	}
	return p
}

func TestAnyCodesComeBackThroughFloats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyPlaneFormat(t)
		up := splitBands(newYUVFrame(f, upsampling))
		_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")}).Read(up.data)
		for i := 0; f.layout.depth > 8 && i < len(up.data); i += 2 {
			code := binary.LittleEndian.Uint16(up.data[i:])
			binary.LittleEndian.PutUint16(up.data[i:], code>>(16-f.layout.depth))
		}

		m := pixel.NewImage(f.size, pixel.RGBA32F)
		up.toRGB(m)
		down := splitBands(newYUVFrame(f, exactDownsampling))
		down.fromRGB(m)
		if !bytes.Equal(down.data, up.data) {
			t.Fatal("the codes changed")
		}
	})
}

func TestAFlatColourComesBackFromEveryFormat(t *testing.T) {
	inputs := []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}
	outputs := []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F}
	rapid.Check(t, func(t *rapid.T) {
		f := anyPlaneFormat(t)
		colour := [4]float32(rapid.SliceOfN(rapid.Float32Range(0, 1), 4, 4).Draw(t, "colour"))
		in := flat(f.size, rapid.SampledFrom(inputs).Draw(t, "in"), colour)
		out := pixel.NewImage(f.size, rapid.SampledFrom(outputs).Draw(t, "out"))

		down := newYUVFrame(f, rapid.SampledFrom([]filterDesign{downsampling, exactDownsampling}).Draw(t, "filter"))
		translucent := down.fromRGB(in)
		up := newYUVFrame(f, upsampling)
		copy(up.data, down.data)
		up.toRGB(out)

		want := in.At(0, 0)
		if translucent != (want[3] < 254.5/255) {
			t.Fatalf("alpha %v is misjudged", want[3])
		}
		if !f.layout.alpha {
			want[3] = 1
		}
		slack := float32(2.2 / math.Exp2(float64(f.layout.depth)))
		if out.Format == pixel.RGBA8 {
			slack += 0.5 / 255
		}
		if err := testkit.Compare(out, slack, func(int, int) [4]float32 { return want }); err != nil {
			t.Fatal(err)
		}
	})
}

func TestWhatTheCodesCannotHoldLooksClamped(t *testing.T) {
	nan := float32(math.NaN())
	infinity := float32(math.Inf(1))
	f := format420(pixel.Size{W: 4, H: 4}, bt601)
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
		for colour, shown := range map[[4]float32][]byte{
			{3, 2, 1, 1}:           {255, 255, 255, 255},
			{2, 0.2, 0.2, 1}:       {255, 51, 51, 255},
			{-4, 0.4, infinity, 1}: {0, 102, 255, 255},
			{nan, 1, nan, 1}:       {0, 255, 0, 255},
		} {
			down := newYUVFrame(f, downsampling)
			down.fromRGB(flat(f.size, format, colour))
			up := newYUVFrame(f, upsampling)
			copy(up.data, down.data)
			m := pixel.NewImage(f.size, pixel.RGBA8)
			up.toRGB(m)
			within(t, fmt.Sprint(colour), m.Pix[:4], shown, 1)

			quantize(m, flat(f.size, format, colour))
			within(t, fmt.Sprint(colour, " as RGB"), m.Pix[:4], shown, 0)
		}
	}
}

func BenchmarkConversion(b *testing.B) {
	f := format420(pixel.Size{W: 1920, H: 1080}, bt709)
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F} {
		m := pixel.Pattern(f.size, format, 0)
		down := newYUVFrame(f, exactDownsampling)
		b.Run(fmt.Sprint("from ", format), func(b *testing.B) {
			for b.Loop() {
				down.fromRGB(m)
			}
		})
		up := newYUVFrame(f, upsampling)
		b.Run(fmt.Sprint("to ", format), func(b *testing.B) {
			for b.Loop() {
				up.toRGB(m)
			}
		})
	}
}
