package debugger

import (
	"slices"
	"testing"

	"example.com/kernelscope/internal/lang/replay"
)

func TestStatementMapSkipsContinuedLinesAndUnusedBranches(t *testing.T) {
	const text = `kernel void k(global int *dst) {
#ifdef FIX
	dst[0] = 1; // #endif
#else
	int unset;
	dst[0] = 2 +
		3;
#endif
	if (dst[1])
		dst[1] = 4 + // Never.
			5;
}`
	counts := map[replay.Place]int{{Line: 1}: 1, {Line: 6}: 1, {Line: 9}: 1, {Line: 10}: 0, {Line: 12}: 1}
	outline := NewStatementMap(text)
	var skipped []int
	for line := 1; line <= 13; line++ {
		if outline.Skipped(replay.Place{Line: line}, counts) {
			skipped = append(skipped, line)
		}
	}
	if want := []int{3, 10, 11}; !slices.Equal(skipped, want) {
		t.Errorf("the skipped lines are %v, want %v", skipped, want)
	}
}
