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

// A step's work-group size is tuned before the step first runs. The trial launches write scratch copies of its memory,
// on a queue of their own, so they leave no trace. The planner allows tuning only for kernels whose results cannot depend
// on the work-group size.

const (
	tuningCache = "work-groups"
	// If the environment variable tuningVariable is "off", every launch keeps its planned work-group size.
	tuningVariable = "KERNELSCOPE_TUNE"
	// MinItemsToTune is the number of work-items below which the fixed cost of a launch hides the effect of tuning.
	MinItemsToTune = 1 << 16
	// winningRatio is the fraction of the planned size's time that another size must beat, so that noise picks no winner.
	winningRatio = 0.98
)

// The work-group sizes to try. The likeliest come first, because a slow kernel has time to try only a few.
var (
	groups1D = []plan.Extent{{256, 1}, {128, 1}, {64, 1}, {512, 1}, {32, 1}, {1024, 1}}
	groups2D = []plan.Extent{
		{32, 8}, {16, 8}, {8, 16}, {32, 4}, {16, 16}, {8, 8}, {4, 32}, {64, 4}, {8, 32}, {32, 2}, {4, 16}, {16, 4}, {2, 32}, {64, 2}, {128, 1}, {2, 64}, {4, 64}, {32, 16},
	}
	groups3D = []plan.Extent{{32, 8}, {8, 8, 4}, {16, 4, 4}, {32, 4, 2}, {8, 4, 4}, {16, 8}, {16, 8, 2}, {4, 4, 8}, {64, 2, 2}}
)

// PoCL compiles a kernel again for each work-group size, so only a few sizes are worth trying on a CPU.
var (
	cpuGroups1D = []plan.Extent{{64, 1}, {256, 1}, {1024, 1}}
	cpuGroups2D = []plan.Extent{{256, 1}, {64, 4}, {16, 16}, {8, 8}}
)

// WorkGroupsToTry lists the work-group sizes that may suit a launch with that many dimensions on a device.
func WorkGroupsToTry(device cl.Device, dims int) []plan.Extent {
	switch {
	case device.GPU && dims == 1:
		return groups1D
	case device.GPU && dims == 3:
		return groups3D
	case device.GPU:
		return groups2D
	case dims == 1:
		return cpuGroups1D
	}
	return cpuGroups2D
}

// tuner holds a context's tuning state. It keeps the choices in memory too, in case the disk cache cannot be written.
type tuner struct {
	lock   sync.Mutex
	queue  cl.Queue
	chosen map[string]plan.Extent // by tuningKey
	trials int                    // the number of trial launches so far
}

func (t *tuner) close() { t.queue.Close() }

// candidates lists the shapes that a step may take: copies of the step with each work-group size that fits.
// The planned shape comes first.
func candidates(step plan.Step, device cl.Device) []plan.Step {
	steps := []plan.Step{step}
	for _, group := range WorkGroupsToTry(device, step.Dims) {
		s, ok := step.InGroups(group)
		if ok && group != step.Local && group[0] <= device.MaxItems[0] && group[1] <= device.MaxItems[1] && group[2] <= device.MaxItems[2] {
			steps = append(steps, s)
		}
	}
	return steps
}

// tuningKey identifies a kernel, a device and a class of launches. Launches are in the same class if their sizes lie
// between the same two powers of two, and they have the same formats and the same candidates.
func (r *Runner) tuningKey(step *plan.Step, shapes []plan.Step, memory []*Memory) string {
	class := fmt.Sprint(bits.Len(uint(step.Tuning.Items.Items())))
	for _, s := range shapes {
		class += fmt.Sprint(s.Local)
	}
	for _, arg := range step.Args {
		if arg.Source == plan.FromResource {
			class += memory[arg.Index].layout.Format.String()
		}
	}
	return diskcache.Key(r.context.Device.Name, r.context.Device.Driver, r.programs[step.Node].Plain.Text, step.Kernel, class)
}

// tune gives step i its fastest work-group size. It does so only once, and not while kernels are being checked.
func (r *Runner) tune(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	t := &r.context.tuner
	if r.tuned[i] || r.Check {
		return nil
	}
	r.tuned[i] = true
	if step.Tuning.Items.Items() < MinItemsToTune || step.Every != 0 || os.Getenv(tuningVariable) == "off" {
		return nil
	}

	shapes := candidates(*step, r.context.Device)
	key := r.tuningKey(step, shapes, memory)
	t.lock.Lock()
	defer t.lock.Unlock()
	group, known := t.chosen[key]
	if !known {
		group, known = diskcache.Get[plan.Extent](tuningCache, key)
	}
	if !known && len(shapes) > 1 {
		times, err := r.timeShapes(i, shapes, memory, values)
		if err != nil || times == nil {
			return err
		}
		group = shapes[fastest(times)].Local
		diskcache.Put(tuningCache, key, group)
	}

	if t.chosen == nil {
		t.chosen = map[string]plan.Extent{}
	}
	if at := slices.IndexFunc(shapes, func(s plan.Step) bool { return s.Local == group }); at >= 0 {
		t.chosen[key] = group
		*step = shapes[at]
	}
	return nil
}

// fastest returns the index of the shortest time, or 0 unless that time clearly beats the first.
// A time of zero marks a shape that was not tried.
func fastest(times []time.Duration) (best int) {
	limit := time.Duration(float64(times[0]) * winningRatio)
	for i, took := range times {
		if took > 0 && took < limit {
			best = i
			limit = took
		}
	}
	return best
}
