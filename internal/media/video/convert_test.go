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

var yuv420 = pixelLayout{yuv: true, depth: 8, chroma: chroma420}

func TestSubsamplingAgreesWithFFmpegs(t *testing.T) {
	t.Parallel()
	for i, c := range []colourTags{{matrix: "bt709", levels: "tv", siting: "left"}, {matrix: "bt2020nc", levels: "pc", siting: "center"}} {
		t.Run(c.siting, func(t *testing.T) {
			t.Parallel()
			f := c.planeFormat(pixel.Size{W: 70 + 6*i, H: 38 + 2*i}, yuv420)
			convert := func(from, to, filter, side string, data []byte) []byte {
				scale := fmt.Sprintf("flags=%s%s:%s_color_matrix=%s:%[3]s_range=%[5]s:%[3]s_h_chr_pos=%[6]v", filter, accurately, side, f.matrix.name, c.levels, 256*f.siting.x)
				return run(t, "ffmpeg", fmt.Sprintf("-f rawvideo -s %v -pix_fmt %s -i @ -vf scale=%s,format=%s -f rawvideo -", f.size, from, scale, to),
					testkit.Write(t, t.TempDir(), "raw", string(data)))
			}
			m := pixel.NewImage(f.size, pixel.RGBA8)
			_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)

			down := newYUVFrame(f, downsampling)
			down.fromRGB(m)
			within(t, "down", down.data, convert("rgba", "yuv420p", "lanczos", "out", m.Pix), 1)

			up := newYUVFrame(f, upsampling)
			copy(up.data, down.data)
			up.toRGB(m)
			theirs := *m
			theirs.Pix = convert("yuv420p", "rgba", "bicubic", "in", up.data)
			// In the first three rows and columns ffmpeg treats the edge otherwise, by up to a few levels on this noise.
			const shifted = 3
			for y := shifted; y < f.size.H; y++ {
				within(t, fmt.Sprint("up, row ", y), m.Row(y)[4*shifted:], theirs.Row(y)[4*shifted:], 1)
			}
		})
	}
}

func anyPlaneFormat(t *rapid.T) yuvFormat {
	return yuvFormat{
		size: pixel.Size{W: rapid.IntRange(1, 70).Draw(t, "width"), H: rapid.IntRange(1, 90).Draw(t, "height")},
		layout: pixelLayout{
			yuv: true, alpha: rapid.Bool().Draw(t, "alpha"),
			depth: rapid.SampledFrom([]int{8, 10, 12, 16}).Draw(t, "depth"), chroma: rapid.SampledFrom(anyChroma).Draw(t, "chroma"),
		},
		matrix:     rapid.SampledFrom([]matrix{bt601, bt709, matrices["bt2020nc"]}).Draw(t, "matrix"),
		fullRange:  rapid.Bool().Draw(t, "full range"),
		siting:     sitings[rapid.SampledFrom(sitingCodes).Draw(t, "siting")],
		interlaced: rapid.Bool().Draw(t, "interlaced"),
	}
}

// splitBands converts each field in two bands, as a machine with more cores would.
func splitBands(p *yuvFrame) *yuvFrame {
	for i, b := range p.bands {
		if middle := b.rows.to / 2 &^ 1; middle > 0 {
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
			binary.LittleEndian.PutUint16(up.data[i:], binary.LittleEndian.Uint16(up.data[i:])>>(16-f.layout.depth))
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
	rapid.Check(t, func(t *rapid.T) {
		f := anyPlaneFormat(t)
		colour := [4]float32(rapid.SliceOfN(rapid.Float32Range(0, 1), 4, 4).Draw(t, "colour"))
		in := flat(f.size, rapid.SampledFrom(frameFormats).Draw(t, "in"), colour)
		out := pixel.NewImage(f.size, rapid.SampledFrom([]pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F}).Draw(t, "out"))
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
	f := colourTags{}.planeFormat(pixel.Size{W: 4, H: 4}, yuv420)
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
		for colour, shown := range map[[4]float32][]byte{
			{3, 2, 1, 1}: {255, 255, 255, 255}, {2, 0.2, 0.2, 1}: {255, 51, 51, 255}, {-4, 0.4, infinity, 1}: {0, 102, 255, 255}, {nan, 1, nan, 1}: {0, 255, 0, 255},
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
	f := colourTags{}.planeFormat(pixel.Size{W: 1920, H: 1080}, yuv420)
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
