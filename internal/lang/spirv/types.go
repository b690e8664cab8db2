package spirv

import (
	"fmt"
	"strings"
)

// TypeKind is a kind of type.
type TypeKind uint8

// The kinds. Unknown stands for an ID that is no type, and for a type that is malformed.
const (
	Unknown TypeKind = iota
	Void
	Bool
	Int
	Float
	Vector
	Matrix
	Array
	RuntimeArray
	Struct
	Pointer
	Image
	Sampler
	SampledImage
)

// maxScalars is the count at which Type.Scalars stops.
const maxScalars = 1 << 30

// Type is a type. Types cannot form a cycle, and nest at most maxDepth deep.
type Type struct {
	ID     ID
	Kind   TypeKind
	Bits   int
	Signed bool
	// Len counts a vector's components, a matrix's columns, an array's elements or a struct's members.
	Len int
	// Elem is a component, a column or an element; what a pointer points to; a sampled image's image; or an image's scalar.
	Elem    *Type
	Members []*Type
	Class   StorageClass // of a pointer
	Scalars int          // how many scalars a value has

	// These fields are for an image.
	Shape   string // as in the names of GLSL's types, such as 2D or CubeArrayShadow
	Storage bool   // it is read and written without a sampler
	Format  string // its format qualifier, if it has one

	depth int
}

var unknownType = func() *Type {
	t := new(Type)
	t.Elem = t
	return t
}()

// ImageFormats lists the format qualifiers in the order of their numbers in SPIR-V, from 1.
var ImageFormats = strings.Fields(`rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8
	rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i
	rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui`)

// Type returns the type that an ID names. It is never nil, and neither is its Elem.
func (m *Module) Type(id ID) *Type {
	if t := m.types[id]; t != nil {
		return t
	}
	return unknownType
}

// NewScalar returns a scalar type that need not be in any module.
func NewScalar(kind TypeKind, bits int, signed bool) *Type {
	return &Type{Kind: kind, Bits: bits, Signed: signed, Elem: unknownType, Scalars: 1}
}

// WithScalar returns the type that has as many components as t, of another scalar type.
func (t *Type) WithScalar(scalar *Type) *Type { return scalar.Vector(t.Components()) }

// Vector returns a vector of a scalar type, or the scalar type itself for one component.
func (t *Type) Vector(components int) *Type {
	if components == 1 {
		return t
	}
	return &Type{Kind: Vector, Len: components, Elem: t, Scalars: components}
}

// IsScalar reports whether the type is a number or a bool.
func (t *Type) IsScalar() bool { return t.Kind == Bool || t.Kind == Int || t.Kind == Float }

// IsOpaque reports whether the type is an image, a sampler or both.
func (t *Type) IsOpaque() bool { return t.Kind == Image || t.Kind == Sampler || t.Kind == SampledImage }

// Components returns the length of a vector, and 1 for any other type.
func (t *Type) Components() int {
	if t.Kind == Vector {
		return t.Len
	}
	return 1
}

// Scalar returns the scalar type of a vector or a matrix, and any other type itself.
func (t *Type) Scalar() *Type {
	for t.Kind == Vector || t.Kind == Matrix {
		t = t.Elem
	}
	return t
}

// Part returns the type of a composite's part i.
func (t *Type) Part(i int) *Type {
	switch {
	case t.Kind != Struct:
		return t.Elem
	case i >= 0 && i < t.Len:
		return t.Members[i]
	}
	return unknownType
}

// ImageType returns the image of a sampled image, and any other type itself.
func (t *Type) ImageType() *Type {
	if t.Kind == SampledImage {
		return t.Elem
	}
	return t
}

func (m *Module) addType(in Instruction) {
	t := m.readType(in)
	t.ID = in.Word(0)
	t.depth = t.Elem.depth + 1
	for _, member := range t.Members {
		t.depth = max(t.depth, member.depth+1)
		t.Scalars = min(t.Scalars+member.Scalars, maxScalars)
	}
	if t.Kind == Vector || t.Kind == Matrix || t.Kind == Array {
		t.Scalars = min(t.Len*t.Elem.Scalars, maxScalars)
	}
	if t.depth <= maxDepth && m.types[t.ID] == nil {
		m.types[t.ID] = t
	}
}

func (m *Module) readType(in Instruction) *Type {
	elem := m.Type(in.Word(1))
	count := int(in.Word(2))
	length := int(int32(m.constants[in.Word(2)].Bits))
	switch op := in.Op; {
	case op == OpTypeVoid:
		return &Type{Kind: Void, Elem: unknownType}
	case op == OpTypeBool:
		return NewScalar(Bool, 0, false)
	case op == OpTypeInt:
		return NewScalar(Int, int(in.Word(1)), in.Word(2) == 1)
	case op == OpTypeFloat:
		return NewScalar(Float, int(in.Word(1)), false)
	case op == OpTypeVector && elem.IsScalar() && count >= 2 && count <= 4:
		return elem.Vector(count)
	case op == OpTypeMatrix && elem.Kind == Vector && elem.Elem.Kind == Float && count >= 2 && count <= 4:
		return &Type{Kind: Matrix, Len: count, Elem: elem}
	case op == OpTypeArray && length > 0:
		return &Type{Kind: Array, Len: length, Elem: elem}
	case op == OpTypeRuntimeArray:
		return &Type{Kind: RuntimeArray, Elem: elem}
	case op == OpTypePointer:
		return &Type{Kind: Pointer, Class: StorageClass(in.Word(1)), Elem: m.Type(in.Word(2))}
	case op == OpTypeSampler:
		return &Type{Kind: Sampler, Elem: unknownType}
	case op == OpTypeSampledImage && elem.Kind == Image:
		return &Type{Kind: SampledImage, Elem: elem}
	case op == OpTypeImage && elem.IsScalar():
		return readImageType(in, elem)
	case op == OpTypeStruct:
		t := &Type{Kind: Struct, Len: len(in.From(1)), Elem: unknownType}
		for _, member := range in.From(1) {
			t.Members = append(t.Members, m.Type(member))
		}
		return t
	}
	return &Type{Elem: unknownType}
}

func readImageType(in Instruction, scalar *Type) *Type {
	t := &Type{Kind: Image, Elem: scalar, Storage: in.Word(6) == 2}
	t.Shape = []string{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Subpass"}[min(in.Word(2), 6)]
	for i, suffix := range []string{"MS", "Array", "Shadow"} {
		if in.Word(5-i) == 1 {
			t.Shape += suffix
		}
	}
	if n := int(in.Word(7)); n > 0 && n <= len(ImageFormats) {
		t.Format = ImageFormats[n-1]
	}
	return t
}

// ScalarName returns GLSL's name for a scalar type. For a type that core GLSL lacks, it returns a description and false.
func (t *Type) ScalarName() (name string, inGLSL bool) {
	switch {
	case t.Kind == Bool:
		return "bool", true
	case t.Kind == Int && t.Bits == 32 && t.Signed:
		return "int", true
	case t.Kind == Int && t.Bits == 32:
		return "uint", true
	case t.Kind == Float && t.Bits == 32:
		return "float", true
	case t.Kind == Float && t.Bits == 64:
		return "double", true
	case t.IsScalar():
		return fmt.Sprintf("%d-bit number", t.Bits), false
	}
	return "unknown", false
}
