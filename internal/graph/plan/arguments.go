package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

const (
	// listRoom is the least that a list takes, so that a radius a little too large reads zeros.
	listRoom = 4096
	// Local memory of no given size gets the device's, up to the first and less the second, which drivers keep.
	localCap, localSlack = 256 << 10, 1024
)

var clockSources = map[binding.Role]Source{binding.Frame: FromFrame, binding.Time: FromTime, binding.DT: FromDT, binding.Mouse: FromMouse}

// launch appends a kernel's step. memory has the resource of each picture or geometry argument.
func (p *planner) launch(v *vertex, pass binding.Pass, memory []int, domain pixel.Size, every int) error {
	step, err := p.step(v, pass, memory, domain)
	step.Every = every
	if err == nil {
		p.addStep(step)
	}
	return err
}

func (p *planner) step(v *vertex, pass binding.Pass, memory []int, domain pixel.Size) (Step, error) {
	step := Step{Node: v.index, Kernel: pass.Kernel.Name, Place: pass.Kernel.Place}
	t := p.task()
	if err := p.shape(&step, v, pass, domain); err != nil {
		return step, err
	}
	for i, arg := range pass.Args {
		size := domain
		owner := v
		if v.owners != nil {
			owner = v.owners[i]
		}
		if arg.Of != "" {
			size = p.layout(memory[pass.Kernel.Index(arg.Of)]).Size
		}
		constants := map[binding.Role]int{
			binding.Width: size.W, binding.Height: size.H, binding.Count: size.Pixels(), binding.Stride: size.W * arg.Index, binding.Channels: arg.Index,
		}
		param := pass.Kernel.Params[i]
		a := Arg{Index: memory[i], Type: param.Type, Name: param.Name, Fresh: arg.Role == binding.Output && arg.Past == nil && !param.Buffered}
		value, isConstant := constants[arg.Role]
		switch {
		case isConstant:
			a.Source = FromConstant
			a.Index = value
		case arg.Role == binding.Size:
			a.Source, a.Bytes = FromBytes, make([]byte, a.Type.Bytes())
			binding.Encode(a.Bytes, a.Type, []float64{float64(size.W), float64(size.H)})
		case arg.Role == binding.Setting:
			a.Source = FromControl
			a.Node = owner.index
			a.Index = arg.Index
		case arg.Role.Option():
			if err := p.option(&a, owner, arg.Index); err != nil {
				return step, err
			}
		case arg.Role.Geometry():
			t.Clocked = true
			t.Carried = true
			t.Kept = true
		case arg.Role == binding.DT && !v.impure: // feedback starts from the same frame again, so it needs the whole step
			a.Source = FromPeriod
		default:
			a.Source = clockSources[arg.Role]
		}
		t.Clocked = t.Clocked || a.Source == FromFrame || a.Source == FromTime
		t.Pointed = t.Pointed || a.Source == FromMouse
		step.Args = append(step.Args, a)
	}
	err := cmp.Or(p.shareLocal(&step, pass), p.checkReads(&step, pass))
	return step, err
}

func (p *planner) option(a *Arg, v *vertex, index int) error {
	o := v.Options[index]
	d := v.Data[index]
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
		name := v.memoryName(o.Param.Name)
		if _, made := p.state[name]; !made {
			layout := BytesLayout(max(len(d.Bytes), listRoom))
			if o.Param.Type.Image() {
				layout = Layout{Size: pixel.Size{W: d.Side, H: d.Side * d.Side}, Format: pixel.RGBA32F, Storage: Cube}
			}
			p.state[name] = p.add(Resource{Name: name, Life: List, Input: len(p.plan.Lists), Layout: layout})
			p.plan.Lists = append(p.plan.Lists, slices.Concat(d.Bytes, make([]byte, layout.Bytes()-len(d.Bytes))))
		}
		a.Index = p.state[name]
	}
	return nil
}

// shareLocal divides what local memory is left among the pointers that have no size.
func (p *planner) shareLocal(step *Step, pass binding.Pass) error {
	k := pass.Kernel
	total := k.LocalBytes
	sum := fmt.Sprintf("%d in its body", k.LocalBytes)
	var open []*Arg
	for i := range step.Args {
		if a := &step.Args[i]; a.Source == FromLocal && a.Index == 0 {
			open = append(open, a)
		} else if a.Source == FromLocal {
			total = total + a.Index
			sum = sum + fmt.Sprintf(" + %d for %s", a.Index, k.Params[i].Name)
		}
	}
	const alignment = 128
	for _, a := range open {
		a.Index = max(min(p.Device.LocalBytes-total-localSlack, localCap)/len(open)/alignment*alignment, alignment)
	}
	if total > p.Device.LocalBytes {
		return fmt.Errorf("%s: %s takes %s = %d bytes of local memory, and %s has %d; a size from --set counts elements unless it ends in b",
			k.Place, k.Name, sum, total, p.Device.Name, p.Device.LocalBytes)
	}
	return nil
}

// checkReads refuses constant memory past the device's, and a linear sampler with nothing that it could filter.
func (p *planner) checkReads(step *Step, pass binding.Pass) error {
	floats := false
	integers := false
	for i, a := range step.Args {
		param := pass.Kernel.Params[i]
		if a.Type.Space == "constant" && p.layout(a.Index).Bytes() > p.Device.ConstantBytes {
			return fmt.Errorf("%s: %s takes %d bytes, and %s has %d of constant memory; declare it global const",
				param.Place, param.Name, p.layout(a.Index).Bytes(), p.Device.Name, p.Device.ConstantBytes)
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
