package completion

import (
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// token is a word, a literal or a character of the code, with its offset in the text.
type token struct {
	text   string
	offset int
}

func (t token) isName() bool {
	return t.text != "" && source.InWord(rune(t.text[0])) && (t.text[0] < '0' || t.text[0] > '9')
}

// nesting returns 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0.
func (t token) nesting() int {
	switch t.text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// splitTokens returns the tokens of the code, and those of each preprocessor directive. It drops comments and white space.
func splitTokens(text string) (code []token, directives [][]token) {
	inDirective := false
	previous := ""
	for offset, piece := range source.Tokens(text) {
		switch {
		case piece == "\n":
			inDirective = inDirective && previous == `\`
		case strings.TrimSpace(piece) == "" || source.IsComment(piece):
		case inDirective:
			last := &directives[len(directives)-1]
			*last = append(*last, token{piece, offset})
		case piece == "#":
			inDirective = true
			directives = append(directives, nil)
		default:
			code = append(code, token{piece, offset})
		}
		previous = piece
	}
	return code, directives
}

// withoutAttributes drops each __attribute__(...) and layout(...), which would look like a function.
func withoutAttributes(tokens []token) []token {
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		isAttribute := tokens[i].text == "__attribute__" || tokens[i].text == "layout"
		if isAttribute && i+1 < len(tokens) && tokens[i+1].text == "(" {
			_, i = splitList(tokens, i+1)
		} else {
			kept = append(kept, tokens[i])
		}
	}
	return kept
}

// splitList returns the items between the parenthesis at an index and its partner, and the partner's index. A list that is
// still being typed ends before a semicolon or a brace.
func splitList(tokens []token, open int) (items [][]token, end int) {
	depth := 0
	start := open + 1
	for end = open; end < len(tokens); end++ {
		t := tokens[end]
		if t.text == ";" || t.text == "{" {
			break
		}
		depth += t.nesting()
		if depth == 0 && end == open+1 {
			return nil, end
		}
		if depth == 0 {
			return append(items, tokens[start:end]), end
		}
		if depth == 1 && t.text == "," {
			items = append(items, tokens[start:end])
			start = end + 1
		}
	}
	return append(items, tokens[start:end]), end - 1
}

// spell joins tokens as a declaration is usually written.
func spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && tokens[i-1].isName() && (t.isName() || t.text == "*") {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// tokenBefore returns the comment, literal, word or character that holds the byte before an offset.
func tokenBefore(text string, offset int) token {
	for start, piece := range source.Tokens(text) {
		if start < offset && offset <= start+len(piece) {
			return token{piece, start}
		}
	}
	return token{}
}

// wordAround returns the extent of the word that touches an offset. The word may be empty.
func wordAround(text string, offset int) (start, end int) {
	start = len(strings.TrimRightFunc(text[:offset], source.InWord))
	end = len(text) - len(strings.TrimLeftFunc(text[offset:], source.InWord))
	return start, end
}
