package watch

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// program is OpenCL C as a driver was given it. Nothing is expanded, so whatever a macro or an #if could change is left open.
type program struct {
	text, options string
	kernels       map[string][]parameter

	definitions map[string][]definition // of functions and macros; nil until the text is read
	globals     []token
	masked      bool // it redefines images or their functions
}

type token struct {
	text   string
	region int // the branch of an #if that it stands in; zero outside any
}

type definition struct {
	formals [][]token
	body    []token
	region  int
	macro   bool
}

var (
	imageType     = regexp.MustCompile(`^image[123]d\w*_t$`)
	imageFunction = regexp.MustCompile(`^(read|write)_image(f|h|i|ui)$`)
)

// tokenise returns the code, and reads the directives.
func (p *program) tokenise() (code []token) {
	regions := []int{0}
	count := 0
	var line []token
	for _, piece := range source.Pieces(strings.NewReplacer("\\\n", "", "\\\r\n", "").Replace(p.text) + "\n") {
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
		formals, end := split(rest, 0)
		if end+1 < len(rest) && !slices.ContainsFunc(formals, func(f []token) bool { return len(f) != 1 }) {
			d.formals = formals
			d.body = rest[end+1:]
		}
	}
	p.add(name.text, d)
}

func (p *program) add(name string, d definition) {
	p.definitions[name] = append(p.definitions[name], d)
	p.masked = p.masked || imageType.MatchString(name) || imageFunction.MatchString(name)
}

// split cuts at commas what is inside the bracket at that place, and returns the place of its end.
func split(code []token, open int) (parts [][]token, end int) {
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

func (p *program) read() {
	p.definitions = map[string][]definition{}
	p.masked = strings.Contains(p.options, "image")
	code := p.tokenise()
	for i := 0; i < len(code); i++ {
		if nth(code, i+1).text != "(" || code[i].text == "__attribute__" {
			p.globals = append(p.globals, code[i])
			continue
		}
		formals, end := split(code, i+1)
		if nth(code, end+1).text != "{" {
			p.globals = append(p.globals, code[i])
			continue
		}
		_, last := split(code, end+1)
		p.add(code[i].text, definition{formals: formals, body: code[end+1 : last], region: code[i].region})
		i = last
	}
}

func has(code []token, text string) bool {
	return slices.ContainsFunc(code, func(t token) bool { return t.text == text })
}

func lastWord(code []token) string { return nth(code, max(len(code)-1, 0)).text }

// parameters returns that many for a kernel, for the caller to keep. The program may be nil.
func (p *program) parameters(name string, count int) []parameter {
	if p != nil && p.kernels[name] != nil && len(p.kernels[name]) == count {
		return slices.Clone(p.kernels[name])
	}
	all := slices.Repeat([]parameter{{unread: true}}, count)
	if p == nil {
		return all
	}
	if p.definitions == nil {
		p.read()
	}
	d := nth(p.definitions[name], 0)
	if len(p.definitions[name]) != 1 || len(d.formals) != count || d.macro ||
		slices.ContainsFunc(slices.Concat(d.formals...), func(t token) bool { return t.region != d.region }) {
		return all
	}
	for i, formal := range d.formals {
		all[i].name = lastWord(formal)
		if p.masked {
			continue
		}
		all[i].pointer = has(formal, "*")
		all[i].image = slices.ContainsFunc(formal, func(t token) bool { return imageType.MatchString(t.text) })
		if all[i].image {
			all[i].unread = false
			p.follow(&all[i], scope{d, all[i].name, true, 0})
		}
	}
	p.kernels[name] = all
	return slices.Clone(all)
}
