package shader

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
)

const globalID = "gl_GlobalInvocationID"

// dimensions is 1 if the code takes x alone from an invocation's place, and else 2.
func (p *parser) dimensions() int {
	uses := slices.Concat(p.uses[globalID], p.uses["gl_WorkGroupID"], p.uses["gl_LocalInvocationID"])
	if len(uses) == 0 || slices.ContainsFunc(uses, func(i int) bool { return p.component(i) != "x" }) {
		return 2
	}
	return 1
}

// component is the swizzle that follows a token, if one does.
func (p *parser) component(i int) string {
	if p.code.at(i+1) == "." {
		return p.code.at(i + 2)
	}
	return ""
}

// imageUse tells what is done with an image that has no qualifier to say so. A function that is handed it may do both.
func (p *parser) imageUse(name string) (reads, writes bool) {
	for _, i := range p.uses[name][1:] {
		call := p.code.at(i - 2)
		switch {
		case call == "imageSize" || p.code.at(i-1) == "." || p.code.at(i+1) != "," && p.code.at(i+1) != ")":
		case call == "imageLoad":
			reads = true
		case call == "imageStore":
			writes = true
		default:
			return true, true
		}
	}
	return reads, writes
}

// bound finds the first test of an invocation's place against a uniform, as in p.x >= size.x or lessThan(p, size).
func (p *parser) bound(name string) signature.Bound {
	for _, i := range p.uses[name] {
		if p.code.at(i-1) == "." { // a member
			i -= 2
		}
		for p.code.at(i-1) == "(" && ParseType(p.code.at(i-2)).Opaque == "" { // a conversion
			i -= 2
		}
		if p.code.at(i-1) == "=" {
			i--
		}
		operand := i - 2
		side := ""
		if p.code.at(operand-1) == "." {
			operand, side = operand-2, p.code.at(operand)
		}
		compared := p.code.at(i-1) == "<" || p.code.at(i-1) == ">" ||
			p.code.at(i-1) == "," && (p.code.at(operand-2) == "lessThan" || p.code.at(operand-2) == "greaterThanEqual")
		if found := p.placeIn(operand, side); compared && found != signature.BoundsNothing {
			return found
		}
	}
	return signature.BoundsNothing
}

// placeIn says which side of the invocation's place a token is, itself or as the first thing assigned to it.
func (p *parser) placeIn(operand int, side string) signature.Bound {
	if name := p.code.at(operand); name != globalID {
		if len(p.uses[name]) == 0 || p.code.at(p.uses[name][0]+1) != "=" {
			return signature.BoundsNothing
		}
		operand = p.uses[name][0] + 2
		if p.code.at(operand+1) == "(" {
			operand += 2
		}
		if p.code.at(operand) != globalID {
			return signature.BoundsNothing
		}
		if side == "" {
			side = p.component(operand)
		}
	}
	switch {
	case side == "x" && p.dimensions() == 2:
		return signature.BoundsX
	case side == "y":
		return signature.BoundsY
	}
	return signature.BoundsIndex
}
