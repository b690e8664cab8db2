package signature

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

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
	values := assignments(code)
	index = follow(follow(index, values), bodies)
	for _, factor := range []int{4, 3} {
		if scaledBy(index, factor, values, bodies) {
			return factor
		}
	}
	return 1
}

// scaledBy looks for a multiplication by the factor. "x / 4 * 4" is none: it rounds.
func scaledBy(code []token, factor int, definitions ...map[string][]token) bool {
	is := func(i, number int) bool {
		return isNumber(constant(textAt(code, i), definitions), strconv.Itoa(number))
	}
	for i, t := range code {
		before := i - 1
		if textAt(code, before) == ")" {
			before--
		}
		switch {
		case t.text == "*" && is(i-1, factor) && textAt(code, i-2) != "/":
			return true
		case t.text == "*" && is(i+1, factor) && (textAt(code, before-1) != "/" || !is(before, factor)):
			return true
		case t.text == "<<" && factor == 4 && is(i+1, 2) && (textAt(code, before-1) != ">" || !is(before, 2)):
			return true
		}
	}
	return false
}

var channelCount = regexp.MustCompile(`(?i)^(p_?)?(n|num|nb)?_?(channels|components|chans)$|^(bpp|bytes_?per_?pixel|channel_?count)$`)

// CountsChannels reports whether a name is one for the number of channels in a pixel.
func CountsChannels(name string) bool { return channelCount.MatchString(name) }

// constant follows a name to its one value. An argument that counts channels will be given 4.
func constant(name string, definitions []map[string][]token) string {
	for range 4 { // definitions may run in a circle
		for _, known := range definitions {
			value := slices.DeleteFunc(slices.Clone(known[name]), func(t token) bool { return t.comment || slices.Contains([]string{"(", ")", ";"}, t.text) })
			if len(value) == 1 {
				name = value[0].text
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
