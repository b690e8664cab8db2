package translate

import (
	"math"

	"example.com/kernelscope/internal/lang/spirv"
)

// signedness says how an operation takes its integer operands.
type signedness uint8

const (
	asResult signedness = iota // as the result's type, or for a comparison as the first operand's
	asSigned
	asUnsigned
	notIntegers
)

// operator is an operator of C that does what an instruction does.
type operator struct {
	symbol   string
	operands signedness
}

var operators = map[spirv.Op]operator{
	spirv.OpFAdd: {"+", notIntegers}, spirv.OpFSub: {"-", notIntegers}, spirv.OpFMul: {"*", notIntegers}, spirv.OpFDiv: {"/", notIntegers},
	spirv.OpVectorTimesScalar: {"*", notIntegers}, spirv.OpLogicalOr: {"||", notIntegers}, spirv.OpLogicalAnd: {"&&", notIntegers},
	spirv.OpIAdd: {"+", asResult}, spirv.OpISub: {"-", asResult}, spirv.OpIMul: {"*", asResult},
	spirv.OpSDiv: {"/", asSigned}, spirv.OpUDiv: {"/", asUnsigned}, spirv.OpSRem: {"%", asSigned}, spirv.OpSMod: {"%", asSigned},
	spirv.OpUMod: {"%", asUnsigned}, spirv.OpBitwiseOr: {"|", asResult}, spirv.OpBitwiseXor: {"^", asResult}, spirv.OpBitwiseAnd: {"&", asResult},
	spirv.OpShiftLeftLogical: {"<<", asResult}, spirv.OpShiftRightLogical: {">>", asUnsigned}, spirv.OpShiftRightArithmetic: {">>", asSigned},

	spirv.OpLogicalEqual: {"==", notIntegers}, spirv.OpLogicalNotEqual: {"!=", notIntegers},
	spirv.OpIEqual: {"==", asResult}, spirv.OpINotEqual: {"!=", asResult},
	spirv.OpUGreaterThan: {">", asUnsigned}, spirv.OpUGreaterThanEqual: {">=", asUnsigned},
	spirv.OpULessThan: {"<", asUnsigned}, spirv.OpULessThanEqual: {"<=", asUnsigned},
	spirv.OpSGreaterThan: {">", asSigned}, spirv.OpSGreaterThanEqual: {">=", asSigned},
	spirv.OpSLessThan: {"<", asSigned}, spirv.OpSLessThanEqual: {"<=", asSigned},
	spirv.OpFOrdEqual: {"==", notIntegers}, spirv.OpFUnordNotEqual: {"!=", notIntegers},
	spirv.OpFOrdGreaterThan: {">", notIntegers}, spirv.OpFOrdGreaterThanEqual: {">=", notIntegers},
	spirv.OpFOrdLessThan: {"<", notIntegers}, spirv.OpFOrdLessThanEqual: {"<=", notIntegers},
}

// negatedComparisons gives, for each comparison that holds for a NaN, the comparison that is its opposite.
var negatedComparisons = map[spirv.Op]spirv.Op{
	spirv.OpFUnordEqual: spirv.OpFOrdNotEqual, spirv.OpFUnordLessThan: spirv.OpFOrdGreaterThanEqual, spirv.OpFUnordGreaterThan: spirv.OpFOrdLessThanEqual,
	spirv.OpFUnordLessThanEqual: spirv.OpFOrdGreaterThan, spirv.OpFUnordGreaterThanEqual: spirv.OpFOrdLessThan,
}

// functionOperations gives the function, of OpenCL C or of helpers.cl, that does what an instruction does.
var functionOperations = map[spirv.Op]mathFunction{
	spirv.OpFMod: {"glsl_mod", 2, notIntegers}, spirv.OpFRem: {"fmod", 2, notIntegers}, spirv.OpDot: {"dot", 2, notIntegers},
	spirv.OpFOrdNotEqual: {"islessgreater", 2, notIntegers}, spirv.OpIsNan: {"isnan", 1, notIntegers}, spirv.OpIsInf: {"isinf", 1, notIntegers},
	spirv.OpAny: {"any", 1, notIntegers}, spirv.OpAll: {"all", 1, notIntegers},
	spirv.OpBitCount: {"popcount", 1, asUnsigned}, spirv.OpBitReverse: {"glsl_bitfieldReverse", 1, asUnsigned},
	spirv.OpBitFieldInsert:   {"glsl_bitfieldInsert", 4, asUnsigned},
	spirv.OpBitFieldSExtract: {"glsl_bitfieldExtract", 3, asSigned}, spirv.OpBitFieldUExtract: {"glsl_bitfieldExtract", 3, asUnsigned},
}

