package translate

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// wordAddress is a position in a storage buffer that has a layout of its own, counted in words of four bytes.
type wordAddress struct {
	offset   int
	variable []expression // terms that are added to the offset
	// These fields hold the decorations of the member that the position lies in, if that is made of matrices.
	matrixStride int
	rowMajor     bool
	// componentStride is the distance between a vector's components. Zero means that they are packed.
	componentStride int
}

// bufferOf returns the uniform of a storage buffer, or of the binding that a counter is in.
func (s *stage) bufferOf(id spirv.ID) shader.Uniform {
	class, _ := s.classOf(id)
	binding, _ := s.Decoration(id, spirv.NoMember, spirv.Binding)
	i := slices.IndexFunc(s.Declared, func(u shader.Uniform) bool {
		return u.Buffer != nil && (u.Variable == id || class == spirv.AtomicCounter && u.Type.Opaque == shader.Counter && u.Unit == binding)
	})
	s.require(i >= 0)
	return s.Declared[i]
}

// bufferPlace returns the place of a whole storage buffer, or of a counter.
func (f *function) bufferPlace(id spirv.ID) memoryPlace {
	u := f.bufferOf(id)
	key := globalKey{u.Variable, spirv.NoMember}
	element := u.Buffer.Element
	if f.globals[key] == nil {
		pointer := "global " + element.Element() + " *"
		if element.Base == "" {
			pointer = "global uint *"
		}
		if !u.Writes {
			pointer = "const " + pointer
		}
		supply := func(k *kernel) string {
			if element.Base == "" {
				return "(" + pointer + ")" + k.parameterFor(u.Path).value().text
			}
			return k.parameterFor(u.Path).value().text
		}
		f.globals[key] = f.newVariable(variable{name: u.Buffer.Name, t: uintType, scope: supplied, space: "global", cType: pointer, readOnly: !u.Writes, supply: supply})
	}

	p := f.wholePlace(f.globals[key])
	_, p.t = f.classOf(id)
	switch {
	case u.Type.Opaque == shader.Counter:
		offset, _ := f.Decoration(id, spirv.NoMember, spirv.Offset)
		p.words = &wordAddress{offset: offset / 4}
	case element.Base == "":
		p.words = new(wordAddress)
	default:
		p.block = id
	}
	return p
}

// wordStride returns the words between the parts of an array, a matrix or a vector. It also returns the address as the parts have it.
func (f *function) wordStride(p memoryPlace) (stride int, at wordAddress) {
	at = *p.words
	scalar := p.t.Scalar().Bits / 32
	switch {
	case p.t.Kind == spirv.Matrix && at.rowMajor:
		at.componentStride = at.matrixStride
		return scalar, at
	case p.t.Kind == spirv.Matrix:
		return at.matrixStride, at
	case p.t.Kind == spirv.Vector:
		return max(at.componentStride, scalar), at
	}
	bytes, _ := f.Decoration(p.t.ID, spirv.NoMember, spirv.ArrayStride)
	return max(bytes/4, 1), at
}

func (f *function) partOfWords(p memoryPlace, index int) memoryPlace {
	stride, at := f.wordStride(p)
	if p.t.Kind == spirv.Struct {
		offset, _ := f.Decoration(p.t.ID, index, spirv.Offset)
		matrixStride, _ := f.Decoration(p.t.ID, index, spirv.MatrixStride)
		at.offset += offset / 4
		at.matrixStride = matrixStride / 4
		at.rowMajor = f.HasDecoration(p.t.ID, index, spirv.RowMajor)
	} else {
		at.offset += index * stride
	}
	p.t = p.t.Part(index)
	f.require(p.t.Kind != spirv.Unknown)
	p.words = &at
	return p
}

func (f *function) elementOfWords(p memoryPlace, index expression) memoryPlace {
	stride, at := f.wordStride(p)
	term := f.signed(index, true)
	if stride != 1 {
		term = infix(intType, term, "*", code(fmt.Sprint(stride)))
	}
	if !p.t.Elem.IsScalar() {
		term = f.copyToTemporary(term)
	}
	at.variable = append(slices.Clip(at.variable), term)
	p.t = p.t.Elem
	p.words = &at
	return p
}

// word returns a word of a buffer as an lvalue: the first word of a place, or a later one.
func (f *function) word(p memoryPlace, later int) expression {
	index := code(fmt.Sprint(p.words.offset + later))
	for i, term := range p.words.variable {
		if i == 0 && index.text == "0" {
			index = term
		} else {
			index = infix(intType, term, "+", index)
		}
	}
	e := suffixed(uintType, p.root.value(), "["+index.text+"]")
	e.cheap = false
	return e
}

func (f *function) loadWords(p memoryPlace) expression {
	switch {
	case p.t.IsScalar() && p.t.Bits == 64:
		return f.reinterpret(f.vectorOf(uintType.Vector(2), []expression{f.word(p, 0), f.word(p, 1)}), p.t)
	case p.t.IsScalar():
		return f.reinterpret(f.word(p, 0), p.t)
	}
	f.declaration(p.t, "")
	var parts []expression
	for i := range p.t.Len {
		parts = append(parts, f.loadWords(f.partOfWords(p, i)))
		f.spend(len(parts[i].text))
	}
	return f.compose(p.t, parts)
}

// storeWords stores a value that may be written several times.
func (f *function) storeWords(p memoryPlace, value expression) {
	switch {
	case p.t.IsScalar() && p.t.Bits == 64:
		halves := f.reinterpret(value, uintType.Vector(2))
		for i := range 2 {
			f.add(expressionStatement, f.word(p, i).text+" = "+f.part(halves, i).text)
		}
	case p.t.IsScalar():
		f.add(expressionStatement, f.word(p, 0).text+" = "+f.reinterpret(value, uintType).text)
	default:
		for i := range p.t.Len {
			f.storeWords(f.partOfWords(p, i), f.part(value, i))
		}
	}
}

// arrayLength returns the length of the open array at the end of a storage buffer.
func (f *function) arrayLength(in spirv.Instruction) expression {
	u := f.bufferOf(in.Word(2))
	_, block := f.classOf(u.Variable)
	offset, _ := f.Decoration(block.ID, int(in.Word(3)), spirv.Offset)
	key := globalKey{u.Variable, 0}
	if f.globals[key] == nil {
		supply := func(k *kernel) string { return k.describing(u.Path, "bytes", intType).value().text }
		f.globals[key] = f.newVariable(variable{name: u.Buffer.Name + "_bytes", t: intType, scope: supplied, readOnly: true, supply: supply})
	}

	bytes := f.globals[key].value()
	if offset > 0 {
		bytes = call(intType, "max", infix(intType, bytes, "-", code(fmt.Sprint(offset))), code("0"))
	}
	return f.reinterpret(infix(intType, bytes, "/", code(fmt.Sprint(u.Buffer.Stride))), f.Type(in.Word(0)))
}
