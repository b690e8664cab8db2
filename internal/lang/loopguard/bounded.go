package loopguard

import (
	"math"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// maxUnguardedInstructions is the most instructions that an invocation may run without a guard.
const maxUnguardedInstructions = 1 << 23

// Needed reports whether an entry function needs a guard. It needs none if all of its loops count between constants, and
// it can run only a moderate number of instructions. Such a shader is better left alone, since a guard keeps the compiler
// from working out a loop ahead of time.
func Needed(m *spirv.Module, entry spirv.ID) bool {
	instructions := worstCaseCounter{Module: m, perInstruction: 1, byFunction: map[spirv.ID]float64{}}
	return MaxIterations(m, entry) > 0 && instructions.inFunction(entry) > maxUnguardedInstructions
}

// MaxIterations returns how often all the loops of an entry function can iterate in total. It is infinite unless all of
// those loops count between constants.
func MaxIterations(m *spirv.Module, entry spirv.ID) float64 {
	return worstCaseCounter{Module: m, byFunction: map[spirv.ID]float64{}}.inFunction(entry)
}

// worstCaseCounter finds the most work that some code can do. That is infinite where it cannot tell. An iteration counts as 1.
type worstCaseCounter struct {
	*spirv.Module
	perInstruction float64
	byFunction     map[spirv.ID]float64
}

var unbounded = math.Inf(1)

func (c worstCaseCounter) inFunction(function spirv.ID) float64 {
	if _, known := c.byFunction[function]; !known {
		c.byFunction[function] = unbounded // A damaged module may be recursive.
		c.byFunction[function] = c.inCode(c.Function(function))
	}
	return c.byFunction[function]
}

func (c worstCaseCounter) inCode(code []spirv.Instruction) (total float64) {
	for i := 0; i < len(code) && total < unbounded; i++ {
		switch in := code[i]; in.Op {
		case spirv.OpFunctionCall:
			total += c.inFunction(in.Word(2))
		case spirv.OpLoopMerge:
			length := slices.IndexFunc(code[i:], func(end spirv.Instruction) bool { return end.Op == spirv.OpLabel && end.Word(0) == in.Word(0) })
			if length < 0 {
				return unbounded
			}
			loop := code[i+1 : i+length]
			iterations := c.iterations(code[:i], loop)
			if iterations == unbounded {
				return unbounded
			}
			total += iterations * (1 + c.inCode(loop))
			i += length
		default:
			total += c.perInstruction
		}
	}
	return total
}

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

// iterations returns the most times that a loop can test its condition. before is the code up to its OpLoopMerge.
func (c worstCaseCounter) iterations(before, loop []spirv.Instruction) float64 {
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
	isGlobal := c.Definition(variable).Op == spirv.OpVariable // A local variable has no Definition.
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

	direction := comparisonDirections[comparison.Op]
	stride := direction * stepSigns[addition.Op] * c.number(addition.Word(3))
	return countSteps(direction*c.number(start[0].Word(1)), direction*c.number(comparison.Word(3)), stride)
}

// comparisonDirections has 1 for the comparisons that end a rising loop, and -1 for those that end a falling loop. It lacks the
// falling comparisons of unsigned numbers, which wrap around at zero.
var comparisonDirections = map[spirv.Op]float64{
	spirv.OpSLessThan: 1, spirv.OpSLessThanEqual: 1, spirv.OpULessThan: 1, spirv.OpULessThanEqual: 1,
	spirv.OpFOrdLessThan: 1, spirv.OpFOrdLessThanEqual: 1,
	spirv.OpSGreaterThan: -1, spirv.OpSGreaterThanEqual: -1, spirv.OpFOrdGreaterThan: -1, spirv.OpFOrdGreaterThanEqual: -1,
}

var stepSigns = map[spirv.Op]float64{spirv.OpIAdd: 1, spirv.OpFAdd: 1, spirv.OpISub: -1, spirv.OpFSub: -1}

// number returns the value of a constant of 32 bits or more, and NaN for any other ID.
func (c worstCaseCounter) number(id spirv.ID) float64 {
	if constant, ok := c.Constant(id); ok && constant.Type.Bits >= 32 {
		return constant.Number()
	}
	return math.NaN()
}

// countSteps returns the most tests of a counter that rises from start to end. It gives no bound if a step might overflow
// an integer, or be lost in a float's rounding.
func countSteps(start, end, stride float64) float64 {
	const safeRange = 1 << 20
	largest := max(math.Abs(start), math.Abs(end))
	if stride > 0 && largest+stride < safeRange && largest < stride*safeRange {
		return max(end-start, 0)/stride + 2
	}
	return unbounded
}