// arithmetic translates an operation on numbers, bools, or vectors of them.
func (f *function) arithmetic(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	_, isOperator := operators[in.Op]
	isKnown := in.Op >= spirv.OpConvertFToU && in.Op <= spirv.OpBitCount
	if !isKnown {
		f.refuse("it has the instruction with opcode %d", in.Op)
	}
	operands := f.operands(in)
	f.require(len(operands) > 0)
	x := operands[0]

	switch op := in.Op; {
	case negatedComparisons[op] != 0:
		return not(f.operation(negatedComparisons[op], in, operands))
	case isOperator || functionOperations[op].name != "":
		return f.operation(op, in, operands)
	case op == spirv.OpConvertSToF || op == spirv.OpSConvert:
		return f.convert(f.signed(x, true), t)
	case op == spirv.OpConvertUToF || op == spirv.OpUConvert:
		return f.convert(f.signed(x, false), t)
	case op == spirv.OpConvertFToS || op == spirv.OpConvertFToU:
		return f.reinterpret(f.convert(x, withSign(t, op == spirv.OpConvertFToS)), t)
	case op == spirv.OpFConvert:
		return f.convert(x, t)
	case op == spirv.OpQuantizeToF16:
		return f.toHalf(x)
	case op == spirv.OpBitcast:
		return f.reinterpret(x, t)
	case op == spirv.OpFNegate || op == spirv.OpSNegate:
		return prefixed(t, "-", f.reinterpret(x, t))
	case op == spirv.OpNot:
		return prefixed(t, "~", f.reinterpret(x, t))
	case op == spirv.OpLogicalNot:
		return not(x)
	case op == spirv.OpSelect && len(operands) == 3:
		return f.selected(x, operands[1], operands[2])
	case op >= spirv.OpIAddCarry && op <= spirv.OpSMulExtended && len(operands) == 2:
		return f.twoWordResult(op, t, x, operands[1])
	}
	f.refuse("it has the instruction with opcode %d", in.Op)
	return expression{}
}

// operation translates an instruction that is an operator or a function.
func (f *function) operation(op spirv.Op, in spirv.Instruction, operands []expression) expression {
	t := f.Type(in.Word(0))
	if function, isFunction := functionOperations[op]; isFunction {
		return f.callMath(function, t, operands)
	}

	f.require(len(operands) == 2)
	how := operators[op]
	left, right := operands[0], operands[1]
	isComparison := t.Scalar().Kind == spirv.Bool
	if how.operands != notIntegers {
		signed := how.operands == asSigned || how.operands == asResult && (t.Scalar().Signed || isComparison && left.t.Scalar().Signed)
		left = f.signed(left, signed)
		if precedences[how.symbol] != shift {
			right = f.signed(right, signed)
		}
	}

	switch {
	case isComparison:
		return f.asBools(infix(t, left, how.symbol, right), left.t)
	case how.operands == notIntegers:
		return infix(t, left, how.symbol, right)
	case op == spirv.OpSMod && f.Text == nil: // GLSL leaves the sign open, and its drivers do as C does. SPIR-V does not.
		return f.reinterpret(call(left.t, f.helper("glsl_modulo", left.t), left, right), t)
	case left.t.Scalar().Signed && f.mayOverflow(in):
		name := map[string]string{"+": "glsl_add", "-": "glsl_subtract", "*": "glsl_multiply"}[how.symbol]
		return call(t, f.helper(name, t), left, right)
	}
	return f.reinterpret(infix(left.t, left, how.symbol, right), t)
}

// mayOverflow reports whether an operation on signed integers must wrap around, which in GLSL it does and in C it need not.
// Counting by a small constant is left to C, so that loops stay readable and the compiler can unroll them.
func (f *function) mayOverflow(in spirv.Instruction) bool {
	const small = 1 << 12
	isSmall := func(id spirv.ID) bool {
		numbers := f.Numbers(id, 1)
		return numbers != nil && math.Abs(numbers[0]) <= small
	}
	isCounting := isSmall(in.Word(2)) && in.Op == spirv.OpIAdd || isSmall(in.Word(3))
	return in.Op == spirv.OpIMul || (in.Op == spirv.OpIAdd || in.Op == spirv.OpISub) && !isCounting
}

// asBools returns the result of a comparison of operands of a type. C makes that of 64-bit vectors a vector of longs.
func (f *function) asBools(compared expression, operands *spirv.Type) expression {
	if compared.t.Kind == spirv.Vector && operands.Scalar().Bits == 64 {
		return call(compared.t, "convert_"+f.typeName(compared.t), compared)
	}
	return compared
}

// selected picks one of two values, or each component from one of two vectors.
func (f *function) selected(condition, ifTrue, ifFalse expression) expression {
	t := ifTrue.t
	switch {
	case t.Kind == spirv.Array:
		chosen := f.wholePlace(f.newTemporary(t))
		f.addIf(condition, f.collect(func() { f.assign(chosen, ifTrue) }), f.collect(func() { f.assign(chosen, ifFalse) }))
		return chosen.expression
	case condition.t.Kind != spirv.Vector:
		return choose(condition, ifTrue, ifFalse)
	case t.Scalar().Bits == 64:
		condition = call(t, "convert_"+f.typeName(withSign(t, true)), condition)
	}
	return call(t, "select", ifFalse, ifTrue, condition)
}

// twoWordResult translates an addition, a subtraction or a multiplication whose result has a low and a high word.
func (f *function) twoWordResult(op spirv.Op, t *spirv.Type, x, y expression) expression {
	x = f.reusable(f.signed(x, false))
	y = f.reusable(f.signed(y, false))
	word := x.t
	carries := func(a, b expression) expression {
		return call(word, "min", call(word, "sub_sat", a, b), f.convertedOne(word))
	}

	var low, high expression
	switch op {
	case spirv.OpIAddCarry:
		low = infix(word, x, "+", y)
		high = carries(x, low)
	case spirv.OpISubBorrow:
		low = infix(word, x, "-", y)
		high = carries(y, x)
	default:
		signed := op == spirv.OpSMulExtended
		low = infix(word, x, "*", y)
		high = call(withSign(word, signed), "mul_hi", f.signed(x, signed), f.signed(y, signed))
	}
	return f.compose(t, []expression{f.reinterpret(low, t.Part(0)), f.reinterpret(high, t.Part(1))})
}

// convertedOne returns 1 in a type, or in each component of it.
func (f *function) convertedOne(t *spirv.Type) expression {
	return expression{text: "(" + f.typeName(t) + ")(1)", precedence: unary, t: t}
}
