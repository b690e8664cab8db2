package replay

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file shows the record of a translated shader as its GLSL. What a generated function does counts as the work of the
// line that calls it, and a pointer that stands for a variable is shown as that variable.

// noteHelperCall takes the calls that lead to a generated function, and reports whether any of them is in a function of the user's.
func (r *replayer) noteHelperCall(calls []int) bool {
	r.helperCall = instrument.None
	for _, call := range calls {
		if !r.isGenerated(call) {
			r.helperCall = call
		}
	}
	return r.helperCall != instrument.None
}

// siteOf returns the step that an event belongs to. For an event in a generated function that the user has called, that is the
// step of the call.
func (r *replayer) siteOf(event *instrument.RecordEvent) int {
	function := r.info.Steps[event.Step].Function
	isCaller := slices.ContainsFunc(r.calls, func(call int) bool { return r.info.Steps[call].Function == function })
	if r.isGenerated(event.Step) && !isCaller && r.helperCall != instrument.None {
		return r.helperCall
	}
	return event.Step
}

// usersVariable is like variable, but returns the target of a reference under the reference's name.
func (t *Trace) usersVariable(object, time int) Variable {
	v := t.variable(object, time)
	target, isKnown := v.pointee()
	if !isKnown || !t.table.Debug.Variables[object].IsReference {
		return v
	}
	target.Name = v.Name
	return target
}

// inUsersTerms gives a value that has just been set the name by which the code at a step knows it. It reports false for a value
// that the shader does not have.
func (r *replayer) inUsersTerms(v Variable, site int) (_ Variable, isShown bool) {
	if !r.table.FromShader {
		return v, true
	}
	described := r.info.Variables[v.object]
	if described.IsReference {
		return r.usersVariable(v.object, v.time), !described.Hidden
	}
	for _, object := range r.info.Steps[site].Scope {
		pointer := r.info.Variables[object]
		target, isKnown := r.variable(object, v.time).pointee()
		if pointer.Hidden || !isKnown || target.object != v.object {
			continue
		}

		within := objectPart{pointer.Name, target.layout, v.offset - target.offset}
		if !pointer.IsReference && described.Hidden { // It is an array that has been passed in a temporary.
			within.layout = &instrument.DataType{Kind: clc.Array, Elem: target.layout}
		} else if !pointer.IsReference || !within.holds(v.layout.Bytes) {
			continue
		}
		v.Name = within.nameOf(v.layout)
		return v, true
	}
	if described.Type != nil && clc.IsMatrixName(described.Type.Name) {
		v.Name = strings.Replace(v.Name, ".c[", "[", 1)
	}
	return v, !described.Hidden
}

var vectorType = regexp.MustCompile(`\b(float|int|uint|double)([234])\b`)

// typeName returns the name of a type in the user's language.
func (t *Trace) typeName(layout *instrument.DataType) string {
	if !t.table.FromShader {
		return layout.Name
	}
	return vectorType.ReplaceAllStringFunc(layout.Name, func(name string) string {
		return strings.TrimPrefix(name[:1], "f") + "vec" + name[len(name)-1:]
	})
}
