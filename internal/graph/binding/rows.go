package binding

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// indexedByRow reports whether a pointer's index has the work-item's global ID in the given dimension multiplied by a
// row length for which the length function returns true.
func indexedByRow(pointer signature.Param, along signature.BoundAxis, length func(term string) bool) bool {
	return slices.ContainsFunc(pointer.Rows, func(r signature.Row) bool { return r.Along == along && len(r.Terms) == 1 && length(r.Terms[0]) })
}

func (p Pass) isWidthArg(name string) bool {
	i := p.Kernel.Index(name)
	return i >= 0 && p.Args[i].Role == Width
}

// Transposed reports whether every output is a buffer whose row number the kernel takes from dimension 0.
func (p Pass) Transposed() (swapped bool) {
	for i, arg := range p.Args {
		param := p.Kernel.Params[i]
		if arg.Writes() {
			swapped = indexedByRow(param, signature.BoundsX, p.isWidthArg) && !indexedByRow(param, signature.BoundsY, p.isWidthArg)
			if !swapped {
				break
			}
		}
	}
	return swapped && p.Kernel.Dims == 2
}

// checkBorder refuses a border on an image. It also refuses an input buffer whose role was guessed, if the kernel
// seems to read past the buffer's end.
func (p Pass) checkBorder(param signature.Param, arg Arg) error {
	if arg.Border != (pixel.Size{}) && !param.Type.Pointer {
		return arg.tag.Wrap(fmt.Errorf("only a buffer has a border, and %s is an image", param.Name))
	}
	if arg.Role != Input || arg.tag != nil {
		return nil
	}

	const otherwise = "; if it needs none, give --bind %[1]s=input"
	knowsHeight := slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Height || a.Role == Count || a.Role == Size })
	for _, row := range param.Rows {
		switch {
		case !slices.ContainsFunc(row.Terms, func(term string) bool { return term == signature.LaunchWidth || p.isWidthArg(term) }):
		case len(row.Terms) > 1 && !p.writesRowsOf(row.Length):
			return bindError(param, "its rows are %[2]s long, so it seems to reach beyond the output; say by how many pixels on each side with "+
				"--bind %[1]s=input,border=N, or border=Nx0 if only left and right"+otherwise, param.Name, row.Length)
		case row.Shifted && param.Unguarded && !knowsHeight:
			return bindError(param, "it is read in other rows with no test for the edge; say how many lie above and below the output with "+
				"--bind %[1]s=input,border=0xN"+otherwise, param.Name)
		}
	}
	return nil
}

// writesRowsOf reports whether an output also has rows of that length, in which case the input is no larger.
func (p Pass) writesRowsOf(length string) bool {
	for i, arg := range p.Args {
		if arg.Writes() && slices.ContainsFunc(p.Kernel.Params[i].Rows, func(r signature.Row) bool { return r.Length == length }) {
			return true
		}
	}
	return false
}
