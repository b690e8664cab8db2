package signature

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// indexFactor guesses a pointer's channel count, from a cast of the pointer or from a factor in its index. It follows
// the variables that the index uses.
func (p *Parsed) indexFactor(use pointerUse, pointer Type) int {
	code := use.code
	values := use.values
	names := use.names
	var index []token
	for i, t := range code {
		named := slices.Contains(names, t.text)
		if named {
			if n := p.castWidth(code, i, pointer); n > 1 {
				return n
			}
		}
		switch {
		case named && textAt(code, i+1) == "[":
			index = append(index, code[i+1:closing(code, i+1)]...)
		case named && textAt(code, i+1) == "+" && textAt(code, i+2) == "=":
			index = append(index, expression(code, i+3)...)
		case named && textAt(code, i+1) == "+":
			index = append(index, expression(code, i+2)...)
		case (strings.HasPrefix(t.text, "vload") || strings.HasPrefix(t.text, "vstore")) && textAt(code, i+1) == "(":
			arguments := split(code[i+2:closing(code, i+1)], ",")
			if len(arguments) < 2 || !containsAny(arguments[len(arguments)-1], names...) {
				continue
			}
			switch stem, _, _ := strings.Cut(t.text, "_rt"); stem[len(stem)-1] {
			case '3', '4':
				if slices.Contains(names, textAt(code, closing(code, i+1)-1)) {
					return int(stem[len(stem)-1] - '0')
				}
			case 'f': // vload_half or vstore_half, which moves a single half
				index = append(index, arguments[len(arguments)-2]...)
			}
		}
	}

	index = withDefinitions(withDefinitions(index, values), p.scoped)
	for _, factor := range []int{4, 3} {
		if scaledBy(index, factor, values, p.scoped) {
			return factor
		}
	}
	return 1
}

// castWidth returns how many of a pointer's elements make one element after a cast just before the given token, as in
// (global uchar4 *)in.
func (p *Parsed) castWidth(code []token, at int, from Type) int {
	if textAt(code, at-1) == "(" {
		at--
	}
	if textAt(code, at-1) != ")" || textAt(code, at-2) != "*" || !from.Numeric() {
		return 1
	}
	open := at - 2
	for open > 0 && code[open].text != "(" {
		open--
	}
	if n := parseType(words(code[open+1:at-1]), p.typedefs).Bytes() / from.Bytes(); n <= 4 {
		return n
	}
	return 1
}

// scaledBy reports whether the code multiplies by the factor. "x / 4 * 4" does not count, because it only rounds.
// Nor does a loop counter that is multiplied by 3 or whose product is subtracted, as in a 3x3 window.
func scaledBy(code []token, factor int, values, bodies map[string][]token) bool {
	is := func(i, number int) bool {
		return isNumber(constantValue(textAt(code, i), []map[string][]token{values, bodies}), strconv.Itoa(number))
	}
	for i, t := range code {
		before := i - 1
		if textAt(code, before) == ")" {
			before--
		}
		window := func(other int) bool {
			return (factor == 3 || textAt(code, i-2) == "-") && other >= 0 && other < len(code) && isLoopCounter(code[other], values)
		}
		switch {
		case t.text == "*" && is(i-1, factor) && textAt(code, i-2) != "/" && !window(i+1):
			return true
		case t.text == "*" && is(i+1, factor) && (textAt(code, before-1) != "/" || !is(before, factor)) && !window(i-1):
			return true
		case t.text == "<<" && factor == 4 && is(i+1, 2) && (textAt(code, before-1) != ">" || !is(before, 2)):
			return true
		case (t.text == "mad24" || t.text == "mul24") && textAt(code, i+1) == "(":
			if second := i + 3 + len(expression(code, i+2)); is(i+2, factor) && textAt(code, i+3) == "," || is(second, factor) && len(expression(code, second)) == 1 {
				return true
			}
		}
	}
	return false
}

// isLoopCounter reports whether a variable is computed from nothing but numbers and other such variables.
func isLoopCounter(t token, values map[string][]token) bool {
	return t.identifier() && !slices.ContainsFunc(withDefinitions([]token{t}, values), func(t token) bool { return t.identifier() && values[t.text] == nil })
}

var channelCount = regexp.MustCompile(`(?i)^(p_?)?(n|num|nb)?_?(channels|components|chans)$|^(bpp|bytes_?per_?pixel|channel_?count)$`)

// CountsChannels reports whether a name is a usual name for the number of channels in a pixel.
func CountsChannels(name string) bool { return channelCount.MatchString(name) }

// constantValue resolves a name that has a single value. A parameter that counts channels resolves to 4.
func constantValue(name string, definitions []map[string][]token) string {
	for range 4 { // The loop is bounded because definitions may form a cycle.
		for _, known := range definitions {
			counts := func(t token) bool { return !t.comment && t.text != "(" && t.text != ")" && t.text != ";" }
			if at := slices.IndexFunc(known[name], counts); at >= 0 && !slices.ContainsFunc(known[name][at+1:], counts) {
				name = known[name][at].text
			}
		}
	}
	if CountsChannels(name) {
		return "4"
	}
	return name
}

// assignments returns the expressions that are assigned to each variable, each followed by a semicolon.
func assignments(code []token) map[string][]token {
	values := map[string][]token{}
	for i, t := range code {
		if t.identifier() && textAt(code, i+1) == "=" && textAt(code, i+2) != "=" {
			values[t.text] = append(append(values[t.text], expression(code, i+2)...), token{text: ";"})
		}
		if op := textAt(code, i+1); t.identifier() && (op == "*" || op == "<<" || op == "+") && textAt(code, i+2) == "=" {
			values[t.text] = append(values[t.text], slices.Concat(code[i:i+2], expression(code, i+3), []token{{text: ";"}})...)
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
