package usage

import (
	"example.com/kernelscope/internal/lang/clc"
)

// maxParts is the number of a vector's components that are followed.
const maxParts = 4

// symbolicValue is what is known of an expression. The zero value belongs to a variable that has not been set.
type symbolicValue struct {
	// parts holds a vector's components, or one polynomial for a scalar or for all components. For a pointer it holds
	// the offset in bytes.
	parts  []polynomial
	target *parameterUse // the pointer, image or struct that the value comes from, if any
	path   string        // for a part of a struct, its name from the parameter on

	whenTrue, whenFalse sideBoundSet // the sides that the place is within, if the value is true or false
	testsPlace          bool         // it depends on nothing but whether the place is within some sides
}

func number(p polynomial) symbolicValue { return symbolicValue{parts: []polynomial{p}} }

func (v symbolicValue) origin() (o varyingSources) {
	for _, p := range v.parts {
		o |= p.origin()
	}
	return o
}

func (r *symbolicRun) unknownValue(o varyingSources) symbolicValue { return number(r.unknown(o)) }

// part returns one component. A scalar stands for any component.
func (r *symbolicRun) part(v symbolicValue, i int) polynomial {
	switch {
	case len(v.parts) == 1:
		return v.parts[0]
	case i >= 0 && i < len(v.parts):
		return v.parts[i]
	}
	return r.unknown(v.origin())
}

// combine applies an operation to each component of two values.
func (r *symbolicRun) combine(a, b symbolicValue, operation func(p, q polynomial) polynomial) (result symbolicValue) {
	for i := range max(len(a.parts), len(b.parts), 1) {
		result.parts = append(result.parts, operation(r.part(a, i), r.part(b, i)))
	}
	return result
}

// apply applies an operation to each component of a value.
func (r *symbolicRun) apply(v symbolicValue, operation func(polynomial) polynomial) symbolicValue {
	return r.combine(v, v, func(p, _ polynomial) polynomial { return operation(p) })
}

// merge returns a value that may be a or b.
func (r *symbolicRun) merge(a, b symbolicValue) symbolicValue {
	switch {
	case a.parts == nil, a.target == nil && b.target != nil:
		return b
	case b.parts == nil, b.target == nil && a.target != nil:
		return a
	case a.target != b.target:
		r.loseTrack(a)
		r.loseTrack(b)
		return r.unknownValue(a.origin() | b.origin())
	}

	merged := r.combine(a, b, r.either)
	merged.target = a.target
	merged.path = a.path
	return merged
}

// loseTrack notes that a pointer goes where it is not followed, so that anything may be done with it.
func (r *symbolicRun) loseTrack(v symbolicValue) {
	if v.target != nil {
		v.target.read = true
		v.target.written = true
	}
}

// constantRange is the range of some values, if all of them lie between constants.
type constantRange struct {
	state     rangeState
	low, high float64
}

type rangeState uint8

const (
	empty rangeState = iota
	bounded
	unbounded
)

func (e constantRange) with(v symbolicValue) constantRange {
	for _, p := range v.parts {
		if e.state == unbounded {
			break
		}
		low, high, ok := p.constantRange()
		switch {
		case !ok:
			e = constantRange{state: unbounded}
		case e.state == empty:
			e = constantRange{bounded, low, high}
		default:
			e = constantRange{bounded, min(e.low, low), max(e.high, high)}
		}
	}
	return e
}

// overwrittenValue is a variable and the value that it had before an assignment.
type overwrittenValue struct {
	variable *clc.Node
	before   symbolicValue
}

// assign gives a variable a value that the program has computed.
func (r *symbolicRun) assign(variable *clc.Node, v symbolicValue) {
	r.assigned[variable] = r.assigned[variable].with(v)
	r.set(variable, v)
}

func (r *symbolicRun) set(variable *clc.Node, v symbolicValue) {
	if r.branches > 0 {
		r.changes = append(r.changes, overwrittenValue{variable, r.variables[variable]})
	}
	r.variables[variable] = v
}
