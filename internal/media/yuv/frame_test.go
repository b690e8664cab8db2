package yuv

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

func TestMain(m *testing.M) { testkit.Main(m) }

func flatPicture(size pixel.Size, format pixel.Format, rgba [4]float32) *pixel.Image {
	m := pixel.NewImage(size, format)
	for i := range size.Pixels() {
		m.Set(i%size.W, i/size.W, rgba)
	}
	return m
}

// checkBytes ends the test if any byte differs from the wanted byte by more than so many levels.
func checkBytes(t *testing.T, what string, got, want []byte, levels int) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: there are %d bytes, and should be %d", what, len(got), len(want))
	}
	for i := range got {
		if off := int(got[i]) - int(want[i]); max(off, -off) > levels {
			t.Fatalf("%s: byte %d is %d, and should be %d", what, i, got[i], want[i])
		}
	}
}

// format420 describes 8-bit 4:2:0 in limited range, with the chroma siting of MPEG-2.
func format420(size pixel.Size, m Matrix) Format {
	layout := Layout{YUV: true, Depth: 8, Chroma: Chroma420}
	return Format{Size: size, Layout: layout, Matrix: m, Siting: Siting{0, 0.5}}
}

// ffmpegScale converts a raw frame with ffmpeg's scale filter. side is "in" or "out", whichever is the YUV of format f.
func ffmpegScale(t *testing.T, f Format, from, to, filter, side string, data []byte) []byte {
	t.Helper()
	levels := "tv"
	if f.FullRange {
		levels = "pc"
	}
	scale := "scale=flags=" + filter + "+accurate_rnd+full_chroma_int+full_chroma_inp" +
		fmt.Sprintf(":%s_color_matrix=%s:%[1]s_range=%[3]s:%[1]s_h_chr_pos=%[4]v", side, f.Matrix.Name, levels, 256*f.Siting.X)
	path := testkit.Write(t, t.TempDir(), "raw", string(data))
	return testkit.Run(t, "", "ffmpeg", "-v", "error", "-f", "rawvideo", "-s", f.Size.String(), "-pix_fmt", from,
		"-i", "file:"+path, "-vf", scale+",format="+to, "-f", "rawvideo", "-").Bytes()
}

func TestSubsamplingAgreesWithFFmpegs(t *testing.T) {
	t.Parallel()
	left := format420(pixel.Size{W: 70, H: 38}, BT709)
	center := format420(pixel.Size{W: 76, H: 40}, BT2020)
	center.FullRange = true
	center.Siting.X = 0.5

	for name, f := range map[string]Format{"left": left, "center": center} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := pixel.NewImage(f.Size, pixel.RGBA8)
			_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)

			down := NewFrame(f, Downsampling)
			down.FromRGB(m)
			checkBytes(t, "down", down.Data, ffmpegScale(t, f, "rgba", "yuv420p", "lanczos", "out", m.Pix), 1)

			up := NewFrame(f, Upsampling)
			copy(up.Data, down.Data)
			up.ToRGB(m)
			theirs := *m
			theirs.Pix = ffmpegScale(t, f, "yuv420p", "rgba", "bicubic", "in", up.Data)
			// ffmpeg treats the edge differently in the first three rows and columns, by a few levels on this noise.
			const shifted = 3
			for y := shifted; y < f.Size.H; y++ {
				checkBytes(t, fmt.Sprint("up, row ", y), m.Row(y)[4*shifted:], theirs.Row(y)[4*shifted:], 1)
			}
		})
	}
}

// anyFormat draws a small format of any kind.
func anyFormat(t *rapid.T) Format {
	sitings := []Siting{{0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}}
	return Format{
		Size: pixel.Size{W: rapid.IntRange(1, 70).Draw(t, "width"), H: rapid.IntRange(1, 90).Draw(t, "height")},
		Layout: Layout{
			YUV:    true,
			Alpha:  rapid.Bool().Draw(t, "alpha"),
			Depth:  rapid.SampledFrom([]int{8, 10, 12, 16}).Draw(t, "depth"),
			Chroma: rapid.SampledFrom([]Subsampling{Chroma420, Chroma422, Chroma444}).Draw(t, "chroma"),
		},
		Matrix:     rapid.SampledFrom([]Matrix{BT601, BT709, BT2020}).Draw(t, "matrix"),
		FullRange:  rapid.Bool().Draw(t, "full range"),
		Siting:     rapid.SampledFrom(sitings).Draw(t, "siting"),
		Interlaced: rapid.Bool().Draw(t, "interlaced"),
	}
}

