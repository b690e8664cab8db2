package spirv

// Op is an opcode. All numbers here are from section 3 of the SPIR-V specification.
type Op uint32

// The opcodes of types.
const (
	opTypeVoid Op = 19 + iota
	OpTypeBool
	OpTypeInt
	OpTypeFloat
	OpTypeVector
	OpTypeMatrix
	OpTypeImage
	OpTypeSampler
	OpTypeSampledImage
	OpTypeArray
	_
	OpTypeStruct
	_
	opTypePointer
)

const (
	opSource                 Op = 3
	opName                   Op = 5
	opMemberName             Op = 6
	opString                 Op = 7
	opLine                   Op = 8
	opMemoryModel            Op = 14
	opEntryPoint             Op = 15
	opExecutionMode          Op = 16
	opTypePipe               Op = 38
	opConstantTrue           Op = 41
	opConstantFalse          Op = 42
	opConstant               Op = 43
	opConstantComposite      Op = 44
	opSpecConstant           Op = 50
	opSpecConstantComposite  Op = 51
	opFunction               Op = 54
	opFunctionParameter      Op = 55
	opFunctionEnd            Op = 56
	opFunctionCall           Op = 57
	opVariable               Op = 59
	opImageTexelPointer      Op = 60
	opLoad                   Op = 61
	opStore                  Op = 62
	opAccessChain            Op = 65
	opDecorate               Op = 71
	opMemberDecorate         Op = 72
	opVectorExtractDynamic   Op = 77
	opVectorShuffle          Op = 79
	opCompositeExtract       Op = 81
	opSampledImage           Op = 86
	opImageSampleExplicitLod Op = 88
	opImageRead              Op = 98
	opImageWrite             Op = 99
	opControlBarrier         Op = 224
)

// Model is what an entry point is for.
type Model uint32

// The models that can be a node.
const (
	GLCompute Model = 5
	Kernel    Model = 6
)

// Decoration is a kind of decoration.
type Decoration uint32

// The decorations.
const (
	Block         Decoration = 2
	BufferBlock   Decoration = 3
	RowMajor      Decoration = 4
	ArrayStride   Decoration = 6
	MatrixStride  Decoration = 7
	packed        Decoration = 10
	builtIn       Decoration = 11
	NonWritable   Decoration = 24
	NonReadable   Decoration = 25
	Location      Decoration = 30
	Binding       Decoration = 33
	DescriptorSet Decoration = 34
	Offset        Decoration = 35
	attribute     Decoration = 38
)

// The storage classes.
const (
	UniformConstant = 0
	Uniform         = 2
	workgroup       = 4
	crossWorkgroup  = 5
	PushConstant    = 9
	AtomicCounter   = 10
	StorageBuffer   = 12
)

// modeLocalSize is the execution mode that gives the work-group size.
const modeLocalSize = 17

// The attributes of a function's parameter.
const (
	attributeZext    = 0
	attributeSext    = 1
	attributeByValue = 2
	attributeNoWrite = 6
)

// The built-in variables.
const (
	workgroupID        = 26
	localInvocationID  = 27
	globalInvocationID = 28
)
