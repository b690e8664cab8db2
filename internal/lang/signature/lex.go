package signature

import (
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

type token struct {
	text    string
	line    int
	comment bool
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (t token) identifier() bool { return !t.comment && isWordByte(t.text[0]) && t.text[0] > '9' }

// lex splits text into words, literals, comments and single punctuation marks.
// Preprocessor lines are returned separately, without their #.
func lex(text string) (code []token, directives [][]token) {
	line := 1
	lineStart := true
	inDirective := false
	for len(text) > 0 {
		n, comment := tokenLength(text)
		t := token{text[:n], line, comment}
		text = text[n:]
		line += strings.Count(t.text, "\n")
		switch {
		case t.text == "\n":
			lineStart = true
			inDirective = false
		case t.text == "\\\n" || t.text[0] <= ' ':
		case t.text == "#" && lineStart:
			lineStart = false
			inDirective = true
			directives = append(directives, nil)
		case !inDirective:
			code = append(code, t)
			lineStart = lineStart && comment
		case !comment:
			last := &directives[len(directives)-1]
			*last = append(*last, t)
		}
	}
	return code, directives
}

func tokenLength(text string) (n int, comment bool) {
	switch {
	case strings.HasPrefix(text, "//"):
		body, _, _ := strings.Cut(text, "\n")
		return len(body), true
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(rest), true
	case strings.HasPrefix(text, "\\\n"), strings.HasPrefix(text, "<<"):
		return 2, false
	case text[0] == '"' || text[0] == '\'':
		return source.LiteralLength(text), false
	case !isWordByte(text[0]):
		return 1, false
	}
	number := text[0] <= '9'
	for n < len(text) && (isWordByte(text[n]) || number && text[n] == '.') {
		n++
	}
	return n, false
}

// closing returns the index of the bracket that closes tokens[open], or len(tokens).
func closing(tokens []token, open int) int {
	opener := tokens[open].text
	closer := map[string]string{"(": ")", "[": "]", "{": "}"}[opener]
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case opener:
			depth++
		case closer:
			depth--
			if depth == 0 {
				return i
			}
		case "kernel", "__kernel":
			// Braces can be unbalanced when both branches of an #if are read.
			if opener == "{" {
				return i - 1
			}
		}
	}
	return len(tokens)
}

// textAt returns the text of tokens[i], or "" outside the slice.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

// words returns the tokens' texts without comments, attributes and array bounds.
func words(tokens []token) (texts []string) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.comment:
		case t.text == "__attribute__" && textAt(tokens, i+1) == "(":
			i = closing(tokens, i+1)
		case t.text == "[":
			texts = append(texts, "[")
			i = closing(tokens, i)
		default:
			texts = append(texts, t.text)
		}
	}
	return texts
}
