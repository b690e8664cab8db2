package playback

import (
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
)

// trialRecord is the plan and the values that were last tried in the worker. Where kernels run in the window's process, a
// frame is tried in the worker first after each change, because a fault there does no harm.
type trialRecord struct {
	plan   *plan.Plan
	values []float64
}

// needsTrial reports whether the coming frame has a change by the user that could make a kernel fail. It records the
// frame as tried. A built-in is trusted for as long as its controls are within their ranges.
func (t *trialRecord) needsTrial(e *engine.Engine, w *workspace.Workspace) bool {
	var values []float64
	for _, instance := range e.Graph.Instances {
		n := instance.Node
		if n.RunsOnGL() { // The worker has no GL, so it cannot try a shader.
			continue
		}
		for i, c := range n.Kernel.Controls {
			outOfRange := slices.ContainsFunc(instance.Values[i], func(x float64) bool { return x < c.Min || x > c.Max })
			if (outOfRange || !n.BuiltIn()) && !instance.FollowsClock(i) {
				values = append(values, instance.Values[i]...)
			}
		}
		if !n.BuiltIn() {
			values = append(values, w.Mouse[:]...)
		}
	}

	changed := t.plan != e.Plan || !slices.Equal(values, t.values)
	*t = trialRecord{e.Plan, values}
	return values != nil && changed
}
