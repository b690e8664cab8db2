package usage

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// place is an object that an expression stands for: a variable, a part of a variable, or memory.
type place struct {
	held     value     // what a load gives, unless the place is in memory
	variable *clc.Node // nil for memory, and for a value that has no home
	partial  bool      // the place is only a part of the variable
	swizzle  []int     // which components that part is, if it is a swizzle of the whole variable

	inMemory bool
	address  value
	element  element
}

func (r *run) locate(n *clc.Node) place {
	switch {
	case n.Kind == clc.ParenExpr:
		return r.locate(n.Children[0])
	case n.Kind == clc.DeclRefExpr:
		return place{variable: n.Decl, held: r.variables[n.Decl]}
	case n.Kind == clc.SwizzleExpr:
		return r.locateSwizzle(n)
	case n.Kind == clc.MemberExpr:
		return r.locateMember(n)
	case n.Kind == clc.ArraySubscriptExpr:
		return r.locateElement(n)
	case n.Kind == clc.UnaryOperator && n.Op == "*":
		return pointedTo(r.evaluate(n.Children[0]), n.Type)
	}
	return place{held: r.evaluate(n)}
}

func pointedTo(address value, t *clc.Type) place {
	if address.target.isStruct() {
		return place{held: address}
	}
	return place{inMemory: true, address: address, element: elementOf(t)}
}

// locateWhole returns the object of which a member or a swizzle is a part.
func (r *run) locateWhole(n *clc.Node) place {
	if t := n.Children[0].Type; t.Kind == clc.Pointer {
		return pointedTo(r.evaluate(n.Children[0]), t.Elem)
	}
	return r.locate(n.Children[0])
}

func (r *run) locateSwizzle(n *clc.Node) place {
	p := r.locateWhole(n)
	components := swizzleComponents(n.Name)
	whole := p.held
	p.held = r.unknownValue(whole.origin())
	if components != nil {
		p.held = value{}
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

func (r *run) locateMember(n *clc.Node) place {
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
func (r *run) field(whole value, step string, t *clc.Type) value {
	whole.path += step
	if t.IsNumber() {
		return r.argumentValue(whole.path, t)
	}
	return whole
}

func (r *run) locateElement(n *clc.Node) place {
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
		return place{held: r.field(base, fmt.Sprintf("[%g]", i), n.Type)}
	}
	return place{held: r.advance(base, offset, n.Type)}
}

// advance moves a pointer by a number of elements.
func (r *run) advance(pointer value, elements polynomial, t *clc.Type) value {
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

func (r *run) load(p place) value {
	switch {
	case p.inMemory:
		r.noteRead(p.address, p.element, 1)
		return r.unknownValue(fromMemory)
	case p.held.parts == nil:
		return r.unknownValue(0)
	}
	return p.held
}

func (r *run) store(p place, v value) {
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
func (r *run) withComponents(whole value, width int, components []int, v value) (result value) {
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
func (r *run) addressOf(p place) value {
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

func (r *run) noteAccess(address value, e element, count int) {
	p := address.target
	p.accesses = append(p.accesses, access{offset: r.part(address, 0), element: e, count: count, certain: r.flow.certain})
}

func (r *run) noteRead(address value, e element, count int) {
	if address.target != nil {
		address.target.read = true
		r.noteAccess(address, e, count)
	}
}

func (r *run) noteWrite(address value, e element, count int) {
	if address.target != nil {
		r.noteAccess(address, e, count)
		r.noteStored(address.target)
	}
}

// noteStored notes a write to a pointer or an image.
func (r *run) noteStored(p *parameter) {
	p.written = true
	if t := p.decl.Type; t.IsImage() || t.Kind == clc.Pointer && t.Elem.Space == clc.Global {
		r.writes = true
		r.atWrites &= r.flow.within
	}
}
