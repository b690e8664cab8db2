package bench

import (
	"context"
	"math"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// defaultGroup is the name of the work-group that a node gets without --local.
const defaultGroup = "default"

// Each work-group runs settlingFrames frames, in which its builds are made, and is then timed over screeningFrames frames.
const (
	settlingFrames  = 2
	screeningFrames = 3
)

// tryWorkGroups finds the fastest other work-group from a few frames of each. That work-group is then timed afresh against the
// original, because the best of many short timings owes something to luck.
func (a *advisor) tryWorkGroups(ctx context.Context, index int, t *Trial) error {
	if reason := whyGroupIsFixed(a.node(index)); reason != "" {
		t.skip(reason)
		return nil
	}
	if err := a.startOriginal(ctx); err != nil {
		return err
	}
	groups, reason := a.groupsToTry(index)
	if reason != "" {
		t.skip(reason)
		return nil
	}

	changed, err := a.bindVariant(ctx, index, a.node(index).Source, WorkGroup)
	if err != nil {
		return err
	}
	defer changed.close()
	best, err := screenGroups(ctx, changed, index, groups, t)
	if err != nil {
		return err
	}
	if t.Groups == nil {
		t.skip("no other work-group fits its launch")
		return nil
	}

	t.Group = groupName(best)
	changed.workspace.KernelNodes()[index].Spec.Shape.Local = best
	return a.judge(ctx, index, t, a.original, changed)
}

// whyGroupIsFixed returns "" if nothing in a node's kernels can tell one work-group from another. For any other node, equal
// pixels from one input would prove nothing, and another work-group could hang the device.
func whyGroupIsFixed(n *workspace.Node) string {
	if n.Spec.Shape.Groups != (plan.Extent{}) {
		return "--groups makes its launch depend on the work-group"
	}
	for _, pass := range n.Kernel.Passes {
		switch k := pass.Kernel; {
		case k.RequiredGroup != [2]int{}:
			return "it has a reqd_work_group_size"
		case k.UsesLocalMemory:
			return "it uses local memory or barriers, so another work-group could change its pixels"
		case k.DependsOnWorkGroup:
			return "it may depend on its work-group or on the order of work-items, so another work-group could change its pixels"
		}
	}
	return ""
}

// groupsToTry returns the values of --local that would give a node another work-group, or the reason to try none.
func (a *advisor) groupsToTry(index int) (groups []plan.Extent, reason string) {
	e := a.original.engine
	if e.IsFused(slices.Index(e.Chain, a.node(index))) {
		return nil, "it is fused with other nodes, and --local would part them"
	}
	largest := a.original.largestStep(index)
	if largest.Global.Items() < compute.MinItemsToTune {
		return nil, "its launch is too small for the work-group to matter"
	}

	given := a.node(index).Spec.Shape.Local
	if given != (plan.Extent{}) {
		groups = append(groups, plan.Extent{})
	}
	for _, size := range compute.WorkGroupsToTry(e.Bridge.CL.Device, largest.Dims) {
		group := size
		if largest.Dims == 1 {
			group = plan.Extent{size[0]}
		}
		if size.Sides() != given.Sides() {
			groups = append(groups, group)
		}
	}
	return groups, ""
}

// largestStep returns the launch with the most work-items among those that a node makes in every frame.
func (r *pipelineRun) largestStep(index int) (largest plan.Step) {
	nodes := r.launchingNodes(index)
	for _, stage := range r.engine.Plan.Stages {
		for _, step := range stage.Steps {
			isLarger := step.Global.Items() > largest.Global.Items()
			if slices.Contains(nodes, step.Node) && step.Every == 0 && isLarger {
				largest = step
			}
		}
	}
	return largest
}

// screenGroups returns the fastest of the work-groups, and lists in the trial those that the planner and the driver have accepted.
func screenGroups(ctx context.Context, run *pipelineRun, index int, groups []plan.Extent, t *Trial) (best plan.Extent, err error) {
	bestTime := math.Inf(1)
	for _, group := range groups {
		run.workspace.KernelNodes()[index].Spec.Shape.Local = group
		ms, err := screenGroup(ctx, run, index)
		if err != nil && (ctx.Err() != nil || run.engine.Lost) {
			return best, err
		}
		if err != nil {
			continue
		}

		t.Groups = append(t.Groups, groupName(group))
		if ms < bestTime {
			best = group
			bestTime = ms
		}
	}
	return best, nil
}

func screenGroup(ctx context.Context, run *pipelineRun, index int) (ms float64, err error) {
	if err := run.prepareAllOutputs(); err != nil {
		return 0, err
	}
	return run.medianTime(ctx, settlingFrames, screeningFrames, nodeLaunchTime(index))
}

func groupName(group plan.Extent) string {
	if group == (plan.Extent{}) {
		return defaultGroup
	}
	return group.String()
}
