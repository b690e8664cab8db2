package shader

import (
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// token is a word or a punctuation mark.
type token struct {
	text string
	line int // from 1
	end  int // the offset after the token
}

// codeTokens splits code that has no comments into tokens. It leaves out the directives.
func codeTokens(code string) (tokens []token) {
	line := 1
	inDirective := false
	for at, text := range source.Tokens(code) {
		switch {
		case text == "\n":
			inDirective = inDirective && code[at-1] == '\\'
		case text == "#":
			inDirective = true
		case !inDirective && text[0] > ' ':
			tokens = append(tokens, token{text: text, line: line, end: at + len(text)})
		}
		line += strings.Count(text, "\n")
	}
	return tokens
}

// closing returns the index of the bracket that closes tokens[open], or len(tokens). For any other token it returns open.
func closing(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if isOneOf(tokens[i].text, "([{") {
			depth++
		} else if isOneOf(tokens[i].text, ")]}") {
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return len(tokens)
}

// isOneOf reports whether a token's text is one of some punctuation marks.
func isOneOf(text, marks string) bool { return len(text) == 1 && strings.Contains(marks, text) }
