package watch

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// program is OpenCL C source as the driver received it. Macros are not expanded, so anything that a macro or an #if
// could change is treated as unknown.
type program struct {
	text, options string
	kernels       map[string][]parameter // caches the parameters of each kernel

	definitions     map[string][]definition // of functions and macros; nil until the text is parsed
	globals         []token                 // the tokens outside functions
	redefinesImages bool                    // the program or its options may redefine the image types or functions
}

type token struct {
	text   string
	region int // identifies the branch of an #if that the token is in; zero outside any #if
}

// definition is a function or a macro.
type definition struct {
	params [][]token // the tokens of each parameter
	body   []token
	region int
	macro  bool
}

var (
	imageType     = regexp.MustCompile(`^image[123]d\w*_t$`)
	imageFunction = regexp.MustCompile(`^(read|write)_image(f|h|i|ui)$`)
)

// tokenise returns the tokens outside preprocessor directives. It records each #define, and numbers the #if branches.
func (p *program) tokenise() (code []token) {
	regions := []int{0}
	count := 0
	var line []token
	joined := strings.NewReplacer("\\\n", "", "\\\r\n", "").Replace(p.text)
	for _, piece := range source.Tokens(joined + "\n") {
		if piece != "\n" {
			if piece[0] > ' ' && !strings.HasPrefix(piece, "//") && !strings.HasPrefix(piece, "/*") {
				line = append(line, token{piece, regions[len(regions)-1]})
			}
			continue
		}

		word := nth(line, 1).text
		switch {
		case nth(line, 0).text != "#":
			code = append(code, line...)
		case word == "define" && len(line) > 2:
			p.define(line[2], line[3:])
		case strings.HasPrefix(word, "if"):
			count++
			regions = append(regions, count)
		case len(regions) == 1:
		case word == "endif":
			regions = regions[:len(regions)-1]
		case strings.HasPrefix(word, "el"):
			count++
			regions[len(regions)-1] = count
		}
		line = nil
	}
	return code
}

func (p *program) define(name token, rest []token) {
	d := definition{body: rest, region: name.region, macro: true}
	if nth(rest, 0).text == "(" {
		formals, end := splitBracket(rest, 0)
		if end+1 < len(rest) && !slices.ContainsFunc(formals, func(f []token) bool { return len(f) != 1 }) {
			d.params = formals
			d.body = rest[end+1:]
		}
	}
	p.add(name.text, d)
}

func (p *program) add(name string, d definition) {
	p.definitions[name] = append(p.definitions[name], d)
	p.redefinesImages = p.redefinesImages || imageType.MatchString(name) || imageFunction.MatchString(name)
}

// splitBracket splits the contents of the bracket at index open at its top-level commas. It also returns the index of
// the closing bracket.
func splitBracket(code []token, open int) (parts [][]token, end int) {
	depth := 0
	start := open + 1
	for end = open; end < len(code); end++ {
		switch code[end].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 && end > start || depth == 1 && code[end].text == "," {
			parts = append(parts, code[start:end])
			start = end + 1
		}
		if depth == 0 {
			break
		}
	}
	return parts, end
}

// parse finds the program's functions, macros and globals.
func (p *program) parse() {
	p.definitions = map[string][]definition{}
	p.redefinesImages = strings.Contains(p.options, "image")
	code := p.tokenise()
	for i := 0; i < len(code); i++ {
		if nth(code, i+1).text != "(" || code[i].text == "__attribute__" {
			p.globals = append(p.globals, code[i])
			continue
		}
		formals, end := splitBracket(code, i+1)
		if nth(code, end+1).text != "{" {
			p.globals = append(p.globals, code[i])
			continue
		}
		_, last := splitBracket(code, end+1)
		p.add(code[i].text, definition{params: formals, body: code[end+1 : last], region: code[i].region})
		i = last
	}
}

func containsToken(code []token, text string) bool {
	return slices.ContainsFunc(code, func(t token) bool { return t.text == text })
}

func lastWord(code []token) string { return nth(code, max(len(code)-1, 0)).text }

// parameters returns count parameters for the named kernel, in a slice that the caller owns. The program may be nil.
func (p *program) parameters(name string, count int) []parameter {
	if p != nil && p.kernels[name] != nil && len(p.kernels[name]) == count {
		return slices.Clone(p.kernels[name])
	}
	all := slices.Repeat([]parameter{{incomplete: true}}, count)
	if p == nil {
		return all
	}
	if p.definitions == nil {
		p.parse()
	}

	// Nothing is known unless the kernel has one definition, and no #if affects its parameters.
	d := nth(p.definitions[name], 0)
	if len(p.definitions[name]) != 1 || len(d.params) != count || d.macro ||
		slices.ContainsFunc(slices.Concat(d.params...), func(t token) bool { return t.region != d.region }) {
		return all
	}

	for i, formal := range d.params {
		all[i].name = lastWord(formal)
		if p.redefinesImages {
			continue
		}
		all[i].pointer = containsToken(formal, "*")
		all[i].image = slices.ContainsFunc(formal, func(t token) bool { return imageType.MatchString(t.text) })
		if all[i].image {
			all[i].incomplete = false
			p.collectAccesses(&all[i], scope{d, all[i].name, true, 0})
		}
	}
	p.kernels[name] = all
	return slices.Clone(all)
}
