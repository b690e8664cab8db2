package headless

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
)

// maxStagedFrames is how many frames may be in staging buffers, or on their way there, while one frame is on the device.
const maxStagedFrames = 3

// frameRunner takes decoded frames through the engine. Other goroutines copy the pixels to and from staging buffers, so that
// the GL thread only issues commands.
type frameRunner struct {
	state     *jobState
	engine    *engine.Engine
	workspace *workspace.Workspace
	writer    *resultWriter
	planner   *replanner
	usage     *usageRecorder

	uploads, readbacks *stagingPool
	staged             []*inputFrame
	readingBack        []result // The results of the last frame, which are still on their way from the device.

	zeroCopy *zeroCopy // nil unless the kernels work directly in the decoders' and encoders' memory
}

func newFrameRunner(state *jobState, e *engine.Engine, w *workspace.Workspace, writer *resultWriter, report *Report) (*frameRunner, error) {
	job := state.job
	report.Info = e.Bridge.Info()
	usage := newUsageRecorder(state, e, w, report)
	planner, err := newReplanner(job, e, w, usage)
	if err != nil {
		return nil, err
	}

	r := &frameRunner{
		state:     state,
		engine:    e,
		workspace: w,
		writer:    writer,
		planner:   planner,
		usage:     usage,
		uploads:   newStagingPool((maxStagedFrames + 1) * max(len(w.Inputs), 1)),
		readbacks: newStagingPool(4 * (len(job.Outputs) + len(job.Buffers))),
	}
	// A forced copy route must really copy.
	if e.Bridge.InPlace() && job.Route.Route != interop.Copy {
		r.zeroCopy = &zeroCopy{state: state, engine: e, workspace: w, inputs: make([]*pixel.Image, len(w.Inputs))}
		state.budget.shrinkForCPU()
	}
	report.Direct = r.zeroCopy != nil
	return r, nil
}

// runAll runs frames until the channel is closed. It returns an error only if the whole job must stop.
func (r *frameRunner) runAll(ctx context.Context, frames <-chan *inputFrame) error {
	var frame *inputFrame
	for r.stageAhead(ctx, frames) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		frame = r.staged[0]
		r.staged = r.staged[1:]

		err := r.runFrame(ctx, frame)
		if r.engine.Lost || r.losesEarlierFrames(frame, err) {
			return r.state.kernelCrashed(frame.number, err)
		}
		if _, isUsage := errors.AsType[workspace.UsageError](err); isUsage {
			return err
		}
		frame.task.fail(frame.number, err)
		if frame.last {
			r.readingBack = append(r.readingBack, result{frame: frame})
		}
	}

	if frame != nil && !frame.task.failed() && ctx.Err() == nil {
		frame.task.blank.checkForNaN(r.engine, r.workspace)
	}
	return nil
}

// losesEarlierFrames reports whether a guard has failed a frame in the middle of a video or an animation. That is handled as the
// crash that the guard has prevented, so that the frames before it are kept in a partial file.
func (r *frameRunner) losesEarlierFrames(frame *inputFrame, err error) bool {
	_, caught := errors.AsType[compute.GuardError](err)
	takesAllFrames := func(o *output) bool { return o.takes == allFramesInOne }
	return caught && r.state.log != nil && frame.number > frame.task.frames.First && slices.ContainsFunc(frame.task.outputs, takesAllFrames)
}

// stageAhead starts to stage the frames that are ready, and reports whether there is a frame to run. It waits for the decoders
// only when it has no frame at all.
func (r *frameRunner) stageAhead(ctx context.Context, frames <-chan *inputFrame) bool {
	for len(r.staged) < maxStagedFrames {
		var next *inputFrame
		select {
		case next = <-frames:
		default:
		}
		if next == nil && len(r.staged) == 0 {
			// The decoders may be waiting for the budget that the last results hold.
			r.handOverResults(ctx)
			next = <-frames
		}
		if next == nil {
			break
		}
		r.staged = append(r.staged, next)
		next.task.fail(next.number, r.stage(next))
	}
	return len(r.staged) > 0
}

// stage copies a frame's moving pictures into staging buffers, on other goroutines.
func (r *frameRunner) stage(frame *inputFrame) (err error) {
	frame.uploads = make([]*stagingBuffer, len(frame.pictures))
	for i, picture := range frame.pictures {
		if picture == nil || !r.workspace.Inputs[i].Moves || r.zeroCopy != nil {
			continue
		}
		frame.uploads[i], err = r.uploads.acquire(len(picture.Pix))
		if err != nil {
			return err
		}
		frame.staging.Go(func() {
			copy(frame.uploads[i].Bytes, picture.Pix)
			r.state.pool.Put(picture)
		})
	}
	return nil
}

