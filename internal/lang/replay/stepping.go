package replay

// This file moves through the steps of a trace.

// Direction is the way in which a search goes through time.
type Direction int

// The directions.
const (
	Forward  Direction = 1
	Backward Direction = -1
)

// StepCommand is a command that goes from one step to another.
type StepCommand int

// The moves.
const (
	StepIn   StepCommand = iota // to the next step
	StepOver                    // to the next step that is not in a called function
	StepOut                     // to the next step of a caller
	BackIn
	BackOver
	BackOut
)

// Direction returns the way in which a move goes.
func (m StepCommand) Direction() Direction {
	if m < BackIn {
		return Forward
	}
	return Backward
}

// Moved returns the step that a move leads to. If there is none, that is the first or the last step.
func (t *Trace) Moved(from int, move StepCommand) int {
	depth := t.Steps[from].Depth
	to, found := t.Search(from, move.Direction(), func(step int) bool {
		switch move {
		case StepOver, BackOver:
			return t.Steps[step].Depth <= depth
		case StepOut, BackOut:
			return t.Steps[step].Depth < depth
		default:
			return true
		}
	})

	switch {
	case found:
		return to
	case move.Direction() == Backward:
		return 0
	}
	return max(t.LastStep(), from)
}

// LastStep returns the last step that is not a Resumed step.
func (t *Trace) LastStep() int {
	last := len(t.Steps) - 1
	for last > 0 && t.Steps[last].Kind == Resumed {
		last--
	}
	return last
}

// Search returns the nearest step after or before another one that matches. It passes over Resumed steps.
func (t *Trace) Search(from int, direction Direction, match func(step int) bool) (step int, found bool) {
	for step = from + int(direction); step >= 0 && step < len(t.Steps); step += int(direction) {
		if t.Steps[step].Kind != Resumed && match(step) {
			return step, true
		}
	}
	return from, false
}
