package compute

import (
	"cmp"
	"slices"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
)

// A kernel that cannot be rewritten, such as one in SPIR-V, is checked by what it writes. It writes to scratch copies of its
// outputs, with a guard area after each buffer, and the host then examines the copies:
//
//  1. The outputs start as zeros, as always. This run gives the result, and shows NaNs and writes to a guard area.
//  2. If a pixel is still zero, the kernel runs again with its outputs filled with a pattern. A pixel that keeps the
//     pattern too was never written.

// A guard area is as long as its buffer, within these bounds.
const (
	minGuard = 1 << 20
	maxGuard = 64 << 20
)

// checkedOutput is one argument that a checked kernel writes.
type checkedOutput struct {
	arg      *plan.Arg
	original *Memory // where the result belongs
	scratch  *Memory // the scratch copy that the kernel writes instead
	used     int     // how many bytes the kernel may write; the rest is the guard area
	before   []byte  // the contents of the scratch copy before a run
	after    []byte  // its contents after that run
}

// launchAndScan runs step i, reports what scans of its outputs find, and stores the step's results as a plain launch would.
func (r *Runner) launchAndScan(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	scratch := slices.Clone(memory)
	var outputs []*checkedOutput
	for n := range step.Args {
		if arg := &step.Args[n]; arg.Written() && scratch[arg.Index] == memory[arg.Index] {
			out, err := r.context.newCheckedOutput(arg, memory[arg.Index])
			if err != nil {
				return err
			}
			defer out.scratch.Close()
			outputs = append(outputs, out)
			scratch[arg.Index] = out.scratch
		}
	}

	if err := r.runOnScratch(i, outputs, scratch, values); err != nil {
		return err
	}
	results := make([][]byte, len(outputs))
	again := false
	for n, out := range outputs {
		results[n] = out.after[:out.used]
		r.reportScan(step, values, kernelcheck.Overruns(out.arg.Name, out.before, out.after, out.used, out.original.layout, out.arg.Type))
		nan := kernelcheck.NaNs(out.arg.Name, results[n], out.original.layout, out.arg.Type)
		if nan.Count > 0 && nan.Count > kernelcheck.NaNs(out.arg.Name, out.before, out.original.layout, out.arg.Type).Count {
			r.reportScan(step, values, nan)
		}
		if out.arg.Uninitialized && kernelcheck.HasBlank(results[n], out.original.layout) {
			kernelcheck.FillPattern(out.before[:out.used])
			again = true
		}
	}

	if again {
		if err := r.runOnScratch(i, outputs, scratch, values); err != nil {
			return err
		}
	}
	for n, out := range outputs {
		if again && out.arg.Uninitialized {
			r.reportScan(step, values, kernelcheck.Unwritten(out.arg.Name, results[n], out.before, out.after, out.original.layout))
		}
		if err := r.context.Write(out.original, results[n]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Context) newCheckedOutput(arg *plan.Arg, original *Memory) (*checkedOutput, error) {
	layout := original.layout
	out := &checkedOutput{arg: arg, original: original, used: layout.UsedBytes()}
	if layout.Storage != plan.Image {
		guard := min(max(layout.Bytes(), minGuard), maxGuard)
		layout = plan.BytesLayout(max(min(layout.Bytes()+guard, c.Device.MaxBytes), layout.Bytes()))
	}

	out.before = make([]byte, layout.Bytes())
	kernelcheck.FillPattern(out.before[out.used:])
	if !arg.Uninitialized {
		if err := c.Read(original, 0, out.before[:out.used]); err != nil {
			return nil, err
		}
	}
	var err error
	out.scratch, err = c.allocateLike(original, layout)
	return out, err
}

// runOnScratch fills the scratch copies, launches step i, waits for it, and reads the copies back.
func (r *Runner) runOnScratch(i int, outputs []*checkedOutput, memory []*Memory, values *plan.Values) (err error) {
	for _, out := range outputs {
		err = cmp.Or(err, r.context.Write(out.scratch, out.before))
	}
	if err == nil {
		err = r.launch(i, memory, values)
	}
	if err == nil {
		err = r.context.Queue.Finish()
	}
	r.Status.SetClockRunning(false) // the host's checking must not count towards the kernel's timeout
	for _, out := range outputs {
		out.after = make([]byte, len(out.before))
		if err == nil {
			err = r.context.Read(out.scratch, 0, out.after)
		}
	}
	return err
}

// reportScan completes a finding and passes it to OnFinding, unless its count is zero.
func (r *Runner) reportScan(step *plan.Step, values *plan.Values, f kernelcheck.Finding) {
	if f.Count > 0 {
		f.Kernel = step.Kernel
		f.Place = step.Place
		f.Frame = values.Frame
		r.emit(step, f)
	}
}
