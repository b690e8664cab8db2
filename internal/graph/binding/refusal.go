package binding

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/lang/signature"
)

// ParamError explains why a parameter cannot be bound.
type ParamError struct {
	Param  signature.Param
	Reason string
}

func (e *ParamError) Error() string {
	return fmt.Sprintf("%s: cannot bind %s (%v): %s", e.Param.Place, e.Param.Name, cmp.Or(e.Param.Declared, e.Param.Type.String()), e.Reason)
}

func bindError(param signature.Param, format string, values ...any) error {
	return &ParamError{Param: param, Reason: fmt.Sprintf(format, values...)}
}

// RoleChoices returns the texts for --bind that suit a parameter's type, the likeliest first.
func RoleChoices(param signature.Param) (choices []string) {
	for _, role := range rolesFor(param.Type) {
		// These roles are complete only with the name of another argument.
		if role != earlier && role != ByteCount {
			choices = append(choices, string(role))
		}
		if role == Input {
			choices = append(choices, "input:2")
		}
	}
	return choices
}
