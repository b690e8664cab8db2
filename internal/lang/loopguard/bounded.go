package loopguard

import (
	"math"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// maxUnguardedInstructions is the most instructions that an invocation may run without a guard.
const maxUnguardedInstructions = 1 << 23

// LoopAnalysis works out how long the loops of a shader's entry function can run.
type LoopAnalysis struct {
	Module   *spirv.Module
	Function spirv.ID
	// ZeroesArrays means that GL may run loops that the module lacks, which set a function's arrays to zero once in each call.
	ZeroesArrays bool
}

// NeedsGuard reports whether the function needs a guard. It needs none if all of its loops count between constants, and
// it can run only a moderate number of instructions. Such a shader is better left alone, since a guard keeps the compiler
// from working out a loop ahead of time.
func (a LoopAnalysis) NeedsGuard() bool {
	instructions := worstCaseCounter{LoopAnalysis: a, perInstruction: 1, byFunction: map[spirv.ID]float64{}}
	return a.MaxIterations() > 0 && instructions.inFunction(a.Function) > maxUnguardedInstructions
}

// MaxIterations returns how often all of the function's loops can test their conditions in total. It is infinite unless all of
// those loops count between constants.
func (a LoopAnalysis) MaxIterations() float64 {
	return worstCaseCounter{LoopAnalysis: a, byFunction: map[spirv.ID]float64{}}.inFunction(a.Function)
}

// worstCaseCounter finds the most work that some code can do. That is infinite where it cannot tell. Each test of a loop's
// condition counts as 1.
type worstCaseCounter struct {
	LoopAnalysis
	perInstruction float64
	byFunction     map[spirv.ID]float64
}

var unbounded = math.Inf(1)

func (c worstCaseCounter) inFunction(function spirv.ID) float64 {
	if _, known := c.byFunction[function]; !known {
		c.byFunction[function] = unbounded // A damaged module may be recursive.
		code := c.Module.Function(function)
		c.byFunction[function] = c.zeroingWork(code) + c.inCode(code)
	}
	return c.byFunction[function]
}

// zeroingWork returns the work of setting each local array of a function to zero once.
func (c worstCaseCounter) zeroingWork(code []spirv.Instruction) (total float64) {
	if !c.ZeroesArrays {
		return 0
	}
	for _, in := range code {
		if variable := c.Module.Type(in.Word(0)).Elem; in.Op == spirv.OpVariable && variable.Kind == spirv.Array {
			total += float64(variable.Len + 1)
		}
	}
	return total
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
			iterations := tripCount(c.Module, code[:i], loop)
			if iterations == unbounded {
				return unbounded
			}
			total += 1 + iterations*(1+c.inCode(loop))
			i += length
		default:
			total += c.perInstruction
		}
	}
	return total
}
