package bridge

import (
	"bytes"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

//go:embed testdata/numpy/check.py
var numpyScript string

// TestNumPy builds testdata/numpy as a C library. On a machine without Go, KERNELSCOPE_TEST_NUMPY_LIBRARY names a
// library that is already built.
func TestNumPy(t *testing.T) {
	testkit.Slow(t, "it builds a shared library")
	pythons := []string{"python3", "/usr/bin/python3"}
	i := slices.IndexFunc(pythons, func(python string) bool {
		return exec.Command(python, "-c", "from numpy import from_dlpack").Run() == nil
	})
	if i < 0 {
		t.Skip("no python3 has NumPy 1.23 or later: sudo apt install python3-numpy")
	}
	dir := t.TempDir()
	library := os.Getenv("KERNELSCOPE_TEST_NUMPY_LIBRARY")
	if library == "" {
		library = filepath.Join(dir, "libexchange.so")
		goTool(t, testkit.Root(t),
			"build", "-ldflags=-s", "-buildmode=c-shared", "-o", library, "./interop/bridge/testdata/numpy")
	}
	script := testkit.Write(t, dir, "check.py", numpyScript)
	out, err := exec.CommandContext(t.Context(), pythons[i], script, library).CombinedOutput()
	t.Logf("%s", out)
	if err != nil || !bytes.Contains(out, []byte("Ran 3 tests")) {
		t.Error("the exchange failed: ", err)
	}
}
