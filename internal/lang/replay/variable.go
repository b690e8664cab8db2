package replay

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// Variable is a variable, or a part of one, at one time. Its value is looked up only when it is asked for.
type Variable struct {
	Name, Type string
	// Space is "private", "local", "global" or "constant". For a pointer to local memory it is "local".
	Space string

	trace  *Trace
	layout *instrument.DataType
	object int
	offset int64
	time   int
}

// variable returns the whole of an object.
func (t *Trace) variable(object, time int) Variable {
	described := t.table.Debug.Variables[object]
	v := t.view(described.Name, described.Type, object, 0, time)
	v.Space = string(described.Space)
	if target, isPointer := v.pointee(); isPointer && target.Space == string(clc.Local) {
		v.Space = target.Space
	}
	return v
}

func (t *Trace) view(name string, layout *instrument.DataType, object int, offset int64, time int) Variable {
	v := Variable{Name: name, Type: t.typeName(layout), Space: string(clc.Private), trace: t, layout: layout, object: object, offset: offset, time: time}
	if t.table.FromShader && len(layout.Fields) == 1 && clc.IsMatrixName(layout.Name) {
		v.layout = layout.Fields[0].Type
	}
	return v
}

func (v Variable) part(name string, layout *instrument.DataType, offset int64) Variable {
	part := v.trace.view(name, layout, v.object, v.offset+offset, v.time)
	part.Space = v.Space
	return part
}

// bits returns a scalar or a pointer as an unsigned number.
func (v Variable) bits() (bits uint64, known bool) {
	data, known := v.trace.memory.read(v.object, v.offset, v.layout.Bytes, v.time)
	switch v.layout.Bytes {
	case 1:
		return uint64(data[0]), known
	case 2:
		return uint64(binary.NativeEndian.Uint16(data[:])), known
	case 4:
		return uint64(binary.NativeEndian.Uint32(data[:])), known
	}
	return binary.NativeEndian.Uint64(data[:]), known
}

func (v Variable) is(kind clc.TypeKind) bool { return v.layout != nil && v.layout.Kind == kind }

// pointee returns what a pointer points to. It reports false for any other variable, and if the object is not known.
func (v Variable) pointee() (Variable, bool) {
	if !v.is(clc.Pointer) || v.layout.Elem == nil {
		return Variable{}, false
	}
	bits, known := v.bits()
	object, offset := instrument.PointerParts(bits)
	if !known || object <= instrument.UnknownObject || object >= len(v.trace.table.Objects) {
		return Variable{}, false
	}
	target := v.trace.view("[0]", v.layout.Elem, object, offset, v.time)
	target.Space = string(v.trace.table.Objects[object].Space)
	return target, true
}

// elementsFrom returns the indices of the elements that can be shown behind a pointer. In private and local memory those are all
// elements up to the end of the object. In other memory they are the elements that the work-item has read or written so far.
func (v Variable) elementsFrom() (count int, indices []int64) {
	size := int64(v.layout.Bytes)
	if size == 0 {
		return 0, nil
	}
	bytes := int64(v.trace.table.Objects[v.object].Bytes)
	changes := v.trace.memory.before(v.object, v.time)
	if v.Space == string(clc.Local) {
		for _, c := range changes {
			if c.data != nil {
				bytes = max(bytes, c.end)
			}
		}
	}
	if v.Space == string(clc.Local) || v.Space == string(clc.Private) {
		return int(max(bytes-v.offset, 0) / size), nil
	}

	for _, c := range changes {
		for at := c.begin; at < c.end && c.data != nil; at += size {
			indices = append(indices, floorDiv(at-v.offset, size))
		}
	}
	slices.Sort(indices)
	indices = slices.Compact(indices)
	return len(indices), indices
}

func floorDiv(a, b int64) int64 {
	if a < 0 {
		return (a - b + 1) / b
	}
	return a / b
}

// shown returns the variable whose parts are shown as this variable's. That is the struct behind a pointer to a single struct.
func (v Variable) shown() Variable {
	if target, isPointer := v.pointee(); isPointer && target.is(clc.Struct) {
		if count, indices := target.elementsFrom(); count == 1 && (indices == nil || indices[0] == 0) {
			return target
		}
	}
	return v
}

