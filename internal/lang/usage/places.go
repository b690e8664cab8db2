package usage

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// lvalue is an object that an expression stands for: a variable, a part of a variable, or memory.
type lvalue struct {
	held     symbolicValue // what a load gives, unless the place is in memory
	variable *clc.Node     // nil for memory, and for a value that has no home
	partial  bool          // the place is only a part of the variable
	swizzle  []int         // which components that part is, if it is a swizzle of the whole variable

	inMemory bool
	address  symbolicValue
	element  pointeeType
}

func (r *symbolicRun) locate(n *clc.Node) lvalue {
	switch {
	case n.Kind == clc.ParenExpr:
		return r.locate(n.Children[0])
	case n.Kind == clc.DeclRefExpr:
		return lvalue{variable: n.Decl, held: r.variables[n.Decl]}
	case n.Kind == clc.SwizzleExpr:
		return r.locateSwizzle(n)
	case n.Kind == clc.MemberExpr:
		return r.locateMember(n)
	case n.Kind == clc.ArraySubscriptExpr:
		return r.locateElement(n)
	case n.Kind == clc.UnaryOperator && n.Op == "*":
		return pointedTo(r.evaluate(n.Children[0]), n.Type)
	}
	return lvalue{held: r.evaluate(n)}
}

func pointedTo(address symbolicValue, t *clc.Type) lvalue {
	if address.target.isStruct() {
		return lvalue{held: address}
	}
	return lvalue{inMemory: true, address: address, element: elementOf(t)}
}

// locateWhole returns the object of which a member or a swizzle is a part.
func (r *symbolicRun) locateWhole(n *clc.Node) lvalue {
	if t := n.Children[0].Type; t.Kind == clc.Pointer {
		return pointedTo(r.evaluate(n.Children[0]), t.Elem)
	}
	return r.locate(n.Children[0])
}

func (r *symbolicRun) locateSwizzle(n *clc.Node) lvalue {
	p := r.locateWhole(n)
	components := swizzleComponents(n.Name)
	whole := p.held
	p.held = r.unknownValue(whole.origin())
	if components != nil {
		p.held = symbolicValue{}
		for _, i := range components {
			p.held.parts = append(p.held.parts, r.part(whole, i))
		}
	}

	p.swizzle = components
	if p.partial {
		p.swizzle = nil
	}
	p.partial = true
	return p
}

// swizzleComponents returns the components that a swizzle names, or nil if they are not followed.
func swizzleComponents(name string) (components []int) {
	letters := "xyzw"
	if digits, numbered := strings.CutPrefix(strings.ToLower(name), "s"); numbered {
		letters = "0123"
		name = digits
	}
	for _, letter := range name {
		components = append(components, strings.IndexRune(letters, letter))
	}
	if len(components) > maxParts || slices.Contains(components, -1) {
		return nil
	}
	return components
}

func (r *symbolicRun) locateMember(n *clc.Node) lvalue {
	p := r.locateWhole(n)
	p.partial = true
	p.swizzle = nil
	switch {
	case !p.held.target.isStruct():
		p.held = r.unknownValue(p.held.origin())
	case n.Name != "": // An anonymous struct adds nothing to the path.
		p.held = r.field(p.held, "."+n.Name, n.Type)
	}
	return p
}

// field returns a part of a struct that the host passes.
func (r *symbolicRun) field(whole symbolicValue, step string, t *clc.Type) symbolicValue {
	whole.path += step
	if t.IsNumber() {
		return r.argumentValue(whole.path, t)
	}
	return whole
}

