package source

import (
	"fmt"
	"strings"
)

// Taken names the macro which Marked defines if the compiler takes the branch that ends on that line of the main file.
func Taken(end int) string { return fmt.Sprintf("kernelscope_taken_%d", end) }

// Marked is Text with a #define at the end of each branch of an #if in the main file.
func (s *Source) Marked() string {
	var out strings.Builder
	row := 0
	inMain := false
	inComment := false
	for line := range strings.Lines(s.Text) {
		ends := inMain && !inComment && branchLine.MatchString(line)
		inComment = endsInComment(line, inComment)
		if ends {
			out.WriteString("#define " + Taken(row) + "\n")
		}
		out.WriteString(line)
		row++
		if ends && !inComment && !strings.HasSuffix(line, "\\\n") {
			out.WriteString(AtLine(row))
		}
		if first, file, ok := parseMarker(line); ok {
			row = first
			inMain = file == 0
		}
	}
	return out.String()
}
