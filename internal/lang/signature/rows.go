package signature

import (
	"slices"
)

// split splits code at the marks that stand outside brackets, and leaves out empty parts.
func split(code []token, marks ...string) (parts [][]token) {
	start := 0
	for i := 0; i < len(code); i++ {
		text := code[i].text
		switch {
		case text == "(" || text == "[":
			i = closing(code, i)
		case slices.Contains(marks, text):
			parts = append(parts, code[start:i])
			start = i + 1
		}
	}
	return slices.DeleteFunc(append(parts, code[start:]), func(part []token) bool { return len(part) == 0 })
}

func containsAny(code []token, texts ...string) bool {
	return slices.ContainsFunc(code, func(t token) bool { return slices.Contains(texts, t.text) })
}
