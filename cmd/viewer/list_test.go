package main

import (
	"strings"
	"testing"
)

func TestList(t *testing.T) {
	out := launch(t, t.TempDir(), "OCL_ICD_VENDORS=/nowhere list").exits(t, 0).stdout.String()
	for _, want := range []string{
		"copy:", "invert:", "gaussian:", "sigma=2", "From 0: Lanczos, Area", "julia:", "mesh:", "particles:",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
