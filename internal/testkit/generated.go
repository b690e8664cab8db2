package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// CheckGenerated compares a generated file, whose path is relative to the repository, with what it should hold. With
// KERNELSCOPE_RECORD=1 it writes the file.
func CheckGenerated(t *testing.T, name, want string) {
	t.Helper()
	path := filepath.Join(Root(t), name)
	if os.Getenv("KERNELSCOPE_RECORD") != "" {
		Must(t, os.WriteFile(path, []byte(want), 0o644))
	} else if Read(t, path) != want {
		t.Errorf("%s is out of date; run this test with KERNELSCOPE_RECORD=1", name)
	}
}
