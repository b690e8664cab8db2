package compute

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"time"
	"unsafe"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
)

// Lowering costs a second build, so a step runs as written until it has enough work to repay that. The results are the same.
const (
	// loweringVariable is off, always, or anything else for the rule above.
	loweringVariable = "KERNELSCOPE_LOWER"
	// worthLowering is pixels over all of a step's launches. A program that is being edited waits longer,
	// and counts only launches that are done, so that an edit's first picture never waits for a second build.
	worthLowering, worthLoweringLive = 1 << 20, 1 << 22
	// slowRuns is the time after which a stage is lowered however small its pictures are.
	slowRuns = 300 * time.Millisecond
)

// flatStep is how far a step has come towards running lowered.
type flatStep struct {
	pixels  int
	settled bool
	kernel  cl.Kernel // the runner's; zero unless it is lowered
	ran     bool      // lowered, in its last launch

	mayReadBorder bool
	opaqueBorder  cl.Kernel // the runner's; see opaqueBorderKernel
}

type flatName struct {
	kernelName
	variant
}

// sink takes what lowered kernels write outside their images.
var sink [8]uint64

// flatImage is a kernelscope_flat.
func flatImage(into []byte, m *Memory) []byte {
	const pixelBytes = 16
	order := binary.NativeEndian
	layout := m.layout
	into = order.AppendUint64(into[:0], uint64(uintptr(unsafe.Pointer(&m.inHost()[0]))))
	into = order.AppendUint64(into, uint64(uintptr(unsafe.Pointer(&sink))+pixelBytes)&^(pixelBytes-1))
	for _, n := range [...]int{layout.Size.W, layout.Size.H, int(ImageFormat(layout.Format).Type), layout.Narrow} {
		into = order.AppendUint32(into, uint32(n))
	}
	return into
}

// imagesOf describes a step's 2D images. It gives no pixels if there are none, or if one cannot be lowered.
func imagesOf(step *plan.Step, p *Program, memory []*Memory) (v variant, pixels int) {
	k := slices.IndexFunc(p.Kernels, func(k signature.Kernel) bool { return k.Name == step.Kernel })
	if k < 0 || p.text == "" || len(p.Kernels[k].Params) != len(step.Args) {
		return v, 0
	}
	for n := range step.Args {
		arg := &step.Args[n]
		if arg.Source != plan.FromResource || memory[arg.Index].layout.Storage != plan.Image {
			continue
		}
		m := memory[arg.Index]
		if m.inHost() == nil || m.layout.Format.Channels != 4 {
			return v, 0
		}
		pixels = max(pixels, m.layout.Size.Pixels())
		if p.Kernels[k].Params[n].Type.Access == "write_only" {
			v.written |= 1 << m.layout.Format.Type
		} else {
			v.read |= 1 << m.layout.Format.Type
		}
	}
	return v, pixels
}

// kernelFor returns the kernel for a step's next launch, and whether that is lowered.
func (r *Runner) kernelFor(i int, memory []*Memory) (kernel cl.Kernel, lowered bool, err error) {
	step := &r.steps[i]
	flat := &r.flat[i]
	name := kernelName{step.Node, step.Kernel}
	widenedBorder := flat.mayReadBorder && readsWidened(step, memory)
	flat.ran = false
	if r.context.lowering != "off" {
		p := r.programs[step.Node]
		v, pixels := imagesOf(step, p, memory)
		if pixels > 0 && !flat.settled && (widenedBorder || r.repays(p, v, flat.pixels, pixels)) {
			flat.settled = true
			flat.kernel, err = r.lower(flatName{name, v})
		}
		flat.pixels += pixels
		flat.ran = pixels > 0 && flat.kernel != (cl.Kernel{})
	}

	switch {
	case err != nil || flat.ran:
		return flat.kernel, flat.ran, err
	case widenedBorder:
		kernel, err = r.opaqueBorderKernel(i, memory)
		return kernel, false, err
	}
	return r.kernels[name], false, nil
}

func (r *Runner) repays(p *Program, v variant, done, next int) bool {
	return r.context.lowering == "always" || done >= worthLoweringLive || p.lasting && done+next >= worthLowering ||
		r.spent >= slowRuns || p.lowered.has(v)
}

// lower keeps the build off the board's clock. It gives zero for a kernel that cannot be lowered.
func (r *Runner) lower(name flatName) (cl.Kernel, error) {
	if kernel, known := r.flatKernels[name]; known {
		return kernel, nil
	}
	if err := r.context.Queue.Finish(); err != nil {
		return cl.Kernel{}, err
	}
	r.Board.SetClockRunning(false)
	p := r.programs[name.node]
	kernel, ok := r.context.loweredKernel(p, name.name, name.variant)
	if ok && hasImages(kernel, r.context.Device) { // the text has undone the prelude's macros
		kernel.Close()
	}
	r.flatKernels[name] = kernel
	return kernel, nil
}

func hasImages(k cl.Kernel, d cl.Device) bool {
	return slices.ContainsFunc(k.Describe(d).Args, func(arg cl.ArgInfo) bool { return strings.HasSuffix(arg.Type, "image2d_t") })
}

// Lowered reports whether the step's last launch ran with its images lowered to buffers.
func (r *Runner) Lowered(step int) bool { return r.flat[step].ran }

func loweringOn(d cl.Device) string {
	if !d.WorksInPlace() {
		return "off"
	}
	return strings.ToLower(os.Getenv(loweringVariable))
}
