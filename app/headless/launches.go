package headless

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
)

func usageErrorf(format string, values ...any) error {
	return workspace.UsageError{Err: fmt.Errorf(format, values...)}
}

// nodesNamed returns the places in the chain of the nodes that answer to a name. An empty name stands for all nodes.
func nodesNamed(w *workspace.Workspace, name string) (places []int) {
	for place, n := range w.Chain() {
		if name == "" || n.MatchesName(name, slices.Index(w.Nodes, n)) {
			places = append(places, place)
		}
	}
	return places
}

// findNodes is nodesNamed for the value of --node, which must match a node. A node's own name wins over the name of a kernel
// or a file.
func findNodes(w *workspace.Workspace, name string) ([]int, error) {
	if place := slices.IndexFunc(w.Chain(), func(n *workspace.Node) bool { return name != "" && n.Spec.Name != "" && n.Label() == name }); place >= 0 {
		return []int{place}, nil
	}
	if places := nodesNamed(w, name); places != nil {
		return places, nil
	}
	var names []string
	for _, n := range w.Chain() {
		if number := slices.Index(w.Nodes, n) + 1; number > 0 {
			names = append(names, fmt.Sprintf("%d (%s)", number, n.Label()))
		} else {
			names = append(names, n.Label())
		}
	}
	if names == nil {
		return nil, usageErrorf("the pipeline has no node that runs")
	}
	return nil, usageErrorf("--node %s: no such node runs; give the number or name of one of: %s", name, strings.Join(names, ", "))
}

// resultOfNode returns a result that makes a plan run the node at a place in the chain, whether or not an output needs it.
func resultOfNode(place int) workspace.ResultFormat {
	return workspace.ResultFormat{Buffer: &plan.Wire{Node: place}}
}

// findPass returns the launch with a number, or the last launch of the kernel with a name.
func findPass(launches []engine.Launch, pass string) (engine.Launch, error) {
	for _, l := range slices.Backward(launches) {
		if pass == l.Kernel || pass == strconv.Itoa(l.Number) {
			return l, nil
		}
	}
	return engine.Launch{}, usageErrorf("there is no pass %s; give the number or kernel of one of: %s", pass, listPasses(launches))
}

// listPasses names launches for a message, as in "1 (seed), 2-25 (step), 26 (paint)".
func listPasses(launches []engine.Launch) string {
	const maxListed = 12
	var names []string
	for len(launches) > 0 && len(names) < maxListed {
		first := launches[0]
		count := slices.IndexFunc(launches, func(l engine.Launch) bool { return l.Kernel != first.Kernel })
		if count < 0 {
			count = len(launches)
		}
		numbers := strconv.Itoa(first.Number)
		if count > 1 {
			numbers += fmt.Sprintf("-%d", launches[count-1].Number)
		}
		names = append(names, fmt.Sprintf("%s (%s)", numbers, first.Kernel))
		launches = launches[count:]
	}
	if len(launches) > 0 {
		names = append(names, fmt.Sprintf("and so on up to %d", launches[len(launches)-1].Number))
	}
	return strings.Join(names, ", ")
}

// lastOfEachKernel returns the last launch of each kernel but the init kernel, in the order in which those launches run.
func lastOfEachKernel(launches []engine.Launch) (chosen []engine.Launch) {
	for _, l := range slices.Backward(launches) {
		if !l.IsInit && !slices.ContainsFunc(chosen, func(later engine.Launch) bool { return later.Kernel == l.Kernel }) {
			chosen = append(chosen, l)
		}
	}
	slices.Reverse(chosen)
	return chosen
}
