package source

import (
	"fmt"
	"strings"
)

// BranchMacro returns the name of the macro that tells whether the compiler took the #if branch that ends on the
// given line of the main file. WithBranchMacros defines it.
func BranchMacro(end int) string { return fmt.Sprintf("kernelscope_taken_%d", end) }

// WithBranchMacros returns Text with the #define of a BranchMacro at the end of each #if branch in the main file.
func (s *Source) WithBranchMacros() string {
	var out strings.Builder
	row := 0
	inMain := false
	inComment := false
	for line := range strings.Lines(s.Text) {
		ends := inMain && !inComment && branchLine.MatchString(line)
		inComment = endsInComment(line, inComment)
		if ends {
			out.WriteString("#define " + BranchMacro(row) + "\n")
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
