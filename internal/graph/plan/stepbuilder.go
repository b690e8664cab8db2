package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

const (
	// minListBytes is the smallest allocation for a list, so that a kernel without guards reads zeros if its radius is a little
	// too large.
	minListBytes = 4096

	// Local memory whose size the user has not given gets what the device has, less reservedLocalBytes, which drivers
	// keep for themselves, and at most maxDefaultLocalBytes.
	maxDefaultLocalBytes = 256 << 10
	reservedLocalBytes   = 1024
)

var clockSources = map[binding.Role]Source{
	binding.Frame: FromFrame, binding.Time: FromTime, binding.DT: FromDT, binding.Mouse: FromMouse, binding.Drag: FromDrag,
}

// stepBuilder turns a bound pass into a Step: it chooses the launch size, says where each argument's value comes
// from, and checks both against the device's limits.
type stepBuilder struct {
	device   Device
	alloc    *allocator
	warnings *warnings
}

// build returns the step that launches a pass over the domain. argResources holds the resource of each picture or
// geometry argument. It also notes in the task whether the launch depends on the clock, the mouse or earlier frames.
func (b stepBuilder) build(t *Task, node *resolvedNode, pass binding.Pass, argResources []int, domain pixel.Size) (Step, error) {
	step := Step{Node: node.index, Kernel: pass.Kernel.Name, Place: pass.Kernel.Place, Domain: domain, Tile: pass.Tile}
	if err := b.setLaunchSize(&step, node, pass, domain); err != nil {
		return step, err
	}

	for i, arg := range pass.Args {
		size := domain
		owner := node
		if owners := node.owners[pass.Kernel.Name]; owners != nil {
			owner = owners[i]
		}
		if arg.Of != "" && arg.Role != binding.ByteCount {
			size = b.alloc.layout(argResources[pass.Kernel.Index(arg.Of)]).Size
		}
		depth := size.Slices()
		if arg.Of == "" { // A kernel that makes a picture of a volume gets that volume's depth.
			depth = max(owner.depth, 1)
		}
		constants := map[binding.Role]int{
			binding.Width: size.W, binding.Height: size.H, binding.Count: size.Pixels(), binding.Stride: size.W * arg.Index, binding.Channels: arg.Index,
			binding.Depth: depth, binding.TriangleCount: pass.Scene.TriangleCount(), binding.White: cmp.Or(owner.white, math.MaxUint8), binding.Round: owner.Round,
		}

		param := pass.Kernel.Params[i]
		a := Arg{Index: argResources[i], Type: param.Type, Name: param.Name, IsList: arg.Role == binding.List, Uninitialized: arg.Role == binding.Output && arg.Previous == nil && !param.Buffered}
		a.PerPixel = arg.Role == binding.Scratch && arg.Grid == pixel.Size{}
		value, isConstant := constants[arg.Role]
		numbers := sizeNumbers(arg.Role, size)
		if arg.Role == binding.Size && param.Type.Width > 2 && !pass.Kernel.FromShader {
			numbers = append(numbers, float64(depth))
		}
		switch {
		case isConstant:
			a.Source = FromConstant
			a.Index = value
		case arg.Role == binding.FeedsShader:
			a.Source = FromConstant
			a.Index = 0
			if owner.feedsShader {
				a.Index = 1
			}
		case arg.Role == binding.ByteCount:
			a.Source = FromConstant
			a.Index = b.usedBytes(owner, pass, argResources, pass.Kernel.Index(arg.Of))
		case arg.Role == binding.PictureFile: // This option's resource is in argResources.
		case numbers != nil:
			a.Source = FromBytes
			a.Bytes = make([]byte, a.Type.Bytes())
			binding.Encode(a.Bytes, a.Type, numbers)
		case arg.Role == binding.Fields:
			a.Source = FromFields
			a.Index = param.Bytes
		case arg.Role == binding.Setting:
			a.Source = FromControl
			a.Node = owner.index
			a.Index = arg.Index
		case arg.Role.Option():
			if err := b.setOption(&a, param, owner, arg.Index); err != nil {
				return step, err
			}
		case arg.Role.Geometry():
			t.UsesClock = true
			t.NeededByLaterFrames = true
			t.ChangesState = true
			t.Kept = true
		case arg.Role == binding.DT && !node.hasState: // Feedback restarts from the same frame, so it needs the whole time step.
			a.Source = FromPeriod
		default:
			a.Source = clockSources[arg.Role]
		}
		t.UsesClock = t.UsesClock || a.Source == FromFrame || a.Source == FromTime
		t.UsesMouse = t.UsesMouse || a.Source == FromMouse || a.Source == FromDrag
		if arg.Field == nil {
			step.Args = append(step.Args, a)
			continue
		}
		a.Offset = arg.Field.Offset
		whole := &step.Args[arg.Field.Struct]
		whole.Fields = append(whole.Fields, a)
	}

	b.storeStructs(&step, node)
	err := cmp.Or(b.shareLocal(&step, pass), b.checkReads(&step, pass))
	return step, err
}

