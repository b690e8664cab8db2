package cube

import (
	"iter"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// maxWords is more words than any statement takes. The rest of a longer line is ignored.
const maxWords = 100

// Sniff reports whether a file that starts with these bytes is a .cube table.
func Sniff(head []byte) bool {
	text, ok := files.DecodeText(head[:min(len(head), files.HeadBytes)])
	truncated := len(head) >= files.HeadBytes
	if truncated {
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}

	// The first statement decides.
	for _, words := range statements(text) {
		return ok && keywords[strings.ToUpper(words[0])] != nil
	}
	// A licence in comments can fill all the bytes that were read.
	return truncated && strings.Contains(text, "#")
}

// statements yields the number and the words of each line that has any words outside a comment.
func statements(text string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var words []string
		number := 0
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			words = words[:0]
			for word := range strings.FieldsSeq(line) {
				words = append(words, word)
				if len(words) == maxWords {
					break
				}
			}
			number++
			if len(words) > 0 && !yield(number, words) {
				return
			}
		}
	}
}

// numberHint returns advice to append to an error about words that are not numbers, or "" if it has none.
func numberHint(words ...string) string {
	text := strings.Join(words, " ")
	if strings.ContainsAny(text, ",;") {
		return "; the decimal mark is a point, and spaces part the numbers"
	}
	return files.LookalikeHint(text)
}