// Len returns the number of a vector's components, a struct's fields, or the elements of an array or behind a pointer.
func (v Variable) Len() int {
	v = v.shown()
	switch {
	case v.is(clc.Vector), v.is(clc.Array):
		return v.layout.Len
	case v.is(clc.Struct):
		return len(v.layout.Fields)
	}
	if target, isPointer := v.pointee(); isPointer {
		count, _ := target.elementsFrom()
		return count
	}
	return 0
}

// Child returns one of the parts that Len counts.
func (v Variable) Child(i int) Variable {
	v = v.shown()
	switch v.layout.Kind {
	case clc.Vector:
		return v.part(componentName(i, v.layout.Len), v.layout.Elem, int64(i*v.layout.Elem.Bytes))
	case clc.Struct:
		field := v.layout.Fields[i]
		return v.part(field.Name, field.Type, int64(field.Offset))
	case clc.Array:
		return v.element(v.layout.Elem, int64(i))
	}
	target, _ := v.pointee()
	index := int64(i)
	if _, indices := target.elementsFrom(); indices != nil {
		index = indices[i]
	}
	return target.element(target.layout, index)
}

func (v Variable) element(layout *instrument.DataType, index int64) Variable {
	return v.part(fmt.Sprintf("[%d]", index), layout, index*int64(layout.Bytes))
}

func componentName(i, width int) string {
	if width <= 4 {
		return "xyzw"[i : i+1]
	}
	return "s" + strconv.FormatInt(int64(i), 16)
}

// joinedName returns the name of a part with its parent's name before it.
func joinedName(parent, part string) string {
	if part == "" || strings.HasPrefix(part, "[") {
		return parent + part
	}
	return parent + "." + part
}

// maxLeaves limits how many parts Leaves looks at, since a loop may set a large array of structs in each of its rounds.
const maxLeaves = 256

// Leaves returns the variable itself if it IsNumeric, and otherwise those of its first parts that are, each under its full name.
func (v Variable) Leaves() (leaves []Variable) {
	visited := 0
	var visit func(part Variable)
	visit = func(part Variable) {
		visited++
		if part.IsNumeric() {
			leaves = append(leaves, part)
			return
		}
		for i := 0; !part.is(clc.Pointer) && i < part.Len() && visited <= maxLeaves; i++ {
			child := part.Child(i)
			child.Name = joinedName(part.Name, child.Name)
			visit(child)
		}
	}
	visit(v)
	return leaves
}

// pathPart matches a name, a member or a constant index at the start of text.
var pathPart = regexp.MustCompile(`^\s*(?:(\.|->|)\s*([A-Za-z_]\w*)|\[\s*(0|[1-9]\d{0,14})\s*\])\s*`)

// Lookup returns a variable or a part of one, such as a.b[3].x, if the record has it. It reports false for any other expression.
func (f StackFrame) Lookup(expression string) (v Variable, found bool) {
	for rest := expression; rest != "" || !found; {
		match := pathPart.FindStringSubmatch(rest)
		if match == nil {
			return Variable{}, false
		}
		rest = rest[len(match[0]):]

		isFirst := !found
		if isFirst != (match[1] == "" && match[2] != "") {
			return Variable{}, false
		}
		if isFirst {
			at := slices.IndexFunc(f.Variables, func(v Variable) bool { return v.Name == match[2] })
			if at < 0 {
				return Variable{}, false
			}
			v = f.Variables[at]
			found = true
			continue
		}
		v, found = v.follow(match[1], match[2], match[3])
		if !found {
			return Variable{}, false
		}
	}

	v.Name = strings.TrimSpace(expression)
	// The device may know more of memory that the work-item shares with others.
	isShared := v.Space != string(clc.Private) && !v.is(clc.Pointer) && !v.is(clc.Array)
	return v, !isShared || v.IsNumeric()
}

// follow applies one part of a path: an operator with a member's name, or an index.
func (v Variable) follow(operator, member, index string) (Variable, bool) {
	target, isPointer := v.pointee()
	if index != "" {
		i, _ := strconv.ParseInt(index, 10, 64)
		if isPointer {
			return target.element(target.layout, i), true
		}
		if v.is(clc.Array) && i < int64(v.layout.Len) {
			return v.Child(int(i)), true
		}
		return Variable{}, false
	}

	if isPointer != (operator == "->") {
		return Variable{}, false
	}
	if isPointer {
		v = target
	}
	for i := 0; (v.is(clc.Struct) || v.is(clc.Vector)) && i < v.Len(); i++ {
		if child := v.Child(i); child.Name == member {
			return child, true
		}
	}
	return Variable{}, false
}
