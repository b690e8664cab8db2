package binding

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
)

// Styles lists all that @draw takes.
func Styles() []Style { return []Style{Points, Glow, Lines, Strip, Mesh} }

// AllRoles lists, in alphabetical order, all that @bind takes for one type or another.
func AllRoles() (roles []Role) {
	types := []signature.Type{
		{Base: "image2d_t", Access: "read_only"}, {Base: "sampler_t"}, {Base: "a_struct"},
		{Base: "float", Width: 1, Pointer: true, Space: "local"}, {Base: "float", Width: 4, Pointer: true, Space: "global"},
		{Base: "float", Width: 1}, {Base: "float", Width: 2}, {Base: "float", Width: 4},
	}
	for _, t := range types {
		roles = append(roles, rolesFor(t)...)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}
