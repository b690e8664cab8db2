package signature

import (
	"cmp"
	"slices"
	"strings"
)

var workItemFunctions = []string{
	"get_global_id", "get_global_size", "get_global_offset", "get_local_id", "get_local_size",
	"get_enqueued_local_size", "get_group_id", "get_num_groups",
}

// follow returns tokens and, transitively, the definition of every name in them, without comments.
func follow(tokens []token, definitions map[string][]token) []token {
	all, seen := slices.Clone(tokens), map[string]bool{}
	for i := 0; i < len(all); i++ {
		if name := all[i].text; !seen[name] && len(definitions[name]) > 0 {
			seen[name] = true
			all = append(append(all, token{text: ";"}), definitions[name]...)
		}
	}
	return slices.DeleteFunc(all, func(t token) bool { return t.comment })
}

func dimensions(code []token) int {
	for i, t := range code {
		if slices.Contains(workItemFunctions, t.text) && (textAt(code, i+1) != "(" || !isNumber(textAt(code, i+2), "0")) {
			return 2
		}
	}
	return 1
}

func isNumber(text, digits string) bool { return strings.TrimRight(text, "uUlL") == digits }

// texel finds which read_image or write_image family serves an image. Calls on a name that
// is not a parameter are in helpers, and speak for the images that no call names.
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
		switch target := textAt(code, i+2); {
		case target == image.Name:
			return suffix
		case !slices.ContainsFunc(all, func(p Param) bool { return p.Name == target }):
			indirect = cmp.Or(indirect, suffix)
		}
	}
	return cmp.Or(indirect, "f")
}

// indexFactor looks for a channel count in what indexes a pointer, through the variables used there.
func indexFactor(code []token, pointer string, bodies map[string][]token) int {
	var index []token
	for i, t := range code {
		switch {
		case t.text == pointer && textAt(code, i+1) == "[":
			index = append(index, code[i+1:closing(code, i+1)]...)
		case t.text == pointer && (textAt(code, i+1) == "+"):
			index = append(index, expression(code, i+2)...)
		case (strings.HasPrefix(t.text, "vload") || strings.HasPrefix(t.text, "vstore")) && textAt(code, i+1) == "(":
			width := t.text[len(t.text)-1]
			if (width == '3' || width == '4') && textAt(code, closing(code, i+1)-1) == pointer {
				return int(width - '0')
			}
		}
	}
	index = follow(follow(index, assignments(code)), bodies)
	for _, factor := range []int{4, 3} {
		if scaledBy(index, factor, bodies) {
			return factor
		}
	}
	return 1
}

func scaledBy(code []token, factor int, bodies map[string][]token) bool {
	is := func(i, value int) bool {
		text := textAt(code, i)
		if macro := bodies[text]; len(macro) == 1 {
			text = macro[0].text
		}
		return isNumber(text, string(rune('0'+value)))
	}
	for i, t := range code {
		if t.text == "*" && (is(i-1, factor) || is(i+1, factor)) || factor == 4 && t.text == "<<" && is(i+1, 2) {
			return true
		}
	}
	return false
}

func assignments(code []token) map[string][]token {
	values := map[string][]token{}
	for i, t := range code {
		if t.identifier() && textAt(code, i+1) == "=" && textAt(code, i+2) != "=" {
			values[t.text] = append(append(values[t.text], expression(code, i+2)...), token{text: ";"})
		}
	}
	return values
}

// expression returns the tokens from start to the comma, semicolon or bracket that ends them.
func expression(code []token, start int) []token {
	for i := start; i < len(code); i++ {
		switch code[i].text {
		case "(", "[":
			i = closing(code, i)
		case ",", ";", ")", "]":
			return code[start:i]
		}
	}
	return nil
}
