package headless

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestAnyProbeIsAmongTheReadingsOfItsText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a.cl", ":", "=", "1", ":2=", "?", "é", "/", "x y", "\xff"})
	text := rapid.Map(rapid.SliceOfN(pieces, 1, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := kerneldebug.Expression{Path: text.Draw(t, "path"), Line: rapid.IntRange(0, 1e9-1).Draw(t, "line"), Text: text.Draw(t, "expression")}
		readings, err := probeReadings(fmt.Sprintf("%s:%d = %s", want.Path, want.Line, want.Text))
		if !slices.Contains(readings, want) {
			t.Fatalf("%+v is read as %+v, with the error %v", want, readings, err)
		}
		if slices.ContainsFunc(readings, func(e kerneldebug.Expression) bool { return e.Path == "" || e.Text == "" }) {
			t.Fatalf("one of %+v lacks a part", readings)
		}
	})
}
