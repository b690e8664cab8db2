package debugsession

import (
	"errors"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// maxWatchTraces limits the memory that evaluated expressions take.
const maxWatchTraces = 32

// watchTrace is a further record of a pass, in which the device has evaluated one expression. Each expression has a record of
// its own, so that positions stay valid and a new expression cannot spoil the others.
type watchTrace struct {
	pass       int
	expression kerneldebug.Expression
	trace      *replay.Trace
	gap        int // See gapIn.
}

var errNotRecorded = errors.New("the record of this expression leaves out this step of the long loop")

// Evaluate returns the value of an expression just before a step. callsOut is the index in Stack of the function whose
// variables it uses. A variable, or a part of one, comes from the record. Any other expression needs a build the first time.
func (s *Session) Evaluate(at Position, callsOut int, text string) (replay.Variable, error) {
	if value, found := s.Stack(at)[callsOut].Lookup(text); found {
		return value, nil
	}
	return s.evaluateOnDevice(s.CallSite(at, callsOut), text)
}

func (s *Session) evaluateOnDevice(at Position, text string) (replay.Variable, error) {
	place := s.Step(at).Place
	expression := kerneldebug.Expression{Text: text, Path: place.Path, Line: place.Line}
	for i, w := range s.watches {
		if w.pass != at.Pass || w.expression.Text != text {
			continue
		}
		// An expression from another line serves too, as long as its names mean the same variables here.
		if value, err := s.watchedValue(w, at); err == nil || w.expression == expression {
			s.watches = append(slices.Delete(s.watches, i, i+1), w)
			return value, err
		}
	}

	w, err := s.traceWatch(at.Pass, expression)
	if err != nil {
		return replay.Variable{}, err
	}
	s.watches = append(s.watches[max(len(s.watches)+1-maxWatchTraces, 0):], w)
	return s.watchedValue(w, at)
}

func (s *Session) traceWatch(pass int, expression kerneldebug.Expression) (watchTrace, error) {
	request := kerneldebug.TraceRequest{Item: s.Item, Watches: []kerneldebug.Expression{expression}}
	trace, err := s.trace(s.Passes[pass].Launch, request)
	if err != nil {
		return watchTrace{}, err
	}
	return watchTrace{pass: pass, expression: expression, trace: trace, gap: gapIn(trace)}, nil
}

// watchedValue finds a position in a watch's record. That record takes more room for each step, so it may leave out more of a
// long loop. Both records have the same first steps and the same last steps.
func (s *Session) watchedValue(w watchTrace, at Position) (replay.Variable, error) {
	pass := s.Passes[at.Pass]
	own := pass.Trace.Steps
	watched := w.trace.Steps
	step := at.Step
	if step >= min(pass.gap, w.gap) {
		step += len(watched) - len(own)
		isInOwnEnd := at.Step >= pass.gap || pass.gap == len(own)
		if !isInOwnEnd || step < w.gap {
			return replay.Variable{}, errNotRecorded
		}
	}
	if step >= len(watched) || watched[step].Place != own[at.Step].Place {
		return replay.Variable{}, errNotRecorded
	}
	return w.trace.Watch(step, 0)
}

// gapIn returns the index of the first step after the statements that are left out, or the number of steps if none are.
func gapIn(trace *replay.Trace) int {
	for i := range trace.Steps {
		if trace.Steps[i].LeftOut > 0 {
			return i
		}
	}
	return len(trace.Steps)
}
