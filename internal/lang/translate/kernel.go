package translate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// kernel is the function that a host launches for one pass. It sets up the supplied variables, and calls the shader's entry.
type kernel struct {
	*function
	signature signature.Kernel
	pass      int
	arguments []*variable // by parameter of the signature
	// given holds the value that the kernel passes for each supplied variable.
	given map[*variable]expression
	// shared holds the variables in local memory, which only a kernel may declare.
	shared []*variable
}

func (t *translator) newKernel(pass signature.Kernel, index int, main, vertex *stage) *kernel {
	k := &kernel{function: main.newFunction(pass.Name, &spirv.Type{Kind: spirv.Void}), signature: pass, pass: index, given: map[*variable]expression{}}
	k.signature.Language = source.OpenCL
	k.signature.Fragment = false
	k.signature.Params = nil
	for i, param := range pass.Params {
		k.addParameter(forOpenCL(param, t.program.Uniforms[i]))
	}

	if t.program.IsFragment() {
		k.shade(vertex)
		return k
	}
	if depth := main.Entry.Group[2]; depth > 1 {
		t.refuse("its local_size_z is %d, and a launch has one or two dimensions", depth)
	}
	k.run(main)
	return k
}

// forOpenCL returns a shader's parameter as the translation takes it. An image with atomic operations is a buffer of integers.
func forOpenCL(param signature.Param, u shader.Uniform) signature.Param {
	if u.Type.Opaque != shader.Image || !u.Atomic {
		return param
	}
	implied := []signature.Tag{{Name: "bind", Text: "inplace", Place: param.Place}, {Name: "channels", Text: "1", Place: param.Place}}
	return signature.Param{
		Name: param.Name, Place: param.Place, Declared: param.Declared,
		Type:  signature.Type{Base: u.Type.Scalar, Width: 1, Pointer: true, Space: "global"},
		Notes: signature.Notes{Help: param.Notes.Help, Tags: slices.Concat(implied, param.Notes.Tags)},
	}
}

func (k *kernel) addParameter(param signature.Param) *variable {
	t := param.Type
	v := variable{name: param.Name, t: intType, scope: valueParameter, readOnly: true, cType: t.Element()}
	k.usesDoubles = k.usesDoubles || t.Base == "double"
	switch {
	case t.Image():
		v.cType = t.Access + " " + t.Base
	case t.Pointer:
		element := t.Element()
		if t.Opaque() {
			element = k.arrayStruct("uint", param.Bytes/4)
		}
		v.cType = "global " + element + " *"
		if t.Const {
			v.cType = "const " + v.cType
		}
	case t.Width > 4:
		v.cType = k.arrayStruct(t.Base, t.Width)
	}
	k.signature.Params = append(k.signature.Params, param)
	k.arguments = append(k.arguments, k.newVariable(v))
	return k.arguments[len(k.arguments)-1]
}

// arrayStruct returns a struct that holds an array of scalars, named v.
func (t *translator) arrayStruct(scalar string, length int) string {
	name := fmt.Sprintf("%s%s_%d", clc.HelperPrefix, scalar, length)
	return t.define(name, func() string { return fmt.Sprintf("typedef struct { %s v[%d]; } %s;", scalar, length, name) })
}

func (k *kernel) indexOf(path string) int {
	i := slices.IndexFunc(k.program.Uniforms, func(u shader.Uniform) bool { return u.Path == path })
	k.require(i >= 0)
	return i
}

// parameterFor returns the kernel's parameter for the uniform with a path.
func (k *kernel) parameterFor(path string) *variable { return k.arguments[k.indexOf(path)] }

// describing returns a parameter that gets a property of a picture or a buffer, such as its size.
func (k *kernel) describing(path, role string, t *spirv.Type) *variable {
	i := k.indexOf(path)
	name := k.signature.Params[i].Name
	if k.program.Uniforms[i].Type.Opaque == shader.Image && k.program.Uniforms[i].Atomic {
		return k.outputSize() // A buffer of pixels has the size of the output.
	}
	return k.extraParameter(name+"_"+role, role+":"+name, t)
}

func (k *kernel) outputSize() *variable { return k.extraParameter("output_size", "size", int2Type) }

