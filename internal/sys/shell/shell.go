// Package shell formats commands so that they can be pasted into a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

// plain matches the words that need no quotes.
var plain = regexp.MustCompile(`^[\w./-][\w./:,=@%+-]*$`)

// Join joins words into a command line, and quotes each word that a shell would not take literally.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