func (r *symbolicRun) locateElement(n *clc.Node) lvalue {
	array := n.Children[0]
	index := n.Children[1]
	if index.Type.Kind == clc.Pointer {
		array, index = index, array
	}
	if array.Type.Kind == clc.Vector {
		p := r.locate(array)
		p.held = r.unknownValue(p.held.origin() | r.evaluate(index).origin())
		p.partial = true
		p.swizzle = nil
		return p
	}

	base := r.evaluate(array)
	offset := r.part(r.evaluate(index), 0)
	if !base.target.isStruct() {
		return pointedTo(r.advance(base, offset, n.Type), n.Type)
	}
	if i, ok := offset.constant(); ok && base.path != base.target.decl.Name {
		return lvalue{held: r.field(base, fmt.Sprintf("[%g]", i), n.Type)}
	}
	return lvalue{held: r.advance(base, offset, n.Type)}
}

// advance moves a pointer by a number of elements.
func (r *symbolicRun) advance(pointer symbolicValue, elements polynomial, t *clc.Type) symbolicValue {
	if p := pointer.target; p.isStruct() {
		if len(elements) == 0 {
			return pointer
		}
		p.indexed = p.indexed || pointer.path == p.decl.Name
		return r.unknownValue(fromMemory)
	}
	moved := number(r.add(r.part(pointer, 0), elements.scaled(float64(elementOf(t).bytes))))
	moved.target = pointer.target
	return moved
}

func (r *symbolicRun) load(p lvalue) symbolicValue {
	switch {
	case p.inMemory:
		r.noteRead(p.address, p.element, 1)
		return r.unknownValue(fromMemory)
	case p.held.parts == nil:
		return r.unknownValue(0)
	}
	return p.held
}

func (r *symbolicRun) store(p lvalue, v symbolicValue) {
	if p.variable != nil && !p.partial {
		r.assign(p.variable, v)
		return
	}
	if !v.target.isStruct() {
		r.loseTrack(v)
	}

	whole := r.variables[p.variable]
	switch {
	case p.inMemory:
		r.noteWrite(p.address, p.element, 1)
	case p.variable == nil, whole.target.isStruct():
	case p.swizzle == nil:
		r.assign(p.variable, r.unknownValue(whole.origin()|v.origin()))
	default:
		r.assign(p.variable, r.withComponents(whole, p.variable.Type.Len, p.swizzle, v))
	}
}

// withComponents returns a vector in which some components have been replaced.
func (r *symbolicRun) withComponents(whole symbolicValue, width int, components []int, v symbolicValue) (result symbolicValue) {
	for i := range min(width, maxParts) {
		if at := slices.Index(components, i); at >= 0 {
			result.parts = append(result.parts, r.part(v, at))
		} else {
			result.parts = append(result.parts, r.part(whole, i))
		}
	}
	return result
}

// addressOf gives the value of &x, and of an array that is used as a pointer.
func (r *symbolicRun) addressOf(p lvalue) symbolicValue {
	switch {
	case p.inMemory:
		return p.address
	case p.held.target.isStruct():
		return p.held
	}

	r.loseTrack(p.held)
	if whole := r.variables[p.variable]; p.variable != nil && whole.target == nil { // The variable may now be changed unseen.
		r.assign(p.variable, r.unknownValue(whole.origin()))
	}
	return r.unknownValue(0)
}

func (r *symbolicRun) noteAccess(address symbolicValue, e pointeeType, count int) {
	p := address.target
	p.accesses = append(p.accesses, access{offset: r.part(address, 0), element: e, count: count, certain: r.flow.certain})
}

func (r *symbolicRun) noteRead(address symbolicValue, e pointeeType, count int) {
	if address.target != nil {
		address.target.read = true
		r.noteAccess(address, e, count)
	}
}

func (r *symbolicRun) noteWrite(address symbolicValue, e pointeeType, count int) {
	if address.target != nil {
		r.noteAccess(address, e, count)
		r.noteStored(address.target)
	}
}

// noteStored notes a write to a pointer or an image.
func (r *symbolicRun) noteStored(p *parameterUse) {
	p.written = true
	if t := p.decl.Type; t.IsImage() || t.Kind == clc.Pointer && t.Elem.Space == clc.Global {
		r.writes = true
		r.atWrites &= r.flow.within
	}
}
