package translate

import (
	"example.com/kernelscope/internal/lang/spirv"
)

var atomicFunctions = map[spirv.Op]string{
	spirv.OpAtomicLoad: "or", spirv.OpAtomicStore: "xchg", spirv.OpAtomicExchange: "xchg", spirv.OpAtomicCompareExchange: "cmpxchg",
	spirv.OpAtomicIIncrement: "inc", spirv.OpAtomicIDecrement: "dec", spirv.OpAtomicIAdd: "add", spirv.OpAtomicISub: "sub",
	spirv.OpAtomicSMin: "min", spirv.OpAtomicUMin: "min", spirv.OpAtomicSMax: "max", spirv.OpAtomicUMax: "max",
	spirv.OpAtomicAnd: "and", spirv.OpAtomicOr: "or", spirv.OpAtomicXor: "xor",
}

// atomic translates an atomic operation on a buffer, on shared memory or on an image.
func (f *function) atomic(in spirv.Instruction) {
	pointer := in.Word(2)
	var operands []expression
	switch in.Op {
	case spirv.OpAtomicStore:
		pointer = in.Word(0)
		operands = []expression{f.use(in.Word(3))}
	case spirv.OpAtomicLoad:
		operands = []expression{f.zero(uintType)}
	case spirv.OpAtomicCompareExchange:
		operands = []expression{f.use(in.Word(7)), f.use(in.Word(6))}
	default:
		operands = f.useAll(in.From(5))
	}

	target, inside := f.atomicTarget(pointer)
	if !target.t.IsScalar() || target.t.Bits != 32 || atomicFunctions[in.Op] == "" || target.root == nil || target.space == "" {
		f.refuse("it has an atomic operation that is not on a 32-bit number in a buffer, an image or shared memory")
	}
	word := withSign(uintType, in.Op == spirv.OpAtomicSMin || in.Op == spirv.OpAtomicSMax)
	address := f.addressOf(target)
	if f.typeName(target.t) != f.typeName(word) {
		address = prefixed(word, "("+target.space+" "+f.typeName(word)+" *)", address)
	}
	arguments := []expression{address}
	for _, operand := range operands {
		arguments = append(arguments, f.reinterpret(operand, word))
	}

	f.willChange(target.root)
	f.willHaveEffect()
	old := call(word, "atomic_"+atomicFunctions[in.Op], arguments...)
	if inside.text != "" { // GL ignores an operation outside an image.
		old = choose(inside, old, f.zero(word))
	}
	if f.remaining[in.Result()] > 0 {
		old = f.reinterpret(old, f.Type(in.Word(0)))
	}
	f.defineNow(in.Result(), old)
}

// atomicTarget returns the place that an atomic operation works on. For a pixel it also returns whether that is within its image.
func (f *function) atomicTarget(pointer spirv.ID) (target memoryPlace, inside expression) {
	if in := f.definitions[pointer]; in.Op == spirv.OpImageTexelPointer {
		return f.texelPlace(f.pictureOf(in.Word(2)), f.use(in.Word(3)))
	}
	target = f.placeOf(pointer)
	if target.words != nil && target.t.Bits == 32 {
		target.expression = f.word(target, 0)
		target.words = nil
	}
	return target, expression{}
}
