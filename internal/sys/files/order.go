package files

import (
	"cmp"
	"strings"
)

// CompareNatural orders names as people do: it ignores letter case, and puts 2 before 10.
func CompareNatural(a, b string) int {
	x := strings.ToLower(a)
	y := strings.ToLower(b)
	for x != "" || y != "" {
		p := leadingToken(x)
		q := leadingToken(y)
		x = x[len(p):]
		y = y[len(q):]

		if startsWithDigit(p) && startsWithDigit(q) {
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

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// leadingToken returns the run of digits that the text starts with, or else its first byte.
func leadingToken(text string) string {
	n := 0
	for startsWithDigit(text[n:]) {
		n++
	}
	return text[:min(max(n, 1), len(text))]
}
