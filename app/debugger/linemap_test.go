package debugger

import (
	"strings"
	"testing"
)

func TestLineMapFollowsEdits(t *testing.T) {
	// Each letter is a line.
	for _, c := range []struct {
		before, after string
		line, want    int
		unchanged     bool
	}{
		{"abc", "abc", 2, 2, true},
		{"abc", "xyabc", 2, 4, true},
		{"abc", "abxc", 2, 2, true},
		{"abc", "axc", 2, 2, false},
		{"abc", "ac", 2, 2, false},
		{"abc", "ab", 3, 2, false},
		{"abcd", "xabcy", 3, 4, true},
	} {
		asText := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") }
		got, unchanged := NewLineMap(asText(c.before), asText(c.after)).Line(c.line)
		if got != c.want || unchanged != c.unchanged {
			t.Errorf("%+v: the line is %d, and unchanged is %v", c, got, unchanged)
		}
	}
}