// splitBands splits each band of a frame in two, as a machine with more cores would.
func splitBands(p *Frame) *Frame {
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

func TestAnyCodeValuesRoundTripThroughFloats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyFormat(t)
		up := splitBands(NewFrame(f, Upsampling))
		_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")}).Read(up.Data)
		for i := 0; f.Layout.Depth > 8 && i < len(up.Data); i += 2 {
			code := binary.LittleEndian.Uint16(up.Data[i:])
			binary.LittleEndian.PutUint16(up.Data[i:], code>>(16-f.Layout.Depth))
		}

		m := pixel.NewImage(f.Size, pixel.RGBA32F)
		up.ToRGB(m)
		down := splitBands(NewFrame(f, ExactDownsampling))
		down.FromRGB(m)
		if !bytes.Equal(down.Data, up.Data) {
			t.Fatal("the codes changed")
		}
	})
}

func TestAFlatColourRoundTripsInEveryFormat(t *testing.T) {
	inputs := []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}
	outputs := []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F}
	rapid.Check(t, func(t *rapid.T) {
		f := anyFormat(t)
		colour := [4]float32(rapid.SliceOfN(rapid.Float32Range(0, 1), 4, 4).Draw(t, "colour"))
		in := flatPicture(f.Size, rapid.SampledFrom(inputs).Draw(t, "in"), colour)
		out := pixel.NewImage(f.Size, rapid.SampledFrom(outputs).Draw(t, "out"))

		down := NewFrame(f, rapid.SampledFrom([]ChromaFilter{Downsampling, ExactDownsampling}).Draw(t, "filter"))
		translucent := down.FromRGB(in)
		up := NewFrame(f, Upsampling)
		copy(up.Data, down.Data)
		up.ToRGB(out)

		want := in.At(0, 0)
		if translucent != (want[3] < 254.5/255) {
			t.Fatalf("alpha %v is misjudged", want[3])
		}
		if !f.Layout.Alpha {
			want[3] = 1
		}
		slack := float32(2.2 / math.Exp2(float64(f.Layout.Depth)))
		if out.Format == pixel.RGBA8 {
			slack += 0.5 / 255
		}
		if err := testkit.Compare(out, slack, func(int, int) [4]float32 { return want }); err != nil {
			t.Fatal(err)
		}
	})
}

func TestOutOfRangeColoursLookClamped(t *testing.T) {
	nan := float32(math.NaN())
	infinity := float32(math.Inf(1))
	f := format420(pixel.Size{W: 4, H: 4}, BT601)
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
		for colour, shown := range map[[4]float32][]byte{
			{3, 2, 1, 1}:           {255, 255, 255, 255},
			{2, 0.2, 0.2, 1}:       {255, 51, 51, 255},
			{-4, 0.4, infinity, 1}: {0, 102, 255, 255},
			{nan, 1, nan, 1}:       {0, 255, 0, 255},
		} {
			down := NewFrame(f, Downsampling)
			down.FromRGB(flatPicture(f.Size, format, colour))
			up := NewFrame(f, Upsampling)
			copy(up.Data, down.Data)
			m := pixel.NewImage(f.Size, pixel.RGBA8)
			up.ToRGB(m)
			checkBytes(t, fmt.Sprint(colour), m.Pix[:4], shown, 1)

			Quantize(m, flatPicture(f.Size, format, colour))
			checkBytes(t, fmt.Sprint(colour, " as RGB"), m.Pix[:4], shown, 0)
		}
	}
}

func BenchmarkConversion(b *testing.B) {
	f := format420(pixel.Size{W: 1920, H: 1080}, BT709)
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F} {
		m := pixel.Pattern(f.Size, format, 0)
		down := NewFrame(f, ExactDownsampling)
		b.Run(fmt.Sprint("from ", format), func(b *testing.B) {
			for b.Loop() {
				down.FromRGB(m)
			}
		})
		up := NewFrame(f, Upsampling)
		b.Run(fmt.Sprint("to ", format), func(b *testing.B) {
			for b.Loop() {
				up.ToRGB(m)
			}
		})
	}
}
