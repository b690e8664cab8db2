package signature

import "slices"

// Bound is what a kernel compares an integer with.
type Bound uint8

// The bounds.
const (
	BoundsNothing Bound = iota
	BoundsX
	BoundsY
	BoundsIndex // a work-item's place in both dimensions, or in the only one
)

// bound finds the first test of a work-item's place against the name.
func bound(code []token, name string, dims int) Bound {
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
		if found := placeIn(follow(code[max(start, 0):at], values), code[max(start, 0):at]); found != BoundsNothing && dims == 1 {
			return BoundsIndex
		} else if found != BoundsNothing {
			return found
		}
	}
	return BoundsNothing
}

func placeIn(meaning, operand []token) (found Bound) {
	for i, t := range meaning {
		if t.text == "get_global_id" && isNumber(textAt(meaning, i+2), "0") {
			found |= BoundsX
		} else if t.text == "get_global_id" {
			found |= BoundsY
		}
	}
	if side := slices.Index([]string{"x", "y"}, textAt(operand, 2)); found == BoundsIndex && side >= 0 {
		return BoundsX + Bound(side)
	}
	return found
}
