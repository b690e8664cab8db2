package signature

import (
	"regexp"
	"slices"
	"strings"
)

// subscripts returns every index in square brackets after one of the pointers, each followed by a semicolon.
func subscripts(code []token, pointers ...string) (index []token) {
	for i, t := range code {
		if slices.Contains(pointers, t.text) && textAt(code, i+1) == "[" {
			index = append(append(index, code[i+2:closing(code, i+1)]...), token{text: ";"})
		}
	}
	return index
}

// indexedIn2D reports whether a list is indexed by rows and columns, or by a counter that runs on through nested loops.
func indexedIn2D(code []token, list string) bool {
	index := subscripts(code, list)
	for i, t := range index {
		if t.text == "+" && textAt(index, i+1) == "+" {
			return true
		}
	}
	return slices.ContainsFunc(withDefinitions(index, assignments(code)), func(t token) bool { return t.text == "*" })
}

// usedAsRadius reports whether a loop starts at minus the name, as a loop over a radius does.
func usedAsRadius(code []token, name string) bool {
	for i, t := range code {
		if t.text == name && textAt(code, i-1) == "-" && textAt(code, i-2) == "=" && textAt(code, i+1) == ";" {
			return true
		}
	}
	return false
}

// onlyAdded reports whether a scalar is used, and only as a term of sums. A sum with 1, as in 1 + gain, does not
// count, because it may be a factor.
func onlyAdded(code []token, name string) (used bool) {
	for i, t := range code {
		if t.text != name {
			continue
		}
		before := textAt(code, i-1)
		if before == "=" {
			before = textAt(code, i-2)
		}
		used = true
		if before != "+" && before != "-" || literalOne.MatchString(textAt(code, i-2)) || textAt(code, i+1) == "*" || textAt(code, i+1) == "/" {
			return false
		}
	}
	return used
}

// onlyRead reports whether a pointer is read, and neither it nor an alias is used in any way that could write.
func (p *Parsed) onlyRead(use pointerUse) (read bool) {
	code := use.code
	for i, t := range code {
		if !slices.Contains(use.names, t.text) {
			continue
		}
		callee, _ := enclosingCall(code, i)
		receiver := p.receiver(code, i)
		switch {
		case readsElement(code, i), strings.HasPrefix(callee, "vload"):
			read = true
		case isReassigned(code, i):
		case receiver == "", strings.Contains(receiver, macroMark): // The result of a macro may be assigned to.
			return false
		}
	}
	return read
}

func dereferenced(code []token, at int) bool {
	declared := at >= 2 && code[at-2].identifier() && code[at-2].text != "else" && code[at-2].text != "return"
	return textAt(code, at-1) == "*" && !declared
}

func readsElement(code []token, at int) bool {
	start := at
	end := at + 1
	switch {
	case textAt(code, end) == "[":
		end = closing(code, end) + 1
	case dereferenced(code, at):
		start--
	default:
		return false
	}
	for textAt(code, end) == "." {
		end += 2
	}
	return !changesBefore.MatchString(textAt(code, start-2)+" "+textAt(code, start-1)) && !changesAfter.MatchString(textsAt(code, end))
}

// isReassigned reports whether the pointer itself is assigned to, and not what it points to.
func isReassigned(code []token, at int) bool {
	return !dereferenced(code, at) && !slices.Contains([]string{"(", "=", ","}, textAt(code, at-1)) && changesAfter.MatchString(textsAt(code, at+1))
}

// textsAt joins enough tokens to hold any operator.
func textsAt(code []token, at int) string {
	return textAt(code, at) + textAt(code, at+1) + textAt(code, at+2)
}

var (
	literalOne    = regexp.MustCompile(`^1(\.0*)?[fF]?$`)
	changesBefore = regexp.MustCompile(`(&|\+ \+|- -|& \()$`)
	changesAfter  = regexp.MustCompile(`^(=[^=]|\+\+|--|([-+*/%&|^]|<<|>>)=|\)[.=])`)
)
