// Package debugsession follows one work-item through the passes of a node, without a window. It is what viewer debug prints,
// and what its debug adapter steps through.
//
// [Open] pauses a render at a frame, and records the work-item in each pass. A [Position] is a step in one of those records.
// [Session.Report] lists the executed lines, which [Report.Text] lays out for a terminal.
package debugsession

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// Options say what to debug.
type Options struct {
	headless.PauseOptions
	Item kerneldebug.WorkItem
}

// Session is a paused frame with the records of one work-item. All methods must be called on the thread that has called Open.
type Session struct {
	Frame  *headless.PausedFrame
	Item   kerneldebug.WorkItem
	Passes []Pass   // There is at least one.
	Notes  []string // What the records leave out.

	captured   *capturedLaunch          // nil before the first capture
	conditions []kerneldebug.Expression // From SetConditions.
	watches    []watchTrace             // The most recently used comes last.
}

// Pass is the record of the work-item in one launch.
type Pass struct {
	Launch engine.Launch
	Trace  *replay.Trace

	conditions []kerneldebug.Expression // The watches of Trace. A record that leaves out nothing needs none.
}

type capturedLaunch struct {
	number   int
	snapshot engine.Snapshot
}

// Open runs a pipeline up to the frame, and records the work-item.
func Open(ctx context.Context, options Options) (*Session, error) {
	frame, err := headless.PauseAtFrame(ctx, options.PauseOptions)
	if err != nil {
		return nil, err
	}
	s := &Session{Frame: frame}
	if err := s.Select(options.Item); err != nil {
		frame.Close()
		return nil, err
	}
	return s, nil
}

// Close frees the device.
func (s *Session) Close() { s.Frame.Close() }

// Select records another work-item, which makes all positions invalid. If it fails, the session stays as it was.
func (s *Session) Select(item kerneldebug.WorkItem) error {
	var passes []Pass
	var notes []string
	var missing error
	launches := s.Frame.Launches
	for i, launch := range launches {
		pass, err := s.recordPass(launch, item)
		if _, isMissing := errors.AsType[kerneldebug.NoWorkItemError](err); isMissing {
			missing = workspace.UsageError{Err: err}
			notes = append(notes, fmt.Sprintf("%s is left out: %v", nameOf(launch), err))
			continue
		} else if err != nil {
			return err
		}

		for _, note := range pass.Trace.Notes {
			if len(launches) > 1 {
				note = nameOf(launch) + ": " + note
			}
			notes = append(notes, note)
		}
		passes = append(passes, pass)
		if pass.Trace.Unfinished && i < len(launches)-1 { // To capture a later pass, this one would have to run to its end.
			notes = append(notes, fmt.Sprintf("the passes after %s are left out, since it does not end", nameOf(launch)))
			break
		}
	}

	if passes == nil {
		return missing
	}
	s.Item = item
	s.Passes = passes
	s.Notes = notes
	s.watches = nil
	return nil
}

func (s *Session) recordPass(launch engine.Launch, item kerneldebug.WorkItem) (pass Pass, err error) {
	pass.Launch = launch
	pass.Trace, err = s.trace(launch, kerneldebug.TraceRequest{Item: item})
	if err != nil || len(s.conditions) == 0 || !pass.leavesOutSteps() {
		return pass, err
	}
	pass.conditions = s.conditions
	pass.Trace, err = s.trace(launch, kerneldebug.TraceRequest{Item: item, Watches: s.conditions})
	return pass, err
}

func (p Pass) leavesOutSteps() bool {
	return slices.ContainsFunc(p.Trace.Steps, func(step replay.Step) bool { return step.LeftOut > 0 })
}

// SetConditions makes the records of long loops keep the steps at which the conditions first hold. Since that may make all
// positions invalid, it returns the position that takes the place of the given one.
func (s *Session) SetConditions(conditions []kerneldebug.Expression, at Position) (Position, error) {
	isAffected := func(p Pass) bool { return p.conditions != nil || p.leavesOutSteps() }
	changed := !slices.Equal(conditions, s.conditions)
	s.conditions = conditions
	if !changed || !slices.ContainsFunc(s.Passes, isAffected) {
		return at, nil
	}

	number := s.Step(at).Number
	if err := s.Select(s.Item); err != nil {
		return at, err
	}
	at.Pass = min(at.Pass, len(s.Passes)-1)
	at.Step, _ = s.Passes[at.Pass].Trace.StepNumbered(number)
	return at, nil
}

func nameOf(launch engine.Launch) string {
	return fmt.Sprintf("pass %d (%s)", launch.Number, launch.Kernel)
}

// trace captures a launch, unless it is the one that was captured last, and records a work-item in it.
func (s *Session) trace(launch engine.Launch, request kerneldebug.TraceRequest) (*replay.Trace, error) {
	if s.captured == nil || s.captured.number != launch.Number {
		s.captured = nil
		snapshot, err := s.Frame.Capture(launch)
		if err != nil {
			return nil, err
		}
		s.captured = &capturedLaunch{launch.Number, snapshot}
	}
	return s.captured.snapshot.Trace(request)
}

// HasStatement reports whether any work-item of the recorded passes could stop at a line.
func (s *Session) HasStatement(place replay.Place) bool {
	return slices.ContainsFunc(s.Passes, func(p Pass) bool {
		_, has := p.Trace.Lines[place]
		return has || slices.ContainsFunc(p.Trace.Steps, func(step replay.Step) bool { return step.Place == place })
	})
}
