package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// undefinedName matches a log entry about a name that nothing declares. Its groups are the place, the kind and the name.
var undefinedName = regexp.MustCompile(`^(.*?): error: (use of undeclared identifier|unknown type name|implicit declaration of function) '(\w+)'`)

var (
	macroStyle    = regexp.MustCompile(`^_*[A-Z]([A-Z0-9]*$|[A-Z0-9]*_|[A-Z])`)
	openCLsOwn    = regexp.MustCompile(`^(CLK?|M|FLT|DBL)_`)
	conditionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(el)?if.*`)
	word          = regexp.MustCompile(`\w+`)
)

// withMacrosSuggested replaces the errors from the first undefined macro on by one line that suggests -D. Most of the
// later errors follow from the missing macros.
func (s *Source) withMacrosSuggested(entries []string) []string {
	var first int
	var place string
	var names, flags []string
	tested := s.namesInConditions()
	for i, entry := range entries {
		m := undefinedName.FindStringSubmatch(entry)
		if m == nil || slices.Contains(names, m[3]) || !looksLikeMacro(m[3], m[2]) && !slices.Contains(tested, m[3]) {
			continue
		}
		if names == nil {
			first = i
			place = m[1]
		}
		names = append(names, m[3])
		flags = append(flags, fmt.Sprintf("-D %s=VALUE", m[3]))
	}

	switch len(names) {
	case 0:
		return entries
	case 1:
		return append(entries[:first], fmt.Sprintf("%s: error: %s is not defined; if the kernel's host defines it, give %s", place, names[0], flags[0]))
	}
	const message = "%s: error: %s are not defined; if the kernel's host defines them, give %s"
	return append(entries[:first], fmt.Sprintf(message, place, strings.Join(names, ", "), strings.Join(flags, " ")))
}

// looksLikeMacro is true for names in capitals, and for short names of types such as Ti.
func looksLikeMacro(name, kind string) bool {
	isShortType := kind == "unknown type name" && len(name) <= 2
	return !openCLsOwn.MatchString(name) && (macroStyle.MatchString(name) || isShortType)
}

// namesInConditions returns the words on the program's #if lines.
func (s *Source) namesInConditions() (names []string) {
	for _, file := range s.Files {
		for _, line := range conditionLine.FindAllString(file.Text, -1) {
			names = append(names, word.FindAllString(line, -1)...)
		}
	}
	return names
}
