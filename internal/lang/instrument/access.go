package instrument

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// accessKind is what an access does to memory. The values are flags in the device's code too.
type accessKind int

const (
	reads accessKind = 1 << iota
	writes
	atomic
)

// access is one read or write of memory, as the checks see it. All strings are expressions in OpenCL C.
type access struct {
	node  *clc.Node
	kind  accessKind
	space clc.Space

	// variable is the variable that is accessed by name, or nil for an access through a pointer.
	variable *clc.Node
	// region is empty for a variable whose region has not been needed.
	region  string
	address string
	// element is the type at the address, count is the number of such elements, and lanes and swizzle are as in lvalue.
	element *clc.Type
	count   int
	lanes   []int
	swizzle string

	// value is the variable that holds what has been read or will be written, and valueType is its type.
	value     string
	valueType *clc.Type
	// onlyIf, if it is not empty, is false for an atomic function that has left the memory unchanged.
	onlyIf string
	// sets marks an atomic function whose result in memory does not depend on what was there.
	sets bool
	// stored is what an atomic function has left in memory, or "" if that is not known. Its value is what was there before.
	stored string
}

// byteRange is a part of an access, from its address on.
type byteRange struct{ offset, bytes int }

// ranges returns the bytes that an access touches. A read of three components leaves out their padding.
func (a *access) ranges() []byteRange {
	scalar := a.element.Scalar().Bytes
	switch {
	case len(a.lanes) > 0:
		var ranges []byteRange
		for _, lane := range a.lanes {
			ranges = append(ranges, byteRange{lane * scalar, scalar})
		}
		return ranges
	case a.element.Kind == clc.Vector && a.kind == reads:
		return []byteRange{{0, a.element.Len * scalar}}
	}
	return []byteRange{{0, a.count * a.element.Bytes}}
}

// observe returns the statements that the checks run at an access.
func (w *rewriter) observe(a access) string {
	var text strings.Builder
	for _, c := range w.checks {
		if c.access != nil {
			text.WriteString(c.access(w, &a))
		}
	}
	return text.String()
}

// observePlace is observe for a place whose value is in _ks_v.
func (w *rewriter) observePlace(n *clc.Node, p *lvalue, kind accessKind) string {
	a := access{
		node: n, kind: kind, space: p.objectType.Space, variable: p.variable, region: p.region, address: "&" + p.object,
		element: p.objectType, count: 1, lanes: p.lanes, swizzle: p.swizzle, value: "_ks_v", valueType: n.Type,
	}
	if p.pointer != nil {
		a.space = p.pointer.Type.Elem.Space
	} else if p.variable.Type.Space == clc.Local || w.tracksBytes(p.variable) {
		a.region = w.regionOfObject(n)
	}
	return w.observe(a)
}

// test returns the condition under which a place may be accessed, or "" if it always may.
func (w *rewriter) test(n *clc.Node, p *lvalue, kind accessKind) string {
	tests := p.indexTests
	if p.pointer != nil {
		tests = append(slices.Clone(tests), w.boundsTest(n, kind, p.region, "&"+p.object, "sizeof "+p.object))
		if w.options.Mode == Check && w.castsPointer {
			tests = append(tests, w.alignmentTest(n, p.region, "_ks_p", p.pointer.Type.Elem))
		}
	}
	return strings.Join(tests, " && ")
}

func when(condition, statements string) string {
	if condition == "" {
		return statements
	}
	return "if (" + condition + ") { " + statements + " }"
}

// load rewrites a read of an object. A read that fails its test gives zero.
func (w *rewriter) load(n *clc.Node) (string, bool) {
	source := n.Children[0]
	onlyMentions := n.Parent.Op == "ToVoid" && source.WithoutParens().Kind == clc.DeclRefExpr // It is as in (void)unused.
	if onlyMentions || w.needsNoGuard(source) || !w.canTakeApart(source) {
		return "", false
	}
	p := w.takeApart(source, reads)
	test := w.test(source, p, reads)
	observed := w.observePlace(source, p, reads)
	if test == "" && observed == "" {
		return "", false
	}

	if n.Type.Kind == clc.Struct { // A struct with a const member can be initialised, but not assigned.
		return block(p.setup, "bool _ks_ok = "+cmp.Or(test, "true")+";", defineZero(n.Type, "_ks_zero", p.text()),
			define(n.Type, "_ks_v", "_ks_ok ? "+p.text()+" : _ks_zero"), when("_ks_ok", observed), "_ks_v;"), true
	}

	read := when(test, "_ks_v = "+p.text()+";"+observed)
	if w.castsPointer && p.pointer != nil && len(p.indexTests) == 0 && p.objectType.Kind == clc.Vector {
		read += fmt.Sprintf(" else { %s %s _ks_v = _ks_part%s; }",
			defineZero(p.objectType, "_ks_part", ""), copyInside(p.pointer, "_ks_part", "&"+p.object, p.region), p.swizzle)
	}
	return block(p.setup, defineZero(n.Type, "_ks_v", p.text()), read, "_ks_v;"), true
}

