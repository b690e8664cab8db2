package compute

import (
	"fmt"
	"math/bits"
	"os"
	"slices"
	"sync"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/diskcache"
)

// A launch is tuned before it first runs. Trials write copies of its memory, on a queue of their own, so they leave
// no trace; and the planner offers only kernels that cannot tell one work-group from another.

const (
	tuningCache = "work-groups"
	// tuningVariable set to off leaves every launch as planned.
	tuningVariable = "KERNELSCOPE_TUNE"
	// leastTuned is the work-items below which the cost of a launch hides that of its work-groups.
	leastTuned = 1 << 16
	// worthwhile is the share of the planned group's time that another must beat, so that noise picks nothing.
	worthwhile = 0.98
)

// The candidates, the likeliest first, since a slow kernel gets to try only a few.
var (
	groups1D = [][2]int{{256, 1}, {128, 1}, {64, 1}, {512, 1}, {32, 1}, {1024, 1}}
	groups2D = [][2]int{
		{32, 8}, {16, 8}, {8, 16}, {32, 4}, {16, 16}, {8, 8}, {4, 32}, {64, 4}, {8, 32}, {32, 2}, {4, 16}, {16, 4}, {2, 32}, {64, 2}, {128, 1}, {2, 64}, {4, 64}, {32, 16},
	}
)

// tuner remembers a context's choices, which a cache that cannot be written would not.
type tuner struct {
	lock   sync.Mutex
	queue  cl.Queue
	chosen map[string][2]int
	trials int
}

func (t *tuner) close() { t.queue.Close() }

// candidates lists the shapes that a step may take, the planned one first.
func candidates(step plan.Step, device cl.Device) []plan.Step {
	steps := []plan.Step{step}
	groups := groups2D
	if step.Dims == 1 {
		groups = groups1D
	}
	for _, group := range groups {
		if s, ok := step.InGroups(group); ok && group != step.Local && group[0] <= device.MaxItems[0] && group[1] <= device.MaxItems[1] {
			steps = append(steps, s)
		}
	}
	return steps
}

// tuningKey names a kernel, a device and a class of sizes: within a factor of two, in the same formats, and with the same candidates.
func (r *Runner) tuningKey(step *plan.Step, shapes []plan.Step, memory []*Memory) string {
	items := step.Tuning.Items
	class := fmt.Sprint(bits.Len(uint(items[0] * items[1])))
	for _, s := range shapes {
		class += fmt.Sprint(s.Local)
	}
	for _, arg := range step.Args {
		if arg.Source == plan.FromResource {
			class += memory[arg.Index].layout.Format.String()
		}
	}
	return diskcache.Key(r.context.Device.Name, r.context.Device.Driver, r.programs[step.Node].text, step.Kernel, class)
}

// tune gives a step its fastest work-groups, once.
func (r *Runner) tune(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	t := &r.context.tuner
	if r.tuned[i] || r.Found != nil {
		return nil
	}
	r.tuned[i] = true
	if items := step.Tuning.Items; items[0]*items[1] < leastTuned || step.Every != 0 || os.Getenv(tuningVariable) == "off" {
		return nil
	}
	shapes := candidates(*step, r.context.Device)
	key := r.tuningKey(step, shapes, memory)
	t.lock.Lock()
	defer t.lock.Unlock()
	group, known := t.chosen[key]
	if !known {
		group, known = diskcache.Get[[2]int](tuningCache, key)
	}
	if !known && len(shapes) > 1 {
		times, err := r.try(shapes, memory, values)
		if err != nil || times == nil {
			return err
		}
		group = shapes[fastest(times)].Local
		diskcache.Put(tuningCache, key, group)
	}
	if t.chosen == nil {
		t.chosen = map[string][2]int{}
	}
	if at := slices.IndexFunc(shapes, func(s plan.Step) bool { return s.Local == group }); at >= 0 {
		t.chosen[key], *step = group, shapes[at]
	}
	return nil
}

// fastest picks among times, where zero is a shape that was not tried.
func fastest(times []time.Duration) (best int) {
	limit := time.Duration(float64(times[0]) * worthwhile)
	for i, took := range times {
		if took > 0 && took < limit {
			best = i
			limit = took
		}
	}
	return best
}
