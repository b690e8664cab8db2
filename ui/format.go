package ui

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"time"
)

// formatExact returns the shortest text that reads back as the same float.
func formatExact(value float32) string { return strconv.FormatFloat(float64(value), 'g', -1, 32) }

// formatToLength is formatExact, but drops digits until the text has at most maxLength characters or a single digit.
func formatToLength(value float32, maxLength int) string {
	text := formatExact(value)
	for digits := 7; len(text) > maxLength && digits > 0; digits-- {
		text = strconv.FormatFloat(float64(value), 'g', digits, 32)
	}
	return text
}

// formatShort returns about six characters.
func formatShort(value float64) string {
	magnitude := math.Abs(value)
	switch {
	case magnitude == 0 || magnitude >= 1 && magnitude < 1e4:
		return fmt.Sprintf("%.4g", value)
	case magnitude >= 1e-3 && magnitude < 1:
		return fmt.Sprintf("%.4f", value)
	}
	return fmt.Sprintf("%.0e", value)
}

var exponentShortener = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// formatToWidth is formatShort, but writes whole numbers in full. It drops digits until measure finds that the text fits
// the width, so that the end of the number is not cut off.
func formatToWidth(value float64, width float32, measure func(string) float32) string {
	text := formatShort(value)
	if value == math.Trunc(value) && math.Abs(value) < 1e9 {
		text = fmt.Sprintf("%.0f", value)
	}
	for digits := 3; digits > 0 && measure(text) > width; digits-- {
		text = exponentShortener.Replace(fmt.Sprintf("%.*g", digits, value))
	}
	return text
}

func formatMilliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1e3) }

func formatRegion(r image.Rectangle) string {
	return fmt.Sprintf("%dx%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}

// formatCount writes a count in at most five characters, such as 12.3M.
func formatCount(count uint64) string {
	if count < 100_000 {
		return strconv.FormatUint(count, 10)
	}
	value := float64(count) / 1000
	units := "kMGTPE"
	for value >= 999.5 {
		value /= 1000
		units = units[1:]
	}
	return fmt.Sprintf("%.3g%c", value, units[0])
}

// cutToLength ends a text with an ellipsis if it has more characters than that.
func cutToLength(text string, length int) string {
	characters := []rune(text)
	if len(characters) <= length {
		return text
	}
	return string(characters[:max(length-1, 0)]) + "…"
}
