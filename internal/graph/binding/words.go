package binding

import (
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)

// splitName cuts a name at underscores, case changes and digits, and puts the words in lower case.
func splitName(name string) []string {
	words := wordPattern.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(splitName(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// fillers say whose value it is, not what it is: p_Width and imageWidth are both the width, but lineWidth is not.
var fillers = []string{
	"p", "u", "i", "f", "m", "g", "the", "image", "img", "in", "input", "out", "output", "src", "dst", "source", "dest",
	"mesh", "grid", "screen", "current", "cur",
}

// coreName joins the words that remain without fillers and numbers.
func coreName(name string) string {
	return strings.Join(slices.DeleteFunc(splitName(name), func(word string) bool {
		return word[0] <= '9' || slices.Contains(fillers, word)
	}), " ")
}
