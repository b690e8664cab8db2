package clc

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
)

// TypeKind is the sort of a type.
type TypeKind uint8

// The sorts of type.
const (
	Opaque TypeKind = iota // void, an image, a sampler, an event, or a type that is not understood
	Scalar                 // a number, a bool or an enumeration, which counts as an int
	Vector
	Pointer
	Array
	Struct // also a union
)

// Space is an address space.
type Space string

// The address spaces. A value that is not an object in memory has none.
const (
	Private  Space = "private"
	Local    Space = "local"
	Global   Space = "global"
	Constant Space = "constant"
)

// Type is a type with its typedefs resolved.
type Type struct {
	Kind TypeKind
	// Name is a name such as "uint", "float4" or "image2d_t". For a struct it is the way to write the type, such as
	// "struct S" or a typedef, and is empty if there is no way. A pointer and an array have no name.
	Name string
	// Alias is the name of a typedef whose attributes, aligned or may_alias, a pointer to the type must keep.
	Alias string
	// Elem is a vector's component, an array's element, or what a pointer points to.
	Elem *Type
	// Len is the number of a vector's components or an array's elements, and 1 for a scalar.
	Len    int
	Record *Record
	// Bytes and Align are zero for an opaque type.
	Bytes, Align int

	// The qualifiers. An array has those of its elements.
	Space    Space
	Const    bool
	Volatile bool
	Access   string // read_only, write_only or read_write, for an image
}

var voidType = &Type{Name: "void"}

var scalarBytes = map[string]int{
	"bool": 1, "char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8, "half": 2, "float": 4, "double": 8,
}

// vectorNames yields the names of OpenCL C's numbers and their vectors.
func vectorNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range scalarBytes {
			for _, width := range []string{"", "2", "3", "4", "8", "16"} {
				if name != "bool" && !yield(name+width) {
					return
				}
			}
		}
	}
}

// Number returns the type of a number such as "float", or of a vector of them if width is more than 1.
func Number(scalar string, width int) *Type {
	bytes := scalarBytes[scalar]
	t := &Type{Kind: Scalar, Name: scalar, Len: 1, Bytes: bytes, Align: bytes}
	if width == 1 {
		return t
	}
	bytes *= width + width%2 // Three components take the room of four.
	return &Type{Kind: Vector, Name: fmt.Sprint(scalar, width), Elem: t, Len: width, Bytes: bytes, Align: bytes}
}

// Scalar returns a vector's component type, and any other type as it is.
func (t *Type) Scalar() *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

// Innermost returns the element of an array of any number of dimensions, and any other type as it is.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// IsNumber reports whether the type is a scalar or a vector.
func (t *Type) IsNumber() bool { return t.Kind == Scalar || t.Kind == Vector }

// IsFloat reports whether the type is half, float or double, or a vector of one of them.
func (t *Type) IsFloat() bool {
	name := t.Scalar().Name
	return t.IsNumber() && (name == "half" || name == "float" || name == "double")
}

// IsInteger reports whether the type is an integer or a bool, or a vector of integers.
func (t *Type) IsInteger() bool { return t.IsNumber() && !t.IsFloat() }

// IsUnsigned reports whether the type is an unsigned integer, or a vector of them.
func (t *Type) IsUnsigned() bool { return t.IsNumber() && t.Name[0] == 'u' }

// IsImage reports whether the type is any kind of image.
func (t *Type) IsImage() bool { return t.Kind == Opaque && strings.HasPrefix(t.Name, "image") }

// IsSampler reports whether the type is sampler_t.
func (t *Type) IsSampler() bool { return t.Kind == Opaque && t.Name == "sampler_t" }

// Declare returns the declaration of a private variable of this type, without the type's own qualifiers. With an empty name
// it returns the type as a cast writes it. It reports false for a struct that has no name.
func (t *Type) Declare(name string) (text string, ok bool) {
	switch t.Kind {
	case Pointer:
		if t.Elem.Kind == Array {
			return t.Elem.declareQualified("(*" + name + ")")
		}
		return t.Elem.declareQualified("*" + name)
	case Array:
		return t.Elem.Declare(fmt.Sprintf("%s[%d]", name, t.Len))
	}
	return strings.TrimSpace(t.Name + " " + name), t.Name != ""
}

func (t *Type) declareQualified(name string) (text string, ok bool) {
	qualifiers := ""
	// NVIDIA's compiler takes a pointer without an address space as generic, and refuses to make a private pointer of it.
	if t.Space != "" && t.Space != Private {
		qualifiers += "__" + string(t.Space) + " "
	}
	if t.Const {
		qualifiers += "const "
	}
	if t.Volatile {
		qualifiers += "volatile "
	}
	switch t.Kind {
	case Pointer:
		return t.Declare(qualifiers + name)
	case Array:
		return t.Elem.declareQualified(fmt.Sprintf("%s[%d]", name, t.Len))
	}
	return qualifiers + cmp.Or(t.Alias, t.Name) + " " + name, t.Name != ""
}

func (t *Type) String() string {
	text, _ := t.Declare("")
	return text
}

// Record is the layout of a struct or a union.
type Record struct {
	Union  bool
	Fields []Field
	// UncertainLayout means that #pragma pack applies, so the offsets and the size may be too large.
	UncertainLayout bool

	name         string
	bytes, align int
}

// Field is a member of a struct or a union.
type Field struct {
	Name   string
	Type   *Type
	Offset int
	Decl   *Node
}

// fieldDecl is a field's declaration with the attributes that move it.
type fieldDecl struct {
	decl   *Node
	packed bool
	align  int
}

func (r *Record) layOut(members []fieldDecl, align int) {
	r.Fields = nil
	r.bytes = 0
	r.align = max(align, 1)
	for _, m := range members {
		t := m.decl.Type
		fieldAlign := max(t.Align, m.align, 1)
		if m.packed {
			fieldAlign = max(m.align, 1)
		}
		offset := roundUp(r.bytes, fieldAlign)
		if r.Union {
			offset = 0
		}
		r.Fields = append(r.Fields, Field{Name: m.decl.Name, Type: t, Offset: offset, Decl: m.decl})
		r.bytes = max(r.bytes, offset+t.Bytes)
		r.align = max(r.align, fieldAlign)
		if inner := t.Innermost().Record; inner != nil && inner.UncertainLayout {
			r.UncertainLayout = true
		}
	}
	r.bytes = roundUp(r.bytes, r.align)
}

func (r *Record) asType() *Type {
	return &Type{Kind: Struct, Name: r.name, Record: r, Bytes: r.bytes, Align: r.align}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
