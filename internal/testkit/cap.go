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

// Capped runs the test again in a process of its own, which may map only so many bytes more than it starts with.
// In that process it reports true.
func Capped(t *testing.T, bytes uint64) (inside bool) {
	t.Helper()
	const variable = "KERNELSCOPE_TEST_CAPPED"
	if os.Getenv(variable) != "" {
		_, rest, _ := strings.Cut(Read(t, "/proc/self/status"), "VmData:")
		var kib uint64
		_, err := fmt.Sscan(rest, &kib)
		Must(t, err)
		Must(t, unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: kib<<10 + bytes, Max: kib<<10 + bytes}))
		return true
	}
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), variable+"=1", "GOMAXPROCS=2") // threads' stacks count too
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("%v\n%.4000s", err, out)
	}
	return false
}

// Allocated is the bytes that Go allocates while work runs, on any goroutine.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
