package source

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenLength returns the length of the comment, literal, word or single character at the start of text.
func tokenLength(text string) (n int) {
	switch {
	case strings.HasPrefix(text, "//"):
		body, _, _ := strings.Cut(text, "\n")
		return len(body)
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(rest)
	case text[0] == '"' || text[0] == '\'':
		return LiteralLength(text)
	}
	for n < len(text) && InWord(rune(text[n])) {
		n++
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(n, first)
}

// IsComment reports whether a token is a comment.
func IsComment(token string) bool {
	return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
}

// InWord reports whether a character may be part of a name or a number.
func InWord(r rune) bool { return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }

// Tokens yields each comment, literal, word and other character of C-like text, with its offset. White space is
// yielded too, so the tokens add up to the whole text.
func Tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			n := tokenLength(text[at:])
			if !yield(at, text[at:at+n]) {
				return
			}
			at += n
		}
	}
}

// PlainSpaces replaces no-break and other Unicode spaces, which come with code copied from a web page, by plain
// spaces. It leaves literals alone.
func PlainSpaces(text string) string {
	special := func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) }
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	for _, piece := range Tokens(text) {
		for _, r := range piece {
			if special(r) && piece[0] != '"' && piece[0] != '\'' {
				r = ' '
			}
			out.WriteRune(r)
		}
	}
	return out.String()
}
