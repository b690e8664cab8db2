// Package testkit holds the helpers that the tests of several packages share: setting up a test binary, assertions,
// files, outside programs, and running a test in a child process.
package testkit

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/pixel"
)

// waitLimit is how long Until waits. It is only there to end a test that would hang.
const waitLimit = time.Minute

// Main runs a package's tests, with a fixed seed for property tests and with a cache folder apart from the user's.
func Main(m *testing.M) {
	if f := flag.Lookup("rapid.seed"); f != nil {
		_ = f.Value.Set("1")
		_ = flag.Set("rapid.nofailfile", "true")
	}
	if cache, err := os.UserCacheDir(); err == nil && os.Getenv("KERNELSCOPE_TEST_CACHE") == "" {
		_ = os.Setenv("KERNELSCOPE_TEST_CACHE", cache)
		_ = os.Setenv("XDG_CACHE_HOME", filepath.Join(cache, "kernelscope", "tests"))
	}
	os.Exit(m.Run())
}

// Slow skips the test under -short. The reason completes the sentence "The test is slow because".
func Slow(t testing.TB, reason string) {
	t.Helper()
	if testing.Short() {
		t.Skip("the test is slow because " + reason)
	}
}

// Root returns the root folder of the checkout. It skips the test if the binary runs outside a checkout.
func Root(t testing.TB) string {
	t.Helper()
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Skip("the test runs outside a checkout")
	return ""
}

// SharedImages returns the files that match a pattern in ../shared/images. It skips the test if there are none.
func SharedImages(t testing.TB, pattern string) []string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(Root(t), "..", "shared", "images", pattern))
	if len(found) == 0 {
		t.Skipf("there is no ../shared/images/%s beside the checkout", pattern)
	}
	return found
}

// NeedEmulation skips the test if the emulation layer cannot be compiled, or if the OpenCL loader cannot load layers.
func NeedEmulation(t testing.TB) {
	t.Helper()
	path, err := exec.Command("clang", "-print-file-name=libOpenCL.so.1").Output()
	if err != nil {
		t.Skip("the emulation is compiled on first use, and clang is not installed")
	}
	loader, err := os.ReadFile(strings.TrimSpace(string(path)))
	if err == nil && !strings.Contains(string(loader), "OPENCL_LAYERS") {
		t.Skip("the OpenCL loader is older than ocl-icd 2.3, and loads no layers")
	}
}

// InEmulationProcess runs the test again in a child process, since the OpenCL loader reads its layers only once. In the
// child it reports true, and the test should go on. In the parent it returns what the child printed.
func InEmulationProcess(t *testing.T) (output string, inside bool) {
	t.Helper()
	const variable = "KERNELSCOPE_TEST_EMULATING"
	if os.Getenv(variable) != "" {
		return "", true
	}

	NeedEmulation(t)
	cmd := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), variable+"=1")
	out, err := cmd.CombinedOutput()
	output = string(out)
	switch {
	case err == nil && strings.Contains(output, "--- SKIP: "+t.Name()+" "):
		t.Skip(output)
	case err != nil || !strings.Contains(output, "--- PASS: "+t.Name()+" "):
		t.Fatalf("%v\n%s", err, output)
	}
	return output, false
}

// Need returns the path of an outside program. It skips the test if the program is not installed.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

// Run runs an outside program in a folder, and returns its standard output. It skips the test if the program is not
// installed.
func Run(t testing.TB, dir, program string, args ...string) *bytes.Buffer {
	t.Helper()
	var out, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Need(t, program), args...)
	cmd.Dir = dir
	cmd.Stdout = &out
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return &out
}

// Write makes a file, along with any missing folders, and returns its path.
func Write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless err is an error whose message contains all of the words.
func WantError(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("want an error with %q, got: %v", word, err)
		}
	}
}

// Until polls done until it reports true, for something that another thread or process brings about. It ends the test
// if that takes too long.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > waitLimit {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Compare returns an error that names the first pixel that is NaN or is further than the tolerance from the reference.
func Compare(got *pixel.Image, tolerance float32, want func(x, y int) [4]float32) error {
	for y := range got.Size.Rows() {
		for x := range got.Size.W {
			g := got.At(x, y)
			w := want(x, y)
			for c := range g {
				near := max(g[c]-w[c], w[c]-g[c]) <= tolerance // false for NaN
				if !near {
					return fmt.Errorf("wrong pixel (%d, %d) of %v %v: got %v, want %v", x, y, got.Size, got.Format, g, w)
				}
			}
		}
	}
	return nil
}

// Inverted returns the reference for Compare that the invert kernel should match on the picture m.
func Inverted(m *pixel.Image) func(x, y int) [4]float32 {
	return func(x, y int) [4]float32 {
		c := m.At(x, y)
		return [4]float32{1 - c[0], 1 - c[1], 1 - c[2], c[3]}
	}
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}
