package watch

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// beside is where scripts/gpu puts the program of testdata, for a machine with no compiler.
func beside() string {
	self, _ := os.Executable()
	return filepath.Join(filepath.Dir(self), "watch-cases")
}

var built = sync.OnceValues(func() (string, error) {
	dir, err := diskcache.Dir("tests")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, diskcache.Key("watch-cases"))
	defer diskcache.Prune(dir)
	if log, err := exec.Command("testdata/build", path).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, log)
	}
	return path, nil
})

func cases(t *testing.T) string {
	t.Helper()
	if _, err := os.Stat(beside()); err == nil {
		return beside()
	}
	testkit.NeedEmulation(t)
	path, err := built()
	testkit.Must(t, err)
	return path
}

// compile builds a small library or program of testdata.
func compile(t *testing.T, output string, args ...string) string {
	t.Helper()
	testkit.NeedEmulation(t)
	testkit.Run(t, "testdata", "clang", append([]string{"-o", output}, args...)...)
	return output
}

// everyDriver runs a test on the emulation, and on the driver's own sharing where KERNELSCOPE_TEST_ROUTES promises that.
func everyDriver(t *testing.T, test func(*testing.T, Job)) {
	t.Run("emulated", func(t *testing.T) { test(t, Job{Emulate: true}) })
	if strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), "share") {
		t.Run("native", func(t *testing.T) { test(t, Job{}) })
	}
}

// binding makes the cases use GLX where the tests are given a display, since NVIDIA shares under nothing else.
func binding() []string {
	if display := os.Getenv("KERNELSCOPE_TEST_DISPLAY"); display != "" {
		return []string{"TEST_GLX=1", "DISPLAY=" + display}
	}
	return nil
}

type outcome struct {
	Report
	stdout, stderr string
}

// watched runs the case that the line names, unless the job has a command.
func watched(t *testing.T, job Job, line string) outcome {
	t.Helper()
	if job.Command == nil {
		job.Command = append([]string{cases(t)}, strings.Fields(line)...)
	}
	job.Env = append(job.Env, binding()...)
	var stdout, stderr bytes.Buffer
	job.Stdout = &stdout
	job.Stderr = &stderr
	report, err := Run(t.Context(), job)
	testkit.Must(t, err)
	return outcome{report, stdout.String(), stderr.String()}
}

// finds fails the test unless there is just one finding, of that kind and with all of the words.
func (r Report) finds(t *testing.T, kind string, words ...string) {
	t.Helper()
	if len(r.Findings) != 1 || r.Findings[0].Kind != kind || r.Findings[0].Fix == "" || r.Passed() {
		t.Fatalf("want one finding of %s, got %+v", kind, r)
	}
	f := r.Findings[0]
	for _, word := range words {
		if text := fmt.Sprintf("%s, %s: %s (%d)", f.Call, f.Object, f.Message, f.Count); !strings.Contains(text, word) {
			t.Errorf("%q is not in: %s", word, text)
		}
	}
}

func (r Report) skips(t *testing.T, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(r.Unchecked), words) {
		t.Errorf("want %q among what was not checked, got %+v", words, r)
	}
}

func (o outcome) clean(t *testing.T) {
	t.Helper()
	if !o.Passed() || len(o.Unchecked) > 0 || o.stdout != "200\n" {
		t.Fatalf("want a clean run that prints 200, got %+v", o)
	}
}
