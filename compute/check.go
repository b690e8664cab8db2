package compute

import (
	"cmp"
	"slices"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
)

// A checked kernel writes twins of its memory, with a guard behind each buffer, and the host looks at them:
//
//	1. Outputs start as zeros, as always. This run gives the result, the NaNs and the writes to a guard.
//	2. Only if a pixel is still zero, a second run starts from a pattern. What keeps that too was never written.

// Guards are as long as their buffer, within these bounds.
const leastGuard, mostGuard = 1 << 20, 64 << 20

type twin struct {
	arg    *plan.Arg
	real   *Memory
	memory *Memory
	used   int // the bytes that the kernel may write
	start  []byte
	got    []byte
}

func (r *Runner) launchChecked(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	stand := slices.Clone(memory)
	var twins []*twin
	for n := range step.Args {
		if arg := &step.Args[n]; arg.Written() && stand[arg.Index] == memory[arg.Index] {
			t, err := r.context.newTwin(arg, memory[arg.Index])
			if err != nil {
				return err
			}
			defer t.memory.Close()
			twins = append(twins, t)
			stand[arg.Index] = t.memory
		}
	}
	if err := r.runTwins(i, twins, stand, values); err != nil {
		return err
	}
	results := make([][]byte, len(twins))
	again := false
	for n, t := range twins {
		results[n] = t.got[:t.used]
		r.report(step, t, values, kernelcheck.Overruns(t.start, t.got, t.used, t.real.layout, t.arg.Type))
		if nan := kernelcheck.NaNs(results[n], t.real.layout, t.arg.Type); nan.Count > 0 && nan.Count > kernelcheck.NaNs(t.start, t.real.layout, t.arg.Type).Count {
			r.report(step, t, values, nan)
		}
		if t.arg.Fresh && kernelcheck.HasBlank(results[n], t.real.layout) {
			kernelcheck.Pattern(t.start[:t.used])
			again = true
		}
	}
	if again {
		if err := r.runTwins(i, twins, stand, values); err != nil {
			return err
		}
	}
	for n, t := range twins {
		if again && t.arg.Fresh {
			r.report(step, t, values, kernelcheck.Unwritten(results[n], t.start, t.got, t.real.layout))
		}
		if err := r.context.Write(t.real, results[n]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Context) newTwin(arg *plan.Arg, original *Memory) (*twin, error) {
	layout := original.layout
	t := &twin{arg: arg, real: original, used: layout.Used()}
	if layout.Storage != plan.Image {
		guard := min(max(layout.Bytes(), leastGuard), mostGuard)
		layout = plan.BytesLayout(max(min(layout.Bytes()+guard, c.Device.MaxBytes), layout.Bytes()))
	}
	t.start = make([]byte, layout.Bytes())
	kernelcheck.Pattern(t.start[t.used:])
	if !arg.Fresh {
		if err := c.Read(original, 0, t.start[:t.used]); err != nil {
			return nil, err
		}
	}
	var err error
	t.memory, err = c.standIn(original, layout)
	return t, err
}

func (r *Runner) runTwins(i int, twins []*twin, memory []*Memory, values *plan.Values) (err error) {
	for _, t := range twins {
		err = cmp.Or(err, r.context.Write(t.memory, t.start))
	}
	if err == nil {
		err = r.launch(i, memory, values)
	}
	if err == nil {
		err = r.context.Queue.Finish()
	}
	r.Board.SetClockRunning(false) // the host's share is no kernel's fault
	for _, t := range twins {
		t.got = make([]byte, len(t.start))
		if err == nil {
			err = r.context.Read(t.memory, 0, t.got)
		}
	}
	return err
}

func (r *Runner) report(step *plan.Step, t *twin, values *plan.Values, f kernelcheck.Finding) {
	if f.Count > 0 {
		f.Kernel = step.Kernel
		f.Place = step.Place
		f.Argument = t.arg.Name
		f.Frame = values.Frame
		r.Found(f)
	}
}
