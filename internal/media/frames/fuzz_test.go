package frames

import (
	"fmt"
	"testing"
)

func FuzzRangesRatesAndPatterns(f *testing.F) {
	for _, seed := range []string{"60", "10 - 19", "30000/1001", "100%/a%%%04d.png", "take 2/shot007.exr"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ParseRange(text); err == nil {
			again, err := ParseRange(fmt.Sprintf("%d-%d", r.First, r.Last))
			if err != nil || again != r || r.First < 0 || r.Count() < 1 {
				t.Fatalf("%v reads back as %v, %v", r, again, err)
			}
		}
		if rate, err := ParseRate(text); err == nil {
			if again, err := ParseRate(fmt.Sprint(rate)); err != nil || again != rate {
				t.Fatalf("%v reads back as %v, %v", rate, again, err)
			}
		}
		if p := Pattern(text); p.Numbered() == (p.Name(1) == p.Name(2)) {
			t.Fatalf("frames 1 and 2 are %q and %q", p.Name(1), p.Name(2))
		}
		if name := Pattern(Escape(text) + "%d").Name(7); name != text+"7" {
			t.Fatalf("as a literal it gives %q", name)
		}
	})
}
