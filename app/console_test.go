package app

import (
	"slices"
	"strings"
	"testing"
)

func TestPrintsAreSortedIntoFramesAndCapped(t *testing.T) {
	var lines []Line
	floods := 0
	text := frameMarker + "3\nno end" + frameMarker + "4\n" + strings.Repeat("x\n", 2*maxLines) + frameMarker + "5\n\xff\n"
	readPrints(strings.NewReader(text), func(more []Line, flooded bool) {
		if lines = append(lines, more...); flooded {
			floods++
		}
	})
	if want := slices.Concat([]Line{{3, "no end"}}, slices.Repeat([]Line{{4, "x"}}, maxLines), []Line{{5, "?"}}); !slices.Equal(lines, want) || floods != 1 {
		t.Errorf("%d lines from %v, and %d floods", len(lines), lines[0], floods)
	}
}
