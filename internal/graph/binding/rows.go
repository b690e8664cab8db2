package binding

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// rowUnit returns the bytes that one unit of a number stands for, if the number alone is the length of a pointer's
// rows, and the rows are numbered by the given dimension or by a computed y. Otherwise it returns 0.
func rowUnit(pointer signature.Param, along usage.Axis, number string) float64 {
	const sample = 1024
	for _, row := range pointer.Rows {
		if (row.Along == along || row.Along == usage.XY && along == usage.Y) && len(row.Length) == 1 && len(row.Length[0].Operands) == 1 && slices.Equal(row.Length.Names(), []string{number}) {
			return row.Length.Value(func(string, int) float64 { return sample }) / sample
		}
	}
	return 0
}

// isRowLength reports whether a number is the length of any pointer's rows.
func isRowLength(k signature.Kernel, along usage.Axis, number string) bool {
	return slices.ContainsFunc(k.Params, func(pointer signature.Param) bool { return rowUnit(pointer, along, number) > 0 })
}

func hasRows(pointer signature.Param, along usage.Axis) bool {
	return slices.ContainsFunc(pointer.Rows, func(r usage.Row) bool { return r.Along == along })
}

// hasRowsOfWidth reports whether a pointer's rows are as long as an argument that gets the width.
func (p Pass) hasRowsOfWidth(pointer signature.Param, along usage.Axis) bool {
	for i, arg := range p.Args {
		if arg.Role == Width && rowUnit(pointer, along, p.Kernel.Params[i].Name) > 0 {
			return true
		}
	}
	return false
}

// Transposed reports whether every output is a buffer whose row number the kernel takes from dimension 0.
func (p Pass) Transposed() (swapped bool) {
	for i, arg := range p.Args {
		param := p.Kernel.Params[i]
		if arg.Writes() {
			swapped = p.hasRowsOfWidth(param, usage.X) && !p.hasRowsOfWidth(param, usage.Y)
			if !swapped {
				break
			}
		}
	}
	return swapped && p.Kernel.Dims == 2 && p.Kernel.LaunchDims() == 2
}

// unitsPerPixel returns how much a stride grows for each pixel of its buffer's rows. A stride counts the buffer's
// elements, unless the kernel's indexing shows that it counts bytes, scalars or pixels.
func unitsPerPixel(stride, buffer signature.Param, pixelBytes int) int {
	element := max(buffer.Type.Bytes(), 1)
	countsBytes := element == 1 && hasWord(stride.Name, "step", "pitch", "bytes")
	unit := rowUnit(buffer, usage.Y, stride.Name)
	for _, bytes := range []int{1, buffer.Type.ScalarBytes(), pixelBytes} {
		if unit == float64(bytes) && bytes > 0 && !countsBytes {
			return pixelBytes / bytes
		}
	}
	return pixelBytes / element
}
