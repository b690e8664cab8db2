package instrument

import (
	"fmt"
	"math"
	"regexp"

	"example.com/kernelscope/internal/lang/clc"
)

// arithmeticCheck finds arithmetic whose result is the driver's choice: an integer division by zero, a float that is converted to
// an integer type which cannot hold it, and an operand of mul24 or mad24 that has more than 24 bits. Each then gets a defined
// result, so that the findings which follow from it are the same on every device.
var arithmeticCheck = check{prepare: wrapOperands, replace: replace24}

var (
	divisionByZero = newRule("division by zero", Arithmetic, "test the divisor first, or use max(divisor, 1)",
		func(h Hit) string { return "divides an integer by zero, since " + h.Site.Name + " is 0" })
	conversionOutOfRange = newRule("conversion out of range", Arithmetic,
		"use a conversion that saturates, such as convert_uchar_sat, or clamp the value first",
		func(h Hit) string {
			return fmt.Sprintf("converts %s to %s, which cannot hold it", formatFloat(h.Values[0]), h.Site.Name)
		})
	wideOperand = newRule("wide operand", Arithmetic, "use the * operator",
		func(h Hit) string {
			return fmt.Sprintf("gives %d to %s, which uses only 24 bits of it", int64(h.Values[0]), h.Site.Name)
		})
)

func formatFloat(bits uint64) string { return fmt.Sprint(math.Float32frombits(uint32(bits))) }

// unsaturatedConversion matches convert_int4, convert_uchar_rte and the like, and captures the rounding.
var unsaturatedConversion = regexp.MustCompile(`^convert_u?(?:char|short|int|long)\d*(?:_rt([enpz]))?$`)

var roundings = map[string]string{"": "trunc", "z": "trunc", "e": "rint", "n": "floor", "p": "ceil"}

func wrapOperands(w *rewriter) {
	for n := range w.code() {
		isBuiltin := n.Kind == clc.CallExpr && n.Decl == nil
		match := unsaturatedConversion.FindStringSubmatch(n.Name)
		isDivision := n.Op == "/" || n.Op == "%" || n.Op == "/=" || n.Op == "%="
		switch {
		case n.Guessed:
			w.skip(n, "arithmetic on the result of a function that clang does not know")
		case isDivision && n.Type.IsInteger() && n.Children[1].Type.IsInteger():
			w.wrapDivisor(n.Children[1])
		case n.Op == "FloatingToIntegral" && !isFloatLiteral(n.Children[0]):
			w.wrap(n.Children[0], w.checkedConversion(n, n.Children[0].Type, n.Type, "trunc"))
		case isBuiltin && match != nil && n.Children[0].Type.IsFloat():
			w.wrap(n.Children[0], w.checkedConversion(n, n.Children[0].Type, n.Type, roundings[match[1]]))
		case is24(n):
			w.wrap24(n, n.Children[0])
			w.wrap24(n, n.Children[1])
		}
	}
}

// isFloatLiteral reports whether an expression is made of literals alone. It may stand where C wants a constant.
func isFloatLiteral(n *clc.Node) bool {
	for part := range n.Walk() {
		if part.Is(clc.DeclRefExpr, clc.CallExpr) && !part.Constant {
			return false
		}
	}
	return true
}

// hitOnLane returns a wrapper that reports the first component of a value for which a condition on _ks_x holds. Each such
// component is replaced by another value.
func hitOnLane(t *clc.Type, site int, condition, recorded, replacement string) func(string) string {
	return func(text string) string {
		hit := fmt.Sprintf("if (!_ks_found) _ks_hit(_ks, %d, _ks_path, _KS_NULL, %s, 0, 0, 0); _ks_found = true;", site, recorded)
		mend := fmt.Sprintf("((%s *)&_ks_v)[_ks_lane] = %s;", t.Scalar().Name, replacement)
		return block(define(t, "_ks_v", text), "bool _ks_found = false;", eachLane(t, "_ks_v", when(condition, hit+mend)), "_ks_v;")
	}
}

// wrapDivisor reports a divisor of zero, and divides by 1 in its place so that a CPU does not trap.
func (w *rewriter) wrapDivisor(divisor *clc.Node) {
	scalar := divisor
	for scalar.Op == "VectorSplat" {
		scalar = scalar.Children[0]
	}
	if scalar.Constant && scalar.Value != 0 {
		return
	}
	t := divisor.Type
	w.wrap(divisor, hitOnLane(t, w.namedSite(divisor.Parent, divisionByZero, w.excerpt(divisor)), "_ks_x == 0", "0", "1"))
}

// checkedConversion returns a wrapper that reports a float which an integer type cannot hold after rounding.
func (w *rewriter) checkedConversion(n *clc.Node, from, to *clc.Type, rounding string) func(string) string {
	integer := to.Scalar()
	if integer.Name == "bool" {
		return func(text string) string { return text }
	}
	// Both limits are powers of two, and so exact as floats. The upper limit is the first value that is too large.
	bits := 8 * integer.Bytes
	low := fmt.Sprintf("-0x1p%df", bits-1)
	high := fmt.Sprintf("0x1p%df", bits-1)
	if integer.IsUnsigned() {
		low = "0"
		high = fmt.Sprintf("0x1p%df", bits)
	}
	condition := fmt.Sprintf("!(%s(_ks_x) >= %s && %[1]s(_ks_x) < %[3]s)", rounding, low, high)
	saturated := fmt.Sprintf("_ks_x > 0 ? floor(nextafter(%s, 0.0f)) : _ks_x < 0 ? %s : 0", high, low)
	return hitOnLane(from, w.namedSite(n, conversionOutOfRange, integer.Name), condition, "as_uint((float)_ks_x)", saturated)
}

func (w *rewriter) wrap24(call, operand *clc.Node) {
	condition := "_ks_x < -0x800000 || _ks_x > 0x7fffff"
	if operand.Type.IsUnsigned() {
		condition = "_ks_x > 0xffffff"
	}
	w.wrap(operand, hitOnLane(operand.Type, w.namedSite(call, wideOperand, call.Name), condition, "(long)_ks_x", "_ks_x"))
}

func is24(n *clc.Node) bool {
	return n.Kind == clc.CallExpr && n.Decl == nil && !n.Guessed && (n.Name == "mul24" || n.Name == "mad24")
}

// replace24 multiplies all bits, which gives the same result where mul24 is defined. Unsigned numbers may wrap around.
func replace24(w *rewriter, n *clc.Node) (string, bool) {
	if !is24(n) {
		return "", false
	}
	setup, args := w.arguments(n)
	unsigned := "as_" + clc.Number("uint", n.Type.Len).Name
	result := callText(unsigned, args[0]) + " * " + callText(unsigned, args[1])
	if n.Name == "mad24" {
		result += " + " + callText(unsigned, args[2])
	}
	return block(setup, callText("as_"+n.Type.Name, result)+";"), true
}
