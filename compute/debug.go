package compute

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
)

// Debugger answers questions about the launches of which a frame has taken snapshots. Each answer comes from a rewritten build of
// the kernel, which runs on copies of the snapshot's memory, so no question changes a frame.
//
// snapshot.go takes the snapshots, debug_build.go builds the kernels, and debug_launch.go runs them. Each kind of
// question has a file too.
type Debugger struct {
	context   *Context
	snapshots map[kerneldebug.LaunchID]*snapshot
	// runner has one step, which is that of the snapshot in question.
	runner               *Runner
	builds               debugBuilds
	reportBuffer, buffer growingBuffer
	// evaluated is the launch whose values are in the buffer, or nil.
	evaluated  *probeLaunch
	drawKernel cl.Kernel // zero until the first Evaluate
}

// ErrNoSnapshot is the error of a question about a launch that no frame has captured.
var ErrNoSnapshot = errors.New("the launch has not run in this frame")

// NewDebugger returns a debugger without snapshots, for Runner.Debugger. It holds nothing on the device until it is used.
func (c *Context) NewDebugger() *Debugger {
	return &Debugger{context: c, snapshots: map[kerneldebug.LaunchID]*snapshot{}, runner: c.newRunner(make([]plan.Step, 1))}
}

// Answer answers one question. The status page, which may be nil, is told of the kernels that run.
func (d *Debugger) Answer(q kerneldebug.Query, status *child.StatusPage) (answer kerneldebug.QueryResult, err error) {
	s, err := d.begin(q.Launch, status)
	if err != nil {
		return answer, err
	}
	switch {
	case q.Trace != nil:
		answer.Record, err = d.trace(s, *q.Trace)
	case q.Find != nil:
		answer.Matches, err = d.find(s, *q.Find)
	case q.Values.Kind == kerneldebug.ArgumentContents:
		answer.Values, err = d.contents(s, q.Values.Argument)
	default:
		answer.Values, err = d.valuesOnHost(s, *q.Values)
	}
	return answer, err
}

func (d *Debugger) begin(id kerneldebug.LaunchID, status *child.StatusPage) (*snapshot, error) {
	s := d.snapshots[id]
	if s == nil {
		return nil, ErrNoSnapshot
	}
	d.evaluated = nil
	d.runner.Status = status
	if status != nil {
		status.SetActivity(fmt.Sprintf("kernel %s (%s)", s.step.Kernel, s.step.Place))
	}
	return s, nil
}

// KeepOnly frees the snapshots of all other launches. With no launch, it also frees the memory that answers take. The built
// kernels stay. The queue must be idle.
func (d *Debugger) KeepOnly(launches []kerneldebug.LaunchID) {
	for id, s := range d.snapshots {
		if !slices.Contains(launches, id) {
			s.close()
			delete(d.snapshots, id)
		}
	}
	if len(launches) == 0 && d.buffer.mem != (cl.Mem{}) {
		d.buffer.close()
		d.reportBuffer.close()
		d.evaluated = nil
	}
}

// Close frees everything. A nil Debugger may be closed.
func (d *Debugger) Close() {
	if d != nil {
		d.KeepOnly(nil)
		d.builds.close()
		d.drawKernel.Close()
		d.runner.Close()
	}
}
