// Package signature describes kernels: their parameters, their annotations, and what their bodies do.
//
// [InTree] reads them from clang's tree, and the annotations from the comments beside the tree's positions. A [Kernel]
// has a [Param] for each parameter, and [Notes] for the annotations. A driver adds its limits with a [Reported]. SPIR-V
// kernels and GL shaders are described by the same types.
package signature

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/usage"
)

// Kernel is what is known of one kernel function.
type Kernel struct {
	Name               string
	Place              string // file:line
	Notes              Notes
	Params             []Param
	Dims               int  // 2 if the kernel or anything that it calls asks about a second dimension, else 1
	AsksThirdDimension bool // it asks for its place in dimension 2
	// Function is set if the kernel was generated to call a per-pixel function.
	Function *Function
	// FusableProgram is set for a kernel with @fuses. It is the kernel's whole program, with the hooks of fusable.go.
	FusableProgram string
	Language       source.Language // that of the API which runs it
	// FromShader means that its parameters are a shader's uniforms, whether GL runs the shader or OpenCL runs a translation.
	FromShader bool
	// Fragment means that GL draws it as a fragment shader, so it has no work-groups and runs once for each pixel.
	Fragment bool

	UsesLocalMemory       bool    // it has local memory or a barrier, so the size of its work-groups matters
	DependsOnWorkGroup    bool    // it can tell one work-group from another, or may depend on the order of work-items
	LocalIDDims           [2]bool // the dimensions in which it asks for its local ID
	PrivateArrayBytes     int     // the arrays and structs that it and its callees declare in private memory
	HasLargePrivateArrays bool
	Prints                bool // it calls printf
	// ReturnBeforeBarrierLine is the line at which some work-items may return before a barrier, or 0.
	ReturnBeforeBarrierLine int

	// These fields come from the driver.
	MaxGroup      int
	RequiredGroup [2]int // zero without reqd_work_group_size
	RequiredDepth int
	LocalBytes    int // the local memory that the body declares
}

// Index returns the index of the named parameter, or -1.
func (k Kernel) Index(name string) int {
	return slices.IndexFunc(k.Params, func(p Param) bool { return p.Name == name })
}

// LaunchDims returns the dimensions that the kernel asks about, or that its required work-group has.
func (k Kernel) LaunchDims() int {
	switch {
	case k.AsksThirdDimension && !k.FromShader || k.RequiredDepth > 1:
		return 3
	case k.RequiredGroup[1] > 1:
		return 2
	}
	return k.Dims
}

// Param is one parameter of a kernel.
type Param struct {
	Name  string
	Place string
	Type  Type
	Notes Notes
	// Texel is "f", "ui" or "i" for an image: the suffix of the calls that read or write it.
	Texel string
	// Facts says how the kernel's body uses the parameter.
	usage.Facts
	// Buffered is set for a read_write image that is emulated in a buffer: the compiler saw a pointer to BufferedImage.
	Buffered bool
	// StructName is the driver's name for a struct, or for the struct that a pointer points to. Bytes is its size.
	StructName string
	Bytes      int
	// Fields lists the numbers in a struct. It is nil if the struct holds anything else, such as a union.
	Fields []Field

	// These fields are for a shader's uniform.
	Declared string       // its type in GLSL
	Format   pixel.Format // the format that an image declares, if pixel.Format can express it
	Zeroed   bool         // its @default comes only from an initialiser of zeros, which does not make it a control
}

// Field is a scalar or a vector in a struct. Nested structs and arrays are flattened.
type Field struct {
	Name   string // the path from the struct, such as "gain", "size.across" or "dims[1]"
	Type   Type
	Offset int // in bytes
}

// BufferedImage is the type that stands in for read_write image2d_t.
const BufferedImage = "kernelscope_image"

// Type is a parameter's type with typedefs resolved.
type Type struct {
	Base    string // float, uchar, image2d_t, sampler_t, or a name that is not understood
	Width   int    // components; 1 for a scalar
	Pointer bool
	Const   bool
	Space   string // global, constant or local, for a pointer
	Access  string // read_only, write_only or read_write, for an image
}

var scalarBytes = map[string]int{
	"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8, "half": 2, "float": 4, "double": 8,
}

// Numeric reports whether the type, or what it points to, is a scalar or vector of numbers.
func (t Type) Numeric() bool { return scalarBytes[t.Base] > 0 }

// Floating reports whether the components are half, float or double.
func (t Type) Floating() bool { return t.Base == "half" || t.Base == "float" || t.Base == "double" }

// ScalarBytes returns the size of one component.
func (t Type) ScalarBytes() int { return scalarBytes[t.Base] }

// Bytes returns the size of one value. Three components take the room of four.
func (t Type) Bytes() int {
	if t.Width == 3 {
		return 4 * t.ScalarBytes()
	}
	return t.Width * t.ScalarBytes()
}

// Image reports whether the type is any kind of image.
func (t Type) Image() bool {
	return strings.HasPrefix(t.Base, "image") && strings.HasSuffix(t.Base, "_t")
}

// Volume reports whether the type is a 3D image.
func (t Type) Volume() bool { return t.Base == "image3d_t" }

// Opaque reports whether the type, or what it points to, is a struct or something else known only as bytes.
func (t Type) Opaque() bool { return !t.known() }

func (t Type) known() bool { return t.Numeric() || t.Image() || t.Base == "sampler_t" }

// Element returns the type's name without pointer and qualifiers, such as float4.
func (t Type) Element() string {
	if t.Width > 1 {
		return t.Base + strconv.Itoa(t.Width)
	}
	return t.Base
}

func (t Type) String() string {
	if t.Pointer {
		return strings.TrimSpace(fmt.Sprintf("%s %s*", t.Space, t.Element()))
	}
	return t.Element()
}

// parseType reads the words of a type that a driver or a SPIR-V module reports.
func parseType(words []string) Type {
	t := Type{Width: 1}
	unsigned := false
	for _, word := range words {
		switch plain := strings.TrimPrefix(word, "__"); plain {
		case "global", "constant", "local":
			t.Space = plain
		case "read_only", "write_only", "read_write":
			t.Access = plain
		case "const":
			t.Const = t.Const || !t.Pointer // "float *const" is a constant pointer, not constant data
		case "*", "[":
			t.Pointer = true
		case "unsigned":
			unsigned = true
		case "signed", "private", "restrict", "restrict__", "volatile", "struct", "union", "enum":
		default:
			if word == "int" && (t.Base == "short" || t.Base == "long") {
				continue
			}
			t.Base, t.Width = splitWidth(word)
		}
	}
	if unsigned && t.Base == "" {
		t.Base = "int"
	}
	if unsigned {
		t.Base = "u" + t.Base
	}
	if t.Image() && t.Access == "" {
		t.Access = "read_only"
	}
	t.Const = t.Pointer && (t.Const || t.Space == "constant")
	return t
}

func splitWidth(word string) (base string, width int) {
	base = strings.TrimRight(word, "0123456789")
	width, _ = strconv.Atoi(word[len(base):])
	switch width {
	case 2, 3, 4, 8, 16:
		if scalarBytes[base] > 0 {
			return base, width
		}
	}
	return word, 1
}

// withoutTagKeyword turns "struct S" into "S".
func withoutTagKeyword(name string) string { return name[strings.LastIndexByte(name, ' ')+1:] }
