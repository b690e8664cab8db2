package spirv

// All numbers in this file and in opcodes.go are from section 3 of the SPIR-V specification.

// ExecutionModel is what an entry point is for.
type ExecutionModel uint32

// The models that a node can use.
const (
	Vertex    ExecutionModel = 0
	Fragment  ExecutionModel = 4
	GLCompute ExecutionModel = 5
	Kernel    ExecutionModel = 6
)

// Decoration is a kind of decoration.
type Decoration uint32

// The decorations.
const (
	specID        Decoration = 1
	Block         Decoration = 2
	BufferBlock   Decoration = 3
	RowMajor      Decoration = 4
	ArrayStride   Decoration = 6
	MatrixStride  Decoration = 7
	packed        Decoration = 10
	builtIn       Decoration = 11
	Flat          Decoration = 14
	Coherent      Decoration = 23
	NonWritable   Decoration = 24
	NonReadable   Decoration = 25
	Location      Decoration = 30
	Binding       Decoration = 33
	DescriptorSet Decoration = 34
	Offset        Decoration = 35
	attribute     Decoration = 38
	NoContraction Decoration = 42
)

// StorageClass is the kind of memory that a variable is in.
type StorageClass uint32

// The storage classes.
const (
	UniformConstant StorageClass = 0
	Input           StorageClass = 1
	Uniform         StorageClass = 2
	Output          StorageClass = 3
	Workgroup       StorageClass = 4
	crossWorkgroup  StorageClass = 5
	Private         StorageClass = 6
	Function        StorageClass = 7
	PushConstant    StorageClass = 9
	AtomicCounter   StorageClass = 10
	StorageBuffer   StorageClass = 12
)

// The execution modes.
const (
	modePixelCenterInteger = 6
	modeOriginUpperLeft    = 7
	modeLocalSize          = 17
	modeLocalSizeID        = 38
)

// The attributes of a function's parameter.
const (
	attributeZext    = 0
	attributeSext    = 1
	attributeByValue = 2
	attributeNoWrite = 6
)

// BuiltIn is a built-in variable.
type BuiltIn uint32

// The built-in variables.
const (
	VertexID                  BuiltIn = 5
	FragCoord                 BuiltIn = 15
	FrontFacing               BuiltIn = 17
	FragDepth                 BuiltIn = 22
	HelperInvocation          BuiltIn = 23
	NumWorkgroups             BuiltIn = 24
	workgroupSize             BuiltIn = 25
	WorkgroupID               BuiltIn = 26
	LocalInvocationID         BuiltIn = 27
	GlobalInvocationID        BuiltIn = 28
	LocalInvocationIndex      BuiltIn = 29
	SubgroupSize              BuiltIn = 36
	NumSubgroups              BuiltIn = 38
	SubgroupID                BuiltIn = 40
	SubgroupLocalInvocationID BuiltIn = 41
	SubgroupEqMask            BuiltIn = 4416
	SubgroupGeMask            BuiltIn = 4417
	SubgroupGtMask            BuiltIn = 4418
	SubgroupLeMask            BuiltIn = 4419
	SubgroupLtMask            BuiltIn = 4420
)

// The bits that announce the optional operands of an image instruction. The operands follow in the order of their bits.
const (
	ImageBias        = 0x1
	ImageLod         = 0x2
	ImageGrad        = 0x4
	ImageConstOffset = 0x8
	ImageOffset      = 0x10
	ImageOffsets     = 0x10020 // four offsets, constant or not
)

// GroupOperation says which lanes a subgroup's arithmetic covers.
type GroupOperation uint32

// The group operations.
const (
	Reduce GroupOperation = iota
	InclusiveScan
	ExclusiveScan
	ClusteredReduce
)
