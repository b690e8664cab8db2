package compute

import (
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// Footprint is the memory that one launch uses, in bytes.
type Footprint struct {
	// Read and Written count the whole of each image and buffer once, however often the kernel touches each pixel.
	Read, Written int
	// Private is a work-item's memory, and Local is a work-group's.
	Private, Local int
	Origin         FootprintOrigin
}

// FootprintOrigin says where the sizes of private and local memory come from.
type FootprintOrigin uint8

// The origins.
const (
	NotReported FootprintOrigin = iota // GL reports neither size
	FromDriver
	FromSource // Private counts the arrays and structs in the source, because PoCL does not work the size out
)

// Footprint describes the last launch of step i. resources are the plan's.
func (r *Runner) Footprint(i int, resources []plan.Resource) Footprint {
	step := &r.steps[i]
	declared := r.programs[step.Node].signatureOf(step.Kernel)
	f := ArgumentFootprint(step, declared.Params, resources)

	reported := r.lastKernel(i).Describe(r.context.Device)
	f.Private = reported.PrivateBytes
	if reported.LocalBytes > 1 { // NVIDIA's driver reports one byte for a kernel that has no local memory.
		f.Local = reported.LocalBytes
	}
	f.Origin = FromDriver
	if r.context.Device.IsPoCL() {
		f.Private = declared.PrivateArrayBytes
		f.Origin = FromSource
	}
	return f
}

// lastKernel returns the build of step i's kernel that the runner has settled on.
func (r *Runner) lastKernel(i int) cl.Kernel {
	name := kernelKey{r.steps[i].Node, r.steps[i].Kernel}
	switch {
	case r.light != nil && r.light.kernels[name] != (cl.Kernel{}):
		return r.light.lastKernel(i)
	case r.states[i].ranLowered:
		return r.states[i].lowered
	}
	return r.kernels[name]
}

// ArgumentFootprint counts the bytes that a step reads and writes. params are those of its kernel, and may be nil.
func ArgumentFootprint(step *plan.Step, params []signature.Param, resources []plan.Resource) (f Footprint) {
	read := map[int]bool{}
	written := map[int]bool{}
	for n := range step.Args {
		arg := &step.Args[n]
		if arg.Source != plan.FromResource {
			continue
		}
		bytes := resources[arg.Index].Layout.UsedBytes()
		if arg.IsList && arg.ListBytes > 0 {
			bytes = arg.ListBytes
		}

		var facts usage.Facts
		if n < len(params) {
			facts = params[n].Facts
		}
		writes := arg.Written() && !facts.OnlyRead
		onlyWrites := arg.Type.Access == "write_only" || facts.OnlyWritten || arg.Uninitialized || step.Node <= plan.Converter
		reads := !writes || !onlyWrites
		if reads && !read[arg.Index] {
			read[arg.Index] = true
			f.Read += bytes
		}
		if writes && !written[arg.Index] {
			written[arg.Index] = true
			f.Written += bytes
		}
	}
	return f
}
