package files

import (
	"slices"
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	names := []string{"2.png", "10.png", "a.png", "a01.png", "a1.png", "A2.png", "a10.png", "a99999999999999999999.png", "B.png", "b.png"}
	for i, a := range names {
		if !slices.ContainsFunc(names[:i], func(b string) bool { return Natural(b, a) >= 0 || Natural(a, b) <= 0 }) && Natural(a, a) == 0 {
			continue
		}
		t.Errorf("%s is out of order", a)
	}
}
