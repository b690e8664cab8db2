package binding

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
)

// maxFields is the number of fields past which a struct is taken only as raw bytes.
const maxFields = 256

// Field places an argument's value inside a struct.
type Field struct {
	Struct   int  // the struct's index among the pass's arguments
	Offset   int  // in bytes
	InMemory bool // the kernel takes a pointer to the struct, whose contents are therefore part of the plan
}

// splitsIntoFields reports whether a parameter is a struct that is filled field by field, and not from a file.
func splitsIntoFields(param signature.Param) bool {
	given := param.Notes.Has(ValueTag) || param.Notes.Has("default") || param.Notes.Has("bind")
	return (!param.Type.Pointer || param.OneStruct) && !given && len(param.Fields) > 0 && len(param.Fields) <= maxFields
}

// withFields applies the overrides, and appends a parameter for each field of the kernel's structs, so that fields get
// their roles as all other numbers do. A struct that is bound as one control gets that control's type.
// It also returns where each parameter goes, which is nil for the kernel's own.
func withFields(k signature.Kernel, overrides []Override) (signature.Kernel, []*Field) {
	k = withOverrides(k, overrides)
	places := make([]*Field, len(k.Params))
	var fields signature.Kernel
	for i, param := range k.Params {
		if t, ok := arrayControlType(param); ok {
			k.Params[i].Type = t
		}
		if !splitsIntoFields(param) {
			continue
		}
		for _, field := range param.Fields {
			name := param.Name + "." + field.Name
			fields.Params = append(fields.Params, signature.Param{Name: name, Place: param.Place, Type: field.Type, Facts: param.FieldFacts[field.Name]})
			places = append(places, &Field{Struct: i, Offset: field.Offset, InMemory: param.Type.Pointer})
		}
	}
	k.Params = slices.Concat(k.Params, withOverrides(fields, overrides).Params)
	return k, places
}
