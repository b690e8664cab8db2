package search

import (
	"slices"
	"testing"
)

func TestRank(t *testing.T) {
	entries := []Entry{{"gaussian", "Blurs the picture"}, {"motion_blur", ""}, {"blur", ""}, {"Save pipeline", "File"}}
	for query, want := range map[string][]int{
		"":          {0, 1, 2, 3},
		" BLUR ":    {2, 1, 0},
		"gsn":       {0},
		"file save": {3},
		"blur save": nil,
	} {
		if got := Rank(entries, query); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}
