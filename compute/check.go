package compute

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

// Under the check, a step runs a build of its kernel that package instrument has rewritten. That build runs on the kernel's
// real memory, and the host reads only a small report. It runs again for the details of mistakes, or for a finer shadow.
//
// check_build.go builds such kernels, check_shadow.go lays out their shadow memory, and check_run.go runs them. This file turns
// their reports into findings. check_bytes.go does what can be done for a kernel that cannot be rewritten.

// launchChecked runs step i with checks, and reports what they find. It leaves the results that a plain launch would.
func (r *Runner) launchChecked(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	if err := r.context.Queue.Finish(); err != nil {
		return err
	}
	l := checkedLaunch{Runner: r, index: i, step: step, memory: memory, values: values}
	kernel, table, refusal := r.checkedKernel(i, step.Kernel, instrument.Check, memory)
	if refusal == nil && r.states[i].granules == nil {
		refusal = l.checkLimits(kernel)
	}
	if refusal != nil {
		l.skip(fmt.Sprintf("anything in %s but the bytes that it writes, because %v", step.Kernel, refusal))
		return r.launchAndScan(i, memory, values)
	}

	if r.states[i].granules == nil {
		r.states[i].granules = firstGranules(table, step)
	}
	report, err := l.runWithDetails(kernel, table)
	if err != nil {
		return err
	}
	l.reportNotes(table)
	if err := l.reportMistakes(kernel, table, report); err != nil {
		return err
	}
	if r.context.Device.GPU && !r.KeepCheckedResults && !report.NeedsDetails() {
		return l.runAsUsual()
	}
	return nil
}

// runAsUsual replaces the results of a kernel that has made no mistake by those of its usual build. A GPU's compiler fuses a
// multiplication with an addition wherever it finds the two in one run of instructions, so the last bit of a float may differ
// between builds. A kernel that prints is not run again, because it would print again.
func (l *checkedLaunch) runAsUsual() error {
	if l.programs[l.step.Node].signatureOf(l.step.Kernel).Prints {
		return nil
	}
	if err := l.resetArguments(); err != nil {
		return err
	}
	return l.launch(l.index, l.memory, l.values)
}

// checkLimits returns the reason why a rewritten kernel cannot be launched, or nil.
func (l *checkedLaunch) checkLimits(kernel cl.Kernel) error {
	if l.step.Global.Items() > instrument.MaxItems {
		return fmt.Errorf("its launch is past the limit of %d work-items", instrument.MaxItems)
	}
	if most := kernel.Describe(l.context.Device).MaxGroup; l.step.Local.Items() > most {
		return fmt.Errorf("with checks its work-groups may have only %d work-items, so give a smaller --local", most)
	}
	return nil
}

func (l *checkedLaunch) report(f kernelcheck.Finding) {
	f.Kernel = l.step.Kernel
	f.Frame = l.values.Frame
	isGenerated := l.programs[l.step.Node].Source.Shader != nil && source.IsBuiltInPath(f.Place)
	if f.Place == "" || isGenerated {
		f.Place = l.step.Place
		f.Source = ""
	}
	l.emit(l.step, f)
}

func (l *checkedLaunch) skip(what string) {
	l.report(kernelcheck.Finding{Kind: instrument.NotChecked, Severity: kernelcheck.NotChecked, Message: what})
}

// reportNotes reports the advice on the source, and what has not been checked.
func (l *checkedLaunch) reportNotes(table *instrument.Table) {
	reportAll := func(notes []instrument.Note, kind kernelcheck.Kind, severity kernelcheck.Severity) {
		for _, note := range notes {
			f := kernelcheck.Finding{Kind: kind, Severity: severity, Message: note.Text}
			f.SetPosition(note.Position)
			l.report(f)
		}
	}
	kernel := table.Kernels[l.step.Kernel]
	reportAll(kernel.Advice, instrument.Advice, kernelcheck.Warning)
	reportAll(kernel.NotChecked, instrument.NotChecked, kernelcheck.NotChecked)
	for _, object := range l.shadow.withoutRoom {
		l.skip("races on " + table.Objects[object].Name + ", because the device has no room for its shadow")
	}
}

