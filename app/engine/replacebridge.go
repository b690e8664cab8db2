package engine

import (
	"errors"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/interop"
)

// savedResource holds the contents of feedback or geometry while the engine changes its bridge.
type savedResource struct {
	resource plan.Resource
	data     []byte
}

// ReplaceBridge moves an idle engine to another bridge, which it then owns even if the move fails. Prepare must follow.
// The front result is kept, and so is the state of feedback and geometry unless a worker holds that state.
//
// Only the copy route can leave the kernels in a worker. For any other route, moveIntoProcess is called to end that.
func (e *Engine) ReplaceBridge(bridge *interop.Bridge, moveIntoProcess func() error) (err error) {
	var frontCopy *slot
	if e.front != nil {
		frontCopy = new(slot)
		frontCopy.texture, err = e.front.texture.Copy()
	}
	err = errors.Join(err, e.saveState())
	if err == nil && e.RunsInWorker() && bridge.Info().Route != interop.Copy {
		err = moveIntoProcess()
	}
	if err != nil {
		frontCopy.close()
		bridge.Close()
		return err
	}

	if e.RunsInWorker() { // The old bridge holds nothing, so the plan can stay loaded.
		frontCopy.close()
	} else {
		e.Unload()
		e.dropProgramsExcept(nil)
		e.front = frontCopy
	}
	e.Bridge.Close()
	nativeheap.Trim() // A closed context leaves holes in the C heap that the next context does not fill.
	e.Bridge = bridge
	if e.Tracer != nil {
		e.Tracer.route = bridge.Info().Label()
	}
	return nil
}

// saveState reads feedback and geometry into host memory, for the next plan that is loaded.
func (e *Engine) saveState() error {
	if e.RunsInWorker() || e.Plan == nil || e.StateIsBlank {
		return nil
	}
	var saved []savedResource
	for _, s := range e.slots {
		if s == nil || s.resource.Lifetime != plan.State {
			continue
		}
		data, err := s.read(e.Bridge.CL)
		if err != nil {
			return err
		}
		saved = append(saved, savedResource{s.resource, data})
	}
	e.savedState = saved
	return nil
}

// restoreState fills a new slot from the saved state, and reports whether it could.
func (e *Engine) restoreState(s *slot) bool {
	i := slices.IndexFunc(e.savedState, func(saved savedResource) bool { return saved.resource == s.resource })
	if i < 0 {
		return false
	}
	data := e.savedState[i].data
	e.savedState = slices.Delete(e.savedState, i, i+1)
	return s.write(e.Bridge.CL, data) == nil
}
