package binding

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// The values of Arg.Why for a role that follows from the kernel's body.
const (
	byTest    = "the kernel tests its place against it"
	byRows    = "it multiplies a row's number"
	byInverse = "it makes a normalized coordinate"
	byBatch   = "it counts a picture's work-groups in a batch of one"
	byLoop    = "it bounds the reads of a list"
)

// guessFromUse gives a number the role that the kernel's body shows. args has the roles of the kernel's pointers.
func guessFromUse(k signature.Kernel, param signature.Param, args []Arg) (arg Arg, ok bool) {
	t := param.Type
	switch {
	case param.Notes.Has(ValueTag):
	case t.Floating() && t.Width == 2 && param.Inverse == usage.XY:
		return Arg{Role: InverseSize, Why: byInverse}, true
	case t.Floating() && t.Width == 1 && param.Inverse == usage.X:
		return Arg{Role: InverseWidth, Why: byInverse}, true
	case t.Floating() && t.Width == 1 && param.Inverse == usage.Y:
		return Arg{Role: InverseHeight, Why: byInverse}, true
	case t.Width == 2 && param.IsSide && param.Bound == usage.XY:
		return Arg{Role: Size, Why: byTest}, true
	case t.Width > 1 || t.Floating():
	case param.IsSide && param.Bound != usage.NoAxis:
		return Arg{Role: sideRole(k, param), Why: byTest}, true
	case splitsBatch(k, usage.X) && splitsBatch(k, usage.Y) && param.SplitsGroups == usage.X:
		return Arg{Role: Width, Why: byBatch}, true
	case splitsBatch(k, usage.X) && splitsBatch(k, usage.Y) && param.SplitsGroups == usage.Y:
		return Arg{Role: Height, Why: byBatch}, true
	default:
		return guessRowLength(k, param, args)
	}
	return Arg{}, false
}

// splitsBatch reports whether the kernel divides its group's ID to find its picture among several, as ArrayFire's do.
// A side in pixels is never less than the number of work-groups along it, so it keeps them all in the first picture.
func splitsBatch(k signature.Kernel, along usage.Axis) bool {
	return slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.SplitsGroups == along })
}

// sideRole returns the role of an integer with which the kernel compares the work-item's place.
func sideRole(k signature.Kernel, param signature.Param) Role {
	// In a transposed kernel, dimension 0 numbers the rows, and their length bounds dimension 1.
	transposed := !slices.ContainsFunc(k.Params, func(p signature.Param) bool { return hasRows(p, usage.Y) || p.Type.Image() }) &&
		slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Bound == usage.Y && isRowLength(k, usage.X, p.Name) })

	switch {
	case param.Bound == usage.Z:
		return Depth
	case param.Bound == usage.XY && isRowLength(k, usage.Y, param.Name): // The kernel takes its picture for a square.
		return Width
	case param.Bound == usage.XY || k.Dims == 1:
		return Count
	case (param.Bound == usage.X) != transposed:
		return Width
	}
	return Height
}

// guessRowLength recognises the stride of a picture, and the width of a grid of vertices or of state.
func guessRowLength(k signature.Kernel, param signature.Param, args []Arg) (arg Arg, ok bool) {
	for i, pointer := range k.Params {
		role := args[i].Role
		switch {
		case rowUnit(pointer, usage.Y, param.Name) == 0:
		case role.Picture() || role == previous:
			return Arg{Role: Stride, Why: byRows}, true
		case role.Geometry() && args[i].Grid.W == 0:
			arg = Arg{Role: Width, Why: byRows}
			ok = true
		}
	}
	return arg, ok
}
