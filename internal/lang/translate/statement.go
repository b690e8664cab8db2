package translate

import (
	"iter"

	"example.com/kernelscope/internal/lang/spirv"
)

// statementKind says how a statement is written.
type statementKind uint8

const (
	// expressionStatement has a text that could also stand in the header of a for loop.
	expressionStatement statementKind = iota
	// assignment sets the whole of its target to its text. It may become the target's declaration.
	assignment
	// otherStatement is a jump, a label or a loop on one line.
	otherStatement
	// compound has one or more branches in braces.
	compound
)

// statement is a statement in OpenCL C.
type statement struct {
	kind     statementKind
	line     spirv.DebugLine
	text     string // without the semicolon; for a compound, what follows its last brace
	target   *variable
	value    expression // of an assignment
	branches []bracedClause

	// loopCondition is set for "if (!condition) break", which may become the condition of its loop.
	loopCondition string
	// forHeader is set for a for loop. It holds the header's second and third parts, and start may become the first.
	forHeader string
	start     *statement
	declares  bool
}

// bracedClause is a header, such as "if (x)" or "else", and the statements in its braces.
type bracedClause struct {
	header string
	body   []*statement
}

// asExpression returns an assignment or an expression statement as an expression.
func (s *statement) asExpression() string {
	if s.kind == assignment {
		return s.target.value().text + " = " + s.text
	}
	return s.text
}

// texts yields all the text of some statements.
func texts(list []*statement) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := range walk(list) {
			text := s.asExpression() + " " + s.forHeader
			for _, b := range s.branches {
				text += " " + b.header
			}
			if !yield(text) {
				return
			}
		}
	}
}

// walk yields some statements and all the statements within them.
func walk(list []*statement) iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		pending := [][]*statement{list}
		for len(pending) > 0 {
			next := pending[0]
			pending = pending[1:]
			for _, s := range next {
				if !yield(s) {
					return
				}
				for _, b := range s.branches {
					pending = append(pending, b.body)
				}
			}
		}
	}
}
