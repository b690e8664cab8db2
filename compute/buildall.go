package compute

import (
	"cmp"
	"slices"
	"sync"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
)

// BuildAll calls build side by side for the sources that the steps run, once for each source. sources is indexed by
// Step.Node. It returns when all the calls have ended, with the error of the earliest step.
func BuildAll(steps []plan.Step, sources map[int]*source.Source, build func(*source.Source) (*Program, error)) (map[int]*Program, error) {
	var needed []*source.Source
	indexOfNode := map[int]int{}
	kernelsOf := map[int][]string{} // by index in needed
	for i := range steps {
		step := &steps[i]
		if step.Kernel == "" {
			continue
		}
		src := sources[step.Node]
		index := slices.IndexFunc(needed, func(other *source.Source) bool { return other == src || other.Same(src) })
		if index < 0 {
			index = len(needed)
			needed = append(needed, src)
		}
		indexOfNode[step.Node] = index
		if !slices.Contains(kernelsOf[index], step.Kernel) {
			kernelsOf[index] = append(kernelsOf[index], step.Kernel)
		}
	}

	programs := make([]*Program, len(needed))
	errs := make([]error, len(needed))
	var builds sync.WaitGroup
	for i, src := range needed {
		builds.Go(func() {
			programs[i], errs[i] = build(src)
			if errs[i] != nil {
				return
			}
			for _, kernel := range kernelsOf[i] {
				// The program keeps the outcome, and NewRunner reports an error.
				builds.Go(func() { _, _ = programs[i].programOf(kernel) })
			}
		})
	}
	builds.Wait()

	byNode := map[int]*Program{}
	for node, index := range indexOfNode {
		byNode[node] = programs[index]
	}
	return byNode, cmp.Or(errs...)
}
