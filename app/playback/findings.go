package playback

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

// Finding is what the check or a guard has found in one node. Its Marks are nil unless they describe the shown frame.
type Finding struct {
	kernelcheck.Finding
	Node *workspace.Node
	// Earlier means that the kernel has run in a later frame, without this finding.
	Earlier bool

	source   *source.Source // The node's source when it was found.
	outdated bool           // The user has changed something since, which may have mended it.
}

// Same reports whether two findings are the same mistake of the same node, perhaps in different frames.
func (f Finding) Same(other Finding) bool {
	return f.Node == other.Node && kernelcheck.Has([]kernelcheck.Finding{f.Finding}, other.Finding)
}

// findingList holds the findings of the current plan. A finding stays until the user has changed something and its kernel has
// then run without it. So it outlasts the frames that skip its node, and a mistake in a single frame does not flash by.
type findingList struct {
	findings []Finding
	// skipped names the nodes that the check does not see at all.
	skipped []Finding
	// The fields below describe the plan. nodes and sources are indexed by Step.Node.
	steps   []*plan.Step
	nodes   []*workspace.Node
	sources []*source.Source
	checked bool
}

// setPlan drops the findings that do not belong to a new plan.
func (l *findingList) setPlan(p *plan.Plan, chain []*workspace.Node, checked bool) {
	old := *l
	*l = findingList{nodes: chain, checked: checked}
	for _, stage := range p.Stages {
		for i := range stage.Steps {
			if step := &stage.Steps[i]; step.Node > plan.Converter && step.Kernel != "" {
				l.steps = append(l.steps, step)
			}
		}
	}
	for i, n := range chain {
		l.sources = append(l.sources, n.Source)
		if checked {
			l.noteIfSkipped(i, n)
		}
	}

	for _, f := range old.findings {
		if checked == old.checked && f.source == f.Node.Source && l.hasStepOf(f, func(*plan.Step) bool { return true }) {
			l.findings = append(l.findings, f)
		}
	}
}

func (l *findingList) noteIfSkipped(index int, n *workspace.Node) {
	f := kernelcheck.Finding{Kind: instrument.NotChecked, Severity: kernelcheck.NotChecked, Place: n.Source.Name()}
	switch {
	case n.RunsOnGL():
		f.Message = n.Shader.WhyNotInspected()
	case !slices.ContainsFunc(l.steps, func(step *plan.Step) bool { return step.Node == index }):
		f.Message = "the picture that you are viewing does not need the node " + n.Label()
	default:
		return
	}
	l.skipped = append(l.skipped, Finding{Finding: f, Node: n})
}

// hasStepOf reports whether any of the steps that launch a finding's kernel passes the test.
func (l *findingList) hasStepOf(f Finding, test func(*plan.Step) bool) bool {
	return slices.ContainsFunc(l.steps, func(step *plan.Step) bool {
		return l.nodes[step.Node] == f.Node && step.Kernel == f.Kernel && test(step)
	})
}

// noteChange records that the user has changed something.
func (l *findingList) noteChange() {
	for i := range l.findings {
		l.findings[i].outdated = true
	}
}

// addFrame takes what a finished frame has found. ran reports whether a step was part of that frame. outdated means that the
// user has changed something since the frame started.
func (l *findingList) addFrame(found []kernelcheck.Finding, ran func(*plan.Step) bool, outdated bool) {
	for i, f := range l.findings {
		if l.hasStepOf(f, ran) {
			l.findings[i].Earlier = true
			l.findings[i].Marks = nil
		}
	}

	for _, raw := range found {
		f := Finding{Finding: raw, Node: l.nodes[raw.StepNode], source: l.sources[raw.StepNode], outdated: outdated}
		if i := slices.IndexFunc(l.findings, f.Same); i >= 0 {
			l.findings[i] = f
		} else {
			l.findings = append(l.findings, f)
		}
	}
	l.findings = slices.DeleteFunc(l.findings, func(f Finding) bool { return f.Earlier && f.outdated })
}

// all returns the mistakes, then the warnings, and then what was not checked. A remark on a source that several nodes share
// is listed once.
func (l *findingList) all() (list []Finding) {
	for _, f := range slices.Concat(l.findings, l.skipped) {
		repeats := func(other Finding) bool { return other.Summary() == f.Summary() }
		if f.Severity == kernelcheck.Mistake || !slices.ContainsFunc(list, repeats) {
			list = append(list, f)
		}
	}
	slices.SortStableFunc(list, func(a, b Finding) int { return int(a.Severity) - int(b.Severity) })
	return list
}
