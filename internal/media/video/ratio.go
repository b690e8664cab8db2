package video

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// parseRatio reads 30000/1001 or 4:3. It returns nil for ffprobe's ways of saying "unknown".
func parseRatio(text string) *big.Rat {
	above, below, _ := strings.Cut(strings.Replace(text, ":", "/", 1), "/")
	num, errNum := strconv.ParseInt(above, 10, 32)
	den, errDen := strconv.ParseInt(below, 10, 32)
	if errNum != nil || errDen != nil || num <= 0 || den <= 0 {
		return nil
	}
	return big.NewRat(num, den)
}

// exactRate finds the fraction that a float stands for; 29.97 is taken to mean 30000/1001.
func exactRate(fps float64) *big.Rat {
	if n := math.Round(fps * 1.001); n < 1000 && math.Abs(n/1.001-fps) < 2e-6*fps {
		return big.NewRat(int64(n)*1000, 1001)
	}
	num := int64(1)
	den := int64(0)
	lastNum := int64(0)
	lastDen := int64(1)
	for rest := fps; ; rest = 1 / (rest - math.Floor(rest)) {
		num, lastNum = int64(rest)*num+lastNum, num
		den, lastDen = int64(rest)*den+lastDen, den
		if math.Abs(float64(num)/float64(den)-fps) < 1e-9*fps {
			return big.NewRat(num, den)
		}
		if num > 1<<20 && lastNum > 0 {
			return big.NewRat(lastNum, lastDen)
		}
	}
}

func times(n int64, r *big.Rat) *big.Rat { return new(big.Rat).Mul(big.NewRat(n, 1), r) }
func plus(a, b *big.Rat) *big.Rat        { return new(big.Rat).Add(a, b) }
func minus(a, b *big.Rat) *big.Rat       { return new(big.Rat).Sub(a, b) }
func inverse(r *big.Rat) *big.Rat        { return new(big.Rat).Inv(r) }

func float(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

// ticks is the whole number of ticks nearest to t.
func ticks(t, tick *big.Rat) int64 {
	q := plus(new(big.Rat).Quo(t, tick), big.NewRat(1, 2))
	return new(big.Int).Div(q.Num(), q.Denom()).Int64()
}

// seconds spells a time for ffmpeg's options, which count microseconds.
func seconds(t *big.Rat) string { return t.FloatString(6) }
