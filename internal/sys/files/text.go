package files

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// DecodeText returns a file's contents as UTF-8, with LF line ends and no byte-order mark. It reports false if the
// contents are not text.
func DecodeText(data []byte) (text string, ok bool) {
	var err error
	text = strings.TrimPrefix(string(data), "\ufeff")
	if !utf8.ValidString(text) {
		decoder := encodings.BOMOverride(encodings.UTF8.NewDecoder())
		text, _, err = transform.String(decoder, text)
	}
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return text, err == nil && !strings.ContainsRune(text, 0)
}

// LookalikeHint finds the first character that a word processor or a web page has put in place of a plain character.
// It returns advice about it as a clause to append to an error message, or "" if there is no such character.
func LookalikeHint(text string) string {
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
		case unicode.In(r, unicode.Pi, unicode.Pf) || r == '„':
			return fmt.Sprintf("; %c is a typographic quote, so type a straight one", r)
		case unicode.Is(unicode.Pd, r) || r == '−':
			return fmt.Sprintf("; %c is a typographic dash, so type a hyphen", r)
		case unicode.Is(unicode.Zs, r):
			return fmt.Sprintf("; %U is a no-break or other special space, so type a plain one", r)
		case unicode.Is(unicode.Cf, r):
			return fmt.Sprintf("; %U is an invisible character, so delete it", r)
		}
	}
	return ""
}
