package debugger

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
)

// chosenWorkItem is the work-item that the user has chosen.
type chosenWorkItem struct {
	item kerneldebug.WorkItem
	// picture is the size of the picture on which a pixel was picked. It is zero if the item is not a pixel.
	picture pixel.Size
}

// in returns the work-item for a launch, whose picture may be larger or smaller than the picture of the choice.
func (c chosenWorkItem) in(launch engine.Launch) kerneldebug.WorkItem {
	if c.picture == (pixel.Size{}) {
		return c.item
	}
	p := ScalePixel(image.Pt(c.item.X, c.item.Y), c.picture, launch.Size)
	return kerneldebug.AtPixel(p.X, p.Y)
}

// ScalePixel returns the pixel that is at the same place in a picture of another size. One of the two may be a long row, and
// the other that row as it is folded for showing.
func ScalePixel(p image.Point, from, to pixel.Size) image.Point {
	switch {
	case from == to || from.Pixels() == 0:
		return p
	case kerneldebug.FoldedSize(from) == to:
		return image.Pt(p.X%to.W, p.X/to.W)
	case kerneldebug.FoldedSize(to) == from:
		return image.Pt(p.Y*from.W+p.X, 0)
	}
	return image.Pt((2*p.X+1)*to.W/(2*from.W), (2*p.Y+1)*to.H/(2*from.H))
}

// traceQuery is all that a record depends on.
type traceQuery struct {
	serial  int
	item    kerneldebug.WorkItem
	watches []kerneldebug.Expression
}

func (q traceQuery) equal(other traceQuery) bool {
	return q.serial == other.serial && q.item == other.item && slices.Equal(q.watches, other.watches)
}

// Stepper keeps the record of the chosen work-item up to date, and holds the user's position in that record.
type Stepper struct {
	session *Session
	choice  *chosenWorkItem // It is nil until the user has chosen.

	asked    traceQuery
	waiting  bool // The answer to the question has not arrived.
	record   *Record
	recordOf *workspace.Node
	problem  error

	position int
	mark     bookmark          // Where the user last went. A new record starts there, unless there is a goal.
	goal     func(*Record) int // It chooses the position in the next record. It may be nil.
	jumps    int

	// The state at the position is worked out on first use.
	stack     []replay.StackFrame
	loop      *replay.LoopTable
	loopKnown bool
}

// Record returns the record, or nil. The last record stays while the next is being made.
func (s *Stepper) Record() *Record { return s.record }

// Problem says why the chosen work-item has no record.
func (s *Stepper) Problem() error { return s.problem }

// HasChoice reports whether the user has chosen a work-item.
func (s *Stepper) HasChoice() bool { return s.choice != nil }

// Position returns the index of the step that is about to run.
func (s *Stepper) Position() int { return s.position }

// Jumps counts the times that the user has gone to a step. The editor shows the step's line when the count changes.
func (s *Stepper) Jumps() int { return s.jumps }

// Pixel returns the chosen work-item's pixel in a picture of that size, if it has a pixel.
func (s *Stepper) Pixel(picture pixel.Size) (p image.Point, found bool) {
	switch {
	case s.choice == nil:
		return p, false
	case s.choice.picture != pixel.Size{}:
		return ScalePixel(image.Pt(s.choice.item.X, s.choice.item.Y), s.choice.picture, picture), true
	case s.record == nil || picture.W == 0:
		return p, false
	case s.record.Launch.IsGeometry:
		return image.Pt(s.record.Index%picture.W, s.record.Index/picture.W), true
	case len(s.record.Writes) > 0:
		p = image.Pt(s.record.Writes[0].X, s.record.Writes[0].Y)
	default:
		p = image.Pt(s.record.Item[0], s.record.Item[1])
	}
	return ScalePixel(p, s.record.Launch.Size, picture), true
}

// Stack returns the calls at the position, with the innermost first.
func (s *Stepper) Stack() []replay.StackFrame {
	if s.stack == nil && s.record != nil {
		s.stack = s.record.Stack(s.position)
	}
	return s.stack
}

// ValueAt returns the value at the position of a variable that is named on a line. The line's function must be on the stack.
func (s *Stepper) ValueAt(name string, place replay.Place) (value replay.Variable, found bool) {
	if s.record == nil {
		return value, false
	}
	visit, _, ran := s.record.VisitAt(place, s.position)
	for _, frame := range s.Stack() {
		if ran && frame.Function == s.record.Steps[visit.First].Function {
			return frame.Lookup(name)
		}
	}
	return value, false
}

