package translate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/spirv"
)

// mathFunction is a function of OpenCL C, or one of helpers.cl if its name has the clc.HelperPrefix.
type mathFunction struct {
	name     string
	arity    int
	operands signedness
}

// The instructions of GLSL.std.450 that need more than a call.
const (
	extendedPow         = 26
	extendedDeterminant = 33
	extendedInverse     = 34
	extendedModf        = 35
	extendedModfStruct  = 36
	extendedFrexp       = 51
	extendedFrexpStruct = 52
)

// extendedFunctions has the other instructions of GLSL.std.450, by number. GLSL asks little of the precision of its transcendental
// functions, and GPUs run them as the instructions that OpenCL's native functions are.
var extendedFunctions = map[uint32]mathFunction{
	1: {"rint", 1, notIntegers}, 2: {"rint", 1, notIntegers}, 3: {"trunc", 1, notIntegers}, 4: {"fabs", 1, notIntegers},
	5: {"glsl_abs", 1, asSigned}, 6: {"sign", 1, notIntegers}, 7: {"glsl_sign", 1, asSigned}, 8: {"floor", 1, notIntegers},
	9: {"ceil", 1, notIntegers}, 10: {"glsl_fract", 1, notIntegers}, 11: {"radians", 1, notIntegers}, 12: {"degrees", 1, notIntegers},
	13: {"native_sin", 1, notIntegers}, 14: {"native_cos", 1, notIntegers}, 15: {"native_tan", 1, notIntegers},
	16: {"asin", 1, notIntegers}, 17: {"acos", 1, notIntegers}, 18: {"atan", 1, notIntegers},
	19: {"sinh", 1, notIntegers}, 20: {"cosh", 1, notIntegers}, 21: {"tanh", 1, notIntegers},
	22: {"asinh", 1, notIntegers}, 23: {"acosh", 1, notIntegers}, 24: {"atanh", 1, notIntegers}, 25: {"atan2", 2, notIntegers},
	extendedPow: {"glsl_pow", 2, notIntegers}, 27: {"native_exp", 1, notIntegers}, 28: {"native_log", 1, notIntegers},
	29: {"native_exp2", 1, notIntegers}, 30: {"native_log2", 1, notIntegers}, 31: {"sqrt", 1, notIntegers}, 32: {"rsqrt", 1, notIntegers},
	37: {"fmin", 2, notIntegers}, 38: {"min", 2, asUnsigned}, 39: {"min", 2, asSigned},
	40: {"fmax", 2, notIntegers}, 41: {"max", 2, asUnsigned}, 42: {"max", 2, asSigned},
	43: {"clamp", 3, notIntegers}, 44: {"clamp", 3, asUnsigned}, 45: {"clamp", 3, asSigned},
	46: {"glsl_mix", 3, notIntegers}, 48: {"step", 2, notIntegers}, 49: {"glsl_smoothstep", 3, notIntegers}, 50: {"fma", 3, notIntegers},
	53: {"ldexp", 2, notIntegers},
	54: {"glsl_packSnorm4x8", 1, notIntegers}, 55: {"glsl_packUnorm4x8", 1, notIntegers}, 56: {"glsl_packSnorm2x16", 1, notIntegers},
	57: {"glsl_packUnorm2x16", 1, notIntegers}, 58: {"glsl_packHalf2x16", 1, notIntegers}, 59: {"as_double", 1, notIntegers},
	60: {"glsl_unpackSnorm2x16", 1, notIntegers}, 61: {"glsl_unpackUnorm2x16", 1, notIntegers}, 62: {"glsl_unpackHalf2x16", 1, notIntegers},
	63: {"glsl_unpackSnorm4x8", 1, notIntegers}, 64: {"glsl_unpackUnorm4x8", 1, notIntegers}, 65: {"as_uint2", 1, notIntegers},
	66: {"glsl_length", 1, notIntegers}, 67: {"glsl_distance", 2, notIntegers}, 68: {"cross", 2, notIntegers},
	69: {"glsl_normalize", 1, notIntegers}, 70: {"glsl_faceforward", 3, notIntegers}, 71: {"glsl_reflect", 2, notIntegers},
	72: {"glsl_refract", 3, notIntegers}, 73: {"glsl_findLSB", 1, asUnsigned}, 74: {"glsl_findSignedMSB", 1, asSigned},
	75: {"glsl_findMSB", 1, asUnsigned}, 79: {"fmin", 2, notIntegers}, 80: {"fmax", 2, notIntegers}, 81: {"clamp", 3, notIntegers},
}

// extended translates one of GLSL's built-in functions.
func (f *function) extended(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	number := in.Word(3)
	if set := f.Module.Text(in.Word(2)); set != "GLSL.std.450" {
		f.refuse("it uses the instructions of %q", set)
	}

	switch number {
	case extendedDeterminant:
		return f.determinant(f.use(in.Word(4)))
	case extendedInverse:
		return f.inverse(f.use(in.Word(4)))
	case extendedModf, extendedModfStruct, extendedFrexp, extendedFrexpStruct:
		return f.split(in)
	case extendedPow:
		// Many drivers multiply out a small whole exponent, so shaders rely on that for a negative base.
		exponents := slices.Compact(f.Numbers(in.Word(5), 4))
		if len(exponents) == 1 && slices.Contains([]float64{1, 2, 3, 4, 5, 6, 7, 8}, exponents[0]) {
			return call(t, f.helper("glsl_wholePow", t), f.use(in.Word(4)), code(fmt.Sprint(exponents[0])))
		}
	}

	function, known := extendedFunctions[number]
	if !known {
		f.refuse("it has instruction %d of GLSL.std.450, such as an interpolateAt", number)
	}
	return f.callMath(function, t, f.operands(in))
}

// callMath calls a function. A function of integers gets them with its own signedness, and returns the type of its first operand.
func (f *function) callMath(function mathFunction, t *spirv.Type, operands []expression) expression {
	f.require(len(operands) == function.arity)
	result := t
	if function.operands != notIntegers {
		for i := range operands {
			operands[i] = f.signed(operands[i], function.operands == asSigned)
		}
		result = operands[0].t
	}

	name := function.name
	if strings.HasPrefix(name, clc.HelperPrefix) {
		name = f.helper(name, operands[0].t)
	}
	called := call(result, name, operands...)
	if t.Scalar().Kind == spirv.Bool {
		return f.asBools(called, operands[0].t)
	}
	return f.reinterpret(called, t)
}

// split translates modf and frexp, whose second result goes to a pointer or into a struct.
func (f *function) split(in spirv.Instruction) expression {
	x := f.use(in.Word(4))
	number := in.Word(3)
	name := "modf"
	second := f.newTemporary(x.t)
	if number == extendedFrexp || number == extendedFrexpStruct {
		name = "frexp"
		second = f.newTemporary(x.t.WithScalar(intType))
	}

	first := f.copyToTemporary(call(x.t, name, x, second.address()))
	if number == extendedModfStruct || number == extendedFrexpStruct {
		return f.compose(f.Type(in.Word(0)), []expression{first, second.value()})
	}
	f.store(f.placeOf(in.Word(5)), second.value())
	return first
}
