package cube

import (
	"iter"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// maxWords is more than a statement takes. A line's further words are not looked at.
const maxWords = 100

// Sniff reports whether a file that starts with these bytes is a table.
func Sniff(head []byte) bool {
	text, ok := files.Text(head[:min(len(head), files.HeadBytes)])
	cut := len(head) >= files.HeadBytes
	if cut {
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}
	for _, words := range statements(text) {
		return ok && keywords[strings.ToUpper(words[0])] != nil
	}
	// A licence in comments can fill all that was read.
	return cut && strings.Contains(text, "#")
}

// statements yields the words of each line that has any outside a comment, with the line's number.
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

// hint ends an error about words that are no numbers.
func hint(words ...string) string {
	text := strings.Join(words, " ")
	if strings.ContainsAny(text, ",;") {
		return "; the decimal mark is a point, and spaces part the numbers"
	}
	return files.Lookalike(text)
}