// store rewrites an assignment, an increment or a decrement. A write that fails its test is dropped.
func (w *rewriter) store(n *clc.Node) (string, bool) {
	target := n.Children[0]
	followsRegion := n.Op == "=" && target.WithoutParens().Kind == clc.DeclRefExpr && w.keepsRegion(target.WithoutParens().Decl)
	if w.needsNoGuard(target) && !followsRegion || !w.canTakeApart(target) {
		return "", false
	}
	p := w.takeApart(target, writes)
	test := w.test(target, p, writes)
	written := w.observePlace(target, p, writes)
	read := ""
	if n.Op != "=" {
		read = w.observePlace(target, p, reads)
	}
	if test == "" && written == "" && read == "" && !followsRegion && !w.checksUpdate(n) {
		return "", false
	}

	if n.Op == "=" && isPrivateNull(n.Children[1]) {
		return block(p.setup, defineZero(n.Type, "_ks_v", p.text()), when(test, written+p.text()+" = 0;"), "_ks_v;"), true
	}
	if n.Op == "=" {
		var value string
		if followsRegion {
			value = w.captured(n.Children[1], regionVariable(p.variable))
		} else {
			value = w.Text(n.Children[1])
		}
		return block(define(n.Type, "_ks_v", value), p.setup, when(test, written+p.text()+" = _ks_v;"), "_ks_v;"), true
	}

	first, update := w.update(n)
	result := "_ks_v;"
	if n.Postfix {
		update = define(n.Type, "_ks_old", "_ks_v") + update
		result = "_ks_old;"
	}
	if test != "" {
		p.setup += "bool _ks_ok = " + test + ";"
		test = "_ks_ok"
	}
	return block(first, p.setup, defineZero(n.Type, "_ks_v", p.text()), when(test, "_ks_v = "+p.text()+";"+read), update,
		when(test, written+p.text()+" = _ks_v;"), result), true
}

// checksUpdate reports whether a check looks at the arithmetic of an assignment such as x += y.
func (w *rewriter) checksUpdate(n *clc.Node) bool {
	if n.Kind != clc.CompoundAssignOperator || n.Guessed {
		return false
	}
	return w.options.Mode == TraceNaN && n.Type.IsFloat() || w.options.Mode == Check && n.Type.IsInteger() && n.Children[1].Type.IsFloat()
}

// update returns the statement that applies an operator such as += or ++ to _ks_v, and a statement to run before _ks_v is read.
func (w *rewriter) update(n *clc.Node) (first, update string) {
	if n.Kind != clc.CompoundAssignOperator {
		return "", "_ks_v" + n.Op + ";"
	}
	operand := n.Children[1]
	operator := strings.TrimSuffix(n.Op, "=")
	value := w.Text(operand)

	// As in clang, the right side runs first, since it may change the left side. A product stays beside its sum, so that the
	// compiler fuses the two as it would have.
	if operand.Bare().Op != "*" && !operand.Guessed || w.checksUpdate(n) {
		first = define(operand.Type, "_ks_w", value)
		value = "_ks_w"
	}
	switch {
	case !w.checksUpdate(n):
		return first, fmt.Sprintf("_ks_v %s (%s);", n.Op, value)
	case w.options.Mode == TraceNaN:
		operands := []tracedOperand{{"_ks_v", n.Type}, {value, operand.Type}}
		return first, "_ks_v = " + w.traced(n, "_ks_v "+operator+" "+value, operands) + ";"
	}
	exact := define(operand.Type, "_ks_exact", "_ks_v "+operator+" "+value)
	return first, exact + "_ks_v = " + w.checkedConversion(n, operand.Type, n.Type, "trunc")("_ks_exact") + ";"
}
