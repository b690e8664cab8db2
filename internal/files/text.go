package files

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text returns a file's contents as UTF-8 with no byte-order mark and LF line ends, unless they are not text.
func Text(data []byte) (text string, ok bool) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	return lineEnds.Replace(text), err == nil && !strings.ContainsRune(text, 0)
}
