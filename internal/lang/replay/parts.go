package replay

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file finds the element, field or component that an access or a pointer refers to.

// nameAt returns the name of the part of an object that starts at an offset and has a type, such as rays[2].origin.
func (t *Trace) nameAt(object int, offset int64, wanted *instrument.DataType) string {
	layout := t.table.Debug.Variables[object].Type
	if layout == nil { // It is a constant of the program's.
		layout = &instrument.DataType{Kind: clc.Array, Elem: wanted}
	}
	return objectPart{t.table.Objects[object].Name, layout, offset}.nameOf(wanted)
}

// nameOf is nameAt within a part.
func (p objectPart) nameOf(wanted *instrument.DataType) string {
	found := p.innermost(wanted)
	if found.layout.Kind == clc.Vector && wanted.Kind == clc.Scalar && found.holds(1) {
		bytes := int64(found.layout.Elem.Bytes)
		found = objectPart{found.name + "." + componentName(int(found.offset/bytes), found.layout.Len), found.layout.Elem, found.offset % bytes}
	}
	if found.offset != 0 {
		return fmt.Sprintf("%s (byte %d)", found.name, found.offset)
	}
	return found.name
}

// reinterpreted returns the scalar or vector of a private variable that holds a value of another type, as after *(uint *)&f = 1.
func (t *Trace) reinterpreted(written Variable) (Variable, bool) {
	whole, known := t.table.Debug.Variables[written.object]
	if !known || whole.Space != clc.Private {
		return Variable{}, false
	}
	found := objectPart{whole.Name, whole.Type, written.offset}.innermost(written.layout)
	v := t.view(found.name, found.layout, written.object, written.offset-found.offset, written.time)
	return v, scalarName(found.layout) != scalarName(written.layout) && found.holds(written.layout.Bytes) && v.Numbers() != nil
}

func scalarName(layout *instrument.DataType) string {
	if layout.Kind == clc.Vector {
		return layout.Elem.Name
	}
	return layout.Name
}

// objectPart is an object, or one of its elements or fields, with the offset from its start of the byte that is being looked for.
type objectPart struct {
	name   string
	layout *instrument.DataType
	offset int64
}

// holds reports whether so many bytes from the offset on lie within the part.
func (p objectPart) holds(bytes int) bool {
	return p.offset >= 0 && p.offset+int64(bytes) <= int64(p.layout.Bytes)
}

// innermost goes into elements and fields until it comes to one that starts at the offset and has the wanted type, or that has no
// such parts. In a union it takes the first field that fits the type best.
func (p objectPart) innermost(wanted *instrument.DataType) objectPart {
	if p.offset == 0 && p.layout.Name == wanted.Name {
		return p
	}
	if element := p.layout.Elem; p.layout.Kind == clc.Array && element.Bytes > 0 {
		index := floorDiv(p.offset, int64(element.Bytes))
		return objectPart{fmt.Sprintf("%s[%d]", p.name, index), element, p.offset - index*int64(element.Bytes)}.innermost(wanted)
	}

	best := p
	bestFit := -1
	for _, field := range p.layout.Fields {
		inner := objectPart{joinedName(p.name, field.Name), field.Type, p.offset - int64(field.Offset)}
		if !inner.holds(1) {
			continue
		}
		inner = inner.innermost(wanted)
		if fit := inner.fit(wanted); fit > bestFit {
			best = inner
			bestFit = fit
		}
	}
	return best
}

// fit is 2 if the part has the wanted type, 1 if it has the same kind of scalar, and otherwise 0.
func (p objectPart) fit(wanted *instrument.DataType) int {
	switch {
	case p.offset == 0 && p.layout.Name == wanted.Name:
		return 2
	case scalarName(p.layout) == scalarName(wanted):
		return 1
	}
	return 0
}
