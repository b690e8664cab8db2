package headless

import (
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/sys/remark"
)

// collectFindings sorts what the check and the guards find into the report. Each mistake is reported once, for its first frame.
func (s *jobState) collectFindings(e *engine.Engine, w *workspace.Workspace, report *Report) {
	e.Check = s.job.Check
	for _, n := range w.Chain() {
		if e.Check && n.RunsOnGL() {
			report.NotChecked = remark.Add(report.NotChecked, n.Source.Name()+": "+n.Shader.WhyNotInspected())
		}
	}

	var seen []kernelcheck.Finding
	e.OnFinding = func(f kernelcheck.Finding) {
		if kernelcheck.Has(seen, f) {
			return
		}
		f.Marks = nil
		seen = append(seen, f)
		switch f.Severity {
		case kernelcheck.Mistake:
			report.Findings = kernelcheck.Add(report.Findings, f)
		case kernelcheck.Warning:
			report.Warnings = remark.Add(report.Warnings, f.String())
		case kernelcheck.NotChecked:
			report.NotChecked = remark.Add(report.NotChecked, f.String())
		}
		s.log.add(logRecord{Report: report})
	}
}
