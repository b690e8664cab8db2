package binding

import (
	"fmt"

	"example.com/kernelscope/internal/lang/signature"
)

// minArrayControl is the length of the shortest array that can be one control. A shorter one is written as a vector.
const minArrayControl = 5

// arrayControlType returns the type of the control that @bind control makes of a struct whose only member is an array
// of scalars. It reports false for any other parameter.
func arrayControlType(param signature.Param) (t signature.Type, ok bool) {
	tag, _ := param.Notes.Tag("bind")
	arg, _ := parseBind(tag.Text)
	if arg.Role != Setting || param.Type.Pointer || len(param.Fields) < minArrayControl {
		return t, false
	}

	first := param.Fields[0]
	member := first.Name[:max(len(first.Name)-len("[0]"), 0)]
	for i, field := range param.Fields {
		if field.Name != fmt.Sprintf("%s[%d]", member, i) {
			return t, false
		}
	}
	t = signature.Type{Base: first.Type.Base, Width: len(param.Fields)}
	return t, t.Bytes() == param.Bytes
}
