package loopguard

import "example.com/kernelscope/internal/lang/spirv"

// These are rough times of one instruction on a GPU that is full, where 2048 invocations share one multiprocessor.
const (
	arithmeticCycles ClockCycles = 16  // for each scalar
	functionCycles   ClockCycles = 64  // for each scalar of a built-in function, such as sin
	memoryCycles     ClockCycles = 256 // for an access to an image, a buffer or shared memory
)

// maxCountedScalars is the size of the largest matrix.
const maxCountedScalars = 16

// estimatedCycles returns the time of an instruction. It is zero for the instructions that only move values between registers.
func estimatedCycles(m *spirv.Module, in spirv.Instruction) ClockCycles {
	result := m.Type(in.Word(0))
	scalars := ClockCycles(min(result.Scalars, maxCountedScalars))
	switch op := in.Op; {
	case op >= spirv.OpImageSampleImplicitLod && op <= spirv.OpImageWrite, op.IsAtomic(), op == spirv.OpControlBarrier:
		return memoryCycles
	case op.IsAccessChain() && (result.Class == spirv.Uniform || result.Class == spirv.StorageBuffer || result.Class == spirv.Workgroup):
		return memoryCycles
	case op == spirv.OpExtInst:
		return functionCycles * scalars
	case op >= spirv.OpConvertFToU && op <= spirv.OpBitCount, op.IsSubgroup():
		return arithmeticCycles * scalars
	case op == spirv.OpLoopMerge:
		return arithmeticCycles // Even an empty loop must use up its time.
	}
	return 0
}
