package signature

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// indexFactor looks for a channel count in a cast of a pointer, or in what indexes it, through the variables used there.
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
			if len(arguments) < 2 || !holds(arguments[len(arguments)-1], names...) {
				continue
			}
			switch stem, _, _ := strings.Cut(t.text, "_rt"); stem[len(stem)-1] {
			case '3', '4':
				if slices.Contains(names, textAt(code, closing(code, i+1)-1)) {
					return int(stem[len(stem)-1] - '0')
				}
			case 'f': // one half
				index = append(index, arguments[len(arguments)-2]...)
			}
		}
	}
	index = follow(follow(index, values), p.scoped)
	for _, factor := range []int{4, 3} {
		if scaledBy(index, factor, values, p.scoped) {
			return factor
		}
	}
	return 1
}

// castWidth is how many of a pointer's elements one element takes after a cast just before that token, as in (global uchar4 *)in.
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

// scaledBy looks for a multiplication by the factor. "x / 4 * 4" is none, since it rounds; nor is one of a mere counter
// by 3, or under a minus, as in a window of 3x3.
func scaledBy(code []token, factor int, values, bodies map[string][]token) bool {
	is := func(i, number int) bool {
		return isNumber(constant(textAt(code, i), []map[string][]token{values, bodies}), strconv.Itoa(number))
	}
	for i, t := range code {
		before := i - 1
		if textAt(code, before) == ")" {
			before--
		}
		window := func(other int) bool {
			return (factor == 3 || textAt(code, i-2) == "-") && other >= 0 && other < len(code) && counter(code[other], values)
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

// counter reports whether a variable is made of nothing but numbers and other such variables.
func counter(t token, values map[string][]token) bool {
	return t.identifier() && !slices.ContainsFunc(follow([]token{t}, values), func(t token) bool { return t.identifier() && values[t.text] == nil })
}

var channelCount = regexp.MustCompile(`(?i)^(p_?)?(n|num|nb)?_?(channels|components|chans)$|^(bpp|bytes_?per_?pixel|channel_?count)$`)

// CountsChannels reports whether a name is one for the number of channels in a pixel.
func CountsChannels(name string) bool { return channelCount.MatchString(name) }

// constant follows a name to its one value. An argument that counts channels will be given 4.
func constant(name string, definitions []map[string][]token) string {
	for range 4 { // definitions may run in a circle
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
