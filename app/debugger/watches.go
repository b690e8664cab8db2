package debugger

import (
	"errors"
	"slices"
	"strings"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

var (
	errNotInScope = errors.New("not in scope here")
	errNoRecord   = errors.New("no value yet")
)

// Watch is an expression whose value is shown at each step.
type Watch struct {
	kerneldebug.Expression
	// inRecord means that the expression only names a variable or a part of one, so it needs no build.
	inRecord bool
}

// Watches holds the user's watches.
type Watches struct {
	stepper *Stepper
	list    []Watch
}

// List returns the watches. The list is never changed in place.
func (w *Watches) List() []Watch { return w.list }

// Add adds a watch. The place gives the expression its scope and its macros.
func (w *Watches) Add(text string, place replay.Place) {
	watch := Watch{Expression: expressionAt(strings.TrimSpace(text), place)}
	if stack := w.stepper.Stack(); len(stack) > 0 {
		_, watch.inRecord = stack[0].Lookup(watch.Text)
	}
	if watch.Text != "" && !slices.Contains(w.list, watch) {
		w.list = append(slices.Clip(w.list), watch)
	}
}

// Remove removes the watch at that index.
func (w *Watches) Remove(index int) { w.list = slices.Delete(slices.Clone(w.list), index, index+1) }

// Value returns a watch's value at the stepper's position. Variables are looked up in that frame of the stack.
func (w *Watches) Value(watch Watch, frame replay.StackFrame) (replay.Variable, error) {
	value, found := frame.Lookup(watch.Text)
	switch {
	case found:
		return value, nil
	case watch.inRecord:
		return value, errNotInScope
	case w.stepper.record == nil:
		return value, errNoRecord
	}
	value, found, err := w.stepper.record.watchValue(watch.Expression, w.stepper.position)
	if !found {
		return value, errNoRecord
	}
	return value, err
}

func (w *Watches) followEdits(edits sourceEdits) {
	w.list = slices.Clone(w.list)
	for i, watch := range w.list {
		w.list[i].Line = edits.move(PlaceOf(watch.Expression)).Line
	}
}

func expressionAt(text string, place replay.Place) kerneldebug.Expression {
	return kerneldebug.Expression{Text: text, Path: place.Path, Line: place.Line}
}

// PlaceOf returns the line that gives an expression its scope.
func PlaceOf(e kerneldebug.Expression) replay.Place { return replay.Place{Path: e.Path, Line: e.Line} }