// Loop returns the rounds of the innermost loop around the position, or nil.
func (s *Stepper) Loop() *replay.LoopTable {
	if !s.loopKnown && s.record != nil {
		s.loopKnown = true
		if table, found := s.record.Loop(s.position); found {
			s.loop = &table
		}
	}
	return s.loop
}

// Move takes one step in, over, out or back.
func (s *Stepper) Move(move replay.StepCommand) {
	if s.record != nil {
		s.GoTo(s.record.Moved(s.position, move))
	}
}

// GoTo goes to the step with that index.
func (s *Stepper) GoTo(step int) {
	if s.record == nil {
		return
	}
	s.setPosition(s.record.restingStep(step))
	s.mark = s.record.bookmarkAt(s.position)
	s.jumps++
	s.session.deps.Loop.Redraw()
}

func (s *Stepper) setPosition(step int) {
	s.position = step
	s.stack = nil
	s.loop = nil
	s.loopKnown = false
}

// Continue goes to the next step at which a breakpoint stops, or else to the end of the record.
func (s *Stepper) Continue(direction replay.Direction) {
	r := s.record
	if r == nil {
		return
	}
	stops := func(step int) bool { return s.session.Breakpoints.stopsAt(r, step) }
	step, found := r.Search(s.position, direction, stops)
	switch {
	case found:
		s.GoTo(step)
	case direction == replay.Forward:
		s.GoTo(len(r.Steps) - 1)
	default:
		s.GoTo(0)
	}
}

// RunTo goes to the next visit of a line. If there is none, it goes back to the line's last visit.
func (s *Stepper) RunTo(place replay.Place) {
	if s.record == nil {
		return
	}
	visits := s.record.visits[place]
	if len(visits) == 0 {
		s.session.deps.Messages.Inform(fmt.Sprintf("The record of this work-item has no step at %s.", PlaceName(place)))
		return
	}
	next := slices.IndexFunc(visits, func(v LineVisit) bool { return v.First > s.position })
	if next < 0 {
		next = len(visits) - 1
	}
	s.GoTo(visits[next].First)
}

// PlaceName writes a place as FILE:LINE, without the file's folder.
func PlaceName(place replay.Place) string {
	return fmt.Sprint(filepath.Base(place.Path), ":", place.Line)
}

// choose asks for the record of another work-item. Without a goal, the position stays as far as that record allows.
func (s *Stepper) choose(c chosenWorkItem, goal func(*Record) int) {
	s.choice = &c
	s.goal = goal
	if goal == nil {
		s.goal = s.usualGoal
	}
	s.asked = traceQuery{}
}

// usualGoal keeps the user's position. In the first record, it goes to the first breakpoint or else to the first step.
func (s *Stepper) usualGoal(r *Record) int {
	if s.mark != nil {
		return s.mark.find(r)
	}
	step, _ := r.Search(0, replay.Forward, func(step int) bool { return s.session.Breakpoints.stopsAt(r, step) })
	return step
}

// update asks for a new record if the snapshot, the work-item or the watches have changed.
func (s *Stepper) update() {
	target := s.session.target
	if s.recordOf != target.Node() || target.Problem() != nil {
		s.dropRecord()
	}
	launch, known := target.Launch()
	if s.choice == nil || !known || target.Serial() == 0 {
		s.asked = traceQuery{}
		s.waiting = false
		return
	}

	question := traceQuery{serial: target.Serial(), item: s.choice.in(launch), watches: s.session.deviceWatches()}
	if question.equal(s.asked) {
		return
	}
	s.asked = question
	s.waiting = true
	node := target.Node()
	target.Ask("trace", func(snapshot engine.Snapshot) func() {
		var record *Record
		trace, err := snapshot.Trace(kerneldebug.TraceRequest{Item: question.item, Watches: question.watches})
		if err == nil {
			record = newRecord(trace, launch, question.watches)
		}
		return func() { s.takeAnswer(question, node, record, err) }
	})
}

// takeAnswer shows a new record. The answer for an earlier snapshot is shown too, so that the values keep moving while
// the user drags a slider.
func (s *Stepper) takeAnswer(question traceQuery, node *workspace.Node, record *Record, err error) {
	isLatest := question.equal(s.asked)
	if s.choice == nil || !isLatest && (s.goal != nil || question.item != s.asked.item || err != nil) {
		return
	}
	s.waiting = !isLatest
	s.session.deps.Loop.Redraw()

	s.dropRecord()
	s.recordOf = node
	s.problem = err
	if err != nil {
		return
	}

	s.record = record
	if goal := s.goal; goal != nil {
		s.goal = nil
		s.GoTo(goal(record))
	} else {
		s.setPosition(s.mark.find(record))
	}
}

func (s *Stepper) dropRecord() {
	s.record = nil
	s.problem = nil
	s.setPosition(0)
}
