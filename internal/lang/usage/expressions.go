package usage

import (
	"math"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

func (r *symbolicRun) evaluate(n *clc.Node) symbolicValue {
	if len(r.calling) > 1 {
		r.helperNodes++
	}
	if n.Constant {
		return number(constant(float64(n.Value)))
	}

	switch n.Kind {
	case clc.FloatingLiteral:
		return number(constant(n.Float))
	case clc.ParenExpr, clc.CompoundLiteralExpr:
		return r.evaluate(n.Children[0])
	case clc.DeclRefExpr, clc.SwizzleExpr, clc.MemberExpr, clc.ArraySubscriptExpr:
		return r.loadNode(n)
	case clc.ImplicitCastExpr, clc.CStyleCastExpr:
		return r.evaluateCast(n)
	case clc.UnaryOperator:
		return r.evaluateUnary(n)
	case clc.BinaryOperator:
		return r.evaluateBinary(n)
	case clc.CompoundAssignOperator:
		_, after := r.update(n, strings.TrimSuffix(n.Op, "="), r.evaluate(n.Children[1]))
		return after
	case clc.ConditionalOperator:
		return r.evaluateChoice(n)
	case clc.InitListExpr:
		return r.evaluateList(n)
	case clc.CallExpr:
		return r.evaluateCall(n)
	case clc.StmtExpr:
		r.execute(n.Children[0])
		return r.unknownValue(fromMemory)
	default:
		return r.unfollowed(r.evaluateAll(n.Children))
	}
}

func (r *symbolicRun) evaluateAll(nodes []*clc.Node) (values []symbolicValue) {
	for _, n := range nodes {
		values = append(values, r.evaluate(n))
	}
	return values
}

// unfollowed returns the result of an operation of which nothing is known.
func (r *symbolicRun) unfollowed(operands []symbolicValue) symbolicValue {
	var o varyingSources
	for _, v := range operands {
		r.loseTrack(v)
		o |= v.origin()
	}
	return r.unknownValue(o)
}

func (r *symbolicRun) loadNode(n *clc.Node) symbolicValue {
	v := r.load(r.locate(n))
	r.noteOperand(n, v)
	return v
}

func (r *symbolicRun) evaluateCast(n *clc.Node) symbolicValue {
	operand := n.Children[0]
	if n.Op == clc.Decay {
		return r.addressOf(r.locate(operand))
	}
	return r.convert(r.evaluate(operand), operand.Type, n.Type)
}

func (r *symbolicRun) convert(v symbolicValue, from, to *clc.Type) symbolicValue {
	switch {
	case to.Name == "bool" && from.Name != "bool":
		return r.truthOf(v)
	case from.Kind == clc.Pointer && to.IsNumber():
		return r.unfollowed([]symbolicValue{v})
	case from.IsFloat() && to.IsInteger():
		return r.apply(v, r.truncate)
	}
	return v
}

func (r *symbolicRun) truncate(p polynomial) polynomial {
	if c, ok := p.constant(); ok {
		return constant(math.Trunc(c))
	}
	return r.unknown(p.origin())
}

// truthOf returns 1 if a value is not zero, and otherwise 0.
func (r *symbolicRun) truthOf(v symbolicValue) symbolicValue {
	truth := r.unknownTruth(v.origin())
	if c, ok := r.part(v, 0).constant(); ok && v.target == nil && len(v.parts) == 1 {
		truth = knownTruth(c != 0)
	}
	truth.whenTrue = v.whenTrue
	truth.whenFalse = v.whenFalse
	truth.testsPlace = v.testsPlace
	return truth
}

func (r *symbolicRun) unknownTruth(o varyingSources) symbolicValue {
	if o != 0 {
		o = fromMemory // A test of the place is no row or column.
	}
	return number(r.between(nil, constant(1), o))
}

func knownTruth(truth bool) symbolicValue {
	if truth {
		return number(constant(1))
	}
	return number(nil)
}

// negation returns the value of !v.
func (r *symbolicRun) negation(v symbolicValue) symbolicValue {
	truth := r.truthOf(v)
	truth.parts = []polynomial{constant(1).minus(truth.parts[0])}
	truth.whenTrue, truth.whenFalse = truth.whenFalse, truth.whenTrue
	return truth
}

func (r *symbolicRun) evaluateUnary(n *clc.Node) symbolicValue {
	operand := n.Children[0]
	switch n.Op {
	case "*":
		return r.loadNode(n)
	case "&":
		return r.addressOf(r.locate(operand))
	case "++", "--":
		before, after := r.update(n, n.Op[:1], number(constant(1)))
		if n.Postfix {
			return before
		}
		return after
	case "+":
		return r.evaluate(operand)
	case "-":
		return r.apply(r.evaluate(operand), func(p polynomial) polynomial { return p.scaled(-1) })
	case "!":
		return r.negation(r.evaluate(operand))
	}
	return r.unknownValue(r.evaluate(operand).origin())
}

// update carries out an assignment such as += or ++.
func (r *symbolicRun) update(n *clc.Node, op string, operand symbolicValue) (before, after symbolicValue) {
	p := r.locate(n.Children[0])
	before = r.load(p)
	after = r.operate(op, n.Children[0].Type, before, operand)
	r.noteStep(p.variable, before, after)
	r.store(p, after)
	return before, after
}

func (r *symbolicRun) evaluateBinary(n *clc.Node) symbolicValue {
	left := n.Children[0]
	right := n.Children[1]
	switch n.Op {
	case "=":
		v := r.evaluate(right)
		r.store(r.locate(left), v)
		return v
	case ",":
		r.evaluate(left)
		return r.evaluate(right)
	case "&&", "||":
		return r.evaluateLogic(n)
	}

	a := r.evaluate(left)
	b := r.evaluate(right)
	switch {
	case isComparison(n.Op):
		return r.compare(n, a, b)
	case left.Type.Kind == clc.Pointer && right.Type.Kind == clc.Pointer:
		return r.unknownValue(a.origin() | b.origin())
	case right.Type.Kind == clc.Pointer:
		return r.operate(n.Op, n.Type, b, a)
	}
	return r.operate(n.Op, n.Type, a, b)
}

// operate does the arithmetic of an operator whose result has the type t.
func (r *symbolicRun) operate(op string, t *clc.Type, a, b symbolicValue) symbolicValue {
	if t.Kind == clc.Pointer {
		elements := r.part(b, 0)
		if op == "-" {
			elements = elements.scaled(-1)
		}
		return r.advance(a, elements, t.Elem)
	}

	result := r.combine(a, b, func(p, q polynomial) polynomial { return r.operateOnParts(op, t, p, q) })
	if op == "&" || op == "|" { // These often join tests in place of && and ||.
		result.joinTests(op+op, a, b)
	}
	return result
}

func (r *symbolicRun) operateOnParts(op string, t *clc.Type, p, q polynomial) polynomial {
	c, isConstant := q.constant()
	isShift := isConstant && c >= 0 && c < 32
	o := p.origin() | q.origin()
	if op == "+" || op == "-" {
		r.noteSum(p, q)
		r.noteSum(q, p)
	}

	switch {
	case op == "+":
		return r.add(p, q)
	case op == "-":
		return r.add(p, q.scaled(-1))
	case op == "*":
		return r.multiply(p, q)
	case op == "/" && t.IsFloat():
		return r.divide(p, q)
	case op == "/" && r.noteBatch(p, q):
		return nil
	case op == "/":
		return r.divideWhole(p, q)
	case op == "<<" && isShift:
		return r.multiply(p, constant(math.Exp2(c)))
	case op == ">>" && isShift:
		return r.divideWhole(p, constant(math.Exp2(c)))
	case op == "%":
		r.noteTest(p)
		return r.between(nil, q.minus(constant(1)), o)
	case op == "&" && isConstant && c > 0:
		r.noteTest(p)
		return r.between(nil, q, o)
	case (op == "&" || op == "|" || op == "^") && isBit(p) && isBit(q):
		return r.between(nil, constant(1), o)
	}
	return r.unknown(o)
}

func isBit(p polynomial) bool {
	low, high, ok := p.constantRange()
	return ok && low >= 0 && high <= 1
}

func (r *symbolicRun) evaluateLogic(n *clc.Node) symbolicValue {
	a := r.evaluate(n.Children[0])
	b := symbolicValue{testsPlace: true}
	second := func() { b = r.evaluate(n.Children[1]) }
	if n.Op == "&&" {
		r.branch(a, second, func() {})
	} else {
		r.branch(a, func() {}, second)
	}

	result := r.unknownTruth(a.origin() | b.origin())
	result.joinTests(n.Op, a, b)
	return result
}

// joinTests sets what is known about the place from a && b, or from a || b.
func (v *symbolicValue) joinTests(op string, a, b symbolicValue) {
	v.testsPlace = a.testsPlace && b.testsPlace
	if op == "&&" {
		v.whenTrue = a.whenTrue | b.whenTrue
		v.whenFalse = a.whenFalse & b.whenFalse
	} else {
		v.whenTrue = a.whenTrue & b.whenTrue
		v.whenFalse = a.whenFalse | b.whenFalse
	}
}

func (r *symbolicRun) evaluateChoice(n *clc.Node) symbolicValue {
	var a, b symbolicValue
	r.branch(r.evaluate(n.Children[0]), func() { a = r.evaluate(n.Children[1]) }, func() { b = r.evaluate(n.Children[2]) })
	return r.merge(a, b)
}

// evaluateList gives the value of a vector's literal, or of the initialiser of an array or a struct.
func (r *symbolicRun) evaluateList(n *clc.Node) symbolicValue {
	items := r.evaluateAll(n.Children)
	if !n.Type.IsNumber() || n.Type.Len > maxParts {
		return r.unfollowed(items)
	}

	var vector symbolicValue
	for i, item := range items {
		for part := range n.Children[i].Type.Len {
			vector.parts = append(vector.parts, r.part(item, part))
		}
	}
	for len(vector.parts) < n.Type.Len {
		vector.parts = append(vector.parts, nil)
	}
	return vector
}
