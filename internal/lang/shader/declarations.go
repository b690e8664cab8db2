package shader

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// maxUniforms is more than any driver allows. It keeps nested structs from expanding without end.
const maxUniforms = 4096

var qualifiers = []string{
	"uniform", "const", "buffer", "shared", "in", "readonly", "writeonly", "coherent", "volatile", "restrict", "highp", "mediump", "lowp", "precise",
}

// declaration is one name that a statement declares.
type declaration struct {
	name, kind  string
	words       []string // its qualifiers, including those in a layout
	first, last int      // the statement's first and last line; for one of several names, that name's lines
	line        int
	lengths     []int         // the array lengths, the outermost first
	value       tokens        // its initialiser
	members     []declaration // of a struct or block
}

func (d declaration) is(word string) bool { return slices.Contains(d.words, word) }

// parser reads the declarations outside functions.
type parser struct {
	*preprocessor
	text      *Text
	structs   map[string][]declaration
	constants map[string]int
	uses      map[string][]int // the indices in code at which each token appears
	declared  []declaration    // the uniforms and buffers
	main      int              // the line on which main starts
	depth     int
}

func parse(text *Text, has func(extension string) bool) *parser {
	p := &parser{preprocessor: preprocess(text, has), text: text, structs: map[string][]declaration{}, constants: map[string]int{}, uses: map[string][]int{}}
	for i, t := range p.code {
		p.uses[t.text] = append(p.uses[t.text], i)
	}

	start := 0
	for i := 0; i < len(p.code); i++ {
		switch p.code.at(i) {
		case "(", "[":
			if p.code.at(i-1) == "main" {
				p.main = p.code[start].line
			}
			i = p.code.closing(i)
		case "{":
			function := p.code.at(i-1) == ")"
			i = p.code.closing(i)
			if function {
				start = i + 1
			}
		case ";":
			for _, d := range p.statement(p.code[start:i]) {
				if d.is("uniform") || d.is("buffer") {
					p.declared = append(p.declared, d)
				} else if d.is("const") && (d.kind == "int" || d.kind == "uint") {
					p.constants[d.name] = p.number(d.value)
				}
			}
			start = i + 1
		}
	}
	return p
}

func (p *parser) number(code tokens) int {
	return evaluate(code, func(name string) int { return p.constants[name] })
}

// statement reads QUALIFIERS TYPE NAME, NAME..., where the type may be a struct or a block. A block with an instance
// name is given the name of the block, as GL names it.
func (p *parser) statement(code tokens) (declared []declaration) {
	var common declaration
	i := 0
	for ; code.at(i) == "layout" || code.at(i) == "struct" || slices.Contains(qualifiers, code.at(i)); i++ {
		common.words = append(common.words, code.at(i))
		if code.at(i) == "layout" {
			end := code.closing(i + 1)
			for _, part := range code[min(i+2, end):end].split(",") {
				common.words = append(common.words, strings.ToLower(part.at(0)))
			}
			i = end
		}
	}
	if i >= len(code) {
		return nil
	}

	common.first = code[0].line
	common.line = code[i].line
	common.last = code[len(code)-1].line
	if code.at(i) != "{" {
		common.kind = code.at(i)
		i++
	}
	common.members = p.structs[common.kind]
	if code.at(i) == "{" {
		end := code.closing(i)
		common.members = p.members(code[i+1 : end])
		i = min(end+1, len(code))
		if !common.is("struct") {
			if i < len(code) {
				common.name = common.kind
				common.lengths, _ = p.lengths(code[i+1:])
			}
			return []declaration{common}
		}
		p.structs[common.kind] = common.members
	}

	inner, rest := p.lengths(code[i:])
	parts := rest.split(",")
	for n, part := range parts {
		if len(part) == 0 || !part[0].isName() || part.at(1) == "(" {
			continue
		}
		d := common
		d.name = part[0].text
		d.line = part[0].line
		d.last = part[len(part)-1].line
		if n > 0 {
			d.first = d.line
		}
		outer, after := p.lengths(part[1:])
		d.lengths = slices.Concat(outer, inner)
		if after.at(0) == "=" {
			d.value = after[1:]
		}
		declared = append(declared, d)
	}
	return declared
}

func (p *parser) members(code tokens) (members []declaration) {
	p.depth++
	if p.depth < maxNesting {
		for _, statement := range code.split(";") {
			members = append(members, p.statement(statement)...)
		}
	}
	p.depth--
	return members
}

// lengths reads the array lengths at the start of the code. A length that is not written out is 1 here, until the
// driver reports it.
func (p *parser) lengths(code tokens) (lengths []int, rest tokens) {
	for code.at(0) == "[" {
		end := code.closing(0)
		lengths = append(lengths, min(max(p.number(code[1:end]), 1), 1<<24))
		code = code[min(end+1, len(code)):]
	}
	return lengths, code
}

// leaves yields each image and value in a declaration, with the path that GL gives it. Each step uses up some budget.
func (p *parser) leaves(d declaration, path string, budget *int, yield func(declaration, string)) {
	*budget--
	switch {
	case *budget < 0:
	case len(d.lengths) > 1 || len(d.lengths) == 1 && d.members != nil:
		element := d
		element.lengths = d.lengths[1:]
		for i := 0; i < d.lengths[0] && *budget > 0; i++ {
			p.leaves(element, fmt.Sprintf("%s[%d]", path, i), budget, yield)
		}
	case d.members == nil:
		yield(d, path)
	default:
		for _, member := range d.members {
			if d.value != nil {
				member.value = d.value
			}
			p.leaves(member, strings.TrimPrefix(path+"."+member.name, "."), budget, yield)
		}
	}
}

// notes reads the comments on the lines from first to last, and the unbroken run of comment lines just above them.
func (p *parser) notes(first, last int) signature.Notes {
	from, _ := slices.BinarySearchFunc(p.comments, first, func(c token, line int) int { return c.line - line })
	to := from
	for to < len(p.comments) && p.comments[to].line <= last {
		to++
	}
	for ; from > 0; from-- {
		c := p.comments[from-1]
		_, trails := slices.BinarySearchFunc(p.code, c.line, func(t token, line int) int { return t.line - line })
		if trails || c.line+strings.Count(c.text, "\n") < first-1 || strings.HasPrefix(strings.TrimSpace(p.text.lines[c.line-1].Text), "#") {
			break
		}
		first = c.line
	}
	return p.notesOf(p.comments[from:to])
}

func (p *parser) notesOf(comments []token) (notes signature.Notes) {
	for _, c := range comments {
		file, row := p.text.origin(c.line)
		notes = notes.With(file.Path, row, c.text)
	}
	return notes
}
