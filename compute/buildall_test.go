package compute

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// The clock of synctest advances only when every goroutine sleeps, so its times are exact.
func TestBuildAllOverlapsBuildsAndReturnsTheEarliestStepsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sources := map[int]*source.Source{}
		var steps []plan.Step
		for node, text := range []string{"ok", "slow mistake", "mistake", "ok"} {
			sources[node] = source.FromText("k.cl", text)
			steps = append(steps, plan.Step{Node: node, Kernel: "k"})
		}

		var builds atomic.Int64
		start := time.Now()
		programs, err := BuildAll(steps, sources, func(src *source.Source) (*Program, error) {
			builds.Add(1)
			time.Sleep(time.Second)
			switch src {
			case sources[1]:
				time.Sleep(time.Second)
				return nil, errors.New("the earlier mistake")
			case sources[2]:
				return nil, errors.New("the later mistake")
			}
			return &Program{Source: src}, nil
		})

		testkit.WantError(t, err, "the earlier mistake")
		if took := time.Since(start); took != 2*time.Second {
			t.Errorf("the builds have taken %v, want the 2s of the slowest", took)
		}
		if builds.Load() != 3 || programs[0] == nil || programs[3] != programs[0] {
			t.Errorf("%d builds have given %v, want 3 builds and one program for the first and the last node", builds.Load(), programs)
		}
	})
}

func TestOverlappingBuildsShareStandardError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stderr")
	file, err := os.Create(path)
	testkit.Must(t, err)
	defer file.Close()
	original, err := unix.Dup(unix.Stderr)
	testkit.Must(t, err)
	defer unix.Close(original)
	testkit.Must(t, unix.Dup2(int(file.Fd()), unix.Stderr))

	endFirst := hideErrorCounts()
	endSecond := hideErrorCounts()
	fmt.Fprint(os.Stderr, "one\n1 error generated.\n")
	endFirst()
	fmt.Fprint(os.Stderr, "2 warnings generated.\ntwo\n")
	endSecond()
	fmt.Fprint(os.Stderr, "three\n")

	testkit.Must(t, unix.Dup2(original, unix.Stderr))
	got, err := os.ReadFile(path)
	testkit.Must(t, err)
	if string(got) != "one\ntwo\nthree\n" {
		t.Errorf("standard error has got %q", got)
	}
}
