package shader

import (
	"slices"
	"strconv"
	"strings"
)

// maxNesting bounds brackets, macros and structs within each other.
const maxNesting = 64

// operators go from the loosest to the tightest.
var operators = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// evaluate works out an expression of integers, as in an #if or an array's length. Nonsense gives any number, since the compiler will refuse it.
func evaluate(code tokens, value func(name string) int) int {
	return (&evaluator{tokens: code, value: value}).binary(0)
}

type evaluator struct {
	tokens
	value       func(name string) int
	next, depth int
}

// operator joins the marks of the one that comes next.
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
	e.next = e.next + 1
	e.depth = e.depth + 1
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
		return truth(e.unary() == 0)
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
		"||": truth(a != 0 || b != 0), "&&": truth(a != 0 && b != 0), "|": a | b, "^": a ^ b, "&": a & b,
		"==": truth(a == b), "!=": truth(a != b), "<": truth(a < b), ">": truth(a > b), "<=": truth(a <= b), ">=": truth(a >= b),
		"<<": a << uint(b), ">>": a >> uint(b), "+": a + b, "-": a - b, "*": a * b,
	}[op]
}
