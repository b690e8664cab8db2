package debugger

import (
	"cmp"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// Breakpoint is a line at which Continue stops.
type Breakpoint struct {
	replay.Place
	Condition string // If it is not empty, the breakpoint stops only where this holds, just before the line.
}

func (b Breakpoint) expression() kerneldebug.Expression {
	return expressionAt(cmp.Or(b.Condition, "1"), b.Place)
}

// PixelSearch is the search for all pixels that stop at one breakpoint.
type PixelSearch struct {
	Breakpoint Breakpoint
	Matches    kerneldebug.MatchingPixels
	Problem    error
	Done       bool // Matches or Problem has arrived.

	serial int  // The snapshot that was last searched.
	toPick bool // The stepper is to go to one of the pixels when they have been found.
}

// Breakpoints holds the user's breakpoints, and highlights the pixels that stop at one of them.
type Breakpoints struct {
	session *Session
	list    []Breakpoint
	search  *PixelSearch
}

// List returns the breakpoints. The list is never changed in place.
func (b *Breakpoints) List() []Breakpoint { return b.list }

// At returns the breakpoint of a line, if the line has one.
func (b *Breakpoints) At(place replay.Place) (Breakpoint, bool) {
	i := slices.IndexFunc(b.list, func(other Breakpoint) bool { return other.Place == place })
	if i < 0 {
		return Breakpoint{Place: place}, false
	}
	return b.list[i], true
}

// Toggle removes a line's breakpoint, or adds a breakpoint without a condition.
func (b *Breakpoints) Toggle(place replay.Place) {
	if _, found := b.At(place); found {
		b.remove(place)
	} else {
		b.list = append(slices.Clip(b.list), Breakpoint{Place: place})
	}
}

func (b *Breakpoints) remove(place replay.Place) {
	b.list = slices.DeleteFunc(slices.Clone(b.list), func(other Breakpoint) bool { return other.Place == place })
	if b.search != nil && b.search.Breakpoint.Place == place {
		b.EndSearch()
	}
}

// FindPixels sets a breakpoint, and highlights every pixel that stops there. The stepper then goes to the step at which one
// of those pixels stops. It keeps its pixel if that is among them.
func (b *Breakpoints) FindPixels(breakpoint Breakpoint) {
	breakpoint.Condition = strings.TrimSpace(breakpoint.Condition)
	b.remove(breakpoint.Place)
	b.list = append(b.list, breakpoint)
	slices.SortStableFunc(b.list, func(x, y Breakpoint) int { return cmp.Or(cmp.Compare(x.Path, y.Path), x.Line-y.Line) })
	if b.session.selectLine(breakpoint.Place) {
		b.search = &PixelSearch{Breakpoint: breakpoint, toPick: true}
	}
}

// Search returns the search whose pixels are highlighted, or nil.
func (b *Breakpoints) Search() *PixelSearch { return b.search }

// EndSearch takes the highlight away.
func (b *Breakpoints) EndSearch() { b.search = nil }

// stopsAt reports whether a breakpoint stops at a step.
func (b *Breakpoints) stopsAt(r *Record, step int) bool {
	breakpoint, found := b.At(r.Steps[step].Place)
	return found && breakpoint.stopsAt(r, step)
}

func (b Breakpoint) stopsAt(r *Record, step int) bool {
	if r.Steps[step].Place != b.Place || !r.restsAt(step) {
		return false
	}
	if b.Condition == "" {
		return true
	}
	value, found, err := r.watchValue(b.expression(), step)
	return found && err == nil && value.IsTrue()
}

// update repeats the search in each new snapshot.
func (b *Breakpoints) update() {
	target := b.session.target
	search := b.search
	if search != nil && target.Problem() != nil {
		b.EndSearch()
		return
	}
	if search == nil || target.Serial() == 0 || target.Serial() == search.serial {
		return
	}
	search.serial = target.Serial()
	expression := search.Breakpoint.expression()
	target.Ask("find", func(snapshot engine.Snapshot) func() {
		matches, err := snapshot.Find(expression)
		if err == nil {
			matches = folded(matches)
		}
		return func() { b.takeAnswer(search, matches, err) }
	})
}

// folded lays the matches of a long single row out as a probe's picture shows that row.
func folded(matches kerneldebug.MatchingPixels) kerneldebug.MatchingPixels {
	marks := kernelcheck.NewMarks(kerneldebug.FoldedSize(matches.Marks.Size))
	copy(marks.Bits, matches.Marks.Bits)
	matches.First = ScalePixel(matches.First, matches.Marks.Size, marks.Size)
	matches.Marks = marks
	return matches
}

func (b *Breakpoints) takeAnswer(search *PixelSearch, matches kerneldebug.MatchingPixels, err error) {
	search.Matches = matches
	search.Problem = err
	search.Done = true
	toPick := search.toPick
	search.toPick = false
	b.session.deps.Loop.Redraw()
	if search == b.search && toPick && err == nil && matches.Count > 0 {
		b.pickMatch(search)
	}
}

func (b *Breakpoints) pickMatch(search *PixelSearch) {
	stepper := b.session.Stepper
	marks := search.Matches.Marks
	p, found := stepper.Pixel(marks.Size)
	if !found || p.X >= marks.Size.W || p.Y >= marks.Size.H || !marks.Has(p.Y*marks.Size.W+p.X) {
		p = search.Matches.First
	}

	stepper.choose(chosenWorkItem{item: kerneldebug.AtPixel(p.X, p.Y), picture: marks.Size}, func(r *Record) int {
		for step := range r.Steps {
			if search.Breakpoint.stopsAt(r, step) {
				return step
			}
		}
		b.session.deps.Messages.Inform("This pixel stops at the breakpoint in a part that its record leaves out.")
		return bookmark{{place: search.Breakpoint.Place}}.find(r)
	})
}

func (b *Breakpoints) followEdits(edits sourceEdits) {
	old := b.list
	b.list = nil
	for _, breakpoint := range old {
		breakpoint.Place = edits.move(breakpoint.Place)
		if _, taken := b.At(breakpoint.Place); !taken {
			b.list = append(b.list, breakpoint)
		}
	}
	if b.search != nil {
		b.search.Breakpoint.Place = edits.move(b.search.Breakpoint.Place)
	}
}
