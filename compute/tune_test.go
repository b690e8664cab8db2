package compute

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// countTwice runs two frames of a counting kernel in a new context, and checks the counts.
// It returns the number of trial launches that tuning made.
func countTwice(t *testing.T, items int) (trials int) {
	t.Helper()
	c := newTestContext(t, os.Getenv("KERNELSCOPE_TEST_DEVICE"), false)
	defer c.Close()
	program, err := c.Compile(source.FromText("k.cl", "kernel void count(global uint *state) { state[get_global_id(0)] += 1 + get_global_id(0); }"))
	testkit.Must(t, err)
	defer program.Close()
	layout := plan.BytesLayout(4 * (items + 1024)) // with room to spare, so that a launch whose size is rounded up shows
	mem, err := c.Allocate(layout, cl.ReadWrite)
	testkit.Must(t, err)
	state := Adopt(mem, layout, nil)
	bytes := make([]byte, layout.Bytes())
	defer state.Close()
	testkit.Must(t, c.Write(state, bytes))

	r, err := c.NewRunner([]plan.Step{{
		Kernel: "count", Dims: 1, Global: plan.Extent{items, 1}, Tuning: plan.Tuning{Items: plan.Extent{items, 1}},
		Args: []plan.Arg{{Type: signature.Type{Base: "uint", Width: 1, Pointer: true, Space: "global"}}},
	}}, func(int) (*Program, error) { return program, nil })
	testkit.Must(t, err)
	defer r.Close()
	for range 2 {
		testkit.Must(t, r.RunToEnd([]*Memory{state}, new(plan.Values)))
	}

	testkit.Must(t, c.Read(state, 0, bytes))
	for i := range len(bytes) / 4 {
		want := 2 * (1 + i)
		if i >= items {
			want = 0
		}
		if got := binary.NativeEndian.Uint32(bytes[4*i:]); int(got) != want {
			t.Fatalf("element %d is %d, want %d", i, got, want)
		}
	}
	return c.tuner.trials
}

func TestTuningLeavesNoTraceAndIsCached(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	const items = MinItemsToTune + 64
	expect := func(when string, items int, tries bool) {
		t.Helper()
		trials := countTwice(t, items)
		if tried := trials > 0; tried != tries {
			t.Errorf("%s: %d trials", when, trials)
		}
	}
	expect("a small launch", MinItemsToTune/2, false)
	expect("at first", items, true)
	expect("in a new context", items, false)
	expect("in the same class of sizes", items+1024, false)
	expect("in another class", 2*items-64, true)

	kept, _ := filepath.Glob(filepath.Join(cache, "*", tuningCache, "*"))
	for _, path := range kept {
		testkit.Must(t, os.WriteFile(path, []byte("damaged"), 0o600))
	}
	t.Setenv(tuningVariable, "off")
	expect("switched off", items, false)
	t.Setenv(tuningVariable, "")
	expect("with a damaged cache", items, true)
}

func TestTunerNeedsAClearWinner(t *testing.T) {
	for want, times := range [][]time.Duration{{100, 99, 0}, {100, 80, 90}, {100, 0, 60}} {
		if got := fastest(times); got != want {
			t.Errorf("of %v it took number %d", times, got)
		}
	}
}
