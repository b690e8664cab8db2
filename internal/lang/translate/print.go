package translate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// printedStatement is a statement, or a line that opens or closes one, as it is printed.
type printedStatement struct {
	text  string
	depth int
	// origin is the shader's line that the piece belongs on. It is zero for a piece that may go on any line, such as a closing brace.
	origin shaderLine
}

// shaderLine is a line of one of the program's files.
type shaderLine struct{ file, row int }

// printer writes out one function, and names its variables on the way.
type printer struct {
	*function
	pieces      []printedStatement
	names       map[*variable]string
	visible     map[string]bool
	scopes      [][]string // the names that each open scope has declared
	temporaries int
}

// identifier matches a name that is not a member's.
var identifier = regexp.MustCompile(`\.?\b[A-Za-z_]\w*`)

func newPrinter(f *function) *printer {
	p := &printer{function: f, names: map[*variable]string{}, visible: map[string]bool{}, scopes: [][]string{nil}}
	// A variable must hide neither a function that the body calls, nor a type or a table.
	for text := range texts(f.body) {
		for _, name := range identifier.FindAllString(text, -1) {
			p.visible[name] = true
		}
	}
	for _, made := range f.structs {
		p.visible[made.name] = true
	}
	return p
}

// name gives a variable its name, which lasts until the innermost scope closes.
func (p *printer) name(v *variable) string {
	name := v.name
	if name == "" {
		p.temporaries++
		name = fmt.Sprint("_", p.temporaries)
	}
	name = unusedName(name, func(candidate string) bool {
		p.spend(1)
		return p.visible[candidate] || p.defined[candidate] && !p.translator.names[candidate]
	})
	p.names[v] = name
	p.visible[name] = true
	p.scopes[len(p.scopes)-1] = append(p.scopes[len(p.scopes)-1], name)
	return name
}

// scoped runs some printing within a scope of its own.
func (p *printer) scoped(work func()) {
	p.scopes = append(p.scopes, nil)
	work()
	for _, name := range p.scopes[len(p.scopes)-1] {
		delete(p.visible, name)
	}
	p.scopes = p.scopes[:len(p.scopes)-1]
}

// resolve replaces the placeholders in a text by names.
func (p *printer) resolve(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		groups := placeholder.FindStringSubmatch(match)
		number, _ := strconv.Atoi(groups[2])
		v := p.variables[number]
		name, named := p.names[v]
		if !named {
			name = p.name(v)
		}

		isPointer := p.takesAddress(v)
		switch following := groups[3]; {
		case groups[1] == addressMark && !isPointer:
			return "&" + name + following
		case groups[1] == addressMark || !isPointer:
			return name + following
		case following != "":
			return "(*" + name + ")" + following
		}
		return "*" + name
	})
}

// declared names a variable, and returns its declaration.
func (p *printer) declared(v *variable) string {
	name := p.name(v)
	switch {
	case strings.HasSuffix(v.cType, "*"):
		return v.cType + name
	case v.cType != "":
		return v.cType + " " + name
	case p.takesAddress(v):
		name = "*" + name
	}
	return qualified(v.space, p.declaration(v.t, name))
}

func (p *printer) originOf(line spirv.DebugLine) shaderLine {
	file, row, known := p.Origin(line)
	if !known {
		return shaderLine{}
	}
	return shaderLine{file, row}
}

func (p *printer) put(text string, from shaderLine) {
	p.pieces = append(p.pieces, printedStatement{text: text, depth: len(p.scopes) - 1, origin: from})
}

// printFunction returns the pieces of one of the shader's functions.
func printFunction(f *function) []printedStatement {
	p := newPrinter(f)
	atTop := f.placeDeclarations()
	var parameters []string
	for _, each := range f.parameters {
		parameters = append(parameters, p.declared(each.variable))
	}
	result := "void"
	if f.arrayResult != nil {
		parameters = append(parameters, p.declared(f.arrayResult))
	} else {
		result = f.typeName(f.result)
	}
	for _, v := range f.needs {
		parameters = append(parameters, p.declared(v))
	}
	if parameters == nil {
		parameters = []string{"void"}
	}

	start := p.start()
	p.put(fmt.Sprintf("%s %s %s(%s) {", f.qualifiers(), result, f.name, strings.Join(parameters, ", ")), start)
	p.printBody(atTop, start)
	return p.pieces
}

// qualifiers returns what comes before a function's type. PoCL miscompiles a barrier in a function that has not been inlined.
func (f *function) qualifiers() string {
	if f.hasBarrier {
		return "static __attribute__((always_inline))"
	}
	return "static"
}

// start returns the line on which a function begins. No statement from the same file lies before that line.
func (p *printer) start() shaderLine {
	start := p.originOf(p.Definition(p.id).Line)
	for s := range walk(p.body) {
		from := p.originOf(s.line)
		if start.row == 0 || from.file == start.file && from.row > 0 && from.row < start.row {
			start = from
		}
	}
	return start
}

// printBody prints what follows a function's opening brace.
func (p *printer) printBody(atTop []*variable, start shaderLine) {
	p.scoped(func() {
		for _, v := range atTop {
			text := p.declared(v)
			if p.program.ZeroesVariables && v.scope != temporary {
				text += " = " + zeroInitializer(p.stage, v.t)
			}
			p.put(text+";", start)
		}
		p.printAll(p.body)
	})
	p.put("}", shaderLine{})
}

func (p *printer) printAll(list []*statement) {
	for _, s := range list {
		from := p.originOf(s.line)
		switch {
		case s.kind != compound:
			p.put(p.simple(s)+";", from)
		case s.forHeader != "":
			p.printLoop(s, from)
		default:
			p.printCompound(s, "", from)
		}
	}
}

func (p *printer) simple(s *statement) string {
	if !s.declares {
		return p.resolve(s.asExpression())
	}
	value := p.resolve(s.text)
	return p.declared(s.target) + " = " + value
}

func (p *printer) printLoop(s *statement, from shaderLine) {
	// The scope of a variable in the header ends with the loop.
	declared := len(p.scopes[len(p.scopes)-1])
	start := ""
	if s.start != nil {
		start = p.simple(s.start)
	}
	header := fmt.Sprintf("for (%s; %s)", start, strings.TrimSpace(p.resolve(s.forHeader)))
	p.put(header+" {", from)
	p.scoped(func() { p.printAll(s.branches[0].body) })
	p.put("}", shaderLine{})

	if s.start != nil {
		delete(p.visible, p.names[s.start.target])
		p.scopes[len(p.scopes)-1] = slices.Delete(p.scopes[len(p.scopes)-1], declared, declared+1)
	}
}

// printCompound prints an if, a while, a do, a switch or a case. before is what precedes its first header on the same line.
func (p *printer) printCompound(s *statement, before string, from shaderLine) {
	first := s.branches[0]
	p.put(before+p.resolve(first.header)+" {", from)
	p.scoped(func() { p.printAll(first.body) })
	if len(s.branches) > 1 {
		otherwise := s.branches[1].body
		if len(otherwise) == 1 && otherwise[0].kind == compound && strings.HasPrefix(otherwise[0].branches[0].header, "if ") {
			p.printCompound(otherwise[0], "} else ", p.originOf(otherwise[0].line))
			return
		}
		p.put("} else {", shaderLine{})
		p.scoped(func() { p.printAll(otherwise) })
	}
	p.put(strings.TrimSpace("} "+p.resolve(s.text)), shaderLine{})
}
