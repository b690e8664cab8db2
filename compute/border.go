package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/kernels"
)

// An R or RG image is widened to RGBA on a device that lacks its format. That changes its border: under CLK_ADDRESS_CLAMP
// the border of an R or RG image has alpha 1, while that of an RGBA image has alpha 0. So a step that may read the border
// of a widened image runs lowered, where each image records whether it was widened. A step that cannot be lowered is
// built again behind the prelude kernels.ImageCalls, which recognises a widened image by its size and channel type.

// mayReadBorder reports whether the step has a sampler with CLK_ADDRESS_CLAMP, in its arguments or anywhere in its program.
func mayReadBorder(step *plan.Step, p *Program) bool {
	given := slices.ContainsFunc(step.Args, func(a plan.Arg) bool {
		return a.Source == plan.FromSampler && a.Sampling.Outside == pixel.ClampToBorder
	})
	return p.Plain.Text != "" && (given || p.HasBorderSampler)
}

// inputImageLayout returns an argument's layout, and reports whether the argument is an image that the step only reads.
func inputImageLayout(arg *plan.Arg, memory []*Memory) (plan.Layout, bool) {
	if arg.Source != plan.FromResource || arg.Written() {
		return plan.Layout{}, false
	}
	layout := memory[arg.Index].layout
	return layout, layout.Storage == plan.Image
}

// readsWidened reports whether the step reads an image that was widened to RGBA.
func readsWidened(step *plan.Step, memory []*Memory) bool {
	for n := range step.Args {
		if layout, ok := inputImageLayout(&step.Args[n], memory); ok && layout.UsedChannels > 0 {
			return true
		}
	}
	return false
}

// widenedTest returns an OpenCL C expression in m that is true for the step's widened images. It leaves out a widened
// image that has the same size and format as one of the step's true RGBA images.
func widenedTest(step *plan.Step, memory []*Memory) string {
	var widened, others []string
	for n := range step.Args {
		layout, ok := inputImageLayout(&step.Args[n], memory)
		if !ok {
			continue
		}
		test := fmt.Sprintf("(get_image_width(m) == %d && get_image_height(m) == %d && get_image_channel_data_type(m) == %d)",
			layout.Size.W, layout.Size.H, ImageFormat(layout.Format).Type)
		switch {
		case layout.UsedChannels > 0:
			widened = append(widened, test)
		case layout.Format.Channels == 4:
			others = append(others, test)
		}
	}

	if len(others) == 0 {
		return "true"
	}
	widened = slices.DeleteFunc(widened, func(test string) bool { return slices.Contains(others, test) })
	return strings.Join(append(widened, "false"), " || ")
}

type borderKernelKey struct {
	kernelKey
	test string
}

// opaqueBorderKernel returns a build of step i's kernel in which widened images have an opaque border.
// The status page's clock is stopped for the build.
func (r *Runner) opaqueBorderKernel(i int, memory []*Memory) (cl.Kernel, error) {
	step := &r.steps[i]
	state := &r.states[i]
	if state.opaqueBorder != (cl.Kernel{}) {
		return state.opaqueBorder, nil
	}

	name := borderKernelKey{kernelKey{step.Node, step.Kernel}, widenedTest(step, memory)}
	if _, built := r.borderKernels[name]; !built {
		if err := r.context.Queue.Finish(); err != nil {
			return cl.Kernel{}, err
		}
		r.Status.SetClockRunning(false)
		kernel, err := r.context.buildOpaqueBorder(r.programs[step.Node], name)
		if err != nil {
			return cl.Kernel{}, fmt.Errorf("it does not build for an R or RG image that %s keeps as RGBA; use an rgba format: %w", r.context.Device.Name, err)
		}
		r.borderKernels[name] = kernel
	}
	state.opaqueBorder = r.borderKernels[name]
	return state.opaqueBorder, nil
}

// withOpaqueBorder puts a program behind the prelude that gives an opaque border to the images for which a widenedTest holds.
func withOpaqueBorder(text, test string) string {
	return fmt.Sprintf("#define KERNELSCOPE_WIDENED(m) (%s)\n%s%s", test, kernels.ImageCalls, text)
}

func (c *Context) buildOpaqueBorder(p *Program, name borderKernelKey) (cl.Kernel, error) {
	built, _, err := c.buildQuietly(withOpaqueBorder(cmp.Or(p.KernelTexts[name.name], p.Plain.Text), name.test))
	if err != nil {
		return cl.Kernel{}, err
	}
	defer built.Close() // the kernel keeps the program alive
	return (&Program{CL: built}).newKernel(name.name)
}
