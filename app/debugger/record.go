package debugger

import (
	"image"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// Record is the trace of a work-item, with the indexes that the window draws it from. It never changes.
type Record struct {
	*replay.Trace
	Launch engine.Launch
	Inputs []InputPixels // The pixels that the work-item has read, for each picture of which it has read any.

	watches []kerneldebug.Expression // The watches that the trace was made with.
	visits  map[replay.Place][]LineVisit
}

// LineVisit is one execution of a line. A line with several statements, or with a call, takes several steps.
type LineVisit struct {
	First, Last int // The steps.
	Set         []replay.Variable
}

// InputPixels are the pixels that a work-item has read of one picture.
type InputPixels struct {
	Argument engine.LaunchArgument
	Pixels   []image.Point       // In the order of their first reads.
	Steps    map[image.Point]int // The step that first reads each pixel.
}

func newRecord(trace *replay.Trace, launch engine.Launch, watches []kerneldebug.Expression) *Record {
	r := &Record{Trace: trace, Launch: launch, watches: watches, visits: map[replay.Place][]LineVisit{}}
	r.indexVisits()
	for _, argument := range launch.Arguments {
		r.indexReads(argument)
	}
	return r
}

// indexVisits groups the steps into visits. A line's visit ends when the function goes to another line, or when a loop
// within the line sets a variable again.
func (r *Record) indexVisits() {
	lastPlace := map[int]replay.Place{} // By the depth of the call.
	for i, step := range r.Steps {
		visits := r.visits[step.Place]
		continues := len(visits) > 0 && lastPlace[step.Depth] == step.Place && step.Kind != replay.Entry && step.LeftOut == 0
		if continues && !setsAgain(visits[len(visits)-1], step) {
			visit := &visits[len(visits)-1]
			visit.Last = i
			visit.Set = slices.Concat(visit.Set, step.Set)
		} else {
			r.visits[step.Place] = append(visits, LineVisit{First: i, Last: i, Set: step.Set})
		}
		lastPlace[step.Depth] = step.Place
	}
}

func setsAgain(visit LineVisit, step replay.Step) bool {
	return slices.ContainsFunc(step.Set, func(v replay.Variable) bool {
		return slices.ContainsFunc(visit.Set, func(earlier replay.Variable) bool { return earlier.Name == v.Name })
	})
}

func (r *Record) indexReads(argument engine.LaunchArgument) {
	input := InputPixels{Argument: argument, Steps: map[image.Point]int{}}
	bounds := image.Rect(0, 0, argument.Size.W, argument.Size.H)
	for _, read := range r.Reads {
		p := image.Pt(read.X, read.Y)
		if _, seen := input.Steps[p]; read.Argument == argument.Index && p.In(bounds) && !seen {
			input.Steps[p] = read.Step
			input.Pixels = append(input.Pixels, p)
		}
	}
	if len(input.Pixels) > 0 {
		r.Inputs = append(r.Inputs, input)
	}
}

// VisitAt returns the latest visit of a line that has begun by a step, or else the line's first visit. Its number counts
// from 0, among the visits that the record holds.
func (r *Record) VisitAt(place replay.Place, step int) (visit LineVisit, number int, found bool) {
	visits := r.visits[place]
	if len(visits) == 0 {
		return visit, 0, false
	}
	later, _ := slices.BinarySearchFunc(visits, step+1, func(v LineVisit, first int) int { return v.First - first })
	number = max(later-1, 0)
	return visits[number], number, true
}

// lastWrite returns the last step that writes a pixel of the named argument. If the launch has no such argument, it takes the first
// that is written. It returns 0 if there is no such step.
func (r *Record) lastWrite(name string, p image.Point) (step int) {
	arguments := r.Launch.Arguments
	i := slices.IndexFunc(arguments, func(a engine.LaunchArgument) bool { return a.Written && a.Name == name })
	if i < 0 {
		i = slices.IndexFunc(arguments, func(a engine.LaunchArgument) bool { return a.Written && a.IsPicture })
	}
	for _, write := range r.Writes {
		if i >= 0 && write.Argument == arguments[i].Index && image.Pt(write.X, write.Y) == p {
			step = write.Step
		}
	}
	return step
}

// restsAt reports whether the user can be at a step. The rest of a line after a call is no such step.
func (r *Record) restsAt(step int) bool { return r.Steps[step].Kind != replay.Resumed }

// restingStep returns the step itself, or else the step that has begun its line.
func (r *Record) restingStep(step int) int {
	step = min(max(step, 0), len(r.Steps)-1)
	depth := r.Steps[step].Depth
	for step > 0 && (!r.restsAt(step) || r.Steps[step].Depth > depth) {
		step--
	}
	return step
}

// watchValue returns the value of an expression before a step. found is false if the trace was made without it.
func (r *Record) watchValue(expression kerneldebug.Expression, step int) (value replay.Variable, found bool, err error) {
	index := slices.Index(r.watches, expression)
	if index < 0 {
		return value, false, nil
	}
	value, err = r.Watch(step, index)
	return value, true, err
}

// bookmark is a position that can be found again in another record, such as that of another pixel or of an edited kernel.
type bookmark []bookmarkedStep

// bookmarkedStep is a step, given as its line, the number of that line's visit and its distance from the visit's first step.
type bookmarkedStep struct {
	place          replay.Place
	number, offset int
}

// maxBookmarkSteps is how far a bookmark looks back for lines that another work-item may have run too.
const maxBookmarkSteps = 2000

// bookmarkAt describes a step, and then the lines that have led to it, in case the other record lacks the step's line.
func (r *Record) bookmarkAt(step int) (b bookmark) {
	seen := map[replay.Place]bool{}
	for i := step; i >= max(step-maxBookmarkSteps, 0); i-- {
		if place := r.Steps[i].Place; !seen[place] {
			seen[place] = true
			visit, number, _ := r.VisitAt(place, i)
			b = append(b, bookmarkedStep{place: place, number: number, offset: i - visit.First})
		}
	}
	return b
}

// find returns the step of a record that is most like the bookmark's.
func (b bookmark) find(r *Record) int {
	for _, mark := range b {
		visits := r.visits[mark.place]
		if len(visits) == 0 {
			continue
		}
		visit := visits[min(mark.number, len(visits)-1)]
		if step := visit.First + mark.offset; step <= visit.Last && r.Steps[step].Place == mark.place {
			return r.restingStep(step)
		}
		return r.restingStep(visit.First)
	}
	return 0
}

func (b bookmark) followEdits(edits sourceEdits) {
	for i := range b {
		b[i].place = edits.move(b[i].place)
	}
}
