package translate

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// maxExpressionBytes is the length past which an expression is put into a temporary.
const maxExpressionBytes = 400

// valueTable keeps track of a function's values. A value is pending while it is only an expression, which is written where the value
// is used. It is stored in a temporary before any statement that could change its result, and at the end of its block.
type valueTable struct {
	known     map[spirv.ID]expression
	remaining map[spirv.ID]int // the uses that have not been translated yet
	pending   []spirv.ID
	// singleUseCall is the latest call with side effects whose result has one use.
	singleUseCall spirv.ID
	// constantArrays gives the constant of each local array that holds nothing else.
	constantArrays map[spirv.ID]spirv.ID
}

// use returns a value, and counts one of its uses.
func (f *function) use(id spirv.ID) expression {
	f.remaining[id]--
	if e, ok := f.known[id]; ok {
		return e
	}
	if _, isConstant := f.Constant(id); isConstant {
		return f.constant(id, "")
	}
	if id == trueID || id == falseID {
		return scalarLiteral(spirv.Constant{Type: boolType, Bits: uint64(id - falseID)})
	}
	if f.Definition(id).Op == spirv.OpSpecConstantOp {
		f.refuse("it computes a specialization constant with an operation that is not one of 32-bit integers or bools")
	}
	f.require(false)
	return expression{}
}

// useAll returns several values.
func (f *function) useAll(ids []spirv.ID) (list []expression) {
	for _, id := range ids {
		list = append(list, f.use(id))
	}
	return list
}

// define gives an ID its value.
func (f *function) define(id spirv.ID, e expression) {
	f.spend(len(e.text))
	if f.remaining[id] > 1 && !e.cheap || len(e.text) > maxExpressionBytes {
		e = f.copyToTemporary(e)
	}
	f.known[id] = e
	if !e.cheap || f.mentions(e.text, canChange) {
		f.pending = append(f.pending, id)
	}
}

func canChange(v *variable) bool { return !v.readOnly && v.scope != temporary }

// defineNow gives an ID the value of a call that has side effects, and so must be made at this point.
func (f *function) defineNow(id spirv.ID, called expression) {
	if f.remaining[id] == 0 || called.t.Kind == spirv.Void {
		f.add(expressionStatement, called.text)
		return
	}
	f.known[id] = f.copyToTemporary(called)
	if f.remaining[id] == 1 {
		f.singleUseCall = id
	}
}

func (f *function) newTemporary(t *spirv.Type) *variable {
	return f.newVariable(variable{t: t, scope: temporary})
}

func (f *function) copyToTemporary(e expression) expression {
	v := f.newTemporary(e.t)
	f.assign(f.wholePlace(v), e)
	return v.value()
}

// reusable returns a value in a form that may be written several times.
func (f *function) reusable(e expression) expression {
	if e.cheap {
		return e
	}
	return f.copyToTemporary(e)
}

// settle stores those pending values in temporaries that are still needed and that match.
func (f *function) settle(matches func(expression) bool) {
	f.spend(len(f.pending))
	f.pending = slices.DeleteFunc(f.pending, func(id spirv.ID) bool {
		if f.remaining[id] > 0 && matches(f.known[id]) {
			f.known[id] = f.copyToTemporary(f.known[id])
			return true
		}
		return f.remaining[id] <= 0
	})
}

func (f *function) settleAll() { f.settle(func(expression) bool { return true }) }

// willChange prepares for a statement that changes a variable.
func (f *function) willChange(changed *variable) {
	f.written[changed] = true
	f.settle(func(e expression) bool { return f.mentions(e.text, changed.mayOverlap) })
}

// willHaveEffect prepares for a statement that may change shared memory, or that waits for other invocations.
func (f *function) willHaveEffect() {
	f.hasEffects = true
	f.settle(func(e expression) bool { return f.mentions(e.text, (*variable).mayHaveAlias) })
}

// add appends a statement without braces.
func (f *function) add(kind statementKind, text string) {
	f.addStatement(&statement{kind: kind, text: text})
}

func (f *function) addStatement(s *statement) {
	f.spend(len(s.text) + 1)
	if s.line == (spirv.DebugLine{}) {
		s.line = f.line
	}
	f.body = append(f.body, s)
}

// collect returns the statements that some work adds, in place of appending them.
func (f *function) collect(work func()) []*statement {
	outer := f.body
	f.body = nil
	f.depth++
	if f.depth > maxNesting {
		f.refuse("its statements nest more than %d deep", maxNesting)
	}
	work()
	f.depth--
	inner := f.body
	f.body = outer
	return inner
}

// copyArray adds a loop that copies an array, since C cannot assign one.
func (f *function) copyArray(to, from expression) {
	loops := ""
	for t := to.t; t.Kind == spirv.Array; t = t.Elem {
		index := f.newTemporary(intType).value().text
		loops += fmt.Sprintf("for (%[1]s = 0; %[1]s < %[2]d; %[1]s++) ", index, t.Len)
		to = suffixed(t.Elem, to, "["+index+"]")
		from = suffixed(t.Elem, from, "["+index+"]")
	}
	f.add(otherStatement, loops+to.text+" = "+from.text)
}
