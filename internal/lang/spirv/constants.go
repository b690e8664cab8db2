package spirv

import (
	"math"
	"slices"
)

// Constant is the value of a constant or of a specialization constant. An undefined value counts as zero.
type Constant struct {
	Type  *Type
	Bits  uint64 // of a scalar; 1 for true
	Parts []ID   // of a composite; nil if all of it is zero
}

// Constant returns the constant that an ID names. It reports false for any other ID, and for an operation on
// specialization constants that is not one of integers or bools.
func (m *Module) Constant(id ID) (Constant, bool) {
	c, ok := m.constants[id]
	return c, ok
}

// Number returns a scalar's value.
func (c Constant) Number() float64 {
	switch t := c.Type; {
	case t.Kind == Float && t.Bits == 64:
		return math.Float64frombits(c.Bits)
	case t.Kind == Float:
		return float64(math.Float32frombits(uint32(c.Bits)))
	case t.Signed && t.Bits == 64:
		return float64(int64(c.Bits))
	case t.Signed:
		return float64(int32(c.Bits))
	}
	return float64(c.Bits)
}

func (m *Module) addConstant(in Instruction) {
	id := in.Word(1)
	c := Constant{Type: m.Type(in.Word(0))}
	_, defined := m.constants[id]
	valid := !defined && id < firstComputedID
	switch in.Op {
	case OpConstantTrue, OpSpecConstantTrue:
		c.Bits = 1
	case OpConstant, OpSpecConstant:
		c.Bits = uint64(in.Word(3))<<32 | uint64(in.Word(2))
	case OpConstantComposite, OpSpecConstantComposite:
		c.Parts = in.From(2)
		valid = valid && len(c.Parts) == c.Type.Len
		for i, part := range c.Parts {
			valid = valid && m.constants[part].Type == c.Type.Part(i)
		}
	case OpSpecConstantOp:
		var folded bool
		c, folded = m.fold(c.Type, Op(in.Word(2)), Instruction{Words: in.From(3)})
		valid = valid && folded
	default:
	}
	if !valid {
		return
	}

	m.constants[id] = c
	if which, _ := m.BuiltInOf(id); which == workgroupSize {
		m.sizeConstants = append(m.sizeConstants, id)
	}
}

// fold works out an operation on specialization constants.
func (m *Module) fold(t *Type, op Op, operands Instruction) (Constant, bool) {
	first, known := m.constants[operands.Word(0)]
	switch {
	case !known:
		return Constant{}, false
	case op == OpCompositeExtract:
		for _, index := range operands.From(1) {
			first = m.Part(first, int(index))
		}
		return first, first.Type == t
	case op == OpSelect && first.Type.IsScalar():
		chosen := m.constants[operands.Word(2)]
		if first.Bits != 0 {
			chosen = m.constants[operands.Word(1)]
		}
		return chosen, chosen.Type == t
	case t.Kind == Vector:
		return m.foldVector(t, op, operands)
	}

	second, hasSecond := m.constants[operands.Word(1)]
	result, ok := foldIntegers(op, uint32(first.Bits), uint32(second.Bits))
	complete := hasSecond == (len(operands.Words) == 2)
	return Constant{Type: t, Bits: uint64(result)}, ok && complete && (t.Kind == Bool || t.Kind == Int && t.Bits == 32)
}

