package replay

import (
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file notes the mistakes that show in the record of one work-item.

// FirstMistake returns the step in which a line first reaches out of bounds, reads unset memory or sets a NaN.
func (t *Trace) FirstMistake(place Place) (step int, found bool) {
	if step, found := t.mistakes[place]; found {
		return step, true
	}
	isNaN := func(v Variable) bool { return slices.ContainsFunc(v.Numbers(), math.IsNaN) }
	step = slices.IndexFunc(t.Steps, func(s Step) bool { return s.Place == place && slices.ContainsFunc(s.Set, isNaN) })
	if step < 0 {
		return 0, false
	}
	return t.startOfLine(step, place), true
}

// startOfLine returns the last step up to another one at which a line has started to run.
func (t *Trace) startOfLine(step int, place Place) int {
	start, found := t.Search(step+1, Backward, func(i int) bool { return t.Steps[i].Place == place })
	if !found {
		return max(step, 0)
	}
	return start
}

// noteFault notes an access out of bounds.
func (r *replayer) noteFault(place Place, description string) {
	r.noteOnce(place, description+"; such a read gives zero here, and such a write is dropped")
}

// noteOnce notes a mistake, as a phrase of which the work-item is the subject. Each line gets only its first mistake noted.
func (r *replayer) noteOnce(place Place, description string) {
	if _, noted := r.mistakes[place]; !noted {
		r.mistakes[place] = r.startOfLine(len(r.Steps)-1, place)
		r.Notes = append(r.Notes, fmt.Sprintf("%s:%d: the work-item %s", place.Path, place.Line, description))
	}
}

// noteIfUnset notes a read of a variable that has not been set. It also notes a read of local memory that comes before the first
// barrier, since the work-item can then count only on what it has stored itself.
func (r *replayer) noteIfUnset(event *instrument.RecordEvent, object int, offset int64) {
	if event.Type.Kind == clc.Struct || event.Space != clc.Private && event.Space != clc.Local {
		return
	}
	laneBytes := 0
	if event.Type.Kind == clc.Vector {
		laneBytes = min(event.Type.Elem.Bytes, event.Bytes/event.Type.Len) // It is less for halves that are read as floats.
	}
	place := placeOf(&r.info.Steps[r.siteOf(event)])
	for _, lane := range lanesOf(event) {
		last := r.memory.lastChange(object, offset+int64(lane*laneBytes))
		if last != nil && !last.unset || last == nil && event.Space != clc.Local {
			continue
		}

		name := r.nameAt(object, offset, event.Type)
		if event.Lanes != nil {
			name = joinedName(name, componentName(lane, event.Type.Len))
		}
		if last != nil {
			r.noteOnce(place, "reads "+name+", which has not been set")
		} else {
			r.noteOnce(place, "reads "+name+" in local memory before any barrier, and has not set it itself")
		}
	}
}

// lanesOf lists the components that an access uses. A scalar has one.
func lanesOf(event *instrument.RecordEvent) []int {
	if event.Lanes != nil {
		return event.Lanes
	}
	return []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}[:max(event.Type.Len, 1)]
}
