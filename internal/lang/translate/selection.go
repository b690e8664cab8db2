package translate

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

func (f *function) addIf(condition expression, ifTrue, ifFalse []*statement) {
	if len(ifTrue) == 0 {
		condition = not(condition)
		ifTrue, ifFalse = ifFalse, nil
	}
	if len(ifTrue) == 0 {
		return
	}

	s := &statement{kind: compound, branches: []bracedClause{{"if (" + condition.text + ")", ifTrue}}}
	if len(ifFalse) > 0 {
		s.branches = append(s.branches, bracedClause{"else", ifFalse})
	} else if len(ifTrue) == 1 && ifTrue[0].kind == otherStatement && ifTrue[0].text == "break" {
		s.loopCondition = not(condition).text
	}
	f.addStatement(s)
}

// selection translates an if. One whose two arms only set the same unnamed variable was a ?:, && or || in the source.
func (f *function) selection(b *basicBlock) spirv.ID {
	last := b.terminator
	condition := f.use(last.Word(0))
	f.settleAll()
	c := &construct{op: spirv.OpSelectionMerge, merge: b.merge.Word(0)}
	return f.within(c, func() {
		ifTrue := f.arm(b, last.Word(1), c.merge)
		ifFalse := f.arm(b, last.Word(2), c.merge)
		f.line = last.Line
		if id := f.chosenValue(ifTrue, ifFalse, f.blockAt(c.merge)); id != 0 {
			f.define(id, choose(condition, ifTrue[0].value, ifFalse[0].value))
		} else {
			f.addIf(condition, ifTrue, ifFalse)
		}
	})
}

// chosenValue returns the ID of the value that two arms do nothing but choose, or zero. That is a phi of the block after them, or the
// only load of a variable.
func (f *function) chosenValue(ifTrue, ifFalse []*statement, merge *basicBlock) spirv.ID {
	if len(ifTrue) != 1 || len(ifFalse) != 1 || ifTrue[0].kind != assignment || ifTrue[0].target != ifFalse[0].target {
		return 0
	}
	target := ifTrue[0].target
	if len(merge.phis) == 1 && f.phis[merge.phis[0].Result()] == target && len(merge.phis[0].Words) == 6 && merge.merge.Op != spirv.OpLoopMerge {
		return merge.phis[0].Result()
	}

	const twoStoresAndALoad = 3
	if len(merge.code) == 0 || target.name != "" || target.scope != localVariable {
		return 0
	}
	load := merge.code[0]
	if load.Op != spirv.OpLoad || f.locals[load.Word(2)] != target || f.remaining[load.Word(2)] != twoStoresAndALoad {
		return 0
	}
	merge.code = merge.code[1:]
	return load.Result()
}

// switchStatement translates a switch. A case that falls into another is put just before that other case.
func (f *function) switchStatement(b *basicBlock) spirv.ID {
	last := b.terminator
	selector := f.use(last.Word(0))
	if selector.t.Kind != spirv.Int || selector.t.Bits != 32 {
		f.refuse("it has a switch on a value that is no 32-bit integer")
	}
	f.settleAll()

	c := &construct{op: spirv.OpSwitch, merge: b.merge.Word(0)}
	headers := map[spirv.ID]string{}
	var targets []spirv.ID
	addCase := func(target spirv.ID, header string) {
		if headers[target] == "" {
			targets = append(targets, target)
			f.setPhis(b, target)
		}
		headers[target] = strings.TrimSpace(headers[target] + " " + header)
	}
	for i := 2; i+1 < len(last.Words); i += 2 {
		addCase(last.Words[i+1], "case "+scalarLiteral(spirv.Constant{Type: selector.t, Bits: uint64(last.Words[i])}).text+":")
	}
	addCase(last.Word(1), "default:")
	c.cases = slices.DeleteFunc(slices.Clone(targets), func(target spirv.ID) bool { return target == c.merge })

	return f.within(c, func() {
		bodies := map[spirv.ID][]*statement{c.merge: {{kind: otherStatement, text: "break", line: last.Line}}}
		next := map[spirv.ID]spirv.ID{}
		isFallenInto := map[spirv.ID]bool{}
		for _, target := range c.cases {
			c.fallsInto = 0
			bodies[target] = f.collect(func() { f.region(target, 0) })
			f.require(c.fallsInto == 0 || !isFallenInto[c.fallsInto])
			next[target] = c.fallsInto
			isFallenInto[c.fallsInto] = true
		}

		var cases []*statement
		for _, first := range targets {
			for target := first; target != 0 && !isFallenInto[first]; target = next[target] {
				s := &statement{kind: compound, line: last.Line, branches: []bracedClause{{headers[target], bodies[target]}}}
				if len(bodies[target]) > 0 {
					s.line = bodies[target][0].line
				}
				cases = append(cases, s)
			}
		}
		f.addStatement(&statement{kind: compound, line: last.Line, branches: []bracedClause{{"switch (" + selector.text + ")", cases}}})
	})
}
