package replay

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// maxColumns limits the variables of a LoopTable.
const maxColumns = 32

// LoopTable holds the values of a loop's variables by round, for one run of the loop.
type LoopTable struct {
	Place
	// Columns names the numbers and vectors of the loop's function that the loop sets. Its counter comes first.
	Columns []string
	Rows    []LoopRow
}

// LoopRow is one round, with the values at its end. Round counts from 0, and Step is the round's first step.
type LoopRow struct {
	Round, Step int
	Values      []Variable
}

// Loop returns the table of the innermost loop that holds a step, in its own function or in a caller.
func (t *Trace) Loop(step int) (LoopTable, bool) {
	run := t.Steps[step].run
	if run == nil {
		return LoopTable{}, false
	}
	if run.table == nil {
		run.table = t.tableOf(run)
	}
	return *run.table, true
}

func (t *Trace) tableOf(run *loopRun) *LoopTable {
	position := t.table.Debug.Loops[run.loop].Position
	table := &LoopTable{Place: Place{position.Path, position.Line}}
	for _, column := range run.columns {
		table.Columns = append(table.Columns, column.Name)
	}
	for _, round := range run.rounds {
		row := LoopRow{Round: round.number, Step: round.step}
		for _, v := range run.columns {
			v.time = round.end
			// A variable of the body has no value in a round that has not come to its declaration.
			if run.declared[v.object] && len(t.memory.before(v.object, round.end)) == len(t.memory.before(v.object, round.begin)) {
				v.time = 0
			}
			row.Values = append(row.Values, v)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// loopRun is one run of a loop, from its first round to its last.
type loopRun struct {
	loop, function int
	event          int // the event that starts each round
	rounds         []loopRound
	columns        []Variable
	declared       map[int]bool // the objects that are declared within the loop
	table          *LoopTable   // a cache
}

// loopRound is one round. begin and end are times of the memory, and end is zero while the round goes on.
type loopRound struct{ number, step, begin, end int }

// loopTracker follows the loops that a work-item is in.
type loopTracker struct {
	trace   *Trace
	info    *instrument.DebugInfo
	open    []*loopRun  // the outermost first
	headers map[int]int // by loop, the last step of its header
	owners  map[int]int // by object, the function that declares it
}

func newLoopTracker(t *Trace) loopTracker {
	l := loopTracker{trace: t, info: t.table.Debug, headers: map[int]int{}, owners: map[int]int{}}
	for _, step := range l.info.Steps {
		for _, object := range step.Scope {
			l.owners[object] = step.Function
		}
	}
	return l
}

// holds reports whether a step of the source is in a loop.
func (l *loopTracker) holds(loop, site int) bool {
	inner := l.info.Steps[site].Loop
	for inner != instrument.None && inner != loop {
		inner = l.info.Loops[inner].Parent
	}
	return inner == loop
}

// leaveLoops ends the runs that hold neither a step nor any of its calls.
func (l *loopTracker) leaveLoops(calls []int, site int) {
	for i, run := range l.open {
		if !l.holds(run.loop, site) && !slices.ContainsFunc(calls, func(call int) bool { return l.holds(run.loop, call) }) {
			l.closeFrom(i)
			return
		}
	}
}

// closeFrom ends the open runs from an index on.
func (l *loopTracker) closeFrom(index int) {
	for _, run := range l.open[index:] {
		l.endRound(run)
	}
	l.open = l.open[:index]
}

func (l *loopTracker) endRound(run *loopRun) {
	if last := &run.rounds[len(run.rounds)-1]; last.end == 0 {
		last.end = l.trace.memory.now
	}
}

// enterStep puts the trace's step with an index into the innermost open run.
func (l *loopTracker) enterStep(site *instrument.Step, index int) {
	if site.Header {
		l.headers[site.Loop] = index
	}
	if len(l.open) == 0 {
		return
	}
	run := l.open[len(l.open)-1]
	l.trace.Steps[index].run = run
	if site.Header && site.Loop == run.loop {
		l.endRound(run)
	}
}

func (l *loopTracker) startRound(loop, event, number int) {
	header, known := l.headers[loop]
	if !known {
		return
	}
	if len(l.open) == 0 || l.open[len(l.open)-1].loop != loop {
		function := l.info.Steps[l.trace.Steps[header].site].Function
		l.open = append(l.open, &loopRun{loop: loop, function: function, event: event, declared: map[int]bool{}})
	}
	run := l.open[len(l.open)-1]
	run.rounds = append(run.rounds, loopRound{number: number, step: header, begin: l.trace.memory.now})
	l.trace.Steps[header].run = run
}

// skip goes over missing entries. A run goes on after them unless a loop around it has made rounds in between.
func (l *loopTracker) skip(missing []int) {
	for i, run := range l.open {
		if missing[run.event] > 0 {
			l.closeFrom(i + 1)
			l.endRound(run)
			clear(l.headers)
			return
		}
	}
}

func (l *loopTracker) noteDeclared(object int) {
	for _, run := range l.open {
		run.declared[object] = true
	}
}

// noteSet makes a variable a column of the open runs of its function. An element of an array is left out.
func (l *loopTracker) noteSet(v Variable, inHeader bool) {
	owner, isVariable := l.owners[v.object]
	if !isVariable || v.Space != string(clc.Private) || !v.is(clc.Scalar) && !v.is(clc.Vector) || strings.Contains(v.Name, "[") {
		return
	}
	for i, run := range l.open {
		known := slices.ContainsFunc(run.columns, func(column Variable) bool { return column.object == v.object && column.Name == v.Name })
		switch {
		case known || run.function != owner || len(run.columns) == maxColumns:
		case inHeader && i == len(l.open)-1 && !run.declared[v.object]:
			run.columns = slices.Insert(run.columns, 0, v)
		default:
			run.columns = append(run.columns, v)
		}
	}
}
