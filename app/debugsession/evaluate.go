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
	index      int // The expression's place among the watches of the trace.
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

// traceWatch records a pass again with an expression. The pass's conditions stay, so that both records keep the same steps.
func (s *Session) traceWatch(pass int, expression kerneldebug.Expression) (w watchTrace, err error) {
	p := s.Passes[pass]
	w = watchTrace{pass: pass, expression: expression, trace: p.Trace, index: slices.Index(p.conditions, expression)}
	if w.index >= 0 {
		return w, nil
	}

	w.index = len(p.conditions)
	watches := append(slices.Clone(p.conditions), expression)
	w.trace, err = s.trace(p.Launch, kerneldebug.TraceRequest{Item: s.Item, Watches: watches, RoundLimit: p.Trace.RoundLimit})
	return w, err
}

// watchedValue finds a position in a watch's record. That record takes more room for each step, so it may leave out more of a
// long loop.
func (s *Session) watchedValue(w watchTrace, at Position) (replay.Variable, error) {
	own := s.Step(at)
	step, found := w.trace.StepNumbered(own.Number)
	if !found || w.trace.Steps[step].Place != own.Place || own.Kind == replay.Resumed {
		return replay.Variable{}, errNotRecorded
	}
	return w.trace.Watch(step, w.index)
}
