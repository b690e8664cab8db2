package numberlist

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"example.com/kernelscope/internal/sys/files"
)

// ParseNumbers reads finite numbers that are separated by commas or spaces, and may stand in brackets. Each is
// written as in C, or is a fraction such as 1/3.
func ParseNumbers(text string) (values []float64, err error) {
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for field := range strings.FieldsFuncSeq(strings.Trim(strings.TrimSpace(text), "()[]{}"), isSeparator) {
		numerator, denominator, isFraction := strings.Cut(strings.ToLower(field), "/")
		v, ok := parseNumber(numerator)
		if isFraction {
			divisor, valid := parseNumber(denominator)
			v /= divisor
			ok = ok && valid && isFinite(v)
		}
		if !ok {
			return nil, fmt.Errorf("%.40q is not a finite number%s", field, files.LookalikeHint(field))
		}
		values = append(values, v)
	}
	return values, nil
}

// parseNumber reads a C literal in lower case.
func parseNumber(text string) (float64, bool) {
	switch {
	case text == "true":
		return 1, true
	case text == "false":
		return 0, true
	case strings.HasPrefix(text, "0x"):
		v, err := strconv.ParseUint(strings.TrimSuffix(text[2:], "u"), 16, 64)
		return float64(v), err == nil
	}
	v, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(text, "f"), "u"), 64)
	return v, err == nil && isFinite(v)
}

func isFinite(v float64) bool { return !math.IsInf(v, 0) && !math.IsNaN(v) }

func isNumbers(text string) bool {
	_, err := ParseNumbers(text)
	return err == nil
}
