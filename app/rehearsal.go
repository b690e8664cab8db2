package app

import (
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
)

// rehearsal is what a sentry has last been through.
type rehearsal struct {
	plan   *plan.Plan
	values []float64
}

// lacks reports whether the coming frame has anything that the user has changed and that may fail, and notes it as tried.
// Built-ins are trusted within their controls' ranges.
func (t *rehearsal) lacks(d *device, w *Workspace) bool {
	var values []float64
	for _, n := range d.chain {
		if n.source.Language == source.GLSL { // which the sentry cannot run
			continue
		}
		for i, c := range n.Kernel.Controls {
			wild := slices.ContainsFunc(n.Values[i], func(x float64) bool { return x < c.Min || x > c.Max })
			if (wild || !n.builtIn()) && n.tracks[c.Name] == nil && !n.fades(i) {
				values = append(values, n.Values[i]...)
			}
		}
		if !n.builtIn() {
			values = append(values, w.mouse[:]...)
		}
	}
	lacks := values != nil && (t.plan != d.plan || !slices.Equal(values, t.values))
	*t = rehearsal{d.plan, values}
	return lacks
}
