package translate

import (
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// precedence says how tightly the outermost operator of an expression binds. The order is that of C.
type precedence int

const (
	conditional precedence = iota
	logicalOr
	logicalAnd
	bitwise
	comparison
	shift
	additive
	multiplicative
	unary // A cast and a vector literal count as unary too.
	postfix
)

var precedences = map[string]precedence{
	"||": logicalOr, "&&": logicalAnd, "|": bitwise, "^": bitwise, "&": bitwise,
	"==": comparison, "!=": comparison, "<": comparison, ">": comparison, "<=": comparison, ">=": comparison,
	"<<": shift, ">>": shift, "+": additive, "-": additive, "*": multiplicative, "/": multiplicative, "%": multiplicative,
}

// expression is a value in OpenCL C. Its text has placeholders for variables, and never has a side effect.
type expression struct {
	text       string
	precedence precedence
	t          *spirv.Type
	cheap      bool        // it is a constant, a variable or a part of one, so it may be written several times
	opposite   *expression // for a negation, what is negated
}

// atLeast returns the text, in parentheses if it binds less tightly than that.
func (e expression) atLeast(least precedence) string {
	if e.precedence < least {
		return "(" + e.text + ")"
	}
	return e.text
}

func infix(t *spirv.Type, left expression, operator string, right expression) expression {
	own := precedences[operator]
	leftLeast := own
	rightLeast := own + 1
	switch own { // These get more parentheses than they need, since few readers know their order.
	case logicalOr:
		rightLeast = comparison
		if left.precedence != logicalOr {
			leftLeast = comparison
		}
	case bitwise, shift:
		leftLeast = unary
		rightLeast = unary
	case comparison:
		leftLeast = additive
		rightLeast = additive
	default:
	}
	return expression{text: left.atLeast(leftLeast) + " " + operator + " " + right.atLeast(rightLeast), precedence: own, t: t}
}

func prefixed(t *spirv.Type, operator string, operand expression) expression {
	return expression{text: operator + operand.atLeast(postfix), precedence: unary, t: t}
}

// not negates a bool, or each component of a vector of them.
func not(e expression) expression {
	if e.opposite != nil {
		return *e.opposite
	}
	negated := prefixed(e.t, "!", e)
	negated.opposite = &e
	return negated
}

func call(t *spirv.Type, name string, arguments ...expression) expression {
	return expression{text: name + "(" + joined(arguments) + ")", precedence: postfix, t: t}
}

func joined(list []expression) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.text
	}
	return strings.Join(texts, ", ")
}

// code wraps text that needs no parentheses, and whose type does not matter.
func code(text string) expression {
	return expression{text: text, precedence: postfix, t: intType, cheap: true}
}

// suffixed selects a part of a value, as in ".x" or "[2]".
func suffixed(t *spirv.Type, whole expression, suffix string) expression {
	return expression{text: whole.atLeast(postfix) + suffix, precedence: postfix, t: t, cheap: whole.cheap}
}

// choose returns one of two values by a single bool.
func choose(condition, ifTrue, ifFalse expression) expression {
	isBool := ifTrue.t.Kind == spirv.Bool
	switch {
	case isBool && ifFalse.text == "false":
		return infix(boolType, condition, "&&", ifTrue)
	case isBool && ifFalse.text == "true":
		return infix(boolType, not(condition), "||", ifTrue)
	case isBool && ifTrue.text == "true":
		return infix(boolType, condition, "||", ifFalse)
	}
	return expression{text: condition.atLeast(logicalOr) + " ? " + ifTrue.atLeast(logicalOr) + " : " + ifFalse.text, t: ifTrue.t}
}
