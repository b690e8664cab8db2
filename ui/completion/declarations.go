package completion

import (
	"math"
	"slices"
	"strings"
)

// SymbolKind is what a name stands for.
type SymbolKind uint8

// The kinds of names, in the order in which they are offered.
const (
	Variable SymbolKind = iota // a variable or a parameter
	Field
	Function
	Macro
	Type
	Keyword
	Annotation // an annotation, or a word that one takes
)

// Symbol is a name with its declaration.
type Symbol struct {
	Name   string
	Kind   SymbolKind
	Type   string   // All that stands before the name. For an annotation, what follows the name.
	Params []string // It is nil unless the name takes arguments.
	Help   string

	offset      int  // of the name in its file
	scopeEnd    int  // the offset at which a local name goes out of scope, or zero for a global name
	isPrototype bool // a function without a body
}

func (s Symbol) isLocal() bool { return s.scopeEnd != 0 }

// statementWords start statements that declare nothing, although a name may follow them.
var statementWords = []string{"return", "goto", "case", "sizeof", "precision"}

var recordWords = []string{"struct", "union", "enum"}

// declarationScanner finds the declarations in OpenCL C or GLSL. It goes by the shape of each statement and knows no types, so that it
// works on text that is still being typed.
type declarationScanner struct {
	tokens  []token
	next    int
	symbols []Symbol
	blocks  []braceBlock // The blocks that are open, with the innermost last.
}

// braceBlock is a pair of braces.
type braceBlock struct {
	firstSymbol int        // The index of the first symbol that goes out of scope with the block.
	members     SymbolKind // Field in a struct, and otherwise Variable.
	holdsLocals bool
	// typeAfter is set for a struct or an interface block, after which names may be declared with this type.
	typeAfter string
}

func scanDeclarations(text string) []Symbol {
	code, directives := splitTokens(text)
	s := declarationScanner{tokens: withoutAttributes(code)}
	for s.next < len(s.tokens) {
		s.scanStatement()
	}
	for _, directive := range directives {
		s.scanDirective(directive)
	}
	return s.symbols
}

func (s *declarationScanner) peek() token {
	if s.next < len(s.tokens) {
		return s.tokens[s.next]
	}
	return token{}
}

func (s *declarationScanner) scanDirective(words []token) {
	if len(words) < 2 || words[0].text != "define" || !words[1].isName() {
		return
	}
	name := words[1]
	macro := Symbol{Name: name.text, Kind: Macro, Type: "#define", offset: name.offset}
	if len(words) > 2 && words[2] == (token{"(", name.offset + len(name.text)}) {
		params, _ := splitList(words, 2)
		macro.Params = spellEach(params)
	}
	s.symbols = append(s.symbols, macro)
}

func spellEach(params [][]token) []string {
	texts := []string{}
	for _, param := range params {
		if text := spell(param); text != "void" {
			texts = append(texts, text)
		}
	}
	return texts
}

// scanStatement takes at least one token.
func (s *declarationScanner) scanStatement() {
	first := s.peek()
	s.next++
	switch first.text {
	case "{":
		s.blocks = append(s.blocks, braceBlock{firstSymbol: len(s.symbols), holdsLocals: true})
	case "}":
		s.closeBlock(first.offset)
	case "for":
		s.next++ // A declaration may follow the parenthesis.
	case ";", "else", "do":
	default:
		s.next--
		s.scanDeclaration()
	}
}

// scanDeclaration reads a declaration, or passes over any other statement.
func (s *declarationScanner) scanDeclaration() {
	start := s.next
	for s.peek().isName() || s.peek().text == "*" {
		s.next++
	}
	head := s.tokens[start:s.next]
	if len(head) == 1 && s.peek().text == "{" && slices.Contains(recordWords, head[0].text) {
		s.openRecord(head)
		return
	}
	if len(head) < 2 || !head[0].isName() || !head[len(head)-1].isName() || slices.Contains(statementWords, head[0].text) {
		s.skipStatement()
		return
	}

	name := head[len(head)-1]
	typeName := spell(head[:len(head)-1])
	switch {
	case s.peek().text == "{":
		s.openRecord(head)
	case s.peek().text == "(" && len(s.blocks) == 0:
		s.scanFunction(name, typeName)
	default:
		s.next--
		s.scanNames(typeName)
	}
}

func (s *declarationScanner) skipStatement() {
	for s.next < len(s.tokens) && !slices.Contains([]string{";", "{", "}", "for"}, s.peek().text) {
		s.next++
	}
}

// scanNames reads the names of one declaration, each with any initializer, up to the semicolon.
func (s *declarationScanner) scanNames(typeName string) {
	expectsName := true
	for depth := 0; s.next < len(s.tokens); s.next++ {
		t := s.peek()
		depth += t.nesting()
		switch {
		case t.text == ";" || depth < 0:
			return
		case expectsName && t.isName():
			s.declare(t, typeName)
			expectsName = false
		case depth == 0 && t.text == ",":
			expectsName = true
		}
	}
}

// declare adds a variable, a field or a typedef to the innermost block.
func (s *declarationScanner) declare(name token, typeName string) {
	symbol := Symbol{Name: name.text, Type: typeName, offset: name.offset}
	if len(s.blocks) > 0 {
		inner := s.blocks[len(s.blocks)-1]
		symbol.Kind = inner.members
		if inner.holdsLocals {
			symbol.scopeEnd = math.MaxInt
		}
	}
	if strings.HasPrefix(typeName, "typedef") {
		symbol.Kind = Type
	}
	s.symbols = append(s.symbols, symbol)
}

func (s *declarationScanner) scanFunction(name token, result string) {
	params, end := splitList(s.tokens, s.next)
	s.next = end + 1
	hasBody := s.peek().text == "{"
	s.symbols = append(s.symbols, Symbol{
		Name: name.text, Kind: Function, Type: result, Params: spellEach(params), offset: name.offset, isPrototype: !hasBody,
	})
	if !hasBody {
		return
	}

	s.scanStatement()
	for _, param := range params {
		if bracket := slices.IndexFunc(param, func(t token) bool { return t.text == "[" }); bracket >= 0 {
			param = param[:bracket]
		}
		if last := len(param) - 1; last > 0 && param[last].isName() {
			s.declare(param[last], spell(param[:last]))
		}
	}
}

// openRecord starts a struct, a union, an enum, or an interface block of GLSL. The members of the last two need no dot.
func (s *declarationScanner) openRecord(head []token) {
	has := func(word string) bool { return slices.ContainsFunc(head, func(t token) bool { return t.text == word }) }
	name := head[len(head)-1]
	if !slices.Contains(recordWords, name.text) {
		s.symbols = append(s.symbols, Symbol{Name: name.text, Kind: Type, Type: spell(head[:len(head)-1]), offset: name.offset})
	}

	record := braceBlock{firstSymbol: len(s.symbols), typeAfter: spell(head)}
	if has("struct") || has("union") {
		record.members = Field
	}
	s.blocks = append(s.blocks, record)
	s.next++
	if has("enum") {
		s.scanNames("enum")
	}
}

func (s *declarationScanner) closeBlock(offset int) {
	if len(s.blocks) == 0 {
		return
	}
	closed := s.blocks[len(s.blocks)-1]
	s.blocks = s.blocks[:len(s.blocks)-1]
	for i := closed.firstSymbol; i < len(s.symbols); i++ {
		s.symbols[i].scopeEnd = min(s.symbols[i].scopeEnd, offset)
	}
	if closed.typeAfter != "" {
		s.scanNames(closed.typeAfter)
	}
}
