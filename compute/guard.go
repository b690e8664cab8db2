package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
)

// A kernel that is not built in runs with guards, which keep its accesses to memory within bounds. It takes the size of each of
// its buffers, and a report in which it notes what the guards have caught. The runner reads the reports after each stage.

// GuardError is the error of a frame in which a guard has caught a write out of bounds, or a read past the end of a list.
type GuardError string

func (e GuardError) Error() string { return string(e) }

// guardReport is the report of one build of a kernel.
type guardReport struct {
	table  *instrument.Table
	step   int // the first step that has launched the kernel
	memory cl.Mem
	report instrument.Report
	dirty  bool // the kernel has been launched since the report was read
}

// guardsOf returns the table of step i's guards, or nil if it has none.
func (r *Runner) guardsOf(i int, lowered bool) *instrument.Table {
	if lowered {
		return r.programs[r.steps[i].Node].Lowered.Guards
	}
	return r.programs[r.steps[i].Node].Plain.Guards
}

// setGuardArgs sets the arguments that guards have added to step i's kernel, if it has any.
func (r *Runner) setGuardArgs(i int, kernel cl.Kernel, lowered bool, memory []*Memory) error {
	step := &r.steps[i]
	table := r.guardsOf(i, lowered)
	if table == nil {
		return nil
	}

	guard, err := r.guardReportOf(i, table)
	if err != nil {
		return err
	}
	guard.dirty = true
	r.states[i].proof.report = guard
	return cmp.Or(kernel.SetMem(len(step.Args), guard.memory), r.setRegionArgs(kernel, len(step.Args)+1, table, step, memory))
}

func (r *Runner) guardReportOf(i int, table *instrument.Table) (*guardReport, error) {
	step := &r.steps[i]
	for _, guard := range r.guards {
		if first := &r.steps[guard.step]; guard.table == table && first.Node == step.Node && first.Kernel == step.Kernel {
			return guard, nil
		}
	}

	guard := &guardReport{table: table, step: i, report: table.NewReport()}
	var err error
	guard.memory, err = r.context.CL.NewBuffer(len(guard.report.Bytes), cl.ReadWrite)
	if err != nil {
		return nil, err
	}
	r.guards = append(r.guards, guard)
	return guard, r.context.Queue.WriteBuffer(guard.memory, guard.report.Bytes)
}

// setRegionArgs sets the ulongs that an instrumented kernel takes for its pointers, images and samplers, from the index first on.
func (r *Runner) setRegionArgs(kernel cl.Kernel, first int, table *instrument.Table, step *plan.Step, memory []*Memory) error {
	for n, object := range table.Kernels[step.Kernel].Arguments {
		value := binary.NativeEndian.AppendUint64(r.value[:0], regionSize(&step.Args[table.Objects[object].Param], memory))
		if err := kernel.SetBytes(first+n, value); err != nil {
			return err
		}
	}
	return nil
}

// regionSize returns the ulong that goes with an argument, as instrument.Kernel describes it.
func regionSize(arg *plan.Arg, memory []*Memory) uint64 {
	switch arg.Source {
	case plan.FromSampler:
		return instrument.SamplerFlags(arg.Sampling)
	case plan.FromLocal:
		return uint64(arg.Index)
	}
	layout := memory[arg.Index].layout
	switch {
	case arg.ListBytes > 0:
		return uint64(arg.ListBytes)
	case layout.Storage == plan.Buffer:
		return uint64(layout.UsedBytes())
	case layout.Storage == plan.Buffered:
		return uint64(instrument.AnyImage)
	case !layout.Format.Integer():
		return uint64(instrument.FloatImage)
	case layout.Format.Texel() == "i":
		return uint64(instrument.SignedImage)
	}
	return uint64(instrument.UnsignedImage)
}

// readGuards waits for the kernels, and reads what their guards have caught. A read out of bounds goes to OnFinding as a warning.
// A write out of bounds is an error, and so is a read past the end of a list.
func (r *Runner) readGuards() (failure error) {
	if r.light != nil {
		failure = r.light.readGuards()
	}
	for _, guard := range r.guards {
		if !guard.dirty {
			continue
		}
		guard.dirty = false
		if err := r.context.Queue.ReadBuffer(guard.memory, guard.report.Bytes); err != nil {
			return err
		}
		if !slices.ContainsFunc(guard.report.Bytes, func(b byte) bool { return b != 0 }) {
			r.settleProofs(guard, true)
			continue
		}

		hits := guard.report.Hits()
		r.settleProofs(guard, !hasRepeatableHit(hits))
		for _, hit := range hits {
			failure = cmp.Or(failure, r.reportGuardHit(&r.steps[guard.step], hit))
		}
		if err := r.context.Queue.ZeroBuffer(guard.memory, len(guard.report.Bytes)); err != nil {
			return err
		}
	}
	return failure
}

func (r *Runner) reportGuardHit(step *plan.Step, hit instrument.Hit) error {
	f := kernelcheck.FromHit(hit)
	f.Kernel = step.Kernel
	f.Severity = kernelcheck.Warning
	isList := hit.Object.Param >= 0 && hit.Object.Param < len(step.Args) && step.Args[hit.Object.Param].IsList
	switch {
	case hit.Kind == instrument.WriteOutside:
		f.Cure = "--check finds the work-item, and viewer inspect shows how the arguments were bound"
	case isList && f.Index >= f.Of:
		f.Cure = fmt.Sprintf("the list is too short, so give it at least %d element(s) with --set %s=...", f.Index+1, f.Argument)
	default:
		f.Cure = "the read gives zero, and --check finds the work-item"
		r.emit(step, f)
		return nil
	}
	if r.GuardsOnlyWarn {
		r.emit(step, f)
		return nil
	}
	return GuardError(f.Summary() + f.Quote())
}

// warnIfUnguarded says so if step i's kernel should have guards and has none.
func (r *Runner) warnIfUnguarded(i int) {
	step := &r.steps[i]
	if reason := r.programs[step.Node].Plain.NoGuardsReason; reason != "" {
		r.emit(step, kernelcheck.Finding{
			Kind: instrument.Advice, Severity: kernelcheck.Warning, Kernel: step.Kernel, Place: step.Place,
			Message: "runs without guards, because " + reason,
		})
	}
}

func (r *Runner) emit(step *plan.Step, f kernelcheck.Finding) {
	f.StepNode = step.Node
	if r.OnFinding != nil {
		r.OnFinding(f)
	}
}
