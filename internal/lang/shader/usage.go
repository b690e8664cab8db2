package shader

import (
	"slices"

	"example.com/kernelscope/internal/lang/usage"
)

const globalID = "gl_GlobalInvocationID"

// dimensions returns 1 if the code uses only the x component of its invocation IDs, and otherwise 2.
func (p *parser) dimensions() int {
	uses := slices.Concat(p.uses[globalID], p.uses["gl_WorkGroupID"], p.uses["gl_LocalInvocationID"])
	if len(uses) == 0 || slices.ContainsFunc(uses, func(i int) bool { return p.component(i) != "x" }) {
		return 2
	}
	return 1
}

// component returns the swizzle that follows a token, or "".
func (p *parser) component(i int) string {
	if p.code.at(i+1) == "." {
		return p.code.at(i + 2)
	}
	return ""
}

// imageUse reports whether the code reads and writes an image that has no qualifier to say so. If the image is passed
// to a function, it counts as both.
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

// bound finds the first comparison of the invocation ID with a uniform, as in p.x >= size.x or lessThan(p, size).
func (p *parser) bound(name string) usage.Axis {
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
			side = p.code.at(operand)
			operand -= 2
		}
		compared := p.code.at(i-1) == "<" || p.code.at(i-1) == ">" ||
			p.code.at(i-1) == "," && (p.code.at(operand-2) == "lessThan" || p.code.at(operand-2) == "greaterThanEqual")
		if found := p.idDimensions(operand, side); compared && found != usage.NoAxis {
			return found
		}
	}
	return usage.NoAxis
}

// idDimensions returns which part of the global invocation ID a token stands for. The token is the ID itself, or a
// variable that is first assigned the ID.
func (p *parser) idDimensions(operand int, side string) usage.Axis {
	if name := p.code.at(operand); name != globalID {
		if len(p.uses[name]) == 0 || p.code.at(p.uses[name][0]+1) != "=" {
			return usage.NoAxis
		}
		operand = p.uses[name][0] + 2
		if p.code.at(operand+1) == "(" {
			operand += 2
		}
		if p.code.at(operand) != globalID {
			return usage.NoAxis
		}
		if side == "" {
			side = p.component(operand)
		}
	}
	switch {
	case side == "x" && p.dimensions() == 2:
		return usage.X
	case side == "y":
		return usage.Y
	}
	return usage.XY
}
