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

// PrintingIf returns the program with each printf under a condition, which is OpenCL C on one line.
func (s *Source) PrintingIf(condition string) *Source {
	return s.Edited("#define KERNELSCOPE_PICKED (" + condition + ")\n" + guardPrints(s.Text))
}

// guardPrints rewrites each call, since OpenCL C has no macro with a varying count of arguments. Every line stays in its place.
func guardPrints(text string) string {
	var out strings.Builder
	var calls []int // the depth of brackets at each that is open
	for depth, before := 0, ""; text != ""; {
		piece := text[:pieceLength(text)]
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
