package debugsession

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// watchEverywhere evaluates an expression before each step at which it has a meaning. It is an error if there is no such step.
func (s *Session) watchEverywhere(text string) (map[Position]replay.Variable, error) {
	values := map[Position]replay.Variable{}
	problem := errors.New("the work-item runs no statement")
	for pass := range s.Passes {
		for _, scope := range s.scopesFor(pass, text) {
			place := s.Step(scope).Place
			w, err := s.traceWatch(pass, kerneldebug.Expression{Text: text, Path: place.Path, Line: place.Line})
			if err != nil {
				return nil, fmt.Errorf("--watch %s: %w", text, err)
			}
			if _, err := s.watchedValue(w, scope); err != nil {
				problem = err
			}
			for step := range s.Passes[pass].Trace.Steps {
				if value, err := s.watchedValue(w, Position{pass, step}); err == nil {
					values[Position{pass, step}] = value
				}
			}
		}
	}
	if len(values) == 0 {
		return nil, workspace.UsageError{Err: fmt.Errorf("--watch %s: %w", text, problem)}
	}
	return values, nil
}

// scopesFor returns the steps of a pass from which an expression takes its scope. Those are the steps at which the most of its
// words are variables, and of those the first in each function.
func (s *Session) scopesFor(pass int, text string) (scopes []Position) {
	var words []string
	for _, token := range source.Tokens(text) {
		words = append(words, token)
	}

	most := 0
	for i, step := range s.Passes[pass].Trace.Steps {
		if step.Kind == replay.Entry || step.Kind == replay.Resumed {
			continue
		}

		at := Position{pass, i}
		known := 0
		for _, v := range s.Stack(at)[0].Variables {
			if slices.Contains(words, v.Name) {
				known++
			}
		}
		if known > most {
			most = known
			scopes = nil
		}
		if known == most && !slices.ContainsFunc(scopes, func(other Position) bool { return s.Step(other).Function == step.Function }) {
			scopes = append(scopes, at)
		}
	}
	if most == 0 { // The expression uses no variable, so one function is enough.
		return scopes[:min(len(scopes), 1)]
	}
	return scopes
}
