package source

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// pieceLength measures the comment, literal, word or other character that starts text.
func pieceLength(text string) (n int) {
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
	for n < len(text) && inWord(text[n]) {
		n++
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(n, first)
}

func inWord(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Pieces yields, with its offset, each comment, literal, word and other character of OpenCL C.
func Pieces(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			n := pieceLength(text[at:])
			if !yield(at, text[at:at+n]) {
				return
			}
			at += n
		}
	}
}