func (l *checkedLaunch) reportMistakes(kernel cl.Kernel, table *instrument.Table, report instrument.Report) error {
	hits := report.Hits()
	var marks *kernelcheck.Marks
	var err error
	if report.NeedsDetails() {
		marks, err = l.readMarks(report)
		if err != nil {
			return err
		}
	}

	// A work-group that diverges is stopped, so its pixels are missing, and it must not run under the trace, which has no votes.
	diverged := slices.ContainsFunc(hits, func(h instrument.Hit) bool { return h.Kind == instrument.Barrier })
	var unwritten []kernelcheck.Finding
	if !diverged {
		unwritten, err = l.findUnwritten(table)
	}
	if err == nil && !diverged && slices.ContainsFunc(hits, isNaN) {
		hits, err = l.traceNaNs(kernel, table, hits)
	}
	if err != nil {
		return err
	}

	for _, hit := range hits {
		f := kernelcheck.FromHit(hit)
		if f.Severity == kernelcheck.Mistake {
			f.Marks = marks
		}
		if isNaN(hit) {
			if err := l.countNaNs(&f, hit, hits); err != nil {
				return err
			}
		}
		if f.Count > 0 {
			l.report(f)
		}
	}
	for _, f := range unwritten {
		l.report(f)
	}
	return nil
}

// readMarks returns the pixels of the work-items that have made mistakes, or nil if the kernel writes no 2D picture.
func (l *checkedLaunch) readMarks(report instrument.Report) (*kernelcheck.Marks, error) {
	isPicture := func(arg plan.Arg) bool { return arg.Written() && l.memory[arg.Index].layout.Format != pixel.Format{} }
	output := slices.IndexFunc(l.step.Args, isPicture)
	if output < 0 || l.step.Dims == 3 || l.step.Domain.IsVolume() {
		return nil, nil
	}
	size := launchSize(l.step)
	items := kernelcheck.NewMarks(pixel.Size{W: size[0], H: size[1]})
	if err := l.context.Queue.ReadBufferAt(l.scratch.report.mem, len(report.Bytes), items.Bits); err != nil {
		return nil, err
	}
	return items.OnPicture(l.memory[l.step.Args[output].Index].layout.Size, l.step.Transposed), nil
}

