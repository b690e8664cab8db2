package headless

import (
	"context"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
)

// boundEngine is the engine of a render, with the workspace that is bound on it.
type boundEngine struct {
	job       *Job
	workspace *workspace.Workspace
	engine    *engine.Engine // nil unless the device is open
	// mayWriteTrace is set once the name of the trace is known not to be that of an input.
	mayWriteTrace bool
}

// open opens the engine and binds the kernels, unless that has been done.
func (d *boundEngine) open(ctx context.Context) error {
	if d.engine != nil {
		return nil
	}
	tracer, err := engine.NewFileTracer(d.job.Trace)
	if err != nil {
		return err
	}
	route := d.job.Route
	route.Profile = route.Profile || tracer != nil
	e, err := engine.OpenHeadless(ctx, route)
	if err != nil {
		return err
	}
	d.engine = e
	e.Mode = engine.RenderMode
	e.Bridge.CL.CacheBinariesInChildren(ctx)

	w := d.workspace
	w.Shaders = e.ShaderPolicy(w.Shaders.API, d.job.Check || d.job.Measurement != nil)
	e.StartTracing(tracer)
	return w.Bind(workspace.BindOptions{Compile: e.Compile})
}

// close saves the trace and frees the engine, if it is open.
func (d *boundEngine) close() (err error) {
	if d.engine == nil {
		return nil
	}
	if d.mayWriteTrace {
		err = d.engine.SaveTrace()
	}
	d.engine.Close()
	d.engine = nil
	return err
}
