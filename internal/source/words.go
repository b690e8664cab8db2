package source

import (
	"iter"
	"strings"
)

// pieceLength measures the comment, literal, word or other single byte that starts text.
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
	return max(n, 1)
}

func inWord(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Pieces yields, with its offset, each comment, literal, word and other byte of OpenCL C.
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
