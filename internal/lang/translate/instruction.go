package translate

import (
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// subgroupScope is the scope of a barrier that only a subgroup waits at.
const subgroupScope = 3

// instruction translates an instruction that is not about control flow.
func (f *function) instruction(in spirv.Instruction) {
	if f.HasDecoration(in.Result(), spirv.NoMember, spirv.NoContraction) {
		f.isPrecise = true
	}
	switch op := in.Op; {
	case op == spirv.OpNop || f.isDeferred(in):
	case op == spirv.OpExtInst && strings.HasPrefix(f.Module.Text(in.Word(2)), "NonSemantic."):
	case op == spirv.OpCompositeExtract && f.remaining[in.Result()] == 0:
	case op == spirv.OpVariable:
		f.addLocal(in)
	case op == spirv.OpStore:
		f.translateStore(in.Word(0), in.Word(1))
	case op == spirv.OpCopyMemory:
		f.store(f.placeOf(in.Word(0)), f.load(f.placeOf(in.Word(1))))
	case op == spirv.OpFunctionCall:
		f.call(in)
	case op == spirv.OpImageWrite:
		f.imageWrite(in)
	case op == spirv.OpControlBarrier || op == spirv.OpMemoryBarrier:
		f.barrier(in)
	case op == spirv.OpDemoteToHelperInvocation:
		f.discard()
	case op.IsAtomic():
		f.atomic(in)
	default:
		f.define(in.Result(), f.value(in))
	}
}

// value translates an instruction that makes a value.
func (f *function) value(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	switch op := in.Op; {
	case op == spirv.OpLoad:
		return f.load(f.placeOf(in.Word(2)))
	case op == spirv.OpUndef && t.Kind == spirv.Array:
		return f.newTemporary(t).value()
	case op == spirv.OpUndef:
		return f.zero(t)
	case op == spirv.OpCopyObject:
		return f.use(in.Word(2))
	case op == spirv.OpCopyLogical:
		return f.copyLogical(f.use(in.Word(2)), t)
	case op == spirv.OpCompositeConstruct:
		return f.compose(t, f.operands(in))
	case op == spirv.OpCompositeExtract:
		return f.extract(in)
	case op == spirv.OpCompositeInsert || op == spirv.OpVectorInsertDynamic:
		return f.insert(in)
	case op == spirv.OpVectorExtractDynamic:
		return f.extractDynamic(f.use(in.Word(2)), f.use(in.Word(3)))
	case op == spirv.OpVectorShuffle:
		return f.shuffle(in)
	case op == spirv.OpArrayLength:
		return f.arrayLength(in)
	case op == spirv.OpExtInst:
		return f.extended(in)
	case op == spirv.OpTranspose, op >= spirv.OpMatrixTimesScalar && op <= spirv.OpOuterProduct:
		return f.matrixOperation(in)
	case op >= spirv.OpImageSampleImplicitLod && op <= spirv.OpImageQuerySamples:
		return f.imageValue(in)
	case op.IsDerivative():
		return f.derivative(in)
	case op.IsSubgroup():
		return f.subgroupOperation(in)
	}
	return f.arithmetic(in)
}

func (f *function) barrier(in spirv.Instruction) {
	fences := "CLK_LOCAL_MEM_FENCE"
	for _, u := range f.Declared {
		if u.Reads && u.Writes {
			fences = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
		}
	}
	f.willHaveEffect()
	if in.Op == spirv.OpMemoryBarrier {
		f.add(expressionStatement, "mem_fence("+fences+")")
		return
	}
	f.hasBarrier = true
	if scope, _ := f.Index(in.Word(0)); scope == subgroupScope {
		f.requireUniformFlow()
	}
	f.add(otherStatement, "barrier("+fences+")")
}
