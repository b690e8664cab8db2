package spirv

import (
	"math"
	"slices"
)

// code returns the instructions of a function, followed by those of every function that it calls.
func (m *Module) code(function ID) []Instruction {
	code := slices.Clone(m.functions[function])
	seen := map[ID]bool{function: true}
	for i := 0; i < len(code); i++ {
		if called := code[i].Word(2); code[i].Op == opFunctionCall && !seen[called] {
			seen[called] = true
			code = append(code, m.functions[called]...)
		}
	}
	return code
}

// Dimensions returns 1 if the entry point uses only the x component of its invocation IDs, and otherwise 2.
func (m *Module) Dimensions(e Entry) int {
	isInvocationID := func(id ID) bool {
		which, _ := m.Decoration(id, NoMember, builtIn)
		return which == workgroupID || which == localInvocationID || which == globalInvocationID
	}
	tookX := map[ID]bool{} // for each load of a whole ID, whether x has been taken from it
	for _, in := range m.code(e.Function) {
		from := in.Word(2)
		index := in.Word(3)
		_, loaded := tookX[from]
		switch {
		case in.Op == opLoad && isInvocationID(from):
			tookX[in.Word(1)] = false
		case in.Op == opAccessChain && isInvocationID(from), in.Op == opVectorExtractDynamic && loaded:
			if !slices.Equal(m.Numbers(index, 1), []float64{0}) {
				return 2
			}
			tookX[from] = true
		case in.Op == opCompositeExtract && loaded && index == 0:
			tookX[from] = true
		case loaded && (in.Op == opCompositeExtract || in.Op == opVectorShuffle):
			return 2
		}
	}

	for _, took := range tookX {
		if !took {
			return 2
		}
	}
	if len(tookX) == 0 {
		return 2
	}
	return 1
}

// ImageUse reports whether a shader reads and writes the image in a variable. If the image is passed to a function,
// it counts as both.
func (m *Module) ImageUse(e Entry, variable ID) (reads, writes bool) {
	loads := map[ID]bool{}
	for _, in := range m.code(e.Function) {
		switch {
		case in.Op == opLoad && in.Word(2) == variable:
			loads[in.Word(1)] = true
		case in.Op == opImageRead && loads[in.Word(2)]:
			reads = true
		case in.Op == opImageWrite && loads[in.Word(0)]:
			writes = true
		case in.Op == opImageTexelPointer && in.Word(2) == variable,
			in.Op == opFunctionCall && slices.ContainsFunc(in.From(3), func(id ID) bool { return id == variable || loads[id] }):
			return true, true
		}
	}
	return reads, writes
}

// Numbers returns the scalars of a constant. It returns nil if id is not a constant, or has more scalars than limit.
func (m *Module) Numbers(id ID, limit int) (numbers []float64) {
	pending := []ID{id}
	for steps := 0; len(pending) > 0; steps++ {
		in := m.definitions[pending[0]]
		t := m.definitions[in.Word(0)]
		pending = pending[1:]
		switch {
		case len(numbers) == limit || steps > 4*limit:
			return nil
		case in.Op == opConstantComposite:
			pending = slices.Concat(in.From(2), pending)
		case in.Op == opConstantTrue || in.Op == opConstantFalse:
			numbers = append(numbers, float64(opConstantFalse-in.Op))
		case in.Op != opConstant && in.Op != opSpecConstant:
			return nil
		case t.Op == OpTypeFloat && t.Word(1) == 64:
			numbers = append(numbers, math.Float64frombits(uint64(in.Word(3))<<32|uint64(in.Word(2))))
		case t.Op == OpTypeFloat:
			numbers = append(numbers, float64(math.Float32frombits(in.Word(2))))
		case t.Word(2) == 1:
			numbers = append(numbers, float64(int32(in.Word(2))))
		default:
			numbers = append(numbers, float64(in.Word(2)))
		}
	}
	return numbers
}

// Member returns member i of a composite constant, or zero.
func (m *Module) Member(constant ID, i int) ID {
	if in := m.definitions[constant]; in.Op == opConstantComposite {
		return in.Word(2 + i)
	}
	return 0
}

// Length returns the length of an array type, or zero if that is not a plain number.
func (m *Module) Length(array Instruction) int {
	if n := m.Numbers(array.Word(2), 1); n != nil && n[0] > 0 && n[0] <= math.MaxInt32 {
		return int(n[0])
	}
	return 0
}
