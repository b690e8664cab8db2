package translate

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// call translates a call of one of the shader's functions.
func (f *function) call(in spirv.Instruction) {
	passed := in.From(3)
	formals := f.FormalParameters(in.Word(2))
	f.require(len(passed) == len(formals))
	given := map[int]pictureHandle{}
	for i, formal := range formals {
		if t := f.Type(formal.Word(0)); t.IsOpaque() || t.Kind == spirv.Pointer && t.Elem.IsOpaque() {
			given[i] = f.pictureOf(passed[i])
		}
	}
	callee := f.functionFor(in.Word(2), given)

	var arguments []expression
	var changed []*variable
	for _, p := range callee.parameters {
		switch id := passed[p.argument]; {
		case p.part != noPart:
			arguments = append(arguments, given[p.argument].parts[p.part])
			if callee.written[p.variable] {
				changed = slices.AppendSeq(changed, f.mentioned(given[p.argument].parts[p.part].text))
			}
		case p.scope == referenceParameter:
			place := f.placeOf(id)
			f.require(place.root != nil)
			arguments = append(arguments, f.addressOf(place))
			changed = append(changed, place.root)
		case p.t.Kind == spirv.Array:
			arguments = append(arguments, f.copyToTemporary(f.use(id)))
		default:
			arguments = append(arguments, f.use(id))
		}
	}
	var array *variable
	if callee.arrayResult != nil {
		array = f.newTemporary(callee.result)
		arguments = append(arguments, array.value())
	}
	for _, v := range callee.needs {
		if callee.written[v] {
			changed = append(changed, v)
		}
		if callee.takesAddress(v) {
			arguments = append(arguments, v.address())
		} else {
			arguments = append(arguments, v.value())
		}
	}

	f.countDerivatives(callee.derivatives)
	f.finishCall(in, callee, call(callee.result, callee.name, arguments...), changed, array)
}

// finishCall makes a call a value, or else a statement. array is the variable that gets an array which the callee returns, or nil.
func (f *function) finishCall(in spirv.Instruction, callee *function, called expression, changed []*variable, array *variable) {
	if changed == nil && array == nil && !callee.hasEffects && callee.result.Kind != spirv.Void {
		f.define(in.Result(), called)
		return
	}

	for _, v := range changed {
		f.willChange(v)
	}
	f.hasBarrier = f.hasBarrier || callee.hasBarrier
	if callee.hasEffects {
		f.willHaveEffect()
	}
	if array != nil {
		f.add(expressionStatement, called.text)
		f.known[in.Result()] = array.value()
	} else {
		f.defineNow(in.Result(), called)
	}
	if callee.mayDiscard {
		f.mayDiscard = true
		f.addIf(f.discarded().value(), f.collect(f.leave), nil)
	}
}

// findValueParameters finds the parameters that GLSL passes by value. In SPIR-V each is a pointer to a variable that the caller
// sets once, passes once and never reads again.
func (s *stage) findValueParameters() map[spirv.ID]bool {
	code := s.Code(s.Entry.Function)
	uses := map[spirv.ID]int{}
	stores := map[spirv.ID]int{}
	copies := map[spirv.ID]bool{}
	for _, in := range code {
		for _, id := range in.Operands() {
			uses[id]++
		}
		switch {
		case in.Op == spirv.OpStore:
			stores[in.Word(0)]++
		case in.Op == spirv.OpVariable && len(in.Words) == 3:
			t := s.Type(in.Word(0)).Elem
			copies[in.Word(1)] = t.Kind != spirv.Array && !t.IsOpaque() && isArgumentCopy(s.Name(in.Word(1), spirv.NoMember))
		}
	}

	arguments := map[spirv.ID][]spirv.ID{} // by parameter
	for _, in := range code {
		if in.Op == spirv.OpFunctionCall {
			for i, formal := range s.FormalParameters(in.Word(2)) {
				arguments[formal.Word(1)] = append(arguments[formal.Word(1)], in.Word(3+i))
			}
		}
	}
	byValue := map[spirv.ID]bool{}
	for formal, passed := range arguments {
		if !slices.ContainsFunc(passed, func(id spirv.ID) bool { return !copies[id] || uses[id] != 2 || stores[id] != 1 }) {
			for _, id := range append(passed, formal) {
				byValue[id] = true
			}
		}
	}
	return byValue
}

// isArgumentCopy recognises the name that a compiler gives to its copy of an argument, or no name at all.
func isArgumentCopy(name string) bool {
	return name == "" || name == "param" || strings.HasPrefix(name, "param.")
}
