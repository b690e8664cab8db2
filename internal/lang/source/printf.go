package source

import (
	"regexp"
	"strings"
)

var printCall = regexp.MustCompile(`^printf[ \t]*\(`)

// Prints reports whether the program calls printf.
func (s *Source) Prints() bool {
	return s.Language == OpenCL && strings.Contains(s.Text, "printf") && guardPrints(s.Text) != s.Text
}

// PrintingIf returns a copy of the program in which printf prints only if the condition holds. The condition is
// OpenCL C on one line.
func (s *Source) PrintingIf(condition string) *Source {
	return s.Edited("#define KERNELSCOPE_PICKED (" + condition + ")\n" + guardPrints(s.Text))
}

// guardPrints wraps each call of printf in a condition. It rewrites the calls because OpenCL C has no variadic macros.
// Every line keeps its number.
func guardPrints(text string) string {
	var out strings.Builder
	var calls []int // the bracket depth at each call of printf that is still open
	depth := 0
	before := "" // the last token that was not white space
	for text != "" {
		piece := text[:tokenLength(text)]
		switch {
		case piece == "printf" && before != "int" && before != "define" && printCall.MatchString(text):
			out.WriteString("(!KERNELSCOPE_PICKED ? 0 : ")
			calls = append(calls, depth)
		case piece == "(":
			depth++
		case piece == ")":
			depth--
			if len(calls) > 0 && calls[len(calls)-1] == depth {
				out.WriteByte(')')
				calls = calls[:len(calls)-1]
			}
		}
		out.WriteString(piece)
		text = text[len(piece):]
		if piece[0] > ' ' {
			before = piece
		}
	}
	return out.String()
}
