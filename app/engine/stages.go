package engine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// frameState is what the steps of the current frame work with. Its slices are reused, so that a frame allocates nothing.
type frameState struct {
	values   plan.Values
	camera   render.Camera
	memory   []*compute.Memory // By resource.
	acquired []*interop.Object
	capture  kerneldebug.CaptureRequest
	hasRun   int // The number of the last frame that was meant to run in full.

	// swapPending means that the feedback buffers have swapped since a worker was last told.
	swapPending bool
}

// beginFrame takes the frame's values from the workspace, and chooses the tasks that will run.
func (e *Engine) beginFrame(w *workspace.Workspace, step Step, goal plan.FrameScope) error {
	frame := &e.frame
	if err := e.Graph.FillValues(&frame.values); err != nil {
		return err
	}
	if step == SameFrame && e.Plan.Stateful && w.Frame > 0 {
		frame.values.DT = 0 // A simulation must not move when its frame runs again.
	}
	e.takeFrameState(w, step)
	e.setCapture()

	if e.Mode.Rerun == AllNodes {
		e.Schedule.InvalidateAll()
	}
	e.Schedule.Choose(&frame.values, goal)
	e.StateIsBlank = false
	frame.hasRun = w.Frame
	return nil
}

// takeFrameState brings the feedback, the camera and the list of memory to the workspace's frame.
func (e *Engine) takeFrameState(w *workspace.Workspace, step Step) {
	frame := &e.frame
	e.StatusPage.BeginFrame(w.Frame)
	e.Tracer.BeginFrame(w.Frame)

	if step == NextFrame {
		e.swapFeedback()
	}
	if w.Camera != frame.camera {
		frame.camera = w.Camera
		e.Schedule.CameraMoved()
	}
	frame.memory = frame.memory[:0]
	for _, s := range e.slots {
		frame.memory = append(frame.memory, s.memory)
	}
}

func (e *Engine) swapFeedback() {
	for _, pair := range e.Plan.Swaps {
		a := e.slots[pair[0]]
		b := e.slots[pair[1]]
		a.memory, b.memory = b.memory, a.memory
	}
	e.frame.swapPending = !e.frame.swapPending
	e.Schedule.ClockAdvanced()
}

func (e *Engine) hasKernelsToRun(s *stage) bool {
	for i := range s.Steps {
		if e.frame.values.Runs(&s.Steps[i]) {
			return true
		}
	}
	return false
}

// acquire hands all of the stage's shared objects to OpenCL at once.
func (e *Engine) acquire(s *stage) error {
	frame := &e.frame
	frame.acquired = frame.acquired[:0]
	for _, resource := range s.Shared {
		frame.acquired = append(frame.acquired, e.slots[resource].shared)
	}
	if len(frame.acquired) == 0 {
		return nil
	}

	call := e.Tracer.beginAcquire(e.Plan, s)
	defer e.Tracer.end(call)
	return e.Bridge.Acquire(frame.acquired)
}

// release gives the stage's objects back to GL, even if the kernels have failed. After a fault it gives the context up
// instead. It returns kernelErr if that is set.
func (e *Engine) release(s *stage, kernelErr error) error {
	if compute.Faulted(kernelErr) {
		e.Bridge.Abandon()
		e.Lost = true
		return kernelErr
	}
	if len(s.Shared) == 0 {
		return kernelErr
	}

	call := e.Tracer.beginRelease()
	defer e.Tracer.endRelease(call)
	return cmp.Or(kernelErr, e.Bridge.Release())
}

// explainFault adds the kernel's name and the likely cause to a fault in this process. Other errors pass through.
func (e *Engine) explainFault(err error) error {
	if !compute.Faulted(err) {
		return err
	}
	if e.StatusPage != nil {
		err = fmt.Errorf("%s: %w", e.StatusPage.RunningKernel(), err)
	}
	return compute.ExplainFault(err)
}

func (e *Engine) geometryOf(draw *plan.Draw) render.Geometry {
	geometry := render.Geometry{Style: render.Style(draw.Style), Grid: draw.Grid, Positions: e.slots[draw.Positions].buffer, Components: draw.Components}
	if draw.Colors >= 0 {
		geometry.Colors = e.slots[draw.Colors].buffer
	}
	if draw.Normals >= 0 {
		geometry.Normals = e.slots[draw.Normals].buffer
	}
	geometry.Triangles = draw.Triangles
	geometry.Center = draw.Center
	geometry.Unit = draw.Unit
	return geometry
}

// drawGeometry turns a stage's vertex buffers into a picture.
func (e *Engine) drawGeometry(draw *plan.Draw) error {
	geometry := e.geometryOf(draw)
	target := e.slots[draw.Target]
	target.drawnByGL = true

	// The tracer's closure is in a function of its own, since it would otherwise be allocated in every frame.
	if e.Tracer != nil {
		return e.drawGeometryTraced(target.texture, geometry)
	}
	return e.Painter.Draw(target.texture, geometry, e.frame.camera)
}

func (e *Engine) drawGeometryTraced(target *render.Texture, geometry render.Geometry) error {
	return e.Tracer.TimeOnGL("draw "+string(geometry.Style), func() error { return e.Painter.Draw(target, geometry, e.frame.camera) })
}

// Skipped reports whether the last frame left out one of the plan's tasks, because its result was still valid.
func (e *Engine) Skipped(task int) bool { return e.frame.values.Skips(task) }

// LoweredKernels lists the kernels that have run with their images lowered to buffers, and that are not among the known.
func (e *Engine) LoweredKernels(known []string) (names []string) {
	for _, s := range e.stages {
		for i := range s.Steps {
			name := s.Steps[i].Kernel
			if s.runner.Lowered(i) && !slices.Contains(known, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// RunKernelsOn launches the first stage of the last frame on memory that the caller supplies, by resource. It bypasses the
// route, and is for benchmarks that compare the route with another way of moving the pixels.
func (e *Engine) RunKernelsOn(memory []*compute.Memory) error {
	return e.stages[0].runner.Run(memory, &e.frame.values)
}
