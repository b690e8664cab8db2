package debugsession

import (
	"cmp"

	"example.com/kernelscope/internal/lang/replay"
)

// Position is the moment just before a step of one of a session's passes. The zero Position is the start.
type Position struct{ Pass, Step int }

// IsPast reports whether a search in a direction comes to the other position before it comes to p.
func (p Position) IsPast(other Position, direction replay.Direction) bool {
	return replay.Direction(cmp.Or(cmp.Compare(p.Pass, other.Pass), cmp.Compare(p.Step, other.Step))) == direction
}

// Step returns the step that is about to run at a position.
func (s *Session) Step(at Position) *replay.Step { return &s.Passes[at.Pass].Trace.Steps[at.Step] }

// Stack returns the calls at a position, the innermost first.
func (s *Session) Stack(at Position) []replay.StackFrame {
	return s.Passes[at.Pass].Trace.Stack(at.Step)
}

// Limit returns the last position in a direction.
func (s *Session) Limit(direction replay.Direction) Position {
	if direction == replay.Backward {
		return Position{}
	}
	return s.endOf(len(s.Passes) - 1)
}

func (s *Session) endOf(pass int) Position {
	return Position{pass, s.Passes[pass].Trace.LastStep()}
}

// Moved returns the position after a move. From either end of a pass it leads into the neighbouring pass, if there is one.
func (s *Session) Moved(from Position, move replay.StepCommand) Position {
	to := Position{from.Pass, s.Passes[from.Pass].Trace.Moved(from.Step, move)}
	direction := move.Direction()
	switch {
	case to != from:
	case direction == replay.Forward && from.Pass < len(s.Passes)-1:
		return Position{Pass: from.Pass + 1}
	case direction == replay.Backward && from.Pass > 0:
		return s.endOf(from.Pass - 1)
	}
	return to
}

// Search returns the first position that matches, after from and up to and including limit. It passes over the steps that
// only finish a line after a call, since no move rests on those.
func (s *Session) Search(from, limit Position, direction replay.Direction, match func(Position) bool) (at Position, found bool) {
	at = from
	for limit.IsPast(at, direction) {
		at = s.neighbour(at, direction)
		if s.Step(at).Kind != replay.Resumed && match(at) {
			return at, true
		}
	}
	return limit, false
}

// neighbour returns the next position in a direction, of which there must be one.
func (s *Session) neighbour(at Position, direction replay.Direction) Position {
	at.Step += int(direction)
	switch at.Step {
	case -1:
		return Position{at.Pass - 1, len(s.Passes[at.Pass-1].Trace.Steps) - 1}
	case len(s.Passes[at.Pass].Trace.Steps):
		return Position{Pass: at.Pass + 1}
	}
	return at
}

// PositionsAt returns the positions on a line at which a move may rest.
func (s *Session) PositionsAt(place replay.Place) (positions []Position) {
	for pass, p := range s.Passes {
		for i := range p.Trace.Steps {
			if step := &p.Trace.Steps[i]; step.Place == place && step.Kind != replay.Resumed {
				positions = append(positions, Position{pass, i})
			}
		}
	}
	return positions
}

// CallSite returns the position of the step in which a caller waits. The caller is that many calls out from the position.
func (s *Session) CallSite(at Position, callsOut int) Position {
	depth := s.Step(at).Depth - callsOut
	for at.Step > 0 && (s.Step(at).Depth > depth || s.Step(at).Kind == replay.Resumed) {
		at.Step--
	}
	return at
}

// LeftOutBetween counts the statements that have run between two positions, in either order, and are not in the record.
func (s *Session) LeftOutBetween(a, b Position) (count int) {
	if a.IsPast(b, replay.Forward) {
		a, b = b, a
	}
	for a != b {
		a = s.neighbour(a, replay.Forward)
		count += s.Step(a).LeftOut
	}
	return count
}
