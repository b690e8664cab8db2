package shader

import (
	"slices"
	"strconv"
	"strings"
)

// maxNesting limits how deeply brackets, macros and structs may nest.
const maxNesting = 64

// operators lists the binary operators by precedence, the lowest first.
var operators = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// evaluate computes an integer expression, as in an #if or an array's length. An invalid expression gives an arbitrary
// number, which is harmless because the compiler will refuse it.
func evaluate(code tokens, value func(name string) int) int {
	return (&evaluator{tokens: code, value: value}).binary(0)
}

type evaluator struct {
	tokens
	value       func(name string) int
	next, depth int
}

// operator returns the next operator, which may be made of two tokens.
func (e *evaluator) operator() string {
	if pair := e.at(e.next) + e.at(e.next+1); slices.ContainsFunc(operators, func(level []string) bool { return slices.Contains(level, pair) }) {
		return pair
	}
	return e.at(e.next)
}

func (e *evaluator) binary(level int) int {
	if level == len(operators) {
		return e.unary()
	}
	a := e.binary(level + 1)
	for op := e.operator(); slices.Contains(operators[level], op); op = e.operator() {
		e.next += len(op)
		a = apply(a, op, e.binary(level+1))
	}
	return a
}

func (e *evaluator) unary() int {
	word := e.at(e.next)
	e.next++
	e.depth++
	defer func() { e.depth-- }()
	switch {
	case word == "" || e.depth > maxNesting:
		return 0
	case word == "(":
		defer func() { e.next++ }()
		return e.binary(0)
	case word == "+" || word == "int" || word == "uint":
		return e.unary()
	case word == "-":
		return -e.unary()
	case word == "~":
		return ^e.unary()
	case word == "!":
		return boolToInt(e.unary() == 0)
	}
	if n, err := strconv.ParseInt(strings.TrimRight(word, "uU"), 0, 64); err == nil {
		return int(n)
	}
	return e.value(word)
}

func apply(a int, op string, b int) int {
	if b == 0 && (op == "/" || op == "%") {
		return 0
	}
	switch op {
	case "/":
		return a / b
	case "%":
		return a % b
	}
	return map[string]int{
		"||": boolToInt(a != 0 || b != 0), "&&": boolToInt(a != 0 && b != 0), "|": a | b, "^": a ^ b, "&": a & b,
		"==": boolToInt(a == b), "!=": boolToInt(a != b), "<": boolToInt(a < b), ">": boolToInt(a > b), "<=": boolToInt(a <= b), ">=": boolToInt(a >= b),
		"<<": a << uint(b), ">>": a >> uint(b), "+": a + b, "-": a - b, "*": a * b,
	}[op]
}
