package engine

import (
	"os"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/lang/source"
)

// makePlan fuses per-pixel nodes into one launch, unless fusing these same sources has failed before.
func (e *Engine) makePlan(request plan.Request, chain []*workspace.Node) (*plan.Plan, error) {
	request.NoFusion = e.NoFusion || os.Getenv("KERNELSCOPE_FUSE") == "off"
	p, err := plan.Make(request)
	if err != nil || e.unfusable == nil {
		return p, err
	}

	failedBefore := func(f plan.Fusion) bool { return slices.ContainsFunc(e.unfusable, e.fusedSource(f, chain).Same) }
	if !slices.ContainsFunc(p.Fusions, failedBefore) {
		return p, nil
	}
	request.NoFusion = true
	return plan.Make(request)
}

// fusedSource generates the source of a fused launch. If the loaded plan has an equal source, that one is returned, so that
// its program is not built again.
func (e *Engine) fusedSource(fusion plan.Fusion, chain []*workspace.Node) *source.Source {
	var links []perpixel.FusedFunction
	for _, member := range fusion.Members {
		n := chain[member.Node]
		links = append(links, perpixel.FusedFunction{Source: n.Source, Kernel: n.Kernel.Passes[0].Kernel, From: member.From})
	}

	var fused *source.Source
	if filter := fusion.Filter; filter != nil {
		fused = perpixel.FuseFilter(fusion.Kernel, links[:filter.Member], links[filter.Member+1:], perpixel.Filter{
			Source: links[filter.Member].Source, Passes: filter.Passes, FusedNames: filter.FusedNames,
		})
	} else {
		fused = perpixel.Fuse(fusion.Kernel, links, fusion.Batch)
	}
	for _, loaded := range e.sources {
		if fused.Same(loaded) {
			return loaded
		}
	}
	return fused
}

// Unfuse is called after a frame has failed. It reports whether the plan had fused nodes, in which case the next plan runs
// them apart. Nodes whose names clash then build, and a node that crashes is named.
func (e *Engine) Unfuse() bool { return e.markUnfusable(&e.LoadedPlan) }

func (e *Engine) markUnfusable(failed *LoadedPlan) bool {
	if len(failed.Plan.Fusions) == 0 {
		return false
	}
	e.unfusable = nil
	for _, fusion := range failed.Plan.Fusions {
		e.unfusable = append(e.unfusable, failed.sources[fusion.Node()])
	}
	return true
}

// IsFused reports whether the node with an index in Chain shares a launch with other nodes.
func (e *Engine) IsFused(node int) bool { return e.Plan.FusionOf(node) != nil }

// FusedNodes lists, for each launch that does the work of several nodes, the names of those nodes. It is never nil.
func (e *Engine) FusedNodes() [][]string {
	launches := [][]string{}
	if e.Plan == nil {
		return launches
	}
	for _, fusion := range e.Plan.Fusions {
		if len(fusion.Members) == 1 {
			continue
		}
		var names []string
		for _, member := range fusion.Members {
			names = append(names, e.Labels[member.Node])
		}
		launches = append(launches, names)
	}
	return launches
}
