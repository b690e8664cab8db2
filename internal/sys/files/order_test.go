package files

import (
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	names := []string{
		"2.png", "10.png", "a.png", "a01.png", "a1.png", "A2.png", "a10.png", "a99999999999999999999.png", "B.png", "b.png",
	}
	for i, name := range names {
		if CompareNatural(name, name) != 0 {
			t.Errorf("%s differs from itself", name)
		}
		for _, earlier := range names[:i] {
			if CompareNatural(earlier, name) >= 0 || CompareNatural(name, earlier) <= 0 {
				t.Errorf("%s should come before %s", earlier, name)
			}
		}
	}
}
