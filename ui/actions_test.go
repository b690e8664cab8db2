package ui

import (
	"testing"

	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/testkit"
)

func TestExportFindsTheFileThatItWouldReplace(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a0003.png", "b3.png", "c.mp4", "9%0002.png"} {
		testkit.Write(t, ".", name, "")
	}
	for name, want := range map[string][2]string{
		"a.png": {"a%04d.png", "a0003.png"}, "b%d.png": {"b%d.png", "b3.png"}, "b.png": {"b%04d.png", ""},
		"c.mp4": {"c.mp4", "c.mp4"}, "9%.png": {"9%%%04d.png", "9%0002.png"},
	} {
		if pattern, taken := numbered(name, frames.Range{First: 1, Last: 3}); [2]string{pattern, taken} != want {
			t.Errorf("%s is written as %s over %q, want %q", name, pattern, taken, want)
		}
	}
}
