package engine

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// Footprint returns the memory that a step of the loaded plan used when it last ran. The kernels must run in this process.
func (e *Engine) Footprint(step *plan.Step) compute.Footprint {
	for _, s := range e.stages {
		for i := range s.Steps {
			if &s.Steps[i] == step {
				return s.runner.Footprint(i, e.Plan.Resources)
			}
		}
	}
	return compute.ArgumentFootprint(step, nil, e.Plan.Resources) // The step is a shader's.
}
