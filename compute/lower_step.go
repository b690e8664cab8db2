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
)

// loweringVariable is the environment variable that chooses the loweringMode: "off", "always", or anything else for auto.
const loweringVariable = "KERNELSCOPE_LOWER"

// loweringMode says when steps run lowered. The results are the same in every mode.
type loweringMode int

const (
	// loweringAuto runs a step as written until it has had enough work to repay the second build that lowering takes.
	loweringAuto loweringMode = iota
	loweringOff
	loweringAlways
)

// The thresholds of loweringAuto.
const (
	// minPixelsToLower is compared with the pixels of all of a step's launches, including the next launch.
	minPixelsToLower = 1 << 20
	// minPixelsToLowerLive is the threshold for a program that is being edited. Only finished launches count towards it,
	// so that the first picture after an edit never waits for a second build.
	minPixelsToLowerLive = 1 << 22
	// minTimeToLower is the running time after which a stage is lowered however small its pictures are.
	minTimeToLower = 300 * time.Millisecond
)

// stepState records which build of its kernel a step uses. The kernels in it belong to the runner's maps.
type stepState struct {
	pixels        int       // the pixels of all launches so far
	triedLowering bool      // lowering has been tried
	lowered       cl.Kernel // the lowered kernel; zero if there is none
	ranLowered    bool      // the last launch used the lowered kernel

	proof    boundsProof
	granules granuleSizes // nil until the step has been checked

	mayReadBorder bool
	opaqueBorder  cl.Kernel // the cached result of opaqueBorderKernel
}

type loweredKernelKey struct {
	kernelKey
	variant
}

// writeSink receives the pixels that lowered kernels write outside their images.
var writeSink [8]uint64

// encodeLoweredImage encodes an image as the struct kernelscope_flat of kernels.Lowered, reusing the memory of into.
func encodeLoweredImage(into []byte, m *Memory) []byte {
	const pixelBytes = 16
	order := binary.NativeEndian
	layout := m.layout
	pixels := uintptr(unsafe.Pointer(&m.hostMemory()[0]))
	alignedSink := (uintptr(unsafe.Pointer(&writeSink)) + pixelBytes) &^ (pixelBytes - 1)
	into = order.AppendUint64(into[:0], uint64(pixels))
	into = order.AppendUint64(into, uint64(alignedSink))
	for _, n := range [...]int{layout.Size.W, layout.Size.H, int(ImageFormat(layout.Format).Type), layout.UsedChannels} {
		into = order.AppendUint32(into, uint32(n))
	}
	return into
}

// isLowerable reports whether a layout is a 2D image, which a lowered kernel takes as plain memory.
func isLowerable(l plan.Layout) bool { return l.Storage == plan.Image && !l.Size.IsVolume() }

// variantFor returns the variant that a step's 2D images need, and the number of pixels in the largest of those images.
// The number is zero if the step has no such images, or if one of them cannot be lowered.
func variantFor(step *plan.Step, p *Program, memory []*Memory) (v variant, pixels int) {
	params := p.signatureOf(step.Kernel).Params
	if p.Lowered.Text == "" || len(params) != len(step.Args) {
		return v, 0
	}

	for n := range step.Args {
		arg := &step.Args[n]
		if arg.Source != plan.FromResource || memory[arg.Index].layout.Storage != plan.Image {
			continue
		}
		m := memory[arg.Index]
		if !isLowerable(m.layout) {
			if arg.Written() || m.layout.UsedChannels > 0 { // A lowered program neither writes a 3D image nor knows its border.
				return v, 0
			}
			continue
		}
		if m.hostMemory() == nil || m.layout.Format.Channels != 4 {
			return v, 0
		}
		pixels = max(pixels, m.layout.Size.Pixels())
		if params[n].Type.Access == "write_only" {
			v.written |= 1 << m.layout.Format.Type
		} else {
			v.read |= 1 << m.layout.Format.Type
		}
	}
	return v, pixels
}

// kernelFor returns the kernel for step i's next launch, and reports whether that kernel is lowered.
func (r *Runner) kernelFor(i int, memory []*Memory) (kernel cl.Kernel, lowered bool, err error) {
	step := &r.steps[i]
	state := &r.states[i]
	name := kernelKey{step.Node, step.Kernel}
	widenedBorder := state.mayReadBorder && readsWidened(step, memory)
	state.ranLowered = false

	if r.context.lowering != loweringOff {
		p := r.programs[step.Node]
		v, pixels := variantFor(step, p, memory)
		if pixels > 0 && !state.triedLowering && (widenedBorder || r.shouldLower(p, v, state.pixels, pixels)) {
			state.triedLowering = true
			state.lowered, err = r.lower(loweredKernelKey{name, v})
		}
		state.pixels += pixels
		state.ranLowered = pixels > 0 && state.lowered != (cl.Kernel{})
	}

	switch {
	case err != nil || state.ranLowered:
		return state.lowered, state.ranLowered, err
	case widenedBorder:
		kernel, err = r.opaqueBorderKernel(i, memory)
		return kernel, false, err
	}
	return r.kernels[name], false, nil
}

// shouldLower reports whether it is time to lower a step, given the pixels that it has done and those of its next launch.
func (r *Runner) shouldLower(p *Program, v variant, done, next int) bool {
	return r.context.lowering == loweringAlways ||
		done >= minPixelsToLowerLive ||
		p.cached && done+next >= minPixelsToLower ||
		r.runTime >= minTimeToLower ||
		p.lowered.has(v)
}

// lower returns a lowered kernel, or zero if the kernel cannot be lowered. The status page's clock is stopped for the build.
func (r *Runner) lower(name loweredKernelKey) (cl.Kernel, error) {
	if kernel, known := r.loweredKernels[name]; known {
		return kernel, nil
	}
	if err := r.context.Queue.Finish(); err != nil {
		return cl.Kernel{}, err
	}
	r.Status.SetClockRunning(false)

	p := r.programs[name.node]
	kernel, ok := r.context.loweredKernel(p, name.name, name.variant)
	if ok && hasImages(kernel, r.context.Device) { // the source has undefined the prelude's macros
		kernel.Close()
	}
	r.loweredKernels[name] = kernel
	return kernel, nil
}

func hasImages(k cl.Kernel, d cl.Device) bool {
	return slices.ContainsFunc(k.Describe(d).Args, func(arg cl.ArgInfo) bool { return strings.HasSuffix(arg.Type, "image2d_t") })
}

// Lowered reports whether the step's last launch ran with its images lowered to buffers.
func (r *Runner) Lowered(step int) bool { return r.states[step].ranLowered }

// LowerAtOnce makes each step that a long run would lower run lowered from its first launch. It is for timing two versions of a
// kernel, which might otherwise be lowered at different moments.
func (c *Context) LowerAtOnce() {
	if c.lowering == loweringAuto {
		c.lowering = loweringAlways
	}
}

// loweringModeFor returns the mode for a device. Only a device that works on the host's memory can run lowered kernels.
func loweringModeFor(d cl.Device) loweringMode {
	setting := strings.ToLower(os.Getenv(loweringVariable))
	switch {
	case !d.WorksInPlace() || setting == "off":
		return loweringOff
	case setting == "always":
		return loweringAlways
	}
	return loweringAuto
}
