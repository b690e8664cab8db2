package files

import (
	"cmp"
	"strings"
)

// CompareNatural orders names as people do: it ignores letter case, and puts 2 before 10.
func Natural(a, b string) int {
	x := strings.ToLower(a)
	y := strings.ToLower(b)
	for x != "" || y != "" {
		p := leadingRun(x)
		q := leadingRun(y)
		x = x[len(p):]
		y = y[len(q):]

		if isDigit(p) && isDigit(q) {
			p = strings.TrimLeft(p, "0")
			q = strings.TrimLeft(q, "0")
			if len(p) != len(q) {
				return cmp.Compare(len(p), len(q))
			}
		}
		if p != q {
			return cmp.Compare(p, q)
		}
	}
	return cmp.Compare(a, b)
}

func isDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// leadingToken returns the run of digits that the text starts with, or else its first byte.
func leadingRun(text string) string {
	n := 0
	for isDigit(text[n:]) {
		n++
	}
	return text[:min(max(n, 1), len(text))]
}
