package loopguard

import (
	"fmt"

	"example.com/kernelscope/internal/lang/spirv"
)

// LLVMPipeIterations is the most iterations that llvmpipe gives all loops together. After those, it silently ends each loop
// after one iteration. The few invocations that it runs side by side share that number.
//
// A sentinel is a short loop that runs after the shader's own code. It sets the flag if it is cut short too.
const LLVMPipeIterations = 65535

// sentinelIterations is the length of the sentinel. The flag's value is added to it, so that the compiler cannot unroll the loop.
const sentinelIterations = 8

// OwnMain is the name that a shader's main must be given before Sentinel is appended.
const OwnMain = "ks_ownMain"

const sentinel = `void main() {
	%[1]s();
	uint ks_count = 0u;
	for (uint ks_end = %[2]du + ks_expired; ks_count < ks_end;) ks_count++;
	if (ks_count < %[2]du) ks_expired = 1u;
}
`

// undefineKeywords removes any macro of the shader's own that would change the sentinel's code.
const undefineKeywords = "#undef buffer\n#undef coherent\n#undef layout\n#undef std430\n#undef uint\n"

// Sentinel returns the GLSL for a main that calls OwnMain, and then runs the sentinel. It needs the BufferExtension.
func Sentinel() string {
	return undefineKeywords + flagDeclaration + fmt.Sprintf(sentinel, OwnMain, sentinelIterations)
}

// ModuleWithSentinel returns a module whose entry function is followed by the sentinel. Its flag is in the storage buffer with
// the given binding. spirv.Parse must have accepted the module.
func ModuleWithSentinel(data []byte, entry spirv.ID, binding int) []byte {
	e, functions := newModuleEditor(spirv.List(data))
	e.functions = functions
	f := e.declareFlag(binding)
	zero := e.number(0)
	one := e.number(1)
	length := e.number(sentinelIterations)
	count := e.variable(spirv.Private, e.uintType, zero)
	countIsBelow := func(bound spirv.ID) spirv.ID {
		return e.value(spirv.OpULessThan, e.boolType, e.value(spirv.OpLoad, e.uintType, count), bound)
	}

	void := e.typeID(spirv.OpTypeVoid)
	e.replaceEntry(entry, e.value(spirv.OpFunction, void, noControl, e.typeID(spirv.OpTypeFunction, void)))
	e.emit(spirv.OpLabel, e.NewID())
	e.value(spirv.OpFunctionCall, void, entry)
	expired := e.flagPointer(f)
	end := e.value(spirv.OpIAdd, e.uintType, length, e.value(spirv.OpLoad, e.uintType, expired))
	e.while(func() spirv.ID { return countIsBelow(end) }, func() { e.increase(count, one) })
	e.when(countIsBelow(length), func() {
		e.emit(spirv.OpStore, expired, one)
		e.emit(spirv.OpReturn)
	})
	e.emit(spirv.OpReturn)
	e.emit(spirv.OpFunctionEnd)
	return e.module()
}