// foldVector works out a shuffle, or an operation on each component.
func (m *Module) foldVector(t *Type, op Op, operands Instruction) (Constant, bool) {
	vectors := operands.Words
	if op == OpVectorShuffle {
		vectors = []ID{operands.Word(0), operands.Word(1)}
	}
	var components []ID // of all the vectors, in turn
	for _, id := range vectors {
		vector, known := m.constants[id]
		if !known || vector.Type.Kind != Vector || op != OpVectorShuffle && vector.Type.Len != t.Len {
			return Constant{}, false
		}
		for i := range vector.Type.Len {
			components = append(components, m.addComputed(m.Part(vector, i)))
		}
	}

	result := Constant{Type: t}
	for i := range t.Len {
		var component Constant
		ok := false
		if op != OpVectorShuffle {
			var scalars Instruction
			for vector := range slices.Chunk(components, t.Len) {
				scalars.Words = append(scalars.Words, vector[i])
			}
			component, ok = m.fold(t.Elem, op, scalars)
		} else if index := int(operands.Word(2 + i)); index < len(components) {
			component, ok = m.constants[components[index]]
		}
		if !ok || component.Type != t.Elem {
			return Constant{}, false
		}
		result.Parts = append(result.Parts, m.addComputed(component))
	}
	return result, true
}

// firstComputedID lies above the IDs that SPIR-V allows in a module.
const firstComputedID = 1 << 30

// addComputed gives an ID to a constant that the module does not declare.
func (m *Module) addComputed(c Constant) ID {
	id := ID(firstComputedID + len(m.constants))
	m.constants[id] = c
	return id
}

// Part returns a part of a composite constant. For an index that the constant lacks, the part's type is unknown.
func (m *Module) Part(c Constant, i int) Constant {
	switch {
	case i >= c.Type.Len:
		return Constant{Type: unknownType}
	case c.Parts == nil:
		return Constant{Type: c.Type.Part(i)}
	}
	return m.constants[c.Parts[i]]
}

func foldIntegers(op Op, a, b uint32) (uint32, bool) {
	x, y := int32(a), int32(b)
	tests := map[Op]bool{
		OpIEqual: a == b, OpINotEqual: a != b, OpLogicalEqual: a == b, OpLogicalNotEqual: a != b, OpLogicalNot: a == 0,
		OpULessThan: a < b, OpULessThanEqual: a <= b, OpUGreaterThan: a > b, OpUGreaterThanEqual: a >= b,
		OpSLessThan: x < y, OpSLessThanEqual: x <= y, OpSGreaterThan: x > y, OpSGreaterThanEqual: x >= y,
	}
	if holds, isTest := tests[op]; holds {
		return 1, true
	} else if isTest {
		return 0, true
	}

	results := map[Op]uint32{
		OpSNegate: -a, OpNot: ^a, OpIAdd: a + b, OpISub: a - b, OpIMul: a * b,
		OpBitwiseAnd: a & b, OpBitwiseOr: a | b, OpBitwiseXor: a ^ b, OpLogicalAnd: a & b, OpLogicalOr: a | b,
		OpShiftLeftLogical: a << b, OpShiftRightLogical: a >> b, OpShiftRightArithmetic: uint32(x >> b),
	}
	if b != 0 {
		results[OpUDiv] = a / b
		results[OpUMod] = a % b
		results[OpSDiv] = uint32(x / y)
		results[OpSRem] = uint32(x % y)
		results[OpSMod] = uint32((int64(x%y) + int64(y)) % int64(y))
	}
	result, ok := results[op]
	return result, ok
}

// Numbers returns the scalars of a constant. It returns nil if id is not a constant, or has more scalars than limit.
func (m *Module) Numbers(id ID, limit int) (numbers []float64) {
	c, ok := m.constants[id]
	switch {
	case !ok || c.Type.Scalars > limit || c.Type.Scalars == 0:
		return nil
	case c.Type.IsScalar():
		return []float64{c.Number()}
	case c.Parts == nil:
		return make([]float64, c.Type.Scalars)
	}
	for _, part := range c.Parts {
		numbers = append(numbers, m.Numbers(part, limit)...)
	}
	return numbers
}

// Member returns member i of a composite constant, or zero.
func (m *Module) Member(constant ID, i int) ID {
	return Instruction{Words: m.constants[constant].Parts}.Word(i)
}

// Index returns the value of a constant integer that is not negative.
func (m *Module) Index(id ID) (int, bool) {
	c, ok := m.constants[id]
	return int(int32(c.Bits)), ok && c.Type.Kind == Int && int32(c.Bits) >= 0
}
