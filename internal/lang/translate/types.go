package translate

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

var (
	boolType  = spirv.NewScalar(spirv.Bool, 0, false)
	intType   = spirv.NewScalar(spirv.Int, 32, true)
	uintType  = spirv.NewScalar(spirv.Int, 32, false)
	floatType = spirv.NewScalar(spirv.Float, 32, false)
)

// structType is a struct of the shader's, with the names that it has in C.
type structType struct {
	name    string
	members []string
}

// typeName returns the name of any type but an array, and defines the type if it needs that.
func (s *stage) typeName(t *spirv.Type) string {
	switch t.Kind {
	case spirv.Void:
		return "void"
	case spirv.Bool, spirv.Int, spirv.Float:
		return s.scalarName(t)
	case spirv.Vector:
		if t.Elem.Kind == spirv.Bool {
			return fmt.Sprint("int", t.Len)
		}
		return fmt.Sprint(s.scalarName(t.Elem), t.Len)
	case spirv.Matrix:
		return s.matrixName(t)
	case spirv.Struct:
		return s.structOf(t).name
	}
	s.refuse("it has a value of a type that OpenCL C lacks, such as a pointer, an open array, or a picture in a variable")
	return ""
}

func (t *translator) scalarName(scalar *spirv.Type) string {
	name, inGLSL := scalar.ScalarName()
	switch {
	case scalar.Kind == spirv.Int && scalar.Bits == 64 && scalar.Signed:
		return "long"
	case scalar.Kind == spirv.Int && scalar.Bits == 64:
		return "ulong"
	case !inGLSL:
		t.refuse("it has a %s", name)
	}
	t.usesDoubles = t.usesDoubles || name == "double"
	return name
}

func (s *stage) matrixName(t *spirv.Type) string {
	name := fmt.Sprintf("mat%dx%d", t.Len, t.Elem.Len)
	if t.Len == t.Elem.Len {
		name = fmt.Sprint("mat", t.Len)
	}
	if t.Scalar().Bits == 64 {
		name = "d" + name
	}
	s.define(name, func() string { return fmt.Sprintf("typedef struct { %s c[%d]; } %s;", s.typeName(t.Elem), t.Len, name) })
	return name
}

// define adds a definition to the file, unless the file has one of that name. It returns the name.
func (t *translator) define(name string, text func() string) string {
	if !t.defined[name] {
		t.defined[name] = true
		definition := text() // This adds what the definition needs.
		t.spend(len(definition))
		t.definitions = append(t.definitions, definition)
	}
	return name
}

func (s *stage) structOf(t *spirv.Type) *structType {
	if known := s.structs[t]; known != nil {
		return known
	}
	s.require(t.Len > 0)

	made := &structType{name: s.topLevelName(cmp.Or(s.Name(t.ID, spirv.NoMember), "record"))}
	s.structs[t] = made
	s.define(made.name, func() string {
		var text strings.Builder
		taken := map[string]bool{}
		for i, member := range t.Members {
			name := unusedName(cmp.Or(plainName(s.Name(t.ID, i)), fmt.Sprint("member", i)), func(name string) bool { return taken[name] })
			taken[name] = true
			made.members = append(made.members, name)
			fmt.Fprintf(&text, "    %s;\n", s.declaration(member, name))
		}
		return fmt.Sprintf("typedef struct {\n%s} %s;", &text, made.name)
	})
	return made
}

// declaration declares a name of any type.
func (s *stage) declaration(t *spirv.Type, name string) string {
	if t.Scalars > maxScalars {
		s.refuse("it has a variable of more than %d numbers", maxScalars)
	}
	for ; t.Kind == spirv.Array; t = t.Elem {
		name += fmt.Sprintf("[%d]", t.Len)
	}
	s.require(t.Kind != spirv.Void)
	return s.typeName(t) + " " + name
}

// withSign returns an integer type, or a vector of one, with the given signedness.
func withSign(t *spirv.Type, signed bool) *spirv.Type {
	return t.WithScalar(spirv.NewScalar(spirv.Int, t.Scalar().Bits, signed))
}

// reinterpret returns the bits of a value as another type of the same size.
func (s *stage) reinterpret(e expression, t *spirv.Type) expression {
	name := s.typeName(t)
	switch {
	case s.typeName(e.t) == name:
		return e
	case t.Kind == spirv.Int && e.t.Kind == spirv.Int:
		return s.convert(e, t)
	}
	return call(t, "as_"+name, e)
}

// convert returns a number or a vector as another type with as many components.
func (s *stage) convert(e expression, t *spirv.Type) expression {
	name := s.typeName(t)
	switch {
	case s.typeName(e.t) == name:
		return e
	case t.Kind == spirv.Vector:
		return call(t, "convert_"+name, e)
	}
	return prefixed(t, "("+name+")", e)
}

// signed returns an integer, or a vector of them, with the given signedness.
func (s *stage) signed(e expression, signed bool) expression {
	s.require(e.t.Scalar().Kind == spirv.Int)
	return s.reinterpret(e, withSign(e.t, signed))
}
