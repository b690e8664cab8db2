package engine

import (
	"cmp"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Snapshot answers the debugger's questions about a launch that a frame has captured, wherever the kernels run. Its methods block,
// and need an idle engine. They make no GL call, so they may run on any goroutine.
type Snapshot struct {
	// Timeout limits the time of the kernels that one question runs. Zero means no limit, or that the caller watches StatusPage.
	Timeout time.Duration
	// OnFatalFault, if it is not nil, is called when a kernel in this process faults or passes the timeout.
	OnFatalFault func(error)

	engine *Engine
	launch Launch
}

// Snapshot returns the snapshot of a launch.
func (e *Engine) Snapshot(l Launch) Snapshot { return Snapshot{engine: e, launch: l} }

// HoldsSnapshots reports whether the snapshots of the loaded plan still exist. They end with the worker that has taken them.
func (e *Engine) HoldsSnapshots() bool {
	link := e.workers.main
	return link == nil || link.loaded == e.Plan && !link.worker.Dead()
}

// Trace records a work-item, and returns its steps.
func (s Snapshot) Trace(request kerneldebug.TraceRequest) (*replay.Trace, error) {
	answer, err := s.ask(kerneldebug.Query{Trace: &request})
	if err != nil {
		return nil, err
	}
	return replay.Replay(answer.Record)
}

// Values returns a value for each pixel or element.
func (s Snapshot) Values(request kerneldebug.ValuesRequest) (*kerneldebug.PixelValues, error) {
	answer, err := s.ask(kerneldebug.Query{Values: &request})
	return answer.Values, err
}

// Find returns the pixels for which a condition holds.
func (s Snapshot) Find(condition kerneldebug.Expression) (kerneldebug.MatchingPixels, error) {
	answer, err := s.ask(kerneldebug.Query{Find: &condition})
	if err != nil {
		return kerneldebug.MatchingPixels{}, err
	}
	return *answer.Matches, nil
}

func (s Snapshot) ask(question kerneldebug.Query) (answer kerneldebug.QueryResult, err error) {
	e := s.engine
	question.Launch = s.launch.id
	link := e.workers.main
	if link == nil {
		err = s.inProcess(func(d *compute.Debugger) (err error) {
			answer, err = d.Answer(question, e.StatusPage)
			return err
		})
		return answer, err
	}

	if !e.HoldsSnapshots() {
		return answer, compute.ErrNoSnapshot
	}
	w := link.worker
	w.Status.BeginFrame(w.Status.Frame())
	stopWatching := w.Status.WatchTimeout(s.Timeout, func() { w.Stop(TimeoutError(w.Status, s.Timeout)) })
	defer stopWatching()
	return w.Debug(worker.DebugRequest{PlanID: link.planID, Question: question})
}

// inProcess has the debugger of this process do some work, and watches its kernels.
func (s Snapshot) inProcess(work func(*compute.Debugger) error) error {
	e := s.engine
	if e.debugger == nil {
		return compute.ErrNoSnapshot
	}
	page := e.StatusPage
	if page != nil {
		page.BeginFrame(page.Frame())
	}
	stopWatching := page.WatchTimeout(s.Timeout, func() { s.OnFatalFault(TimeoutError(page, s.Timeout)) })
	err := work(e.debugger)
	stopWatching()

	if compute.Faulted(err) {
		err = e.explainFault(err)
		if s.OnFatalFault != nil {
			s.OnFatalFault(err)
		}
		e.Lost = true
	}
	return err
}

// PendingPicture is values on their way to a texture.
type PendingPicture struct {
	Values *kerneldebug.PixelValues
	// picture is nil if the values are still on the device.
	picture *pixel.Image
}

// Evaluate does the slow part of showing values. DrawValues must follow before any other question.
func (s Snapshot) Evaluate(request kerneldebug.ValuesRequest) (pending PendingPicture, err error) {
	e := s.engine
	if e.RunsInWorker() || request.Kind == kerneldebug.ArgumentContents {
		pending.Values, err = s.Values(request)
		if err == nil {
			pending.picture = pending.Values.Picture()
		}
		return pending, err
	}
	err = s.inProcess(func(d *compute.Debugger) (err error) {
		pending.Values, err = d.Evaluate(s.launch.id, request, e.StatusPage)
		return err
	})
	return pending, err
}

// DrawValues puts values into a texture that belongs to the engine, and completes their Rounds. Values on the device get there
// without a copy through the host. The texture is valid until the next call that succeeds, or until DropValuesTexture.
func (e *Engine) DrawValues(pending PendingPicture) (*render.Texture, error) {
	layout := plan.Layout{Size: kerneldebug.FoldedSize(pending.Values.Size), Format: pixel.RGBA32F}
	wanted := plan.Resource{Name: "the debugger's picture", Layout: layout, GL: true, CL: pending.picture == nil, Writes: pending.picture == nil}
	target := e.valuesPicture
	if target == nil || target.resource != wanted {
		var err error
		target, err = e.newSlot(wanted)
		if err != nil {
			return nil, err
		}
	}

	err := e.fillValuesPicture(target, pending)
	if target != e.valuesPicture {
		if err == nil {
			target, e.valuesPicture = e.valuesPicture, target
		}
		err = cmp.Or(err, e.drain())
		target.close()
	}
	if err != nil {
		return nil, err
	}
	return e.valuesPicture.texture, nil
}

func (e *Engine) fillValuesPicture(target *slot, pending PendingPicture) (err error) {
	if pending.picture != nil {
		return target.texture.Write(pending.picture)
	}
	if err := e.Bridge.Acquire([]*interop.Object{target.shared}); err != nil {
		return err
	}
	pending.Values.Rounds, err = e.debugger.Draw(target.memory)
	return cmp.Or(err, e.Bridge.Release())
}

// HasValuesTexture reports whether the texture of DrawValues still exists.
func (e *Engine) HasValuesTexture() bool { return e.valuesPicture != nil }

// DropValuesTexture frees the texture of DrawValues. The engine must be idle.
func (e *Engine) DropValuesTexture() {
	if e.valuesPicture != nil {
		_ = e.drain() // The texture must be freed even if the device reports an error.
		e.valuesPicture.close()
		e.valuesPicture = nil
	}
}
