package app

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/kernels"
	"example.com/kernelscope/render"
)

// device is every handle that a workspace needs: the bridge, the built programs and the engine.
type device struct {
	engine
	gl         *render.Context
	programs   map[*source.Source]*compute.Program
	converters map[plan.Conversion]*source.Source
	live       bool // controls may change between frames
}

func openDevice(ctx context.Context, gl *render.Context, o interop.Options) (*device, error) {
	bridge, err := interop.Open(ctx, gl, o, probe)
	if err != nil {
		return nil, err
	}
	return &device{
		engine: engine{bridge: bridge, painter: render.NewPainter()}, gl: gl,
		programs: map[*source.Source]*compute.Program{}, converters: map[plan.Conversion]*source.Source{},
	}, nil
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

// bindAll builds and binds a new workspace's kernels.
func (d *device) bindAll(w *Workspace) error {
	return w.bindAll(func(src *source.Source) ([]signature.Kernel, error) {
		p, err := d.program(src)
		if err != nil {
			return nil, err
		}
		return p.Kernels, nil
	})
}

func (d *device) converter(c plan.Conversion) (*compute.Program, error) {
	if d.converters[c] == nil {
		d.converters[c] = source.FromText("the converter", kernels.Converter+c.Text())
	}
	return d.program(d.converters[c])
}

// prepare plans the workspace, with one result for each format, and readies the engine. If it fails, the engine is as it was.
func (d *device) prepare(w *Workspace, inputs []Input, size pixel.Size, results ...pixel.Format) error {
	chain := w.chain()
	request, err := w.request(chain, inputs, size, results)
	if err != nil {
		return err
	}
	request.Device, request.Live = d.bridge.CL.Limits(), d.live
	p, err := plan.Make(request)
	if err != nil {
		return err
	}
	err = d.load(p, inputs, func(node int) (*compute.Program, error) {
		if node <= plan.Converter {
			return d.converter(p.Conversions[plan.Converter-node])
		}
		return d.program(chain[node].source)
	})
	if err == nil {
		used := slices.Collect(maps.Values(d.converters))
		d.dropPrograms(func(src *source.Source) bool {
			return !slices.Contains(used, src) && !slices.ContainsFunc(chain, func(n *Node) bool { return n.source == src })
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
