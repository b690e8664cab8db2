package translate

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// loop translates a loop into the plainest statement that fits it.
func (f *function) loop(header *basicBlock) spirv.ID {
	f.settleAll()
	c := &construct{op: spirv.OpLoopMerge, merge: header.merge.Word(0), continueTarget: header.merge.Word(1)}
	return f.within(c, func() {
		body := f.collect(func() {
			for _, phi := range header.phis { // The edges set a copy, so that the phis all change at once.
				f.known[phi.Result()] = f.copyToTemporary(f.phiVariable(phi).value())
			}
			f.region(f.translateBlock(header, c.continueTarget), c.continueTarget)
		})
		var step []*statement
		if c.continueTarget != header.label {
			step = f.collect(func() { f.region(c.continueTarget, header.label) })
		}
		f.line = header.merge.Line
		f.addStatement(f.loopStatement(body, step, c.hasContinue))
	})
}

func (f *function) loopStatement(body, step []*statement, hasContinue bool) *statement {
	s := &statement{kind: compound}
	isExpression := func(s *statement) bool { return s.kind == expressionStatement || s.kind == assignment }
	stepIsSimple := !slices.ContainsFunc(step, func(s *statement) bool { return !isExpression(s) })
	condition := ""
	if len(body) > 0 && body[0].loopCondition != "" && (stepIsSimple || !hasContinue) {
		condition = body[0].loopCondition
		s.line = body[0].line
		body = body[1:]
	}

	switch {
	case stepIsSimple && len(step) > 0:
		var steps []string
		for _, each := range step {
			steps = append(steps, each.asExpression())
		}
		s.forHeader = condition + "; " + strings.Join(steps, ", ")
	case len(step) == 1 && step[0].loopCondition != "" && condition == "":
		s.branches = []bracedClause{{"do", body}}
		s.text = "while (" + step[0].loopCondition + ");"
		return s
	case stepIsSimple || !hasContinue:
		if condition == "" {
			condition = "true"
		}
		s.branches = []bracedClause{{"while (" + condition + ")", slices.Concat(body, step)}}
		return s
	default: // A continue must run the step, and no header can hold it. So each round but the first starts with it.
		again := f.newTemporary(boolType)
		f.assign(f.wholePlace(again), code("false"))
		s.forHeader = "; " + again.value().text + " = true"
		body = slices.Concat(f.collect(func() { f.addIf(again.value(), step, nil) }), body)
	}
	s.branches = []bracedClause{{body: body}}
	return s
}

// inLoop reports whether the instruction in hand is within a loop of its function.
func (f *function) inLoop() bool {
	return slices.ContainsFunc(f.constructs, func(c *construct) bool { return c.op == spirv.OpLoopMerge })
}
