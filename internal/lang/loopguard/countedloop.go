package loopguard

import (
	"math"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// These are the instructions that glslang writes for the three parts of for (i = start; i < end; i += step). The comparison and
// the addition vary, and OpNop stands for them.
var (
	startPattern = []spirv.Op{spirv.OpStore, spirv.OpBranch, spirv.OpLabel}
	testPattern  = []spirv.Op{spirv.OpBranch, spirv.OpLabel, spirv.OpLoad, spirv.OpNop, spirv.OpBranchConditional}
	stepPattern  = []spirv.Op{spirv.OpLoad, spirv.OpNop, spirv.OpStore, spirv.OpBranch}
)

func matches(code []spirv.Instruction, pattern []spirv.Op) bool {
	return slices.EqualFunc(code, pattern, func(in spirv.Instruction, op spirv.Op) bool { return op == spirv.OpNop || in.Op == op })
}

// tripCount returns the most times that a loop can run its body, which is taken to be at least once. before is the code up to the
// loop's OpLoopMerge.
func tripCount(m *spirv.Module, before, loop []spirv.Instruction) float64 {
	if len(before) < len(startPattern) || len(loop) < len(testPattern)+len(stepPattern) {
		return unbounded
	}
	start := before[len(before)-len(startPattern):]
	test := loop[:len(testPattern)]
	step := loop[len(loop)-len(stepPattern):]
	if !matches(start, startPattern) || !matches(test, testPattern) || !matches(step, stepPattern) {
		return unbounded
	}

	variable := start[0].Word(0)
	comparison := test[3]
	addition := step[1]
	isGlobal := m.Definition(variable).Op == spirv.OpVariable // A local variable has no Definition.
	isTested := test[2].Word(2) == variable && comparison.Word(2) == test[2].Result() && test[4].Word(0) == comparison.Result()
	isStepped := step[0].Word(2) == variable && addition.Word(2) == step[0].Result() && slices.Equal(step[2].Words, []uint32{variable, addition.Result()})
	body := loop[len(testPattern) : len(loop)-len(stepPattern)]
	endsWhenFalse := len(body) > 0 && body[0].Op == spirv.OpLabel && body[0].Word(0) == test[4].Word(1)
	mayChange := func(in spirv.Instruction) bool {
		return in.Op != spirv.OpLoad && slices.Contains(in.Operands(), variable)
	}
	if isGlobal || !isTested || !isStepped || !endsWhenFalse || slices.ContainsFunc(body, mayChange) {
		return unbounded
	}

	limit := comparisons[comparison.Op]
	stride := limit.direction * stepSigns[addition.Op] * constantNumber(m, addition.Word(3))
	first := limit.direction * constantNumber(m, start[0].Word(1))
	end := limit.direction * constantNumber(m, comparison.Word(3))
	return max(countSteps(first, end, stride, limit.includesEnd), 1)
}

// comparisons describes the comparisons that end a counted loop. The direction is 1 for a rising loop, and -1 for a falling loop.
// The falling comparisons of unsigned numbers are missing, because those numbers wrap around at zero.
var comparisons = map[spirv.Op]struct {
	direction   float64
	includesEnd bool
}{
	spirv.OpSLessThan: {1, false}, spirv.OpSLessThanEqual: {1, true},
	spirv.OpULessThan: {1, false}, spirv.OpULessThanEqual: {1, true},
	spirv.OpFOrdLessThan: {1, false}, spirv.OpFOrdLessThanEqual: {1, true},
	spirv.OpSGreaterThan: {-1, false}, spirv.OpSGreaterThanEqual: {-1, true},
	spirv.OpFOrdGreaterThan: {-1, false}, spirv.OpFOrdGreaterThanEqual: {-1, true},
}

var stepSigns = map[spirv.Op]float64{spirv.OpIAdd: 1, spirv.OpFAdd: 1, spirv.OpISub: -1, spirv.OpFSub: -1}

// constantNumber returns the value of a constant of 32 bits or more, and NaN for any other ID.
func constantNumber(m *spirv.Module, id spirv.ID) float64 {
	if constant, ok := m.Constant(id); ok && constant.Type.Bits >= 32 {
		return constant.Number()
	}
	return math.NaN()
}

// countSteps returns how many values a counter takes as it rises from start to end. It gives no bound if a step might overflow
// an integer, or be lost in a float's rounding.
func countSteps(start, end, stride float64, includesEnd bool) float64 {
	const safeRange = 1 << 20
	largest := max(math.Abs(start), math.Abs(end))
	isSafe := stride > 0 && largest+stride < safeRange && largest < stride*safeRange
	steps := (end - start) / stride
	switch {
	case !isSafe:
		return unbounded
	case stride != math.Trunc(stride) || start != math.Trunc(start):
		return math.Ceil(steps*(1+largest/stride*floatEpsilon)) + 1 // Rounding can make each step a little shorter.
	case includesEnd:
		return math.Floor(steps) + 1
	}
	return math.Ceil(steps)
}

// floatEpsilon is the distance from 1 to the next float32.
const floatEpsilon = 0x1p-23
