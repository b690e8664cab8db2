package kernels

import (
	"regexp"
	"strings"
)

// Summary returns the comment above a built-in's function as one line, without its annotations. It needs no compiler. It
// is empty if there is no built-in of that name.
func Summary(name string) string {
	text, ok := Source(name)
	if !ok {
		return ""
	}
	commented := regexp.MustCompile(`(?m)((?:^//.*\n)+)\w[^/;{}]*?\b` + regexp.QuoteMeta(name) + `\(`).FindStringSubmatch(text)
	if commented == nil {
		return ""
	}

	var words []string
	for line := range strings.Lines(commented[1]) {
		prose, _, _ := strings.Cut(strings.TrimPrefix(line, "//"), "@")
		words = append(words, strings.Fields(prose)...)
	}
	return strings.Join(words, " ")
}
