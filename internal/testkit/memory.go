package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// WithMemoryLimit runs the test again in a child process, which may map only so many bytes more than it starts with.
// It reports true in the child, which should go on with the test, and false in the parent.
func WithMemoryLimit(t *testing.T, bytes uint64) (inside bool) {
	t.Helper()
	const variable = "KERNELSCOPE_TEST_CAPPED"
	if os.Getenv(variable) != "" {
		_, rest, _ := strings.Cut(Read(t, "/proc/self/status"), "VmData:")
		var kib uint64
		_, err := fmt.Sscan(rest, &kib)
		Must(t, err)
		limit := kib<<10 + bytes
		Must(t, unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}))
		return true
	}

	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), variable+"=1", "GOMAXPROCS=2") // the stacks of threads count towards the limit
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("%v\n%.4000s", err, out)
	}
	return false
}

// Allocated returns the number of bytes that Go allocates, on any goroutine, while work runs.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
