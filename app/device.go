package app

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// device is every handle that a workspace needs: the bridge, the built programs and the engine.
type device struct {
	engine
	programs   map[*source.Source]*compute.Program
	converters map[plan.Conversion]*source.Source
	chain      []*Node         // of the plan
	labels     []string        // of the chain
	running    []*binding.Node // by place in it
	unfusable  []*source.Source
	lead       resultSource     // of the first result
	space      colorspace.Space // of the kernels' values in that result

	build  func(*source.Source) (*compute.Program, error)
	revise func(n *Node, size pixel.Size) *source.Source // gives what runs in place of a node's source; may be nil
}

func openDevice(ctx context.Context, gl *render.Context, o interop.Options) (*device, error) {
	bridge, err := interop.Open(ctx, gl, o, probe)
	if err != nil {
		return nil, err
	}
	return newDevice(bridge, gl), nil
}

func newDevice(bridge *interop.Bridge, gl *render.Context) *device {
	return &device{
		engine: engine{gl: gl, bridge: bridge, painter: render.NewPainter()}, build: bridge.CL.Build,
		programs: map[*source.Source]*compute.Program{}, converters: map[plan.Conversion]*source.Source{},
	}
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
	p = d.programs[src]
	if p == nil {
		p, err = d.build(src)
		if err == nil {
			d.programs[src] = p
		}
	}
	return p, err
}

// bindAll builds and binds a new workspace's kernels.
func (d *device) bindAll(w *Workspace) error {
	return w.bindAll(func(src *source.Source) ([]signature.Kernel, error) {
		if src.Language == source.GLSL {
			return d.reflect(src)
		}
		p, err := d.program(src)
		if err != nil {
			return nil, err
		}
		return p.Kernels, nil
	})
}

// sourcesOf lists what the plan's steps run.
func (d *device) sourcesOf(p *plan.Plan, chain []*Node) map[int]*source.Source {
	sources := map[int]*source.Source{}
	for i, c := range p.Conversions {
		if d.converters[c] == nil {
			d.converters[c] = compute.Converter(c)
		}
		sources[plan.Converter-i] = d.converters[c]
	}
	for i, n := range chain {
		sources[i] = n.source
		if d.revise != nil {
			sources[i] = d.revise(n, p.Sizes[i])
		}
	}
	for _, f := range p.Fusions {
		sources[f.Node()] = d.fusedSource(f, chain)
	}
	return sources
}

// prepare is prepareFor with one result, which goes to no file.
func (d *device) prepare(w *Workspace, inputs []Input, size pixel.Size, format pixel.Format) error {
	return d.prepareFor(w, inputs, size, w.plainResultFormat(format))
}

// prepareFor plans the workspace, and readies the engine. If it fails, the engine is as it was.
func (d *device) prepareFor(w *Workspace, inputs []Input, size pixel.Size, results ...resultFormat) error {
	chain := w.chain()
	request, err := w.request(chain, inputs, size, results)
	if err != nil {
		return err
	}
	defaultAlphaWeights(chain, &request)
	request.Device = d.bridge.CL.Limits()
	request.Live = d.live
	request.Checked = d.found != nil
	if d.bridge.CL.Device.CPU { // PoCL knows nothing of containers
		request.Device.Memory = min(request.Device.Memory, hostBytes())
	}
	p, err := d.makePlan(request, chain)
	if err != nil {
		return err
	}
	sources := d.sourcesOf(p, chain)
	if err := d.buildShaders(p, sources); err != nil {
		return err
	}
	if err := d.load(p, inputs, func(node int) (*compute.Program, error) { return d.program(sources[node]) }); err != nil {
		if d.unfuse(p, sources) {
			return d.prepareFor(w, inputs, size, results...)
		}
		return err
	}
	d.sources, d.chain, d.lead = sources, chain, sourceOfResult(&request, request.Targets[0].Wire)
	d.space = request.SpaceOf(request.Targets[0].Wire)
	d.labels = nil
	d.running = nil
	for _, n := range chain {
		d.labels, d.running = append(d.labels, n.label()), append(d.running, n.running())
	}
	used := slices.AppendSeq(slices.Collect(maps.Values(d.converters)), maps.Values(sources))
	for _, n := range chain {
		used = append(used, n.source)
	}
	d.dropPrograms(func(src *source.Source) bool { return !slices.Contains(used, src) })
	return nil
}

// overtaken reports whether a control has crossed the edge of a shortcut since the plan was made.
func (d *device) overtaken() bool {
	return !slices.EqualFunc(d.chain, d.running, func(n *Node, planned *binding.Node) bool { return n.running() == planned })
}

func everyProgram(*source.Source) bool { return true }

func (d *device) dropPrograms(unused func(*source.Source) bool) {
	d.dropShaders(unused)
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
	d.dropPrograms(everyProgram)
	d.bridge.Close()
	d.painter.Close()
	d.gl.Close()
}