func (r *frameRunner) releaseFrame(frame *inputFrame) {
	frame.staging.Wait()
	for _, buffer := range frame.uploads {
		if buffer != nil {
			buffer.release()
		}
	}
	frame.release(r.state.budget)
}

func (r *frameRunner) runFrame(ctx context.Context, frame *inputFrame) error {
	frame.staging.Wait()
	defer r.releaseFrame(frame)
	e := r.engine
	t := frame.task
	if !t.reaches(frame.number) {
		return nil
	}

	e.StatusPage.BeginFrame(frame.number) // The compiler may crash while the plan is made.
	if frame.first {
		r.state.log.add(logRecord{Task: t.index, Began: true})
	}
	if err := r.planner.update(frame); err != nil {
		return err
	}
	e.Tracer.BeginFrame(frame.number)
	if err := r.upload(frame); err != nil {
		return err
	}

	// A frame that is not written runs only to carry the state forward.
	goal := plan.Show
	if !t.writesAny(frame.number) {
		goal = plan.Advance
	}
	direct := r.zeroCopy.attachResults(frame)
	err := e.Run(r.workspace, engine.NextFrame, goal)
	r.zeroCopy.detachResults(direct)
	if err != nil {
		return fmt.Errorf("frame %d: %w", frame.number, err)
	}

	r.usage.frameRan()
	if frame.last && goal == plan.Show {
		t.blank.noteLastFrame(e, r.workspace)
	}
	r.handOverResults(ctx)
	if goal == plan.Advance {
		return nil
	}
	return r.startReadback(frame, direct)
}

func (r *frameRunner) upload(frame *inputFrame) error {
	if r.zeroCopy != nil {
		return r.zeroCopy.attachInputs(frame)
	}
	for input, buffer := range frame.uploads {
		texture := r.engine.InputTexture(input)
		if buffer == nil || texture == nil {
			continue
		}
		if err := r.engine.Tracer.TimeOnGL("upload", func() error { return buffer.Upload(texture) }); err != nil {
			return err
		}
		r.engine.Schedule.FileChanged(input)
	}
	return nil
}

// startReadback starts to read a frame's results. They are handed to the writer after the next frame has run, when that
// takes no waiting. direct holds, by output, the pictures that the kernels have written in place.
func (r *frameRunner) startReadback(frame *inputFrame, direct map[int]*pixel.Image) error {
	e := r.engine
	isFirst := true
	for output, resource := range e.Plan.Results {
		if !frame.task.writes(output, frame.number) {
			continue
		}
		layout := e.Plan.Resources[resource].Layout
		res := result{
			frame:            frame,
			output:           output,
			countsAsProgress: isFirst,
			size:             layout.Size,
			encoding:         r.planner.encodings[output],
			picture:          direct[output],
		}
		isFirst = false

		var err error
		if source := r.planner.data[output]; source != nil {
			res.numbers, err = source.read(e, resource)
		} else if res.picture == nil {
			res.staging, err = r.readbacks.acquire(layout.Bytes())
		}
		if err != nil {
			return err
		}

		r.state.budget.noteSize(layout.Bytes() * len(e.Plan.Results))
		frame.users.Add(1)
		r.readingBack = append(r.readingBack, res)
		if res.staging == nil {
			continue
		}
		if err := e.Tracer.TimeOnGL("read back", func() error { return res.staging.Download(e.Texture(resource)) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *frameRunner) handOverResults(ctx context.Context) {
	for _, res := range r.readingBack {
		t := res.frame.task
		if res.endsTask() {
			r.writer.finishTask(ctx, t)
			continue
		}
		if res.staging != nil {
			t.fail(res.frame.number, r.engine.Tracer.TimeOnHost("wait for the read back", res.staging.Wait))
		}
		r.writer.write(ctx, res)
	}
	r.readingBack = r.readingBack[:0]
}

// close frees the staging buffers, once nothing is copying to or from them.
func (r *frameRunner) close() {
	for _, frame := range r.staged {
		r.releaseFrame(frame)
	}
	for _, res := range r.readingBack {
		if res.staging != nil {
			res.staging.release()
		}
		if !res.endsTask() {
			res.frame.release(r.state.budget)
		}
	}

	for _, pool := range []*stagingPool{r.uploads, r.readbacks} {
		pool.waitForAll()
		if !r.engine.Lost {
			pool.close()
		}
	}
}
