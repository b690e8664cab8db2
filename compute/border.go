package compute

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

// Under CLK_ADDRESS_CLAMP the border of an R or RG image has alpha 1, and that of an RGBA image has alpha 0. A step that may read the
// border of an image that was widened to RGBA therefore runs lowered, where each image says whether it was. A step that cannot be
// lowered is built again after kernels.ImageCalls, which knows such an image by its size and channel type.

var borderMode = regexp.MustCompile(`\bCLK_ADDRESS_CLAMP\b`)

// mayReadBorder reports whether the step has a sampler with CLK_ADDRESS_CLAMP, in its arguments or anywhere in its program.
func mayReadBorder(step *plan.Step, p *Program) bool {
	given := slices.ContainsFunc(step.Args, func(a plan.Arg) bool { return a.Source == plan.FromSampler && a.Sampling.Outside == pixel.Border })
	return p.text != "" && (given || borderMode.MatchString(p.text))
}

// readImage returns the layout of an argument that is a 2D image which the step reads.
func readImage(arg *plan.Arg, memory []*Memory) (plan.Layout, bool) {
	if arg.Source != plan.FromResource || arg.Written() {
		return plan.Layout{}, false
	}
	layout := memory[arg.Index].layout
	return layout, layout.Storage == plan.Image
}

func readsWidened(step *plan.Step, memory []*Memory) bool {
	for n := range step.Args {
		if layout, ok := readImage(&step.Args[n], memory); ok && layout.Narrow > 0 {
			return true
		}
	}
	return false
}

// widenedTest is an expression in m that holds for the step's widened images. One that has the size and format of a true RGBA image is left out.
func widenedTest(step *plan.Step, memory []*Memory) string {
	var widened, others []string
	for n := range step.Args {
		layout, ok := readImage(&step.Args[n], memory)
		if !ok {
			continue
		}
		test := fmt.Sprintf("(get_image_width(m) == %d && get_image_height(m) == %d && get_image_channel_data_type(m) == %d)",
			layout.Size.W, layout.Size.H, ImageFormat(layout.Format).Type)
		switch {
		case layout.Narrow > 0:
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
	kernelName
	test string
}

// opaqueBorderKernel returns the step's kernel with the borders of its widened images opaque. The build is kept off the board's clock.
func (r *Runner) opaqueBorderKernel(i int, memory []*Memory) (cl.Kernel, error) {
	step := &r.steps[i]
	state := &r.flat[i]
	if state.opaqueBorder != (cl.Kernel{}) {
		return state.opaqueBorder, nil
	}
	name := borderKernelKey{kernelName{step.Node, step.Kernel}, widenedTest(step, memory)}
	if _, built := r.borderKernels[name]; !built {
		if err := r.context.Queue.Finish(); err != nil {
			return cl.Kernel{}, err
		}
		r.Board.SetClockRunning(false)
		kernel, err := r.context.buildOpaqueBorder(r.programs[step.Node], name)
		if err != nil {
			return cl.Kernel{}, fmt.Errorf("it does not build for an R or RG image that %s keeps as RGBA; use an rgba format: %w", r.context.Device.Name, err)
		}
		r.borderKernels[name] = kernel
	}
	state.opaqueBorder = r.borderKernels[name]
	return state.opaqueBorder, nil
}

func (c *Context) buildOpaqueBorder(p *Program, name borderKernelKey) (cl.Kernel, error) {
	own := withoutReadWrite(&source.Source{Text: p.text}).Text
	built, _, err := c.buildQuietly(fmt.Sprintf("#define KERNELSCOPE_WIDENED(m) (%s)\n%s%s", name.test, kernels.ImageCalls, own))
	if err != nil {
		return cl.Kernel{}, err
	}
	defer built.Close() // the kernel holds it
	return (&Program{CL: built}).newKernel(name.name)
}
