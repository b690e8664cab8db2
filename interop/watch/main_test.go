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

// prebuiltCases returns the path where scripts/gpu puts the program from testdata, for a machine with no compiler.
func prebuiltCases() string {
	self, _ := os.Executable()
	return filepath.Join(filepath.Dir(self), "watch-cases")
}

var buildCases = sync.OnceValues(func() (string, error) {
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

// casesProgram returns the path of the program from testdata, and builds it if necessary.
func casesProgram(t *testing.T) string {
	t.Helper()
	if _, err := os.Stat(prebuiltCases()); err == nil {
		return prebuiltCases()
	}
	testkit.NeedEmulation(t)
	path, err := buildCases()
	testkit.Must(t, err)
	return path
}

// compile builds a small library or program from testdata.
func compile(t *testing.T, output string, args ...string) string {
	t.Helper()
	testkit.NeedEmulation(t)
	testkit.Run(t, "testdata", "clang", append([]string{"-o", output}, args...)...)
	return output
}

// everyDriver runs a test on the emulation, and also on the driver's own sharing if KERNELSCOPE_TEST_ROUTES names it.
func everyDriver(t *testing.T, test func(*testing.T, Job)) {
	t.Run("emulated", func(t *testing.T) { test(t, Job{Emulate: true}) })
	if strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), "share") {
		t.Run("native", func(t *testing.T) { test(t, Job{}) })
	}
}

// bindingEnv makes the cases use GLX if the tests are given a display, because NVIDIA shares only under GLX.
func bindingEnv() []string {
	if display := os.Getenv("KERNELSCOPE_TEST_DISPLAY"); display != "" {
		return []string{"TEST_GLX=1", "DISPLAY=" + display}
	}
	return nil
}

type outcome struct {
	Report
	stdout, stderr string
}

// runWatched runs the job's command under the watcher. If the job has none, it runs the case that the line names.
func runWatched(t *testing.T, job Job, line string) outcome {
	t.Helper()
	if job.Command == nil {
		job.Command = append([]string{casesProgram(t)}, strings.Fields(line)...)
	}
	job.Env = append(job.Env, bindingEnv()...)
	var stdout, stderr bytes.Buffer
	job.Stdout = &stdout
	job.Stderr = &stderr
	report, err := Run(t.Context(), job)
	testkit.Must(t, err)
	return outcome{report, stdout.String(), stderr.String()}
}

// wantFinding fails the test unless there is exactly one finding, which has that kind and all of the words.
func (r Report) wantFinding(t *testing.T, kind string, words ...string) {
	t.Helper()
	if len(r.Findings) != 1 || r.Findings[0].Kind != kind || r.Findings[0].Fix == "" || r.Passed() {
		t.Fatalf("want one finding of %s, got %+v", kind, r)
	}
	f := r.Findings[0]
	text := fmt.Sprintf("%s, %s: %s (%d)", f.Call, f.Object, f.Message, f.Count)
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in: %s", word, text)
		}
	}
}

func (r Report) wantGap(t *testing.T, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(r.Unchecked), words) {
		t.Errorf("want %q among what was not checked, got %+v", words, r)
	}
}

func (o outcome) wantClean(t *testing.T) {
	t.Helper()
	if !o.Passed() || len(o.Unchecked) > 0 || o.stdout != "200\n" {
		t.Fatalf("want a clean run that prints 200, got %+v", o)
	}
}