// extraParameter returns the parameter that has a @bind, and adds it if the kernel lacks it.
func (k *kernel) extraParameter(name, bind string, t *spirv.Type) *variable {
	own := len(k.program.Uniforms)
	if i := slices.IndexFunc(k.signature.Params[own:], func(p signature.Param) bool { return p.Notes.Tags[0].Text == bind }); i >= 0 {
		return k.arguments[own+i]
	}
	v := k.addParameter(signature.Param{
		Name:  unusedName(name, func(name string) bool { return k.signature.Index(name) >= 0 }),
		Place: k.signature.Place,
		Type:  signature.Type{Base: "int", Width: t.Components()},
		Notes: signature.Notes{Tags: []signature.Tag{{Name: "bind", Text: bind, Place: k.signature.Place}}},
	})
	v.t = t
	return v
}

// uniformInitializer returns the value of a part of a uniform variable, made of the kernel's parameters.
func (k *kernel) uniformInitializer(s *stage, id spirv.ID, indexes []int, t *spirv.Type) string {
	i := s.uniformIndex(id, indexes)
	if i < 0 {
		s.require(t.Kind == spirv.Array || t.Kind == spirv.Struct)
		return s.braced(t, func(part int) string {
			return k.uniformInitializer(s, id, append(slices.Clip(indexes), part), t.Part(part))
		})
	}
	u := s.Declared[i]
	if u.Path == shader.PassIndex && k.program.Form == shader.ISF {
		return fmt.Sprint(k.pass)
	}
	s.require(u.Type.Opaque == "")

	param := k.parameterFor(u.Path).value()
	if t.IsScalar() || t.Kind == spirv.Vector && u.Type.Scalar != "bool" {
		return param.text
	}
	next := 0
	var build func(t *spirv.Type) expression
	build = func(t *spirv.Type) expression {
		if t.Kind == spirv.Matrix || t.Kind == spirv.Array {
			return code(s.braced(t, func(int) string { return build(t.Elem).text }))
		}
		var components []expression
		for range t.Components() {
			components = append(components, s.number(param, next, u.Type, t.Scalar()))
			next++
		}
		if t.Kind == spirv.Vector {
			return s.vectorOf(t, components)
		}
		return components[0]
	}
	return build(t).text
}

// number returns one of the numbers in the parameter for a uniform, as a scalar type.
func (s *stage) number(param expression, index int, uniform shader.Type, t *spirv.Type) expression {
	switch count := uniform.Numbers(); {
	case count > 4:
		param = suffixed(t, param, fmt.Sprintf(".v[%d]", index))
	case count > 1:
		param = suffixed(t, param, fmt.Sprint(".s", index))
	}
	if uniform.Scalar == "bool" {
		return s.convert(infix(boolType, param, "!=", code("0")), t)
	}
	param.t = t
	return param
}

// declare adds a variable to the kernel that stands for a supplied variable. It starts from an initialiser, if there is one.
func (k *kernel) declare(name string, t *spirv.Type, s *stage, initializer string) *variable {
	v := k.newVariable(variable{name: name, t: t, scope: declaredInText})
	text := s.declaration(t, v.value().text)
	if initializer != "" {
		text += " = " + initializer
	}
	k.add(otherStatement, text)
	return v
}

// valueOf returns what the kernel passes for a supplied variable of a stage. It declares a variable if it needs one.
func (k *kernel) valueOf(s *stage, v *variable) expression {
	if known, made := k.given[v]; made {
		return known
	}
	var value expression
	switch {
	case v.space == "local":
		k.shared = append(k.shared, v)
		value = v.value()
	case v.supply == nil:
		value = k.declare(v.name, v.t, s, zeroInitializer(s, v.t)).value()
	default:
		value = code(v.supply(k))
		if strings.HasPrefix(value.text, "{") {
			value = k.declare(v.name+"_value", v.t, s, value.text).value()
		}
	}
	value.t = v.t
	k.given[v] = value
	return value
}

func zeroInitializer(s *stage, t *spirv.Type) string {
	return s.constantInitializer(spirv.Constant{Type: t})
}

// run calls the entry of a stage.
func (k *kernel) run(s *stage) {
	var arguments []expression
	for _, v := range s.entry.needs {
		value := k.valueOf(s, v)
		if s.entry.takesAddress(v) {
			value = code("&" + value.text)
		}
		arguments = append(arguments, value)
	}
	k.add(expressionStatement, call(intType, s.entry.name, arguments...).text)
}
