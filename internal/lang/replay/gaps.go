package replay

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file joins the parts of a long record, and accounts for what lies between them.

// maxMiddleSteps limits a part that is neither the first nor the last.
const maxMiddleSteps = 4000

func (r *replayer) playParts() {
	head := r.info.Entries(r.record.Head)
	r.play(head)
	passed := make([]int, len(r.info.Events)) // by event, the entries that have been played or skipped
	for _, entry := range head {
		passed[entry.Event]++
	}

	for i, tail := range r.record.Tails {
		maxSteps := maxMiddleSteps
		if i == len(r.record.Tails)-1 {
			maxSteps = instrument.MaxHeadSteps
		}
		missing := make([]int, len(passed))
		added := 0
		for event, count := range tail.Counts {
			missing[event] = int(count) - passed[event]
			added += missing[event]
			passed[event] = int(count)
		}

		entries := r.info.Entries(tail.Entries)
		entries = entries[max(len(entries)-max(added, 0), 0):] // The rest has been passed already.
		if len(entries) < added || r.info.CountSteps(entries) > maxSteps {
			entries = r.lastSteps(entries, maxSteps)
			r.watches = nil // They belong to a step that is left out.
		}
		for _, entry := range entries {
			missing[entry.Event]--
		}
		r.skip(missing)
		r.play(entries)
	}
	r.noteGaps()
}

// lastSteps returns the entries from the start of a step on, with at most so many steps.
func (r *replayer) lastSteps(entries []instrument.RecordEntry, maxSteps int) []instrument.RecordEntry {
	start := len(entries)
	steps := 0
	for i := len(entries) - 1; i >= 0 && steps < maxSteps; i-- {
		if r.info.Events[entries[i].Event].Kind == instrument.StepEvent {
			start = i
			steps++
		}
	}
	return entries[start:]
}

// skip goes over the entries that are missing. Whatever they may have changed is unknown from here on.
func (r *replayer) skip(missing []int) {
	changedSpaces := map[clc.Space]bool{}
	for i, event := range r.info.Events {
		if event.Kind == instrument.StepEvent {
			r.passed += max(missing[i], 0)
		}
		switch {
		case missing[i] <= 0 || event.Kind == instrument.ReadEvent:
		case event.Kind == instrument.StepEvent && r.info.Steps[event.Step].Kind == instrument.StatementStep:
			r.leftOut += missing[i]
		case event.Object != instrument.NullObject:
			r.memory.forgetAll(event.Object)
		case event.Kind == instrument.WriteEvent || event.Kind == instrument.LocalEvent:
			changedSpaces[event.Space] = true
		}
	}
	for space := range changedSpaces {
		r.forgetSpace(space)
	}
	r.loops.skip(missing)
}

func (r *replayer) noteGaps() {
	leftOut := r.leftOut
	for i := range r.Steps {
		leftOut += r.Steps[i].LeftOut
	}
	if leftOut > 0 {
		const note = "the record leaves out %d statements between its first and its last steps; a variable that they may have set shows ? until it is set again"
		r.Notes = append(r.Notes, fmt.Sprintf(note, leftOut))
	}
}
