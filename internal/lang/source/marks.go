package source

import (
	"regexp"
	"strconv"
	"strings"
)

// Diagnostic is a message about a line of one file.
type Diagnostic struct {
	Line, Column int // from 1; the column is zero if unknown
	Text         string
}

var afterPath = regexp.MustCompile(`^:(\d+)(?::(\d+))?(: )?`)

// Marks returns the lines of a message that name a place in the file at path.
func Marks(message, path string) (marks []Diagnostic) {
	for line := range strings.Lines(message) {
		for from := 0; ; {
			i := strings.Index(line[from:], path)
			if i < 0 || path == "" {
				break
			}
			start := from + i
			from = start + len(path)
			m := afterPath.FindStringSubmatch(line[from:])
			if m == nil || start > 0 && line[start-1] != ' ' && line[start-1] != '(' {
				continue
			}

			mark := Diagnostic{Text: strings.TrimSpace(line)}
			mark.Line, _ = strconv.Atoi(m[1])
			mark.Column, _ = strconv.Atoi(m[2])
			if m[3] != "" {
				mark.Text = strings.TrimPrefix(strings.TrimSpace(line[from+len(m[0]):]), "error: ")
			} else if rest, named := strings.CutPrefix(line[from+len(m[0]):], ") "); named { // as in "kernel k (my.cl:3) crashed"
				mark.Text = strings.TrimSpace(rest)
			}
			marks = append(marks, mark)
			break
		}
	}
	return marks
}
