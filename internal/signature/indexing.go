package signature

import (
	"regexp"
	"slices"
)

// square reports whether a list is indexed as rows and columns, or by a counter that runs on through nested loops.
func square(code []token, list string) bool {
	var index []token
	for i, t := range code {
		if t.text == list && textAt(code, i+1) == "[" {
			index = append(index, code[i+1:closing(code, i+1)]...)
		}
	}
	for i, t := range index {
		if t.text == "+" && textAt(index, i+1) == "+" {
			return true
		}
	}
	return slices.ContainsFunc(follow(index, assignments(code)), func(t token) bool { return t.text == "*" })
}

// reaches reports whether a loop starts at minus the name, as one over a radius does.
func reaches(code []token, name string) bool {
	for i, t := range code {
		if t.text == name && textAt(code, i-1) == "-" && textAt(code, i-2) == "=" && textAt(code, i+1) == ";" {
			return true
		}
	}
	return false
}

// onlyRead reports whether every use of a pointer is a plain read of an element, and there is one.
func onlyRead(code []token, pointer string) (read bool) {
	for i, t := range code {
		if t.text != pointer {
			continue
		}
		if textAt(code, i+1) != "[" {
			return false
		}
		end := closing(code, i+1) + 1
		for textAt(code, end) == "." {
			end += 2
		}
		before, after := textAt(code, i-2)+" "+textAt(code, i-1), textAt(code, end)+textAt(code, end+1)+textAt(code, end+2)
		if changesBefore.MatchString(before) || changesAfter.MatchString(after) {
			return false
		}
		read = true
	}
	return read
}

var (
	changesBefore = regexp.MustCompile(`(&|\+ \+|- -|& \()$`)
	changesAfter  = regexp.MustCompile(`^(=[^=]|\+\+|--|([-+*/%&|^]|<<|>>)=|\)[.=])`)
)
