package frames

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseRate reads a number of frames a second, given as a number or a ratio.
func ParseRate(text string) (float64, error) {
	const slowest, fastest = 0.001, 100000
	over, under, isRatio := strings.Cut(text, "/")
	rate, err := strconv.ParseFloat(strings.TrimSpace(over), 64)
	if err == nil && isRatio {
		var divisor float64
		divisor, err = strconv.ParseFloat(strings.TrimSpace(under), 64)
		rate /= divisor
	}

	inRange := rate >= slowest && rate <= fastest // false for NaN
	if err != nil || !inRange {
		return 0, fmt.Errorf("%q is not a rate from %g to %d, such as 30 or 30000/1001", text, slowest, fastest)
	}
	return rate, nil
}
