package translate

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// stage translates one shader of a program.
type stage struct {
	*translator
	*shader.Stage
	prefix string // starts the names of its functions
	entry  *function

	structs    map[*spirv.Type]*structType
	tables     map[spirv.ID]string
	globals    map[globalKey]*variable
	pictures   map[spirv.ID]pictureHandle
	translated map[string]*function // by the function's ID and the kinds of its pictures
	calling    []spirv.ID           // the functions that are being translated, outermost first
	byValue    map[spirv.ID]bool    // the parameters, and the variables that are passed to them, which need no pointer
	divergent  map[spirv.ID]bool    // the blocks that only some invocations of a work-group may reach; nil until it is needed
}

// globalKey names a global variable, or one member of a block. member is spirv.NoMember for a whole variable.
type globalKey struct {
	id     spirv.ID
	member int
}

func (t *translator) translateStage(compiled *shader.Stage, prefix string) *stage {
	s := &stage{
		translator: t, Stage: compiled, prefix: prefix,
		structs: map[*spirv.Type]*structType{}, tables: map[spirv.ID]string{}, globals: map[globalKey]*variable{},
		pictures: map[spirv.ID]pictureHandle{}, translated: map[string]*function{},
	}
	t.stage = s
	t.line = spirv.DebugLine{}
	s.byValue = s.findValueParameters()
	s.require(len(s.FormalParameters(s.Entry.Function)) == 0)
	s.entry = s.functionFor(s.Entry.Function, nil)
	t.line = spirv.DebugLine{}
	return s
}

// classOf returns the storage class and the type of a global variable.
func (s *stage) classOf(id spirv.ID) (spirv.StorageClass, *spirv.Type) {
	definition := s.Definition(id)
	s.require(definition.Op == spirv.OpVariable)
	return spirv.StorageClass(definition.Word(2)), s.Type(definition.Word(0)).Elem
}

// isBlock reports whether a global variable is a block. Each of its members becomes a variable of its own.
func (s *stage) isBlock(id spirv.ID) bool {
	_, t := s.classOf(id)
	return t.Kind == spirv.Struct && s.HasDecoration(t.ID, spirv.NoMember, spirv.Block)
}

// global returns the variable for a global variable of the shader that is neither a picture nor a buffer.
func (s *stage) global(key globalKey) *variable {
	if known := s.globals[key]; known != nil {
		return known
	}
	class, t := s.classOf(key.id)
	v := variable{name: s.Name(key.id, spirv.NoMember), t: t, scope: supplied}
	var indexes []int
	if key.member != spirv.NoMember {
		v.name = s.Name(t.ID, key.member)
		v.t = t.Part(key.member)
		indexes = []int{key.member}
	}
	s.declaration(v.t, "") // This refuses a type that C lacks, at the line that first uses it.

	switch class {
	case spirv.Private:
		v.scope = privateGlobal
	case spirv.Workgroup:
		v.space = "local"
	case spirv.Output:
	case spirv.Input:
		v.readOnly = true
		v.supply = s.inputSupply(key.id, v.t)
	case spirv.UniformConstant, spirv.Uniform, spirv.PushConstant:
		v.readOnly = true
		v.supply = func(k *kernel) string { return k.uniformInitializer(s, key.id, indexes, v.t) }
		if i := s.uniformIndex(key.id, indexes); i >= 0 {
			v.name = cmp.Or(v.name, s.Declared[i].Path)
		}
	default:
		s.refuse("it has a variable in storage class %d", class)
	}
	s.globals[key] = s.newVariable(v)
	return s.globals[key]
}

// uniformIndex returns the index in Declared of the uniform that is a part of a global variable, or -1.
func (s *stage) uniformIndex(id spirv.ID, indexes []int) int {
	return slices.IndexFunc(s.Declared, func(u shader.Uniform) bool { return u.Variable == id && slices.Equal(u.Indexes, indexes) })
}

// special returns a supplied variable that the shader does not declare. There is one of each name in a stage.
func (s *stage) special(v variable) *variable {
	for _, known := range s.variables {
		if known.name == clc.HelperPrefix+v.name {
			return known
		}
	}
	v.name = clc.HelperPrefix + v.name
	v.scope = supplied
	return s.newVariable(v)
}
