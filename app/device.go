package app

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/kernels"
	"example.com/kernelscope/render"
)

var converterSource = source.FromText("the converter", kernels.Converter)

// device is every handle that a workspace needs: the bridge, the built programs and the engine.
type device struct {
	engine
	gl       *render.Context
	programs map[*source.Source]*compute.Program
}

func openDevice(ctx context.Context, gl *render.Context, o interop.Options) (*device, error) {
	bridge, err := interop.Open(ctx, gl, o, probe)
	if err != nil {
		return nil, err
	}
	return &device{engine: engine{bridge: bridge, painter: render.NewPainter()}, gl: gl, programs: map[*source.Source]*compute.Program{}}, nil
}

// openHeadless opens a device with a GL context of its own. That is EGL's, unless a forced route needs a hidden window.
func openHeadless(ctx context.Context, o interop.Options) (*device, error) {
	d, err := openHidden(ctx, render.EGL, o)
	if o.Route != interop.Share || !errors.Is(err, interop.ErrRoute) || os.Getenv("DISPLAY") == "" || ctx.Err() != nil {
		return d, err
	}
	d, glxErr := openHidden(ctx, render.GLX, o)
	if glxErr != nil && !errors.Is(glxErr, interop.ErrRoute) {
		return nil, errors.Join(err, glxErr)
	}
	return d, glxErr
}

func openHidden(ctx context.Context, binding render.Binding, o interop.Options) (*device, error) {
	gl, err := openGL(binding)
	if err != nil {
		return nil, err
	}
	d, err := openDevice(ctx, gl, o)
	if err != nil {
		gl.Close()
	}
	return d, err
}

// program builds the source on first use.
func (d *device) program(src *source.Source) (p *compute.Program, err error) {
	if p = d.programs[src]; p == nil {
		if p, err = d.bridge.CL.Build(src); err == nil {
			d.programs[src] = p
		}
	}
	return p, err
}

// bindAll builds and binds a new workspace's kernels, and then applies its settings.
func (d *device) bindAll(w *Workspace) error {
	for _, n := range w.Nodes {
		p, err := d.program(n.source)
		if err != nil {
			return err
		}
		kernel, err := binding.Bind(n.source.Name(), p.Kernels, n.entry)
		if err != nil {
			return err
		}
		n.bind(kernel)
	}
	for _, setting := range w.settings {
		if err := w.set(setting); err != nil {
			return err
		}
	}
	w.settings = nil
	return nil
}

// prepare plans the workspace and readies the engine. If it fails, the engine is as it was.
func (d *device) prepare(w *Workspace, inputs []Input, size pixel.Size, result pixel.Format) error {
	chain := w.chain()
	request := plan.Request{Size: size, Format: w.format, Result: result, Device: d.bridge.CL.Limits()}
	for _, in := range inputs {
		request.Inputs = append(request.Inputs, plan.Layout{Size: in.picture.Size, Format: in.picture.Format})
	}
	for _, n := range chain {
		request.Nodes = append(request.Nodes, plan.Node{Node: n.Kernel, ID: n.id})
	}
	p, err := plan.Make(request)
	if err != nil {
		return err
	}
	err = d.load(p, inputs, func(node int) (*compute.Program, error) {
		if node == plan.Converter {
			return d.program(converterSource)
		}
		return d.program(chain[node].source)
	})
	if err == nil {
		d.dropPrograms(func(src *source.Source) bool {
			return src != converterSource && !slices.ContainsFunc(chain, func(n *Node) bool { return n.source == src })
		})
	}
	return err
}

func (d *device) dropPrograms(unused func(*source.Source) bool) {
	maps.DeleteFunc(d.programs, func(src *source.Source, p *compute.Program) bool {
		if !unused(src) {
			return false
		}
		p.Close()
		return true
	})
}

func (d *device) close() {
	if d.lost {
		return
	}
	d.unload()
	d.dropPrograms(func(*source.Source) bool { return true })
	d.bridge.Close()
	d.painter.Close()
	d.gl.Close()
}
