package frames

import (
	"fmt"
	"os"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestParseRange(t *testing.T) {
	for text, want := range map[string]Range{"1": {}, "60": {0, 59}, "10 - 19": {10, 19}, "0-0": {}} {
		if got, err := ParseRange(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-3", "5-4", "1-2-3", "1.5", "99999999999", "0--0x"} {
		_, err := ParseRange(text)
		testkit.WantError(t, err, "10-19")
	}
}

func TestAnyAcceptedRangeIsValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, err := ParseRange(rapid.StringMatching(`[-+ ]?\d{0,11}[- ]{0,2}\d{0,11}`).Draw(t, "text"))
		if err != nil {
			return
		}
		again, _ := ParseRange(fmt.Sprint(r.First, "-", r.Last))
		if r.First < 0 || r.Count() < 1 || r.Last > maxFrame || again != r {
			t.Fatal(r, again)
		}
	})
}

func TestNames(t *testing.T) {
	for pattern, want := range map[Pattern]string{
		"f%d.png":      "f7.png",
		"f%04d.png":    "f0007.png",
		"%3d.png":      "007.png",
		"100%%-%d.png": "100%-7.png",
		"100% %s.png":  "100% %s.png",
		"a%%d.png":     "a%%d.png",
	} {
		if got := pattern.Name(7); got != want {
			t.Errorf("%s gave %s", pattern, got)
		}
	}
}

func TestAnExistingFolderHoldsNoNumber(t *testing.T) {
	dir := t.TempDir()
	for _, folder := range []string{"/50%done", "/50%done/1%%d"} {
		testkit.Must(t, os.Mkdir(dir+folder, 0o755))
	}
	for typed, want := range map[string]string{
		"/50%done/a%%.png":      "/50%done/a%%.png",
		"/50%done/%d.png":       "/50%done/7.png",
		"/50%%done/%d.png":      "/50%done/7.png",
		"/50%done/1%%d/a.png":   "/50%done/1%%d/a.png",
		"/50%done/take%d/a.png": "/50%done/take7/a.png",
	} {
		if got := ParsePattern(dir + typed).Name(7); got != dir+want {
			t.Errorf("%s gave %s", typed, got)
		}
	}
}

func TestExistingFindsAnyUnbrokenRun(t *testing.T) {
	base := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		dir, err := os.MkdirTemp(base, "")
		testkit.Must(t, err)
		patterns := []string{"%d.png", "a2%03d.png", "100%%_%02d7.png", "take%d/a.png"}
		p := Pattern(dir + "/" + rapid.SampledFrom(patterns).Draw(r, "pattern"))
		first := rapid.IntRange(0, 1100).Draw(r, "first")
		want := Range{first, first + rapid.IntRange(0, 4).Draw(r, "more")}
		testkit.Write(t, dir, "a1.jpg", "")
		for n := want.First; n <= want.Last; n++ {
			testkit.Write(t, "", p.Name(n), "")
		}
		if got, err := p.Existing(); err != nil || got != want {
			r.Fatal(got, err)
		}
	})
}

func TestPatternOfAFile(t *testing.T) {
	for path, want := range map[string]Pattern{
		"v2/f0012.png":    "v2/f%04d.png",
		"100%/a1_20b.jp2": "100%%/a1_%db.jp2",
		"v2/a.mp4":        "",
	} {
		if got, ok := PatternOf(path); got != want || ok != (want != "") {
			t.Errorf("%s gave %q", path, got)
		}
	}
}
