package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Program is a compiled OpenCL C program.
type Program struct {
	bridge  *Bridge
	text    string
	built   *compute.Program
	answers map[parameterQuery]bool
	kernels map[string]kernel // nil once closed
}

type kernel struct {
	signature.Kernel
	cl cl.Kernel
}

// Build compiles OpenCL C. A compile error quotes the line at fault.
func (b *Bridge) Build(text string) (*Program, error) {
	p := &Program{bridge: b, text: text, answers: map[parameterQuery]bool{}, kernels: map[string]kernel{}}
	err := b.do("build", func() (err error) {
		p.built, err = b.inner.CL.Compile(source.ForDriver("source", text))
		if err != nil {
			return err
		}
		made, err := p.built.NewKernels()
		if err != nil {
			p.built.Close()
			return err
		}
		for i, k := range p.built.Kernels {
			p.kernels[k.Name] = kernel{k, made[i]}
		}
		b.programs = append(b.programs, p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Run queues a kernel over exactly width x height work-items, and does not wait for it. For one dimension, pass a
// height of 1. The driver chooses the work-group size, unless the kernel has reqd_work_group_size. Pass one argument
// for each parameter:
//
//	image2d_t, global or constant pointer   an *Object, acquired if it is shared
//	local pointer                           a Local
//	scalar                                  any Go number that fits; no fraction for an integer
//	vector                                  an array or slice of those
//	struct                                  a struct of the same size, with its padding written out
func (p *Program) Run(name string, width, height int, args ...any) error {
	return p.bridge.do("run "+name, func() error {
		k, found := p.kernels[name]
		group := k.RequiredGroup
		switch {
		case p.kernels == nil:
			return fmt.Errorf("its program %w", ErrClosed)
		case !found:
			return fmt.Errorf("the program has no such kernel, only %q", slices.Sorted(maps.Keys(p.kernels)))
		case width < 1 || height < 1:
			return fmt.Errorf("the size %dx%d is empty; both sides must be at least 1", width, height)
		case group[0] > 0 && (width%group[0] != 0 || height%group[1] != 0):
			return fmt.Errorf("the size %dx%d is no multiple of its reqd_work_group_size, %dx%d",
				width, height, group[0], group[1])
		case k.Params == nil && len(args) > 0 && k.cl.Describe(p.bridge.inner.CL.Device).ArgCount > 0:
			return errors.New("the driver does not describe its parameters")
		case len(args) != len(k.Params):
			return fmt.Errorf("it takes %d arguments, not %d", len(k.Params), len(args))
		}

		local := k.LocalBytes
		for i, param := range k.Params {
			if err := p.setArgument(k, i, args); err != nil {
				return fmt.Errorf("argument %d (%v %s): %w", i, param.Type, param.Name, err)
			}
			if bytes, ok := args[i].(Local); ok && param.Type.Space == "local" {
				local += int(bytes)
			}
		}
		if device := p.bridge.inner.CL.Device; local > device.LocalBytes {
			return fmt.Errorf("it takes %d bytes of local memory in all, and %s has %d",
				local, device.Name, device.LocalBytes)
		}

		queue := p.bridge.inner.CL.Queue
		dims := min(height, 2)
		launchErr := queue.Launch(k.cl, dims, [2]int{width, height}, group, nil)
		flushErr := queue.Flush()
		return compute.ExplainFault(cmp.Or(launchErr, flushErr))
	})
}

// Close frees the program once its queued kernels have run. Closing twice is harmless.
func (p *Program) Close() error {
	if p.bridge.closed.Load() || p.kernels == nil {
		return nil
	}
	return p.bridge.do("close a program", func() error {
		p.close()
		return nil
	})
}

func (p *Program) close() {
	for _, k := range p.kernels {
		k.cl.Close()
	}
	p.built.Close()
	p.kernels = nil
	p.bridge.programs = slices.DeleteFunc(p.bridge.programs, func(other *Program) bool { return other == p })
}
