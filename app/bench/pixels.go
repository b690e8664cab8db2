package bench

import (
	"bytes"
	"fmt"

	"example.com/kernelscope/internal/image/difference"
	"example.com/kernelscope/internal/image/pixel"
)

// PixelComparison compares the outputs of two versions. The errors are those of package difference, in which two NaNs are equal.
type PixelComparison struct {
	Same      bool   `json:"same"`
	Format    string `json:"format"` // The format in which the outputs were compared.
	Frame     int    `json:"frame"`
	Outputs   int    `json:"outputs"`
	Compared  int    `json:"compared_pixels"`
	Differing int    `json:"differing_pixels"`
	// NotFinite counts the differing pixels that have a NaN or an infinity on either side.
	NotFinite int         `json:"not_finite_pixels"`
	MaxError  float64     `json:"max_finite_error"`
	RMSE      float64     `json:"rmse"`  // That of the output with the largest RMSE.
	Worst     *WorstPixel `json:"worst"` // nil if the pixels are the same
}

// WorstPixel is the place of the largest error. A NaN against a number is the largest error of all.
type WorstPixel struct {
	Output  int    `json:"output"` // It counts from 1.
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Channel string `json:"channel"`
}

// comparePixels compares the results of two warm-ups.
func comparePixels(a, b []*pixel.Image) (PixelComparison, error) {
	if len(a) != len(b) {
		return PixelComparison{}, fmt.Errorf("one has %d outputs and the other %d", len(a), len(b))
	}

	p := PixelComparison{Format: a[0].Format.String(), Frame: warmUpFrames - 1, Outputs: len(a)}
	largest := 0.0
	for i := range a {
		p.Compared += a[i].Size.Pixels()
		if areIdentical(a[i], b[i]) {
			continue
		}
		r, err := difference.Measure(a[i], b[i])
		if err != nil {
			return PixelComparison{}, err
		}

		p.Differing += r.Differing
		p.NotFinite += r.NotFinite
		p.MaxError = max(p.MaxError, r.MaxFinite)
		p.RMSE = max(p.RMSE, r.RMSE())
		if r.Max > largest {
			largest = r.Max
			p.Worst = &WorstPixel{Output: i + 1, X: r.X, Y: r.Y, Channel: r.Channel}
		}
	}
	p.Same = p.Differing == 0
	return p, nil
}

// areIdentical is far quicker than measuring the difference.
func areIdentical(a, b *pixel.Image) bool {
	return a.Size == b.Size && a.Format == b.Format && bytes.Equal(a.Pix, b.Pix)
}
