package replay

import (
	"errors"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// Record is what the device has written down of one work-item. It is plain data.
type Record struct {
	Table  *instrument.Table
	Kernel string
	Item   [2]int
	Index  int
	// Head has the first entries. Tails has the entries before some later moments, of which the last is the work-item's end.
	Head  []byte
	Tails []RecordTail
	// Pictures describes the arguments that are pictures, by the index of the parameter.
	Pictures map[int]PictureLayout
	// WatchProblems says, for each watch, why it was left out. It is empty for the others.
	WatchProblems []string
	Notes         []string
	// These are as in Trace.
	Unfinished bool
	RoundLimit int
}

// RecordTail is the last entries before some moment, with the number of all entries of each event up to that moment.
type RecordTail struct {
	Entries []byte
	Counts  []uint32
}

// replayer goes through the entries of a record.
type replayer struct {
	*Trace
	record *Record
	info   *instrument.DebugInfo

	// These describe where the work-item is. It may be in a generated kernel, which has no steps in the trace.
	site       int
	calls      []int // includes a generated kernel
	lastOffset int   // the place in the text of the last statement that has run
	leftOut    int   // for the next step
	passed     int   // the steps of the record so far, including those that are left out
	watches    []watchValue
	helperCall int // the user's step that has last called a generated function, or instrument.None

	stacks    map[stackKey][]int
	addresses []variableAddress // of the addressable variables, the newest last
	literals  int               // the number of objects that have been made for values without a variable
	loops     loopTracker
	pixels    map[PixelAccess]bool // what Reads and Writes have, with 0 or 1 in place of the step
}

type stackKey struct {
	function int
	path     uint64
}

// Replay returns the trace of a record.
func Replay(record *Record) (*Trace, error) {
	info := record.Table.Debug
	t := &Trace{
		Kernel: record.Kernel, Item: record.Item, Index: record.Index, Notes: slices.Clone(record.Notes),
		Unfinished: record.Unfinished, RoundLimit: record.RoundLimit,
		Lines: linesOf(record), table: record.Table, watchProblems: record.WatchProblems, mistakes: map[Place]int{},
	}
	r := &replayer{Trace: t, record: record, info: info, helperCall: instrument.None, stacks: map[stackKey][]int{}, pixels: map[PixelAccess]bool{}}
	r.loops = newLoopTracker(t)

	r.playParts()
	r.loops.closeFrom(0)
	if len(t.Steps) == 0 {
		return nil, errors.New("the work-item runs no line of the source, because it lies outside the picture")
	}
	return t, nil
}

func linesOf(record *Record) map[Place]int {
	info := record.Table.Debug
	counts := record.Tails[len(record.Tails)-1].Counts
	lines := map[Place]int{}
	for i := range info.Steps {
		if step := &info.Steps[i]; step.Kind != instrument.ExitStep && !info.Functions[step.Function].Generated {
			lines[placeOf(step)] += int(counts[step.Event])
		}
	}
	return lines
}

// forgetSpace makes everything unknown that a pointer into a kind of memory can reach.
func (r *replayer) forgetSpace(space clc.Space) {
	for object, v := range r.info.Variables {
		if v.Space == space && (v.Addressable || space != clc.Private) {
			r.memory.forgetAll(object)
		}
	}
}

func (r *replayer) play(entries []instrument.RecordEntry) {
	for _, entry := range entries {
		event := &r.info.Events[entry.Event]
		switch event.Kind {
		case instrument.StepEvent:
			r.enterStep(event.Step, entry.B)
		case instrument.RoundEvent:
			r.loops.startRound(event.Index, entry.Event, int(entry.A))
		case instrument.DeclareEvent:
			r.declare(event, entry)
		case instrument.WriteEvent, instrument.ReadEvent:
			r.access(event, entry)
		case instrument.LocalEvent:
			r.memory.set(int(entry.A), 0, entry.Data)
		case instrument.ImageRead, instrument.ImageWrite:
			r.accessImage(event, entry)
		case instrument.ReturnEvent:
			r.addSet(event, r.literal("return", event.Type, entry.Data))
		case instrument.WatchEvent:
			r.addWatch(event, entry)
		case instrument.FaultEvent:
			if hit, found := r.table.GuardHit(int(entry.A), entry.Data); found {
				r.noteFault(Place{hit.Site.Position.Path, hit.Site.Position.Line}, hit.Description())
			}
		}
	}
}

func (r *replayer) isGenerated(site int) bool {
	return r.info.Functions[r.info.Steps[site].Function].Generated
}

// enterStep adds a step. A statement that follows another on the same line joins that statement's step.
func (r *replayer) enterStep(site int, path uint64) {
	described := &r.info.Steps[site]
	calls := r.callsOf(described.Function, path)
	r.passed++
	if r.isGenerated(site) && r.noteHelperCall(calls) {
		return
	}

	followsOnLine := r.continuesLine(described)
	r.site = site
	r.calls = calls
	r.lastOffset = described.Offset
	if r.isGenerated(site) {
		return
	}

	r.loops.leaveLoops(r.calls, site)
	if !followsOnLine {
		r.addStep(map[instrument.StepKind]StepKind{instrument.EntryStep: Entry, instrument.ExitStep: Exit}[described.Kind])
	}
	step := r.current()
	step.watches = append(step.watches, r.watches...)
	r.watches = nil
	r.loops.enterStep(described, len(r.Steps)-1)
}

func (r *replayer) continuesLine(next *instrument.Step) bool {
	if len(r.Steps) == 0 || r.leftOut > 0 || next.Kind != instrument.StatementStep {
		return false
	}
	last := r.current()
	sameFunction := r.info.Steps[last.site].Function == next.Function && r.info.Steps[r.site].Function == next.Function
	return last.Kind == Statement && sameFunction && last.Place == placeOf(next) && next.Offset > r.lastOffset
}

func (r *replayer) current() *Step { return &r.Steps[len(r.Steps)-1] }

func (r *replayer) addStep(kind StepKind) {
	described := &r.info.Steps[r.site]
	calls := r.calls
	for len(calls) > 0 && r.isGenerated(calls[0]) {
		calls = calls[1:]
	}
	r.Steps = append(r.Steps, Step{
		Place: placeOf(described), Text: described.Position.Text, Function: r.info.Functions[described.Function].Name,
		Depth: len(calls), Kind: kind, LeftOut: r.leftOut, Number: r.passed, calls: calls, site: r.site, time: r.memory.now,
	})
	r.leftOut = 0
}

// callsOf returns the steps that hold the calls of a path, the outermost first.
func (r *replayer) callsOf(function int, path uint64) []int {
	key := stackKey{function, path}
	if calls, known := r.stacks[key]; known {
		return calls
	}
	var calls []int
	for _, call := range r.info.Functions[function].Calls {
		if path >= call.Offset && path-call.Offset < call.Paths {
			calls = append(slices.Clone(r.callsOf(r.info.Steps[call.Step].Function, path-call.Offset)), call.Step)
		}
	}
	r.stacks[key] = calls
	return calls
}

// resume goes back to the caller that an event belongs to, if the work-item was last seen in a function that has since returned.
// It reports whether the event is in a step of the trace.
func (r *replayer) resume(event *instrument.RecordEvent) bool {
	site := r.siteOf(event)
	function := r.info.Steps[site].Function
	if function == r.info.Steps[r.site].Function {
		return !r.isGenerated(r.site) && len(r.Steps) > 0
	}
	depth := slices.IndexFunc(r.calls, func(call int) bool { return r.info.Steps[call].Function == function })
	if depth < 0 {
		return false
	}
	r.site = site
	r.calls = r.calls[:depth]
	if r.isGenerated(r.site) {
		return false
	}
	r.loops.leaveLoops(r.calls, r.site)
	r.addStep(Resumed)
	return true
}

// addSet notes a value that the step of an event has set.
func (r *replayer) addSet(event *instrument.RecordEvent, v Variable) {
	if !r.resume(event) {
		return
	}
	step := r.current()
	if at := slices.IndexFunc(step.Set, func(other Variable) bool { return other.Name == v.Name }); at >= 0 {
		step.Set[at] = v
	} else {
		step.Set = append(step.Set, v)
	}
}

// literal returns a value that is in no variable.
func (r *replayer) literal(name string, layout *instrument.DataType, data []byte) Variable {
	r.literals++
	r.memory.set(-r.literals, 0, data)
	return r.view(name, layout, -r.literals, 0, r.memory.now)
}

func (r *replayer) addWatch(event *instrument.RecordEvent, entry instrument.RecordEntry) {
	watch := watchValue{index: event.Index, value: r.literal("", event.Type, entry.Data), outOfBounds: entry.A != 0}
	if event.Ahead || len(r.Steps) == 0 {
		r.watches = append(r.watches, watch)
	} else {
		r.current().watches = append(r.current().watches, watch)
	}
}
