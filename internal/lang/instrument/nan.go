package instrument

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// nanCheck finds the stores of NaN to global memory and to images. If there is one, the host runs the kernel again under nanTrace.
var nanCheck = check{access: storesNaN}

// nanTrace finds the operation where a stored NaN was born. A NaN has spare bits, so each operation that makes one writes its
// site into them. A GPU may drop those bits, so each operation also copies them from its operands to its result.
var nanTrace = check{
	replace: replaceTracedOperation,
	access:  storesNaN,
	runtime: `
// The tag of a value is 0 for a number, 1 for a NaN that the kernel has not made, and else the site of its birth plus 2.
#define _KS_TAG_MARK 0x7fd00000u
_KS_INLINE uint _ks_tag(uint bits) {
    if ((bits & 0x7fffffffu) <= 0x7f800000u) return 0;
    return (bits & 0x7ff00000u) == _KS_TAG_MARK ? max(bits & 0xfffffu, 1u) : 1;
}
#define _ks_tag_float(x) _ks_tag(as_uint(x))
#define _ks_tagged_float(tag) as_float(_KS_TAG_MARK | (tag))
#define _ks_tag_double(x) (isnan(x) ? _ks_tag(0x7f800000u | (uint)(as_ulong(x) >> 29) & 0x7fffffu | (as_ulong(x) << 35 != 0)) : 0)
#define _ks_tagged_double(tag) as_double(0x7ff0000000000000ul | (ulong)((_KS_TAG_MARK | (tag)) & 0x7fffffu) << 29)
#define _ks_tag_half(x) (uint)isnan((float)(x))
`,
}

var (
	nanStored = newRule("nan stored", NaN, "the kernel was given this NaN, or wrote NAN itself; look at its inputs, or test with isnan",
		func(h Hit) string { return "stores a NaN in " + h.Object.Name })
	nanReachesOutput = newRule("nan reaches output", NaN,
		"keep the operands in range, for example with fmax before pow, sqrt and log, or with a test before a division", describeBirth)
	nanBorn = newRule("nan born", evidence, "", nil)
)

func describeBirth(h Hit) string {
	if h.within != "" {
		return fmt.Sprintf("makes a NaN in %s, which reaches %s", h.within, h.Object.Name)
	}
	operation := h.Site.Name
	if h.Origin != nil {
		var operands []string
		for _, bits := range h.Origin.Values[:min(h.Origin.Values[3], 3)] {
			operands = append(operands, formatFloat(bits))
		}
		if len(operands) == 2 && strings.ContainsAny(operation, "+-*/") {
			operation = strings.Join(operands, " "+operation+" ")
		} else {
			operation = callText(operation, operands...)
		}
	}
	return fmt.Sprintf("makes a NaN with %s, which reaches %s", operation, h.Object.Name)
}

// reportNaN returns a statement that reports the first NaN of a variable that is being stored. object and position are what to record.
func (w *rewriter) reportNaN(n *clc.Node, t *clc.Type, variable, object, position string) string {
	if !t.IsFloat() {
		return ""
	}
	site := fmt.Sprint(w.site(n, nanStored))
	if w.options.Mode == TraceNaN {
		site = fmt.Sprintf("_ks_tag_%s(_ks_x) - 2 < _KS_SITES ? _ks_tag_%[1]s(_ks_x) - 2 : %s", t.Scalar().Name, site)
	}
	return eachLane(t, variable, fmt.Sprintf("if (isnan(_ks_x)) { _ks_hit(_ks, %s, _ks_path, %s, %s, 0, 0, 0); break; }", site, object, position))
}

func storesNaN(w *rewriter, a *access) string {
	if a.kind != writes || a.space != clc.Global {
		return ""
	}
	return w.reportNaN(a.node, a.valueType, a.value, a.region+".object", fmt.Sprintf("(ulong)(%s) - %s.base", a.address, a.region))
}

func (w *rewriter) storesNaNInImage(n *clc.Node, call imageCall) string {
	last := len(call.args) - 1
	return w.reportNaN(n, n.Children[last].Type, call.args[last], "_ks_r.object", "as_ulong(_ks_at.xy)")
}

