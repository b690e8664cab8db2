package watch

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestFindingsOutlastTheProgram(t *testing.T) {
	for way, signal := range map[string]string{"_exit": "", "kill": "SIGKILL", "crash": "SIGSEGV"} {
		script := `ulimit -c 0; exec "$0" no_acquire ` + way
		o := runWatched(t, Job{Emulate: true, Command: []string{"sh", "-c", script, casesProgram(t)}}, "")
		o.wantFinding(t, "use-without-acquire")
		if o.Signal != signal || (o.Status == 0) != (signal == "") {
			t.Errorf("%s: wrong end: %+v", way, o)
		}
	}
}

func TestAScriptsProcessesAreAllWatched(t *testing.T) {
	const script = `"$0" no_release & "$0" no_release; wait; exit 7`
	o := runWatched(t, Job{Emulate: true, Command: []string{"sh", "-c", script, casesProgram(t)}}, "")
	o.wantFinding(t, "still-acquired", "(2)")
	if o.Status != 7 {
		t.Errorf("status %d, want the script's 7", o.Status)
	}
}

func TestAnUnwatchedProgramDoesNotPass(t *testing.T) {
	dir := t.TempDir()
	loader := compile(t, filepath.Join(dir, "loader.so"), "-shared", "-fPIC", "loader.c")
	deaf := compile(t, filepath.Join(dir, "deaf"), "-DPROGRAM", "loader.c", loader)
	static := compile(t, filepath.Join(dir, "static"),
		"-static", "-DPROGRAM", "-Wl,--defsym=clGetPlatformIDs=sched_yield", "-usched_yield", "loader.c")
	for why, command := range map[string][]string{
		"ignores OPENCL_LAYERS, or": {deaf},
		"all of deaf":               {"sh", "-c", `"$0" plain && "$1"`, casesProgram(t), deaf},
		"did not call OpenCL":       {"sh", "-c", ":"},
		"statically":                {static},
		"found no driver":           {"env", "OCL_ICD_VENDORS=" + t.TempDir(), casesProgram(t), "faulty_child"},
	} {
		o := runWatched(t, Job{Emulate: true, Command: command}, "")
		o.wantGap(t, why)
		if o.Watched || o.Passed() {
			t.Errorf("%v counts as watched: %+v", command, o)
		}
	}
}

func TestWithoutHooksGLIsNotChecked(t *testing.T) {
	o := runWatched(t, Job{Emulate: true, Command: []string{"env", "-u", "LD_PRELOAD", casesProgram(t), "no_acquire"}}, "")
	o.wantFinding(t, "use-without-acquire")
	o.wantGap(t, "GL's side")
}

func TestTheUsersOwnLibrariesStay(t *testing.T) {
	wrapper := compile(t, filepath.Join(t.TempDir(), "wrapper.so"), "-shared", "-fPIC", "wrapper.c", "-ldl")
	for _, command := range [][]string{
		{"sh", "-c", `echo "$OPENCL_LAYERS" >&2; exec "$0" delete_early`, casesProgram(t)},
		{"sh", "-c", `echo "$OPENCL_LAYERS" >&2; LD_PRELOAD=${LD_PRELOAD#*:}:${LD_PRELOAD%%:*} exec "$0" delete_early`, casesProgram(t)},
	} {
		env := []string{"LD_PRELOAD=" + wrapper, "OPENCL_LAYERS=mine.so"}
		o := runWatched(t, Job{Emulate: true, Command: command, Env: env}, "")
		o.wantFinding(t, "deleted-while-shared")
		if !strings.Contains(o.stderr, ":mine.so:") || !strings.Contains(o.stderr, "wrapped glFinish") ||
			strings.Count(o.stderr, "wrapped glDeleteTextures") != 1 {
			t.Errorf("the user's libraries were passed over:\n%s", o.stderr)
		}
	}
}

// Python loads its extensions in this way, so their GL functions are not among the process's global symbols.
func TestAPlugInIsWatched(t *testing.T) {
	dir := t.TempDir()
	plugIn := compile(t, filepath.Join(dir, "cases.so"),
		"-w", "-shared", "-fPIC", "kit.c", "faults.c", "-l:libOpenCL.so.1", "-lGL", "-lEGL", "-lX11")
	host := compile(t, filepath.Join(dir, "host"), "host.c", "-ldl")
	runWatched(t, Job{Emulate: true, Command: []string{host, plugIn, "resize"}}, "").wantFinding(t, "respecified")
}

type span struct {
	Name, Ph string
	Tid      int
	Ts, Dur  float64
}

func TestTheTraceHasHostGLAndDeviceOnOneClock(t *testing.T) {
	everyDriver(t, func(t *testing.T, job Job) {
		job.Trace = filepath.Join(t.TempDir(), "trace.json")
		runWatched(t, job, "unchanged").wantClean(t)
		var file struct {
			OtherData   map[string]string
			TraceEvents []span
		}
		testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, job.Trace)), &file))
		find := func(name string) span {
			at := slices.IndexFunc(file.TraceEvents, func(s span) bool { return s.Name == name && s.Ph == "X" })
			if at < 0 {
				t.Fatalf("there is no %s in %+v", name, file.TraceEvents)
			}
			return file.TraceEvents[at]
		}

		queued := find("clEnqueueNDRangeKernel")
		ran := find("fill")
		finished := find("clFinish")
		read := find("glReadPixels")
		if ran.Tid == queued.Tid || read.Tid != queued.Tid ||
			ran.Ts < queued.Ts || ran.Ts+ran.Dur > finished.Ts+finished.Dur || read.Ts < finished.Ts {
			t.Errorf("out of order: %+v", []span{queued, ran, finished, read})
		}
		if (file.OtherData["sharing"] == "EMULATED") != job.Emulate {
			t.Errorf("wrong label: %v", file.OtherData)
		}
	})
}

func TestBadJobs(t *testing.T) {
	casesProgram(t)
	dir := t.TempDir()
	started := filepath.Join(dir, "started")
	for words, job := range map[string]Job{
		"no program":                 {},
		"cannot run no-such-program": {Command: []string{"no-such-program"}},
		"permission denied":          {Command: []string{testkit.Write(t, dir, "text", "")}},
		"cannot write":               {Command: []string{"touch", started}, Trace: filepath.Join(dir, "no", "trace.json")},
	} {
		_, err := Run(t.Context(), job)
		testkit.WantError(t, err, words)
	}
	if _, err := os.Stat(started); err == nil {
		t.Error("the program ran although its trace could not be written")
	}
}

func TestCancellingKillsTheProgramAndKeepsItsFindings(t *testing.T) {
	testkit.Slow(t, "it waits for a program that hangs")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	script := `"$0" lone_release; exec sleep 600`
	report, err := Run(ctx, Job{
		Emulate: true,
		Command: []string{"sh", "-c", script, casesProgram(t)},
		Env:     bindingEnv(),
		Early:   func(Finding) { cancel() },
	})
	testkit.WantError(t, err, "canceled")
	report.wantFinding(t, "release-without-acquire")
	if report.Signal != "SIGKILL" {
		t.Errorf("the program was not killed: %+v", report)
	}
}