// findUnwritten reads the maps of written pixels from the last run.
func (l *checkedLaunch) findUnwritten(table *instrument.Table) (findings []kernelcheck.Finding, err error) {
	for n := range l.step.Args {
		cell, mapped := l.shadow.maps[n]
		if !mapped {
			continue
		}
		arg := &l.step.Args[n]
		m := l.memory[arg.Index]
		hasGap, err := l.hasGap(cell, m.layout.Size.Pixels())
		if err != nil {
			return nil, err
		}
		if !hasGap {
			continue
		}

		written := make([]byte, m.layout.Size.Pixels())
		result := make([]byte, m.layout.UsedBytes())
		if err := cmp.Or(l.context.Queue.ReadBufferAt(l.scratch.cells.mem, cell*instrument.CellBytes, written), l.context.Read(m, 0, result)); err != nil {
			return nil, err
		}
		if f := kernelcheck.Unmarked(arg.Name, written, result, m.layout); f.Count > 0 {
			f.SetPosition(table.Kernels[l.step.Kernel].Position)
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// hasGap reports whether a map may have a pixel that was not written. A GPU looks itself, since reading the map back would take
// longer than most checked kernels.
func (l *checkedLaunch) hasGap(firstCell, pixels int) (bool, error) {
	const group = 64
	queue := l.context.Queue
	cells := l.scratch.cells.mem
	if !l.context.Device.GPU {
		written := make([]byte, pixels)
		err := queue.ReadBufferAt(cells, firstCell*instrument.CellBytes, written)
		return bytes.IndexByte(written, 0) >= 0, err
	}

	kernel, _, err := l.checkedKernel(l.index, instrument.GapKernel, instrument.Check, l.memory)
	if err != nil {
		return false, err
	}
	items := (pixels/instrument.CellBytes/group + 1) * group
	var flag [1]byte
	err = cmp.Or(
		kernel.SetMem(0, cells),
		kernel.SetBytes(1, binary.NativeEndian.AppendUint64(nil, uint64(firstCell))),
		kernel.SetBytes(2, binary.NativeEndian.AppendUint64(nil, uint64(pixels))),
		queue.Launch(kernel, 1, [2]int{items, 1}, [2]int{group, 1}, nil),
		queue.ReadBuffer(cells, flag[:]),
	)
	return flag[0] != 0, err
}

func isNaN(h instrument.Hit) bool { return h.Kind == instrument.NaN }

// traceNaNs replaces the hits at stores of NaN by hits at the operations where those NaNs were born.
func (l *checkedLaunch) traceNaNs(checked cl.Kernel, checkedTable *instrument.Table, hits []instrument.Hit) ([]instrument.Hit, error) {
	kernel, table, refusal := l.checkedKernel(l.index, l.step.Kernel, instrument.TraceNaN, l.memory)
	if refusal == nil {
		refusal = l.checkLimits(kernel)
	}
	if refusal != nil {
		l.skip(fmt.Sprintf("where a NaN was born, because %v", refusal))
		return hits, nil
	}
	report, err := l.runWithDetails(kernel, table)
	if err != nil {
		return nil, err
	}

	// The trace rounds differently, so it may make no NaN at all. The stores are reported then.
	if traced := slices.DeleteFunc(report.Hits(), func(h instrument.Hit) bool { return !isNaN(h) }); len(traced) > 0 {
		hits = append(slices.DeleteFunc(hits, isNaN), traced...)
	}
	_, err = l.run(checked, checkedTable, nil)
	return hits, err
}

// countNaNs completes a finding with the NaNs that are left in its argument. It sets the count to zero if there are none, or if
// the argument has held as many before the launch.
func (l *checkedLaunch) countNaNs(f *kernelcheck.Finding, hit instrument.Hit, hits []instrument.Hit) error {
	if hit.Object.Param < 0 {
		return nil
	}
	arg := &l.step.Args[hit.Object.Param]
	m := l.memory[arg.Index]
	if m.layout.Storage == plan.Image && !m.layout.Format.Floating() { // The format has turned each NaN into 0.
		f.Of = m.layout.Size.Pixels()
		f.Index = (f.Z*m.layout.Size.H+f.Y)*m.layout.Size.W + f.X
		return nil
	}

	scan := func(m *Memory) (kernelcheck.Finding, error) {
		data := make([]byte, m.layout.UsedBytes())
		err := l.context.Read(m, 0, data)
		return kernelcheck.NaNs(arg.Name, data, m.layout, arg.Type), err
	}
	left, err := scan(m)
	if err == nil && hit.Origin == nil && !arg.Uninitialized && arg.Written() {
		var before kernelcheck.Finding
		before, err = scan(l.scratch.backups[backupKey{hit.Object.Param, m.layout}])
		if left.Count <= before.Count {
			left.Count = 0
		}
	}

	// If NaNs come from several places, each finding keeps the count of its own stores.
	hasRival := slices.ContainsFunc(hits, func(h instrument.Hit) bool {
		return isNaN(h) && h.ObjectIndex == hit.ObjectIndex && h.Site.Position.Place() != f.Place
	})
	if !hasRival || left.Count == 0 {
		f.Count = left.Count
	}
	f.Of = left.Of
	f.Index = left.Index
	f.Pixel = left.Pixel
	f.X = left.X
	f.Y = left.Y
	f.Z = left.Z
	f.Message += "; it " + left.Message
	return err
}
