package pixel_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestSizesWithinTheLimitsParseAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.OneOf(rapid.IntRange(-2, 40000), rapid.Int())
		w := side.Draw(t, "w")
		h := side.Draw(t, "h")
		got, err := pixel.ParseSize(fmt.Sprintf("%d%s%d", w, rapid.SampledFrom([]string{"x", "X", " x ", "×"}).Draw(t, "by"), h))
		allowed := min(w, h) > 0 && max(w, h) <= pixel.MaxSide && w*h <= pixel.MaxPixels
		if (err == nil) != allowed || allowed && got != (pixel.Size{W: w, H: h}) {
			t.Fatal(got, err)
		}
	})
}

func TestFormatNames(t *testing.T) {
	for name, bytes := range map[string]int{"r8": 1, "RG16": 4, "rgba16F": 8, "rgba32f": 16} {
		if f, err := pixel.ParseFormat(name); err != nil || f.Bytes() != bytes || f.String() != strings.ToLower(name) {
			t.Errorf("%s gave %v, %v", name, f, err)
		}
	}
	_, err := pixel.ParseFormat("rgb8")
	testkit.WantError(t, err, "rgba16f")
}

func TestEveryFormatHoldsThePattern(t *testing.T) {
	size := pixel.Size{W: 9, H: 5}
	for _, f := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F} {
		testkit.Must(t, testkit.Compare(pixel.Pattern(size, f, 3), 1.0/4096, pixel.Pattern(size, pixel.RGBA32F, 3).At))
	}
}

func TestEveryFormatAndSamplerReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		channels := rapid.SampledFrom([]int{1, 2, 4}).Draw(t, "channels")
		f := pixel.Format{Channels: channels, Type: pixel.Type(rapid.IntRange(0, int(pixel.SNorm16)).Draw(t, "type"))}
		if got, err := pixel.ParseFormat(strings.ToUpper(f.String())); err != nil || got != f {
			t.Fatal(got, err)
		}

		s := pixel.Sampling{Normalized: true, Linear: rapid.Bool().Draw(t, "linear"), Outside: pixel.AddressMode(rapid.IntRange(0, int(pixel.Unchecked)).Draw(t, "outside"))}
		if got, err := pixel.ParseSampling(s.String()); err != nil || got != s {
			t.Fatal(got, err)
		}
	})
}
