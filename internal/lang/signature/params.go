package signature

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
)

// maxFields is the number of fields past which a struct is known only as bytes.
const maxFields = 1024

// paramOfType returns a parameter that has only its type filled in.
func paramOfType(t *clc.Type) Param {
	var p Param
	if t.Kind == clc.Pointer {
		t = t.Elem
		p.Type = valueType(t.Innermost())
		p.Type.Pointer = true
		p.Type.Const = t.Const || t.Space == clc.Constant
		if t.Space != clc.Private {
			p.Type.Space = string(t.Space)
		}
		t = t.Innermost()
	} else {
		p.Type = valueType(t)
	}

	p.Buffered = IsReadWriteImage(t)
	if !p.Type.Opaque() {
		return p
	}
	p.StructName = t.Name
	if t.Record != nil && t.Record.UncertainLayout {
		return p
	}
	p.Bytes = t.Bytes
	if fields, ok := appendFields(nil, "", t, 0); ok {
		p.Fields = fields
	}
	return p
}

// IsReadWriteImage reports whether a type is that of the images which are emulated in buffers.
func IsReadWriteImage(t *clc.Type) bool { return t.Name == "image2d_t" && t.Access == "read_write" }

func valueType(t *clc.Type) Type {
	switch {
	case t.IsNumber():
		return Type{Base: t.Scalar().Name, Width: t.Len}
	case t.IsImage():
		return Type{Base: t.Name, Width: 1, Access: cmp.Or(t.Access, "read_only")}
	}
	return Type{Base: withoutTagKeyword(t.Name), Width: 1}
}

// appendFields flattens a value at an offset into its numbers. It reports false if the value holds anything else.
func appendFields(fields []Field, path string, t *clc.Type, offset int) (all []Field, ok bool) {
	switch {
	case len(fields) >= maxFields || t.Bytes == 0:
		return nil, false
	case t.Kind == clc.Array:
		ok = true
		for i := 0; ok && i < t.Len; i++ {
			fields, ok = appendFields(fields, fmt.Sprintf("%s[%d]", path, i), t.Elem, offset+i*t.Elem.Bytes)
		}
		return fields, ok
	case t.Kind == clc.Struct && !t.Record.Union:
		for _, field := range t.Record.Fields {
			fields, ok = appendFields(fields, memberPath(path, field.Name), field.Type, offset+field.Offset)
			if !ok {
				break
			}
		}
		return fields, ok
	}
	number := valueType(t)
	return append(fields, Field{Name: path, Type: number, Offset: offset}), number.Numeric()
}

// memberPath returns the path of a struct's member. The members of a struct without a name belong to the struct around it.
func memberPath(outer, member string) string {
	if outer == "" || member == "" {
		return outer + member
	}
	return outer + "." + member
}
