package engine

import (
	"maps"
	"slices"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// workerLink knows what a worker has of one engine's plan and inputs. One goroutine at a time may use it.
type workerLink struct {
	supervisor *isolation.WorkerSupervisor
	planID     int

	worker *worker.Worker
	loaded *plan.Plan
	sent   map[plan.Resource]*pixel.Image // The input pictures that the worker already has.
	shared []byte                         // The shared memory of the last request.
}

// attach finds a running worker, and reports whether that worker has replaced an earlier one.
func (l *workerLink) attach() (replaced bool, err error) {
	w, err := l.supervisor.Worker()
	if err != nil || w == l.worker {
		return false, err
	}
	replaced = l.worker != nil
	l.worker = w
	l.loaded = nil
	l.sent = map[plan.Resource]*pixel.Image{}
	l.supervisor.FreeDead()
	return replaced, nil
}

// stageRequest asks a worker to run one stage. Each of its In and Out transfers has a range of the shared memory.
type stageRequest struct {
	worker.RunRequest
	inData [][]byte // The bytes of each In transfer.
	bytes  int      // The shared memory that all transfers need together.
}

func (r *stageRequest) reserve(resource, bytes int) worker.SharedRange {
	from := r.bytes
	r.bytes += bytes
	return worker.SharedRange{Resource: resource, From: from, To: r.bytes}
}

func (r *stageRequest) send(resource int, data []byte) {
	r.In = append(r.In, r.reserve(resource, len(data)))
	r.inData = append(r.inData, data)
}

// run sends the plan and the input pictures that the worker lacks, and waits for the stage. The request's Out transfers
// are then in the shared memory.
func (l *workerLink) run(e *Engine, request *stageRequest) (outcome worker.RunResult, err error) {
	if l.loaded != e.Plan {
		if err := l.worker.Load(worker.LoadRequest{PlanID: l.planID, Plan: e.Plan, Sources: e.sources}); err != nil {
			return outcome, err
		}
		l.loaded = e.Plan
		maps.DeleteFunc(l.sent, func(old plan.Resource, _ *pixel.Image) bool { return !slices.Contains(e.Plan.Resources, old) })
	}
	for i, s := range e.slots {
		if s.picture != nil && s.resource.CL && l.sent[s.resource] != s.picture {
			l.sent[s.resource] = s.picture
			request.send(i, s.picture.Pix)
		}
	}

	l.shared, err = l.worker.SharedMemory(request.bytes)
	if err != nil {
		clear(l.sent)
		return outcome, err
	}
	for i, transfer := range request.In {
		copy(l.shared[transfer.From:transfer.To], request.inData[i])
	}
	request.PlanID = l.planID
	request.Check = e.Check
	return l.worker.Run(request.RunRequest)
}

// packStage takes the place of the acquire. It sends what GL has drawn, and asks for what the kernels write and GL will read.
func (e *Engine) packStage(index int, values plan.Values) (*stageRequest, error) {
	request := &stageRequest{RunRequest: worker.RunRequest{Stage: index, Values: values, Swap: e.frame.swapPending, Capture: e.frame.capture}}
	e.frame.swapPending = false

	s := &e.stages[index]
	for _, resource := range s.Shared {
		slot := e.slots[resource]
		if slot.drawnByGL {
			pixels, err := slot.read(e.Bridge.CL)
			if err != nil {
				return nil, err
			}
			slot.drawnByGL = false
			request.send(resource, pixels)
		}
		if slices.ContainsFunc(s.Steps, func(step plan.Step) bool { return values.Runs(&step) && writes(step, resource) }) {
			request.Out = append(request.Out, request.reserve(resource, slot.resource.Layout.Bytes()))
		}
	}
	return request, nil
}

func writes(step plan.Step, resource int) bool {
	copiesInto := step.Copy != nil && step.Copy[1] == resource
	hasAsOutput := slices.ContainsFunc(step.Args, func(a plan.Arg) bool { return a.Written() && a.Index == resource })
	return copiesInto || hasAsOutput || slices.Contains(step.Clear, resource)
}

func (f *Frame) runKernelsInWorker() error {
	e := f.engine
	stopWatching := f.watchWorker(e.workers.main)
	defer stopWatching()

	outcome, err := e.workers.main.run(e, f.request)
	for _, finding := range outcome.Findings {
		if e.OnFinding != nil {
			e.OnFinding(finding)
		}
	}
	f.spans = outcome.Spans
	return err
}

// unpackStage takes the place of the release. It copies the worker's results into GL's objects, unless the stage has failed.
func (f *Frame) unpackStage() error {
	e := f.engine
	request := f.request
	f.request = nil
	if f.err != nil {
		return f.err
	}

	call := e.Tracer.beginRelease()
	defer e.Tracer.endRelease(call)
	for _, transfer := range request.Out {
		data := e.workers.main.shared[transfer.From:transfer.To]
		if err := e.slots[transfer.Resource].write(e.Bridge.CL, data); err != nil {
			return err
		}
	}
	return nil
}

// tryInWorker runs all of the frame's kernels in the worker, only to see whether the worker survives. A new plan with state
// runs frame 0 first, since kernels may rely on seeded state.
func (f *Frame) tryInWorker() error {
	e := f.engine
	link := e.workers.trial
	stopWatching := f.watchWorker(link)
	defer stopWatching()

	values := *f.values
	values.Skip = nil
	frames := []int{values.Frame}
	if e.Plan.Stateful && values.Frame > 0 && link.loaded != e.Plan {
		frames = []int{0, values.Frame}
	}
	for _, frame := range frames {
		values.Frame = frame
		for index := range e.stagesToRun() {
			request := &stageRequest{RunRequest: worker.RunRequest{Stage: index, Values: values}}
			if e.onlyCaptures() {
				request.Capture = e.frame.capture
			}
			if _, err := link.run(e, request); err != nil {
				return err
			}
		}
	}
	return nil
}