// tracedOperand is a variable that holds an operand.
type tracedOperand struct {
	name string
	t    *clc.Type
}

// traced returns an expression that computes an operation of some variables, and tags each NaN in its result.
func (w *rewriter) traced(n *clc.Node, operation string, operands []tracedOperand) string {
	scalar := n.Type.Scalar().Name
	if scalar == "half" {
		return "(" + operation + ")"
	}

	// A component of the result comes from the same component of an operand. In a function such as dot it comes from them all.
	inherit := ""
	recorded := []string{"0", "0", "0", fmt.Sprint(min(len(operands), 3))}
	for i, operand := range operands {
		lane := fmt.Sprintf("((%s *)&%s)[_ks_lane %% %d]", operand.t.Scalar().Name, operand.name, operand.t.Len)
		if i < 3 {
			recorded[i] = "as_uint((float)" + lane + ")"
		}
		if !operand.t.IsFloat() {
			continue
		}
		tag := "_ks_tag_" + operand.t.Scalar().Name
		if operand.t.Len == n.Type.Len && n.Name != "normalize" && n.Name != "fast_normalize" && n.Name != "cross" {
			inherit += fmt.Sprintf("if (!_ks_from) _ks_from = %s(%s);", tag, lane)
		} else {
			inherit += "{" + eachLane(operand.t, operand.name, fmt.Sprintf("if (!_ks_from) _ks_from = %s(_ks_x);", tag)) + "}"
		}
	}

	name := n.Name
	if n.Kind != clc.CallExpr {
		name = strings.TrimSuffix(n.Op, "=")
	}
	site := w.namedSite(n, nanReachesOutput, name)
	w.site(n, nanBorn)
	birth := fmt.Sprintf("if (!_ks_from) { _ks_from = %d; _ks_hit(_ks, %d, _ks_path, _KS_NULL, %s); }", site+2, site+1, strings.Join(recorded, ", "))
	retag := fmt.Sprintf("if (isnan(_ks_x)) { uint _ks_from = 0; %s %s ((%s *)&_ks_n)[_ks_lane] = _ks_tagged_%[3]s(_ks_from); }", inherit, birth, scalar)
	return block(define(n.Type, "_ks_n", operation), eachLane(n.Type, "_ks_n", retag), "_ks_n;")
}

func replaceTracedOperation(w *rewriter, n *clc.Node) (string, bool) {
	if text, replaced := replaceGroupQuery(w, n); replaced {
		return text, true
	}
	if strings.HasPrefix(n.Name, "write_image") {
		if call, ok := w.takeImageCall(n); ok {
			return block(call.setup, w.storesNaNInImage(n, call), callText(n.Name, call.args...)+";"), true
		}
	}
	if !n.Type.IsFloat() || n.Guessed || !isTraced(n) || isFloatLiteral(n) && n.Kind != clc.BinaryOperator {
		return "", false
	}

	setup, args := w.arguments(n)
	var operands []tracedOperand
	for i, child := range n.Children {
		operands = append(operands, tracedOperand{args[i], child.Type})
	}
	operation := callText(n.Name, args...)
	switch {
	case n.Kind == clc.BinaryOperator:
		operation = args[0] + " " + n.Op + " " + args[1]
	case n.Kind == clc.UnaryOperator:
		operation = n.Op + args[0]
	case n.IsCast():
		operation = args[0]
	}
	return block(setup, w.traced(n, operation, operands)+";"), true
}

// isTraced reports whether an expression computes a float from numbers, as opposed to moving one.
func isTraced(n *clc.Node) bool {
	for _, operand := range n.Children {
		if !operand.Type.IsNumber() {
			return false
		}
	}
	switch n.Kind {
	case clc.BinaryOperator, clc.UnaryOperator:
		return n.Op == "+" || n.Op == "-" || n.Op == "*" || n.Op == "/"
	case clc.CallExpr:
		moves := strings.HasPrefix(n.Name, "as_") || strings.HasPrefix(n.Name, "shuffle") || strings.Contains(n.Name, "select") || strings.Contains(n.Name, "group")
		return n.Decl == nil && !moves && !strings.HasPrefix(n.Name, "__")
	}
	return n.Op == "FloatingCast"
}
