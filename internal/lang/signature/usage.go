package signature

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

var workItemFunctions = []string{
	"get_global_id", "get_global_size", "get_global_offset", "get_local_id", "get_local_size",
	"get_enqueued_local_size", "get_group_id", "get_num_groups",
}

var localMemoryWords = []string{"local", "__local", "barrier", "work_group_barrier"}

// withDefinitions returns the tokens followed, transitively, by the definition of every name in them. It drops comments.
func withDefinitions(tokens []token, definitions map[string][]token) []token {
	all := slices.Clone(tokens)
	seen := map[string]bool{}
	for i := 0; i < len(all); i++ {
		if name := all[i].text; !seen[name] && len(definitions[name]) > 0 {
			seen[name] = true
			all = append(append(all, token{text: ";"}), definitions[name]...)
		}
	}
	return slices.DeleteFunc(all, func(t token) bool { return t.comment })
}

// dependingOn returns the words, and every name whose definition leads to one of the words. Looking a name up in this
// set is much faster, for a long unrolled kernel, than calling withDefinitions for each statement.
func dependingOn(definitions map[string][]token, words ...string) nameSet {
	users := map[string][]string{}
	for name, definition := range definitions {
		for _, t := range definition {
			users[t.text] = append(users[t.text], name)
		}
	}
	found := nameSet{}
	for pending := slices.Clone(words); len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !found[name] {
			found[name] = true
			pending = append(pending, users[name]...)
		}
	}
	return found
}

type nameSet map[string]bool

// anyIn reports whether the code has any of the names.
func (s nameSet) anyIn(code []token) bool {
	return slices.ContainsFunc(code, func(t token) bool { return s[t.text] })
}

func dimensions(code []token) int {
	for i, t := range code {
		if slices.Contains(workItemFunctions, t.text) && (textAt(code, i+1) != "(" || !isNumber(textAt(code, i+2), "0")) {
			return 2
		}
	}
	return 1
}

// groupPrefixes start the names of the functions whose results depend on the work-group, or on the order of work-items.
var groupPrefixes = []string{
	"get_local_", "get_enqueued_", "get_group_id", "get_num_", "get_sub_group_", "get_max_sub_group_", "sub_group_", "intel_sub_group_", "work_group_",
	"atomic_", "atom_", "printf", "__asm",
}

func dependsOnWorkGroup(code []token) bool {
	return slices.ContainsFunc(code, func(t token) bool {
		return t.text == "asm" || slices.ContainsFunc(groupPrefixes, func(prefix string) bool { return strings.HasPrefix(t.text, prefix) })
	})
}

func localIDDimensions(code []token) (asked [2]bool) {
	for i, t := range code {
		if t.text == "get_local_id" {
			asked[0] = asked[0] || !isNumber(textAt(code, i+2), "1")
			asked[1] = asked[1] || !isNumber(textAt(code, i+2), "0")
		}
	}
	return asked
}

// hasLargeArrays reports whether the arrays that the code declares have many elements, or a length that is not a literal.
func hasLargeArrays(code []token) bool {
	const many = 64
	total := 0
	for i := 1; i < len(code); i++ {
		if !code[i].identifier() || !code[i-1].identifier() || code[i-1].text == "return" || code[i-1].text == "else" {
			continue
		}
		elements := 1
		for at := i + 1; textAt(code, at) == "["; at += 3 {
			n, err := strconv.Atoi(textAt(code, at+1))
			elements *= min(n, many)
			if err != nil || textAt(code, at+2) != "]" || total+elements >= many {
				return true
			}
		}
		if elements > 1 {
			total += elements
		}
	}
	return false
}

func isNumber(text, digits string) bool { return strings.TrimRight(text, "uUlL") == digits }

// texel returns the suffix of the read_image or write_image calls on an image. A call on a name that is not a kernel
// parameter is in a helper function, and decides for the images that no call names directly.
func texel(code []token, image Param, all []Param) string {
	family := "read_image"
	if image.Type.Access == "write_only" {
		family = "write_image"
	}
	indirect := ""
	for i, t := range code {
		suffix, ok := strings.CutPrefix(t.text, family)
		if !ok || (suffix != "f" && suffix != "ui" && suffix != "i") {
			continue
		}
		target := textAt(code, i+2)
		switch {
		case target == image.Name:
			return suffix
		case !slices.ContainsFunc(all, func(p Param) bool { return p.Name == target }):
			indirect = cmp.Or(indirect, suffix)
		}
	}
	return cmp.Or(indirect, "f")
}
