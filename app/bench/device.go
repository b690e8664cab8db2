package bench

import (
	"cmp"
	"context"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
)

// benchDevice is the GL context and the OpenCL device on which all of a job's pipelines run.
type benchDevice struct {
	job      Job
	owner    *engine.Engine // It owns the context and the bridge, and runs nothing.
	patterns map[patternKey]*pixel.Image
}

type patternKey struct {
	size   pixel.Size
	format pixel.Format
	input  int
}

func openDevice(ctx context.Context, job Job) (*benchDevice, error) {
	job.Route.Profile = true
	owner, err := engine.OpenHeadless(ctx, job.Route)
	if err != nil {
		return nil, err
	}
	return &benchDevice{job: job, owner: owner, patterns: map[patternKey]*pixel.Image{}}, nil
}

func (d *benchDevice) close() { d.owner.Close() }

// loadWorkspace reads a pipeline's files, and needs no device.
func (job Job) loadWorkspace(ctx context.Context, pipeline workspace.Pipeline) (*workspace.Workspace, error) {
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: pipeline})
	if err != nil {
		return nil, err
	}
	w.FPS = cmp.Or(w.FPS, workspace.DefaultFPS)
	return w, cmp.Or(job.Route.Prepare(), w.ReadInputs(ctx, nil))
}

// bind builds a workspace's kernels in an engine of their own.
func (d *benchDevice) bind(ctx context.Context, w *workspace.Workspace) (*pipelineRun, error) {
	e := engine.New(d.owner.Bridge, d.owner.GL)
	run := &pipelineRun{device: d, engine: e, workspace: w, activity: "a kernel"}
	e.Mode.Wait = engine.WaitInline
	e.Mode.LightGuards = compute.LightAtOnce
	e.OnFinding = func(f kernelcheck.Finding) { run.findings = kernelcheck.Add(run.findings, f) }
	e.Tracer = engine.NewTracer(e.GL, engine.TracedRun{})
	e.Tracer.OnEvent = run.record

	if err := d.bindWithStills(ctx, w, e); err != nil {
		run.close()
		return nil, err
	}
	return run, nil
}

// bindWithStills binds the workspace with patterns if it has no inputs. A video stands still at its first frame.
func (d *benchDevice) bindWithStills(ctx context.Context, w *workspace.Workspace, e *engine.Engine) error {
	w.Shaders = e.ShaderPolicy(w.Shaders.API, false)
	options := workspace.BindOptions{Compile: e.Compile}
	if len(w.Inputs) == 0 {
		options.Placeholder = func(input int) *pixel.Image {
			return d.pattern(patternKey{cmp.Or(w.Size, workspace.DefaultSize), w.Format, input})
		}
	}
	if err := w.Bind(options); err != nil {
		return err
	}

	w.UpdateClamping()
	w.UpdateVolumes()
	for i := range w.Inputs {
		in := &w.Inputs[i]
		in.Moves = false
		if in.Frame != workspace.NoFrame {
			continue
		}
		if err := in.ReadFirstFrame(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *benchDevice) pattern(key patternKey) *pixel.Image {
	if d.patterns[key] == nil {
		d.patterns[key] = opaquePattern(key.size, key.format, key.input)
	}
	return d.patterns[key]
}
