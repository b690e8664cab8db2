package signature

import "slices"

// BoundAxis says which part of the work-item's ID a kernel compares an integer parameter with, as in if (x >= width).
type BoundAxis uint8

// The bounds.
const (
	BoundsNothing BoundAxis = iota
	BoundsX
	BoundsY
	BoundsIndex // an index made from both dimensions, or the ID in a 1D kernel
)

// findBound finds the first comparison of the work-item's ID with the named parameter.
func findBound(code []token, name string, dims int) BoundAxis {
	values := assignments(code)
	for i, t := range code {
		if t.text != name {
			continue
		}
		at := i - 1
		if textAt(code, at) == "=" {
			at--
		}
		if op := textAt(code, at); op != "<" && op != ">" || textAt(code, at-1) == op {
			continue
		}
		start := at - 1
		switch {
		case textAt(code, at-4) == "get_global_id":
			start = at - 4
		case textAt(code, at-2) == ".":
			start = at - 3
		}
		operand := code[max(start, 0):at]
		found := idDimensions(withDefinitions(operand, values), operand)
		if found == BoundsNothing {
			continue
		}
		if dims == 1 {
			return BoundsIndex
		}
		return found
	}
	return BoundsNothing
}

// idDimensions returns the dimensions of the global ID that an operand depends on. expanded is the operand together
// with the definitions of its variables.
func idDimensions(expanded, operand []token) (found BoundAxis) {
	for i, t := range expanded {
		if t.text == "get_global_id" && isNumber(textAt(expanded, i+2), "0") {
			found |= BoundsX
		} else if t.text == "get_global_id" {
			found |= BoundsY
		}
	}
	if side := slices.Index([]string{"x", "y"}, textAt(operand, 2)); found == BoundsIndex && side >= 0 {
		return BoundsX + BoundAxis(side)
	}
	return found
}
