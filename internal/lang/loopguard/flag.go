package loopguard

import "example.com/kernelscope/internal/lang/spirv"

// FlagBytes is the size of the buffer that holds the flag. The flag is an integer, which must start as zero.
const FlagBytes = 4

// BlockName is the name of the storage block that holds the flag in GLSL.
const BlockName = "ks_LoopGuard"

// BufferExtension is the directive that lets GLSL before 4.30 declare the flag.
const BufferExtension = "#extension GL_ARB_shader_storage_buffer_object : enable\n"

const flagDeclaration = "layout(std430) coherent buffer " + BlockName + " { uint ks_expired; };\n"

// flagBuffer is the storage buffer that holds the flag in a module.
type flagBuffer struct {
	variable spirv.ID
	class    spirv.StorageClass
}

func (e *moduleEditor) declareFlag(binding int) flagBuffer {
	class := spirv.Uniform
	kind := spirv.BufferBlock
	if e.MinorVersion() >= 3 {
		class = spirv.StorageBuffer
		kind = spirv.Block
	}

	block := e.newType(spirv.OpTypeStruct, e.uintType)
	e.decorate(spirv.OpDecorate, block, uint32(kind))
	e.decorate(spirv.OpMemberDecorate, block, 0, uint32(spirv.Offset), 0)
	e.decorate(spirv.OpMemberDecorate, block, 0, uint32(spirv.Coherent))
	variable := e.variable(class, block)
	e.decorate(spirv.OpDecorate, variable, uint32(spirv.DescriptorSet), 0)
	e.decorate(spirv.OpDecorate, variable, uint32(spirv.Binding), uint32(binding))
	return flagBuffer{variable, class}
}

// flagPointer emits code that gives a pointer to the flag's integer.
func (e *moduleEditor) flagPointer(f flagBuffer) spirv.ID {
	pointerType := e.typeID(spirv.OpTypePointer, uint32(f.class), e.uintType)
	return e.value(spirv.OpAccessChain, pointerType, f.variable, e.number(0))
}
