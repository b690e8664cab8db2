package app

import (
	"maps"
	"os"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/lang/source"
)

// fusedSource is the one that is loaded, if that is the same, so that its program is not built again.
func (d *device) fusedSource(f plan.Fusion, chain []*Node) *source.Source {
	var links []perpixel.Link
	for _, m := range f.Members {
		n := chain[m.Node]
		links = append(links, perpixel.Link{Source: n.source, Kernel: n.Kernel.Passes[0].Kernel, From: m.From})
	}
	fused := perpixel.Fuse(f.Kernel, links, f.Strides)
	for old := range maps.Values(d.sources) {
		if fused.Same(old) {
			return old
		}
	}
	return fused
}

// makePlan fuses nodes, unless that has failed for these very sources.
func (d *device) makePlan(r plan.Request, chain []*Node) (*plan.Plan, error) {
	r.Apart = os.Getenv("KERNELSCOPE_FUSE") == "off"
	p, err := plan.Make(r)
	failed := func(f plan.Fusion) bool { return slices.ContainsFunc(d.unfusable, d.fusedSource(f, chain).Same) }
	if err != nil || d.unfusable == nil || !slices.ContainsFunc(p.Fusions, failed) {
		return p, err
	}
	r.Apart = true
	return plan.Make(r)
}

// unfuse follows a failure, and reports whether there is another plan to try. Apart, nodes that clash
// build, and one that crashes is named.
func (d *device) unfuse(p *plan.Plan, sources map[int]*source.Source) bool {
	if len(p.Fusions) == 0 {
		return false
	}
	d.unfusable = nil
	for _, f := range p.Fusions {
		d.unfusable = append(d.unfusable, sources[f.Node()])
	}
	return true
}

// fusedLabels lists the nodes of each launch that does the work of several.
func (d *device) fusedLabels() [][]string {
	launches := [][]string{}
	if d.plan == nil {
		return launches
	}
	for _, f := range d.plan.Fusions {
		var labels []string
		for _, m := range f.Members {
			labels = append(labels, d.labels[m.Node])
		}
		launches = append(launches, labels)
	}
	return launches
}
