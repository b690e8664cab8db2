package editor

import (
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestRereadNeverLosesAnEdit(t *testing.T) {
	for _, c := range []struct {
		name, typed, onDisk, want string
		conflict                  bool
	}{
		{"only the file changes", "old", "theirs", "theirs", false},
		{"only the buffer changes", "mine", "old", "mine", false},
		{"both change alike", "same", "same", "same", false},
		{"both change", "mine", "theirs", "mine", true},
	} {
		b := &Buffer{Text: c.typed, base: "old", key: testkit.Write(t, t.TempDir(), "a.cl", c.onDisk)}
		b.reread()
		if b.Text != c.want || b.Conflict != c.conflict {
			t.Errorf("%s: the text is %q, and the conflict %v", c.name, b.Text, b.Conflict)
		}
	}
}
