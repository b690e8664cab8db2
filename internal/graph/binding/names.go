package binding

import (
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)

// splitName splits a name at underscores, changes of case and digits, and returns the words in lower case. Of a field
// such as params.gain it takes only the last part.
func splitName(name string) []string {
	words := wordPattern.FindAllString(name[strings.LastIndex(name, ".")+1:], -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(splitName(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// fillers are words that say whose value a parameter is, and not what it is. So p_Width and imageWidth are both the
// width, but lineWidth is not.
var fillers = []string{
	"p", "u", "i", "f", "m", "g", "the", "image", "img", "in", "input", "out", "output", "src", "dst", "source", "dest",
	"mesh", "grid", "screen", "current", "cur",
}

// coreName returns a name's words without fillers and numbers, joined by spaces.
func coreName(name string) string {
	return strings.Join(slices.DeleteFunc(splitName(name), func(word string) bool {
		return word[0] <= '9' || slices.Contains(fillers, word)
	}), " ")
}