// usedBytes returns the size of the buffer that one of a pass's arguments gets, without any padding at its end.
func (b stepBuilder) usedBytes(node *resolvedNode, pass binding.Pass, argResources []int, buffer int) int {
	if arg := pass.Args[buffer]; arg.Role.Option() {
		return len(node.Data[arg.Index].Bytes)
	}
	return b.alloc.layout(argResources[buffer]).UsedBytes()
}

// storeStructs turns each struct that the kernel takes by a pointer into a list, with the controls' present values.
func (b stepBuilder) storeStructs(step *Step, node *resolvedNode) {
	for i := range step.Args {
		a := &step.Args[i]
		if a.Source != FromFields || !a.Type.Pointer {
			continue
		}
		values := Values{Controls: make([][][]float64, node.index+1)}
		values.Controls[node.index] = node.Values
		bytes := values.Encode(a, nil)
		a.Source = FromResource
		a.Index = b.alloc.addList(node.memoryName(a.Name), BytesLayout(len(bytes)), bytes)
		a.Fields = nil
	}
}

// sizeNumbers returns the value of a role that gives a size as a vector or as a fraction, and nil for other roles.
func sizeNumbers(role binding.Role, size pixel.Size) []float64 {
	width := float64(size.W)
	height := float64(size.H)
	switch role {
	case binding.Size:
		return []float64{width, height}
	case binding.InverseSize:
		return []float64{1 / width, 1 / height}
	case binding.InverseWidth:
		return []float64{1 / width}
	case binding.InverseHeight:
		return []float64{1 / height}
	default:
		return nil
	}
}

// setOption fills in an argument that takes one of the node's options: a sampler, local memory, a struct or a list.
func (b stepBuilder) setOption(a *Arg, param signature.Param, node *resolvedNode, index int) error {
	o := node.Options[index]
	d := node.Data[index]
	switch {
	case o.Role == binding.Sampler:
		a.Source = FromSampler
		a.Sampling = d.Sampling
	case o.Role == binding.Local:
		a.Source = FromLocal
		a.Index = d.Count
	case d.Bytes == nil:
		return o.Missing()
	case o.Role == binding.Struct:
		a.Source = FromBytes
		a.Bytes = d.Bytes
	default:
		if err := binding.CheckLength(param, d); err != nil {
			return err
		}
		name := node.memoryName(o.Param.Name)
		if _, made := b.alloc.named[name]; !made {
			layout := BytesLayout(max(len(d.Bytes), minListBytes))
			if o.Param.Type.Image() {
				layout = Layout{Size: pixel.Size{W: d.Side, H: d.Side, D: d.Side}, Format: pixel.RGBA32F}
			}
			padded := slices.Concat(d.Bytes, make([]byte, layout.Bytes()-len(d.Bytes)))
			b.alloc.named[name] = b.alloc.addList(name, layout, padded)
		}
		a.Index = b.alloc.named[name]
		if a.IsList {
			a.ListBytes = len(d.Bytes)
		}
	}
	return nil
}

// shareLocal divides the remaining local memory among the local pointers that were given no size.
func (b stepBuilder) shareLocal(step *Step, pass binding.Pass) error {
	k := pass.Kernel
	total := k.LocalBytes
	sum := fmt.Sprintf("%d in its body", k.LocalBytes)
	var unsized []*Arg
	for i := range step.Args {
		if a := &step.Args[i]; a.Source == FromLocal && a.Index == 0 {
			unsized = append(unsized, a)
		} else if a.Source == FromLocal {
			total += a.Index
			sum += fmt.Sprintf(" + %d for %s", a.Index, k.Params[i].Name)
		}
	}

	const alignment = 128
	for _, a := range unsized {
		available := min(b.device.LocalBytes-total-reservedLocalBytes, maxDefaultLocalBytes)
		a.Index = max(available/len(unsized)/alignment*alignment, alignment)
	}
	if total > b.device.LocalBytes {
		return fmt.Errorf("%s: %s takes %s = %d bytes of local memory, and %s has %d; a size from --set counts elements unless it ends in b",
			k.Place, k.Name, sum, total, b.device.Name, b.device.LocalBytes)
	}
	return nil
}

// checkReads refuses a constant buffer that is larger than the device allows, and a linear sampler in a kernel that
// reads only integer images.
func (b stepBuilder) checkReads(step *Step, pass binding.Pass) error {
	floats := false
	integers := false
	for i, a := range step.Args {
		param := pass.Kernel.Params[i]
		if a.Type.Space == "constant" && b.alloc.layout(a.Index).Bytes() > b.device.ConstantBytes {
			return fmt.Errorf("%s: %s takes %d bytes, and %s has %d of constant memory; declare it global const",
				param.Place, param.Name, b.alloc.layout(a.Index).Bytes(), b.device.Name, b.device.ConstantBytes)
		}
		if a.Type.Access == "read_only" {
			floats = floats || param.Texel == "f"
			integers = integers || param.Texel != "f"
		}
	}

	if i := slices.IndexFunc(step.Args, func(a Arg) bool { return a.Sampling.Linear }); i >= 0 && integers && !floats {
		return fmt.Errorf("%s: %s is linear, and OpenCL does not filter integer images; use nearest, or read_imagef", pass.Kernel.Params[i].Place, pass.Kernel.Params[i].Name)
	}
	return nil
}
