package usage

import (
	"example.com/kernelscope/internal/lang/clc"
)

// maxParts is the number of a vector's components that are followed.
const maxParts = 4

// value is what is known of an expression. The zero value belongs to a variable that has not been set.
type value struct {
	// parts holds a vector's components, or one polynomial for a scalar or for all components. For a pointer it holds
	// the offset in bytes.
	parts  []polynomial
	target *parameter // the pointer, image or struct that the value comes from, if any
	path   string     // for a part of a struct, its name from the parameter on

	whenTrue, whenFalse sideSet // the sides that the place is within, if the value is true or false
	testsPlace          bool    // it depends on nothing but whether the place is within some sides
}

func number(p polynomial) value { return value{parts: []polynomial{p}} }

func (v value) origin() (o origin) {
	for _, p := range v.parts {
		o |= p.origin()
	}
	return o
}

func (r *run) unknownValue(o origin) value { return number(r.unknown(o)) }

// part returns one component. A scalar stands for any component.
func (r *run) part(v value, i int) polynomial {
	switch {
	case len(v.parts) == 1:
		return v.parts[0]
	case i >= 0 && i < len(v.parts):
		return v.parts[i]
	}
	return r.unknown(v.origin())
}

// combine applies an operation to each component of two values.
func (r *run) combine(a, b value, operation func(p, q polynomial) polynomial) (result value) {
	for i := range max(len(a.parts), len(b.parts), 1) {
		result.parts = append(result.parts, operation(r.part(a, i), r.part(b, i)))
	}
	return result
}

// apply applies an operation to each component of a value.
func (r *run) apply(v value, operation func(polynomial) polynomial) value {
	return r.combine(v, v, func(p, _ polynomial) polynomial { return operation(p) })
}

// merge returns a value that may be a or b.
func (r *run) merge(a, b value) value {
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
func (r *run) loseTrack(v value) {
	if v.target != nil {
		v.target.written = true
	}
}

// extent is the range of some values, if all of them lie between constants.
type extent struct {
	state     extentState
	low, high float64
}

type extentState uint8

const (
	empty extentState = iota
	bounded
	unbounded
)

func (e extent) with(v value) extent {
	for _, p := range v.parts {
		if e.state == unbounded {
			break
		}
		low, high, ok := p.constantRange()
		switch {
		case !ok:
			e = extent{state: unbounded}
		case e.state == empty:
			e = extent{bounded, low, high}
		default:
			e = extent{bounded, min(e.low, low), max(e.high, high)}
		}
	}
	return e
}

// change is a variable and the value that it had before an assignment.
type change struct {
	variable *clc.Node
	before   value
}

// assign gives a variable a value that the program has computed.
func (r *run) assign(variable *clc.Node, v value) {
	r.assigned[variable] = r.assigned[variable].with(v)
	r.set(variable, v)
}

func (r *run) set(variable *clc.Node, v value) {
	if r.branches > 0 {
		r.changes = append(r.changes, change{variable, r.variables[variable]})
	}
	r.variables[variable] = v
}
