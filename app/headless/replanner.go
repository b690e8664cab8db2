package headless

import (
	"fmt"
	"slices"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
)

// replanner brings the workspace to each frame, and makes a new plan whenever the frame's inputs or outputs call for one.
type replanner struct {
	engine    *engine.Engine
	workspace *workspace.Workspace
	options   encode.Options
	usage     *usageRecorder

	planned   planKey
	encodings []encode.Encoding // By output, for the current frame.
	data      []dataSource      // By output. It is nil for a picture of the pipeline.

	sources       []workspace.ResultSource // By output.
	sourcesInputs []plan.File              // The inputs for which sources was computed.
}

// planKey is everything that a plan depends on and that can differ between frames.
type planKey struct {
	inputs   []plan.File
	results  []workspace.ResultFormat
	animated bool // The task has more than one frame, so a transition moves.
}

func (k planKey) equal(other planKey) bool {
	return slices.Equal(k.inputs, other.inputs) && slices.Equal(k.results, other.results) && k.animated == other.animated
}

func newReplanner(job *Job, e *engine.Engine, w *workspace.Workspace, usage *usageRecorder) (p *replanner, err error) {
	outputs := len(job.Outputs) + len(job.Buffers)
	p = &replanner{
		engine:    e,
		workspace: w,
		options:   job.Options,
		usage:     usage,
		encodings: make([]encode.Encoding, outputs),
		data:      make([]dataSource, outputs),
	}
	if job.Measurement != nil {
		probe, err := newProbeSource(e, w, *job.Measurement, usage.report)
		if err != nil {
			return nil, err
		}
		for i := range job.Outputs {
			p.data[i] = probe
		}
	}
	for i, buffer := range job.Buffers {
		p.data[len(job.Outputs)+i], err = findBuffer(w, buffer.Name, string(buffer.File))
		if err != nil {
			return nil, workspace.UsageError{Err: err}
		}
	}
	e.GuardsOnlyWarn = job.Measurement != nil && len(job.Buffers) == 0 // A probe is how the user looks into such a write.
	e.NoFusion = len(p.snapshotSources()) > 0                          // A fused node has no launch of its own.
	return p, nil
}

func (p *replanner) snapshotSources() (sources []snapshotSource) {
	for _, data := range p.data {
		if source, ok := data.(snapshotSource); ok {
			sources = append(sources, source)
		}
	}
	return sources
}

func (p *replanner) update(frame *inputFrame) (err error) {
	e := p.engine
	t := frame.task
	if frame.first && e.Schedule != nil && t.fps != p.workspace.FPS {
		e.Schedule.InvalidateAll() // Results that depend on the time are out of date.
	}

	key := planKey{inputs: p.setFrame(frame), animated: t.length > 1}
	if p.sources == nil || !slices.Equal(key.inputs, p.sourcesInputs) {
		p.sources = p.workspace.ResultSources(len(t.outputs))
		p.sourcesInputs = key.inputs
	}
	key.results, err = p.chooseEncodings(t)
	if err != nil {
		return err
	}
	if isFirstPlan := e.Plan == nil; isFirstPlan || !key.equal(p.planned) {
		if err := p.makePlan(frame, key); err != nil {
			return err
		}
		p.usage.planMade(isFirstPlan)
	}

	if frame.first && t.lengthGuessed && slices.ContainsFunc(p.workspace.Chain(), (*workspace.Node).HasTransition) {
		t.warn(fmt.Sprintf("the transition is taken to last %d frames, up to the last of --frames; for a part of a longer one give --length", t.length))
	}
	return nil
}

// setFrame gives the workspace the frame's clock and pictures, and returns the planner's view of the inputs.
func (p *replanner) setFrame(frame *inputFrame) (inputs []plan.File) {
	w := p.workspace
	w.Frame = frame.number
	w.FPS = frame.task.fps
	w.Length = frame.task.length
	for i, picture := range frame.pictures {
		in := &w.Inputs[i]
		if picture != nil {
			in.Footage = frame.task.sources[i]
			in.Picture = picture
			in.Translucent = frame.translucent[i]
		}
		inputs = append(inputs, in.PlanFile())
	}
	return inputs
}

// chooseEncodings runs for every frame, since each picture of a sequence brings its own metadata and layers.
func (p *replanner) chooseEncodings(t *task) (results []workspace.ResultFormat, err error) {
	for n, o := range t.outputs {
		if p.data[n] != nil {
			results = append(results, p.data[n].planned())
			continue
		}
		encoding, err := encode.For(p.workspace, o.Name(0), p.sources[n], p.options)
		if err != nil {
			return nil, err
		}
		encoding = o.matchFirstFrame(encoding)
		p.encodings[n] = encoding
		t.warn(encoding.Note)
		results = append(results, encoding.ResultFormat)
	}
	return results, nil
}

func (p *replanner) makePlan(frame *inputFrame, key planKey) error {
	e := p.engine
	if err := e.Prepare(p.workspace, p.workspace.Size, key.results...); err != nil {
		return err
	}
	p.planned = key
	if e.StateIsBlank && !frame.first {
		return lostFeedbackError(frame.number)
	}

	for _, source := range p.snapshotSources() {
		launch, err := source.chooseLaunch(e)
		if err != nil {
			return err
		}
		isSame := func(other engine.Launch) bool { return other.Node == launch.Node && other.Number == launch.Number }
		if !slices.ContainsFunc(e.Captured, isSame) {
			e.Captured = append(e.Captured, launch)
		}
	}
	return nil
}

func lostFeedbackError(frame int) error {
	const advice = "give all frames one size and depth"
	return fmt.Errorf("frame %d differs in size or depth from those before it, so their feedback cannot go on; %s", frame, advice)
}
