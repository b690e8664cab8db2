package translate

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

const componentNames = "xyzw"

// part returns a part of a composite value.
func (s *stage) part(whole expression, index int) expression {
	stored := s.storedPart(whole, index)
	if whole.t.Kind == spirv.Vector && stored.t.Kind == spirv.Bool {
		return infix(boolType, stored, "!=", code("0"))
	}
	return stored
}

// asComponent returns a value as a vector holds it.
func asComponent(e expression) expression {
	switch {
	case e.t.Kind != spirv.Bool:
		return e
	case e.text == "true":
		return code("-1")
	case e.text == "false":
		return code("0")
	}
	return prefixed(intType, "-(int)", e)
}

// vectorOf makes a vector of scalars and smaller vectors.
func (s *stage) vectorOf(t *spirv.Type, parts []expression) expression {
	s.require(len(parts) > 0)
	var components []expression
	for _, part := range parts {
		components = append(components, asComponent(part))
	}
	if len(parts) == t.Len && !slices.ContainsFunc(parts, func(e expression) bool { return e.text != parts[0].text }) {
		components = components[:1]
	}
	return expression{text: "(" + s.typeName(t) + ")(" + joined(components) + ")", precedence: unary, t: t}
}

// operands returns the values that an instruction uses.
func (f *function) operands(in spirv.Instruction) []expression {
	ids := in.Operands()
	if namesOperandOnce(in, f.Type(in.Word(0))) {
		return slices.Repeat([]expression{f.use(ids[0])}, len(ids))
	}
	return f.useAll(ids)
}

// compose makes a composite of its parts.
func (f *function) compose(t *spirv.Type, parts []expression) expression {
	if t.Kind == spirv.Vector {
		return f.vectorOf(t, parts)
	}
	f.require(len(parts) == t.Len)
	if t.Kind != spirv.Array {
		return expression{text: "(" + f.typeName(t) + ")" + f.braced(t, func(i int) string { return f.initializer(parts[i]) }), precedence: unary, t: t}
	}

	array := f.wholePlace(f.newTemporary(t))
	for i, part := range parts {
		f.assign(f.partOfPlace(array, i), part)
	}
	return array.expression
}

// initializer returns a value as it may stand between the braces of another.
func (f *function) initializer(e expression) string {
	if e.t.Kind != spirv.Array {
		return e.text
	}
	return f.braced(e.t, func(i int) string { return f.initializer(f.part(e, i)) })
}

// copyLogical copies a value into a type that differs only in its layout in a buffer.
func (f *function) copyLogical(e expression, t *spirv.Type) expression {
	if t.Kind != spirv.Struct && t.Kind != spirv.Array {
		return e
	}
	e = f.reusable(e)
	var parts []expression
	for i := range t.Len {
		f.spend(len(e.text))
		parts = append(parts, f.copyLogical(f.part(e, i), t.Part(i)))
	}
	return f.compose(t, parts)
}

func (f *function) extract(in spirv.Instruction) expression {
	e := f.use(in.Word(2))
	for _, index := range in.From(3) {
		e = f.part(e, int(index))
	}
	return e
}

// insert translates the replacement of a part, whose index is a literal or else a value.
func (f *function) insert(in spirv.Instruction) expression {
	part, whole := in.Word(2), in.Word(3)
	if in.Op == spirv.OpVectorInsertDynamic {
		part, whole = whole, part
	}
	copied := f.newTemporary(f.Type(in.Word(0)))
	target := f.wholePlace(copied)
	f.assign(target, f.use(whole))

	if in.Op == spirv.OpVectorInsertDynamic {
		target = f.elementOfPlace(target, f.use(in.Word(4)))
	} else {
		for _, index := range in.From(4) {
			target = f.partOfPlace(target, int(index))
		}
	}
	f.assign(target, f.use(part))
	return copied.value()
}

func (f *function) extractDynamic(vector, index expression) expression {
	copied := f.wholePlace(f.newTemporary(vector.t))
	f.assign(copied, vector)
	return f.load(f.elementOfPlace(copied, index))
}

// shuffle picks components from two vectors.
func (f *function) shuffle(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	sources := f.operands(in)
	f.require(len(sources) == 2)
	f.require(t.Kind == spirv.Vector && len(in.From(4)) == t.Len && sources[0].t.Kind == spirv.Vector && sources[1].t.Kind == spirv.Vector)

	// Each run of components from one vector is a swizzle.
	var owners []int
	var swizzles []string
	for _, word := range in.From(4) {
		owner := 0
		index := int(max(int32(word), 0)) // An undefined component is -1.
		if index >= sources[0].t.Len {
			index -= sources[0].t.Len
			owner = 1
		}
		f.require(index < sources[owner].t.Len)
		if len(owners) == 0 || owners[len(owners)-1] != owner {
			owners = append(owners, owner)
			swizzles = append(swizzles, "")
		}
		swizzles[len(swizzles)-1] += componentNames[index : index+1]
	}

	var parts []expression
	for i, owner := range owners {
		if len(owners) > 2 {
			sources[owner] = f.reusable(sources[owner])
		}
		part := sources[owner]
		if swizzles[i] != componentNames[:part.t.Len] {
			part = suffixed(intType, part, "."+swizzles[i])
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		parts[0].t = t
		return parts[0]
	}
	return expression{text: "(" + f.typeName(t) + ")(" + joined(parts) + ")", precedence: unary, t: t}
}

// eachComponent applies an operation to each component of a vector, or to a scalar.
func (f *function) eachComponent(e expression, operation func(expression) expression) expression {
	if e.t.Kind != spirv.Vector {
		return operation(e)
	}
	e = f.reusable(e)
	var parts []expression
	for i := range e.t.Len {
		parts = append(parts, operation(f.part(e, i)))
	}
	return f.vectorOf(e.t.WithScalar(parts[0].t), parts)
}

// widened returns a float or a vector of floats as a float4.
func (f *function) widened(e expression) expression {
	if e.t.Components() == 4 {
		return e
	}
	return expression{text: "(float4)(" + e.text + strings.Repeat(", 0.0f", 4-e.t.Components()) + ")", precedence: unary, t: floatType.Vector(4)}
}

// narrowed returns the first components of a vector of four, as many as a type has.
func narrowed(e expression, t *spirv.Type) expression {
	if t.Components() == 4 {
		return e
	}
	return suffixed(t, e, "."+componentNames[:t.Components()])
}
