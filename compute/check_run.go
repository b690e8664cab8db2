package compute

import (
	"cmp"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
)

// checkScratch is the memory that checking needs on the device. It is kept from launch to launch, and only grows.
type checkScratch struct {
	report, cells growingBuffer
	// backups hold what the written arguments held before the launch, so that the kernel can run again from the same state.
	backups map[backupKey]*Memory
}

type backupKey struct {
	arg    int
	layout plan.Layout
}

func (s *checkScratch) close() {
	s.report.close()
	s.cells.close()
	for _, backup := range s.backups {
		backup.Close()
	}
	*s = checkScratch{}
}

// checkedLaunch is one launch of a step under the check. The kernel may run several times, each time from the same state.
type checkedLaunch struct {
	*Runner
	index  int
	step   *plan.Step
	memory []*Memory
	values *plan.Values

	runs   int
	shadow shadowLayout // of the last run
}

// resetArguments puts the memory that the kernel writes in its state from before the launch. Before the first run it saves
// that state instead. An output starts as zeros, so it needs no backup.
func (l *checkedLaunch) resetArguments() (err error) {
	for n := range l.step.Args {
		arg := &l.step.Args[n]
		if !arg.Written() {
			continue
		}
		m := l.memory[arg.Index]
		key := backupKey{n, m.layout}
		switch {
		case arg.Uninitialized:
			err = l.context.Zero(m)
		case l.runs > 0:
			err = l.context.copy(l.scratch.backups[key], m)
		default:
			err = l.backUp(key, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *checkedLaunch) backUp(key backupKey, m *Memory) error {
	if l.scratch.backups == nil {
		l.scratch.backups = map[backupKey]*Memory{}
	}
	if l.scratch.backups[key] == nil {
		backup, err := l.context.allocateLike(m, m.layout)
		if err != nil {
			return err
		}
		l.scratch.backups[key] = backup
	}
	return l.context.copy(m, l.scratch.backups[key])
}

// run runs an instrumented kernel to its end, and returns its report. focus is an earlier report to get the details of, or nil.
func (l *checkedLaunch) run(kernel cl.Kernel, table *instrument.Table, focus *instrument.Report) (instrument.Report, error) {
	c := l.context
	report := table.NewReport()
	if focus != nil {
		report.FocusOn(*focus)
	}
	if l.runs > 0 {
		report.SilencePrintf()
	}
	var g granuleSizes
	if table.Mode == instrument.Check {
		g = l.states[l.index].granules
	}
	l.shadow = c.layOutShadow(table, report, g, l.step, l.memory)

	if err := cmp.Or(l.resetArguments(), l.prepareScratch(report)); err != nil {
		return report, err
	}
	l.runs++
	own := len(l.step.Args)
	err := cmp.Or(
		l.setArgs(kernel, false, l.step, l.memory, l.values),
		kernel.SetMem(own, l.scratch.report.mem),
		kernel.SetMem(own+1, l.scratch.cells.mem),
		l.setRegionArgs(kernel, own+2, table, l.step, l.memory),
	)
	for _, b := range l.shadow.batches {
		if err == nil {
			err = l.enqueue(l.index, kernel, b)
		}
	}
	if err == nil {
		err = c.Queue.Finish()
	}
	l.Status.SetClockRunning(false) // The host's work must not count towards the kernel's timeout.
	if err != nil {
		return report, err
	}
	return report, c.Queue.ReadBuffer(l.scratch.report.mem, report.Bytes)
}

func (l *checkedLaunch) prepareScratch(report instrument.Report) error {
	if err := l.scratch.report.zeroed(l.context, len(report.Bytes)+instrument.MarkBytes(l.step.Global.Items())); err != nil {
		return err
	}
	if err := l.scratch.cells.zeroed(l.context, l.shadow.cells*instrument.CellBytes); err != nil {
		return err
	}
	return l.context.Queue.WriteBuffer(l.scratch.report.mem, report.Bytes)
}

// runWithDetails runs a kernel until its shadow is fine enough. If it has made mistakes, it runs once more for their details.
func (l *checkedLaunch) runWithDetails(kernel cl.Kernel, table *instrument.Table) (instrument.Report, error) {
	report, err := l.run(kernel, table, nil)
	for err == nil && table.Mode == instrument.Check && l.states[l.index].granules.refine(table, report) {
		report, err = l.run(kernel, table, nil)
	}
	if err != nil || !report.NeedsDetails() {
		return report, err
	}
	focused, err := l.run(kernel, table, &report)
	report.TakeDetails(focused)
	return report, err
}
