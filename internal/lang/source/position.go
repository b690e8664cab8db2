package source

import "strings"

// LineAndColumn returns the line of an offset in a text, and its byte in that line. Both count from 1.
func LineAndColumn(text string, offset int) (line, column int) {
	before := text[:offset]
	return 1 + strings.Count(before, "\n"), offset - strings.LastIndexByte(before, '\n')
}
