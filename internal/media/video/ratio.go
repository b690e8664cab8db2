package video

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// parseRatio reads a ratio such as 30000/1001 or 4:3. It returns nil unless both numbers are positive, which covers
// ffprobe's ways of saying "unknown".
func parseRatio(text string) *big.Rat {
	above, below, _ := strings.Cut(strings.Replace(text, ":", "/", 1), "/")
	num, errNum := strconv.ParseInt(above, 10, 32)
	den, errDen := strconv.ParseInt(below, 10, 32)
	if errNum != nil || errDen != nil || num <= 0 || den <= 0 {
		return nil
	}
	return big.NewRat(num, den)
}

// exactRate returns the fraction that a frame rate stands for. For example, 29.97 is taken to mean 30000/1001.
func exactRate(fps float64) *big.Rat {
	if n := math.Round(fps * 1.001); n < 1000 && math.Abs(n/1.001-fps) < 2e-6*fps {
		return big.NewRat(int64(n)*1000, 1001)
	}

	// Expand the rate as a continued fraction, until a convergent is close enough or its numerator is too large.
	type convergent struct{ num, den int64 }
	previous := convergent{0, 1}
	current := convergent{1, 0}
	for rest := fps; ; rest = 1 / (rest - math.Floor(rest)) {
		term := int64(rest)
		next := convergent{term*current.num + previous.num, term*current.den + previous.den}
		if math.Abs(float64(next.num)/float64(next.den)-fps) < 1e-9*fps {
			return big.NewRat(next.num, next.den)
		}
		if next.num > 1<<20 && current.num > 0 {
			return big.NewRat(current.num, current.den)
		}
		previous = current
		current = next
	}
}

// times and the three functions after it return a new fraction, and never change their arguments.
func times(n int64, r *big.Rat) *big.Rat { return new(big.Rat).Mul(big.NewRat(n, 1), r) }
func plus(a, b *big.Rat) *big.Rat        { return new(big.Rat).Add(a, b) }
func minus(a, b *big.Rat) *big.Rat       { return new(big.Rat).Sub(a, b) }
func inverse(r *big.Rat) *big.Rat        { return new(big.Rat).Inv(r) }

func toFloat(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

// ticks returns the whole number of ticks that is nearest to the time t.
func ticks(t, tick *big.Rat) int64 {
	q := plus(new(big.Rat).Quo(t, tick), big.NewRat(1, 2))
	return new(big.Int).Div(q.Num(), q.Denom()).Int64()
}

// formatSeconds formats a time for ffmpeg's options, which resolve microseconds.
func formatSeconds(t *big.Rat) string { return t.FloatString(6) }
