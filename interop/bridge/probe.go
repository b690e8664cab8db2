package bridge

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// clGetKernelArgInfo says nothing of a kernel's body. To tell what a kernel does with a parameter, the source is changed so
// that the driver complains if the answer is yes, and is built again. That happens once, and only for an argument that
// would otherwise be in doubt.

// parameterQuery is one thing that is asked about a kernel's parameter.
type parameterQuery struct {
	kernel, param string
	topic         queryKind
}

type queryKind int

const (
	isWritten queryKind = iota
	isIntegerTexel
)

// ask returns the answer to a question, which it remembers.
func (p *Program) ask(q parameterQuery) bool {
	answer, known := p.answers[q]
	if known {
		return answer
	}
	switch q.topic {
	case isWritten:
		answer = p.writes(q.kernel, q.param)
	case isIntegerTexel:
		answer = p.usesAsIntegers(q.kernel, q.param)
	}
	p.answers[q] = answer
	return answer
}

// tryBuild returns the driver's warnings and error for a changed source.
func (p *Program) tryBuild(text string) (warnings []string, err error) {
	built, err := p.bridge.inner.CL.Compile(source.ForDriver("source", text))
	if err != nil {
		return nil, err
	}
	defer built.Close()
	return built.Warnings, nil
}

// storingCall matches the built-in functions that write through a pointer, for which a const pointer gets only a warning.
var storingCall = regexp.MustCompile(`\b(vstore|atom|async_work_group)`)

// writes reports whether a kernel's own body is seen to write through a pointer, when that pointer is made const.
func (p *Program) writes(kernel, pointer string) bool {
	star := findStar(p.text, kernel, pointer)
	if star < 0 {
		return false
	}
	warnings, err := p.tryBuild(p.text[:star] + " const " + p.text[star:])
	for _, mark := range source.Marks(strings.Join(warnings, "\n"), "source") {
		if strings.Contains(mark.Text, "discards qualifiers") && storingCall.MatchString(p.built.Source.Files[0].Quote(mark.Line)) {
			return true
		}
	}
	return err != nil
}

// findStar returns the offset of the star in the declaration of a kernel's pointer, or -1 if a macro or a typedef hides it.
func findStar(text, kernel, pointer string) int {
	star := -1
	depth := 0 // of the parentheses that follow the kernel's name
	before := ""
	for at, token := range source.Tokens(text) {
		switch {
		case token[0] <= ' ' || source.IsComment(token):
			continue
		case token == "(" && (depth > 0 || before == kernel):
			depth++
		case depth == 0 || token == ",":
			star = -1
		case token == ")":
			depth--
		case token == "*":
			star = at
		case token == pointer && star >= 0:
			return star
		}
		before = token
	}
	return -1
}

// usesAsIntegers reports whether a kernel's own body passes an image to a function such as read_imageui.
func (p *Program) usesAsIntegers(kernel, image string) bool {
	const mark = "kernelscope_integer_image"
	// The array's length is negative for a call in this kernel on this image.
	const macro = `#undef %[1]s
#define %[1]s(image, ...) ({ char %[2]s[__builtin_strcmp(__func__, %[3]q) || __builtin_strcmp(#image, %[4]q) ? 1 : -1]; (%[5]s)(0); })
`
	var macros strings.Builder
	for function, result := range map[string]string{"read_imageui": "uint4", "read_imagei": "int4", "write_imageui": "int", "write_imagei": "int"} {
		if strings.Contains(p.text, function) {
			fmt.Fprintf(&macros, macro, function, mark, kernel, image, result)
		}
	}
	if macros.Len() == 0 {
		return false
	}
	_, err := p.tryBuild(macros.String() + p.text)
	return err != nil && strings.Contains(err.Error(), "'"+mark+"' declared as an array with a negative size")
}
