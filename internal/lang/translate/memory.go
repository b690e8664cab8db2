package translate

import (
	"fmt"

	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// memoryPlace is what a pointer points to.
type memoryPlace struct {
	expression           // as an lvalue; its type is that of the contents
	root       *variable // nil for a constant table
	space      string
	// inBoolVector marks a component of a vector of bools, which is an int that holds -1 for true.
	inBoolVector bool
	// viaPointer is set for a component of a vector. It is the same lvalue, reached through a pointer to scalars. OpenCL C has no
	// address of v.x, and may write all of v to set it.
	viaPointer string
	// block is the global variable, if the place is a whole block. A block has no lvalue.
	block spirv.ID
	// words is set for a place in a storage buffer that is addressed as an array of uint. It has no lvalue either.
	words *wordAddress
	// chosen is set for a component of a private vector whose index is not constant. Such a place has a value, but no lvalue.
	chosen *dynamicComponent
}

// dynamicComponent is a component of a vector that an index picks.
type dynamicComponent struct {
	vector memoryPlace
	index  expression
}

func (c *dynamicComponent) is(i int) expression {
	return infix(boolType, c.index, "==", code(fmt.Sprint(i)))
}

func (f *function) wholePlace(v *variable) memoryPlace {
	return memoryPlace{expression: v.value(), root: v, space: v.space}
}

// placeOf resolves a pointer, and counts a use of each of its indexes.
func (f *function) placeOf(id spirv.ID) memoryPlace {
	in := f.definitions[id]
	switch {
	case f.constantArrays[id] != 0:
		return memoryPlace{expression: f.constant(f.constantArrays[id], f.localName(id)), space: "constant"}
	case f.locals[id] != nil:
		return f.wholePlace(f.locals[id])
	case in.Op == spirv.OpCopyObject && f.isDeferred(in):
		return f.placeOf(in.Word(2))
	case in.Op.IsAccessChain() && f.isDeferred(in):
		p := f.placeOf(in.Word(2))
		for _, index := range in.From(3) {
			if constant, isConstant := f.Index(index); isConstant {
				p = f.partOfPlace(p, constant)
			} else {
				p = f.elementOfPlace(p, f.use(index))
			}
		}
		return p
	case in.Op != spirv.OpNop:
		f.refuse("it chooses or computes a pointer")
	}

	class, t := f.classOf(id)
	if i := f.uniformIndex(id, nil); class == spirv.AtomicCounter || i >= 0 && f.Declared[i].Type.Opaque == shader.Buffer {
		return f.bufferPlace(id)
	}
	if f.isBlock(id) {
		return memoryPlace{expression: expression{t: t}, block: id}
	}
	return f.wholePlace(f.global(globalKey{id, spirv.NoMember}))
}

// partOfPlace returns the part of a place that has a constant index.
func (f *function) partOfPlace(p memoryPlace, index int) memoryPlace {
	switch {
	case p.words != nil:
		return f.partOfWords(p, index)
	case p.block != 0 && p.root != nil: // The block holds only an array, which is the buffer itself.
		f.require(index == 0)
		p.block = 0
		p.t = p.t.Part(0)
		return p
	case p.block != 0:
		f.require(index < p.t.Len)
		return f.wholePlace(f.global(globalKey{p.block, index}))
	}
	if p.t.Kind == spirv.Vector {
		p.inBoolVector = p.t.Elem.Kind == spirv.Bool
		p.viaPointer = fmt.Sprintf("%s[%d]", f.componentPointer(p).atLeast(postfix), index)
	}
	p.expression = f.storedPart(p.expression, index)
	return p
}

// storedPart returns a part of a composite as it is stored.
func (s *stage) storedPart(whole expression, index int) expression {
	t := whole.t
	s.require(index >= 0 && (index < t.Len || t.Kind == spirv.RuntimeArray))
	switch t.Kind {
	case spirv.Vector:
		return suffixed(t.Elem, whole, "."+componentNames[index:index+1])
	case spirv.Matrix:
		return suffixed(t.Elem, whole, fmt.Sprintf(".c[%d]", index))
	case spirv.Struct:
		return suffixed(t.Part(index), whole, "."+s.structOf(t).members[index])
	}
	return suffixed(t.Elem, whole, fmt.Sprintf("[%d]", index))
}

// elementOfPlace returns the part of a place whose index is known only when the shader runs.
func (f *function) elementOfPlace(p memoryPlace, index expression) memoryPlace {
	f.require(index.t.Kind == spirv.Int && p.block == 0 && p.t.Kind != spirv.Struct && p.t.Elem.Kind != spirv.Unknown)
	if p.words != nil {
		return f.elementOfWords(p, index)
	}

	if p.t.Kind == spirv.Vector && p.space == "" {
		return f.componentOfPlace(p, index)
	}

	// An array is set one element at a time, which must not change the index.
	holdsArray := p.t.Elem.Kind == spirv.Array || p.t.Elem.Kind == spirv.Struct
	if holdsArray && p.root != nil && f.mentions(index.text, p.root.mayOverlap) {
		index = f.copyToTemporary(index)
	}

	whole := p.expression
	switch p.t.Kind {
	case spirv.Vector: // OpenCL C has no index for a vector.
		p.inBoolVector = p.t.Elem.Kind == spirv.Bool
		whole = f.componentPointer(p)
	case spirv.Matrix:
		whole = suffixed(p.t, whole, ".c")
	default:
	}
	p.expression = suffixed(p.t.Elem, whole, "["+index.text+"]")
	p.cheap = index.cheap && whole.cheap
	return p
}

// componentOfPlace picks a component of a private vector by comparisons. A pointer would force the vector out of its registers,
// and NVIDIA's compiler has made wrong code from that.
func (f *function) componentOfPlace(vector memoryPlace, index expression) memoryPlace {
	chosen := &dynamicComponent{vector: vector, index: f.reusable(index)}
	value := f.part(vector.expression, vector.t.Len-1)
	for i := vector.t.Len - 2; i >= 0; i-- {
		value = choose(chosen.is(i), f.part(vector.expression, i), value)
	}
	return memoryPlace{expression: value, root: vector.root, chosen: chosen}
}

func (f *function) assignComponent(chosen *dynamicComponent, value expression) {
	value = f.copyToTemporary(value)
	chosen.index = f.copyToTemporary(chosen.index) // It may depend on the vector.
	for i := range chosen.vector.t.Len {
		f.addIf(chosen.is(i), f.collect(func() { f.assign(f.partOfPlace(chosen.vector, i), value) }), nil)
	}
}

// componentPointer returns a pointer to the first component of a vector.
func (f *function) componentPointer(vector memoryPlace) expression {
	scalar := vector.t.Elem
	if scalar.Kind == spirv.Bool {
		scalar = intType
	}
	return prefixed(vector.t, "("+qualified(vector.space, f.typeName(scalar))+" *)", f.addressOf(vector))
}

func qualified(space, typeName string) string {
	if space == "" {
		return typeName
	}
	return space + " " + typeName
}

func (f *function) addressOf(p memoryPlace) expression {
	switch {
	case p.words != nil || p.block != 0 || p.chosen != nil:
		f.require(false)
	case p.root != nil && p.text == p.root.value().text:
		return p.root.address()
	case p.t.Kind == spirv.Array:
		return p.expression
	case p.viaPointer != "":
		return code("&" + p.viaPointer)
	}
	return code("&" + p.text)
}

func (f *function) load(p memoryPlace) expression {
	switch {
	case p.words != nil:
		return f.loadWords(p)
	case p.block != 0:
		var members []expression
		for i := range p.t.Len {
			members = append(members, f.load(f.partOfPlace(p, i)))
		}
		return f.compose(p.t, members)
	case p.inBoolVector:
		return infix(boolType, p.expression, "!=", code("0"))
	}
	return p.expression
}

// store sets a place that pending values may depend on.
func (f *function) store(p memoryPlace, value expression) {
	if p.block != 0 {
		value = f.copyToTemporary(value)
		for i := range p.t.Len {
			f.store(f.partOfPlace(p, i), f.part(value, i))
		}
		return
	}
	f.require(p.root != nil && !p.root.readOnly)
	f.willChange(p.root)
	f.assign(p, value)
}

// assign sets a place.
func (f *function) assign(p memoryPlace, value expression) {
	if p.viaPointer != "" && p.space != "" { // Another invocation may be setting another component.
		p.text = p.viaPointer
	}
	switch {
	case p.words != nil:
		f.storeWords(p, f.copyToTemporary(value))
	case p.chosen != nil:
		f.assignComponent(p.chosen, value)
	case p.t.Kind == spirv.Array:
		if f.mentions(value.text, p.root.mayOverlap) { // The first elements of the copy could change what the later ones get.
			value = f.copyToTemporary(value)
		}
		f.copyArray(p.expression, value)
	case p.inBoolVector:
		f.add(expressionStatement, p.text+" = "+asComponent(value).text)
	case p.text == p.root.value().text:
		f.addStatement(&statement{kind: assignment, target: p.root, text: value.text, value: value})
	default:
		f.add(expressionStatement, p.text+" = "+value.text)
	}
}

// translateStore translates an OpStore.
func (f *function) translateStore(pointer, value spirv.ID) {
	switch {
	case f.constantArrays[pointer] != 0:
	case f.Type(f.definitions[pointer].Word(0)).Elem.IsOpaque():
		if _, assigned := f.pictures[pointer]; assigned {
			f.refuse("it keeps several pictures in one variable")
		}
		f.pictures[pointer] = f.pictureOf(value)
	case f.byValue[pointer] && f.definitions[pointer].Op == spirv.OpVariable:
		f.remaining[pointer]-- // The one use that is left is the call.
		f.define(pointer, f.use(value))
	default:
		target := f.placeOf(pointer)
		stored := f.use(value)
		// The call stays apart from an unnamed variable, because selection may turn the assignment into an expression.
		if target.root == nil || target.root.name == "" || target.text != target.root.value().text {
			f.store(target, stored)
			return
		}
		f.require(!target.root.readOnly)
		f.willChange(target.root)
		f.assign(target, f.withoutTemporary(stored, value))
	}
}

// withoutTemporary returns the call that the last statement stores in a temporary, and removes that statement, if the value is
// that temporary and has no other use. Otherwise it returns the value.
func (f *function) withoutTemporary(value expression, id spirv.ID) expression {
	last := len(f.body) - 1
	if f.singleUseCall != id || last < 0 || f.body[last].kind != assignment || f.body[last].target.value().text != value.text {
		return value
	}
	called := f.body[last].value
	f.body = f.body[:last]
	return called
}
