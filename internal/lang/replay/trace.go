// Package replay turns the record of one work-item into the steps and variables of a debugger.
//
// A kernel that package instrument has rewritten leaves a [Record] of every step and every store. [Replay] makes a [Trace] of it.
// The trace computes nothing of the kernel's itself: each value that it shows is one that the device has stored. A position in a
// trace is the index of a step, and means that the step is about to run.
package replay

import (
	"errors"
	"slices"

	"example.com/kernelscope/internal/lang/instrument"
)

// Place is a line of a source file.
type Place struct {
	Path string
	Line int
}

// Trace is what one work-item has done.
type Trace struct {
	Kernel string
	// Item is the work-item's global ID, and Index is its number, counted along the rows of the launch.
	Item  [2]int
	Index int
	// Steps has at least one step.
	Steps []Step
	// Reads and Writes list the pixels of picture arguments, each with the first step that has used it.
	Reads, Writes []PixelAccess
	// Notes say what the record leaves out, and which accesses were out of bounds or found memory unset.
	Notes []string
	// Unfinished means that the work-item, or another of its group, was stopped in a loop that seems endless.
	Unfinished bool
	// RoundLimit is the number of rounds after which that has happened. It is zero if the work-item has finished.
	RoundLimit int
	// Lines has every line with a statement that the kernel can reach, and how many statements the work-item has run there.
	Lines map[Place]int

	table         *instrument.Table
	memory        memoryHistory
	watchProblems []string
	mistakes      map[Place]int // the step of each line's first mistake
}

// PixelAccess is a read or a write of a pixel of the kernel's parameter with the index Argument.
type PixelAccess struct{ Argument, X, Y, Step int }

// StepKind says what a step stands for.
type StepKind uint8

// The kinds of step.
const (
	Statement StepKind = iota
	Entry              // A function starts, and sets its parameters.
	Resumed            // A line goes on after a call has returned.
	Exit               // A function reaches its closing brace. Nothing runs, but the last values can be seen.
)

// Step is one run of a line.
type Step struct {
	Place
	Text     string // the line as it is written
	Function string
	Depth    int // 0 in the outermost function that the user has written
	Kind     StepKind
	// Set holds what the step has set, with each name once.
	Set []Variable
	// LeftOut is the number of statements just before this step that are not in the record.
	LeftOut int
	// Number says how far the work-item has come. A step has the same Number in every record, whatever that record leaves out.
	Number int

	calls   []int // the instrument.Step of each caller, from the outermost on
	site    int   // its own instrument.Step
	time    int   // the memory's time before the step
	watches []watchValue
	run     *loopRun
}

type watchValue struct {
	index       int
	value       Variable
	outOfBounds bool
}

// StackFrame is one function on the call stack.
type StackFrame struct {
	Place
	Function  string
	Variables []Variable
}

// Stack returns the functions that are running before a step, the innermost first.
func (t *Trace) Stack(step int) []StackFrame {
	s := &t.Steps[step]
	frames := []StackFrame{t.frame(s.site, s.time)}
	if s.Kind == Entry { // The caller has set the parameters by now.
		frames[0] = t.frame(s.site, t.timeAfter(step))
	}
	for i := len(s.calls) - 1; i >= 0; i-- {
		frames = append(frames, t.frame(s.calls[i], s.time))
	}
	return frames
}

func (t *Trace) timeAfter(step int) int {
	if step+1 < len(t.Steps) {
		return t.Steps[step+1].time
	}
	return t.memory.now
}

func (t *Trace) frame(site, time int) StackFrame {
	info := t.table.Debug
	step := &info.Steps[site]
	frame := StackFrame{Place: placeOf(step), Function: info.Functions[step.Function].Name}
	for _, object := range step.Scope {
		if !info.Variables[object].Hidden {
			frame.Variables = append(frame.Variables, t.usersVariable(object, time))
		}
	}
	return frame
}

func placeOf(step *instrument.Step) Place { return Place{step.Position.Path, step.Position.Line} }

// StepNumbered returns the first step whose Number is at least the given one, or else the last step. It reports whether that step
// has exactly that Number.
func (t *Trace) StepNumbered(number int) (step int, found bool) {
	step, found = slices.BinarySearchFunc(t.Steps, number, func(s Step, number int) int { return s.Number - number })
	return min(step, len(t.Steps)-1), found
}

// Watch returns the value before a step of one of the expressions that were watched.
func (t *Trace) Watch(step, index int) (Variable, error) {
	if index < len(t.watchProblems) && t.watchProblems[index] != "" {
		return Variable{}, errors.New(t.watchProblems[index])
	}
	for _, watch := range t.Steps[step].watches {
		if watch.index == index && watch.outOfBounds {
			return Variable{}, errors.New("it reads out of bounds at this step")
		}
		if watch.index == index {
			return watch.value, nil
		}
	}
	return Variable{}, errors.New("it is not in scope at this step")
}
