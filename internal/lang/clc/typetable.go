package clc

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// typeTable reads the names of types as clang prints them, such as "const __global float4 *__private". Clang's JSON gives
// a type in no other form.
type typeTable struct {
	pointerBytes int
	typedefs     map[string]*Type
	records      map[string]*Record // by tag, or for a struct without a tag by clang's description of its place
	parsed       map[string]*Type   // a cache, which is cleared when a name changes its meaning

	lastUnnamed    *Record // the last struct that had no tag
	lastUnnamedEnd int     // where its definition ends
	scopeIsShared  bool    // typedefs and records still belong to the enclosing scope
}

func newTypeTable(pointerBytes int) *typeTable {
	return &typeTable{pointerBytes: pointerBytes, typedefs: map[string]*Type{}, records: map[string]*Record{}, parsed: map[string]*Type{}}
}

// enterScope starts a block. The function that it returns forgets the names that the block has declared.
func (table *typeTable) enterScope() (leave func()) {
	outer := *table
	table.scopeIsShared = true
	return func() {
		if !table.scopeIsShared {
			clear(table.parsed)
		}
		*table = outer
	}
}

// beforeDeclaring must be called before a name is added.
func (table *typeTable) beforeDeclaring() {
	if table.scopeIsShared {
		table.typedefs = maps.Clone(table.typedefs)
		table.records = maps.Clone(table.records)
		table.scopeIsShared = false
	}
	clear(table.parsed)
}

func (table *typeTable) addTypedef(n *Node, align int, mayAlias bool) {
	table.beforeDeclaring()
	t := *n.Type
	// In "typedef struct {...} S", clang calls the struct "struct S".
	if record := table.lastUnnamed; t.Kind == Struct && record != nil && n.Begin < table.lastUnnamedEnd && record.name == "" {
		record.name = n.Name
		t = *record.asType()
	}
	if align > 0 {
		t.Align = align
	}
	if align > 0 || mayAlias {
		t.Alias = n.Name
	}
	n.Type = &t
	table.typedefs[n.Name] = &t
}

// declareRecord returns the struct or union that a declaration names, and makes it if it is new.
func (table *typeTable) declareRecord(keyword string, n *Node) *Record {
	table.beforeDeclaring()
	record := table.records[n.Name]
	if record == nil || record.Fields != nil && len(n.Children) > 0 {
		record = &Record{Union: keyword == "union"}
	}
	if n.Name == "" {
		table.lastUnnamed = record
		table.lastUnnamedEnd = n.End
		return record
	}
	record.name = keyword + " " + n.Name
	table.records[n.Name] = record
	return record
}

func (table *typeTable) parse(j jsonType) *Type {
	text := j.Written
	if strings.Contains(text, "typeof") && j.Desugared != "" {
		text = j.Desugared
	}
	if text == "" {
		return voidType
	}
	if table.parsed[text] == nil {
		inOrder := pointsToVector.ReplaceAllString(returnsVector.ReplaceAllString(text, "$1 $2"), "$1 $3 $2")
		p := typeParser{table: table, words: typeWord.FindAllString(inOrder, -1)}
		table.parsed[text] = p.declarator(p.base())
	}
	return table.parsed[text]
}

// returnsVector matches the type of a function that redeclares a built-in one. The width of its result comes last.
var returnsVector = regexp.MustCompile(`^([\w ]+) \([^*].*\) (__attribute__\(\(ext_vector_type\(\d+\)\)\))$`)

// pointsToVector matches the type of a built-in function's pointer to a vector. The width comes after the star.
var pointsToVector = regexp.MustCompile(`^([\w ]+)(\*[\w ]*?) ?(__attribute__\(\(ext_vector_type\(\d+\)\)\))$`)

// typeWord matches a struct without a tag, an attribute, a word, or one punctuation mark.
var typeWord = regexp.MustCompile(`(?:\w+::)*(?:\((?:unnamed|anonymous)[^)]*\)(?:::)?)+|__attribute__\(\(\w+(?:\([^()]*\))?\)\)|\w+|\S`)

type typeParser struct {
	table *typeTable
	words []string
}

func (p *typeParser) peek(ahead int) string {
	if ahead < len(p.words) {
		return p.words[ahead]
	}
	return ""
}

func (p *typeParser) next() string {
	word := p.peek(0)
	p.words = p.words[min(1, len(p.words)):]
	return word
}

// base reads the words up to the first star or bracket.
func (p *typeParser) base() *Type {
	var qualifiers, names []string
	width := 1
	for !slices.Contains([]string{"", "*", "(", "["}, p.peek(0)) {
		word := p.next()
		count, isVector := strings.CutPrefix(word, "__attribute__((ext_vector_type(")
		switch {
		case isVector:
			width, _ = strconv.Atoi(strings.TrimRight(count, ")"))
		case strings.HasPrefix(word, "__attribute__"):
		case isQualifier(word):
			qualifiers = append(qualifiers, word)
		default:
			names = append(names, word)
		}
	}

	t := p.table.named(names)
	if width > 1 && t.Kind == Scalar {
		t = Number(t.Name, width)
	}
	for _, word := range qualifiers {
		t = qualified(t, word)
	}
	return t
}

// named returns the type that words such as "unsigned int" or "struct S" stand for.
func (table *typeTable) named(words []string) *Type {
	if len(words) == 0 {
		return voidType
	}
	last := words[len(words)-1]
	switch {
	case words[0] == "enum":
		return Number("int", 1)
	case words[0] == "struct" || words[0] == "union":
		return table.recordType(last)
	case table.typedefs[last] != nil:
		if t := table.typedefs[last]; t.Kind == Struct && t.Bytes == 0 { // The struct was defined after its typedef.
			return t.Record.asType()
		}
		return table.typedefs[last]
	}

	name := map[string]string{"_Bool": "bool", "unsigned": "int", "_Float16": "half"}[last]
	if name == "" {
		name = last
	}
	if words[0] == "unsigned" {
		name = "u" + name
	}
	if scalarBytes[name] > 0 {
		return Number(name, 1)
	}
	return &Type{Name: name}
}

func (table *typeTable) recordType(tag string) *Type {
	if alias := table.typedefs[tag]; table.records[tag] == nil && alias != nil && alias.Kind == Struct {
		return alias.Record.asType()
	}
	if table.records[tag] == nil && table.lastUnnamed != nil {
		if !strings.HasSuffix(tag, ")") {
			return table.lastUnnamed.asType()
		}
		table.records[tag] = table.lastUnnamed
	}
	if table.records[tag] == nil {
		return &Type{}
	}
	return table.records[tag].asType()
}

// declarator applies the stars and brackets that follow a type. A function's type becomes the type that it returns.
func (p *typeParser) declarator(t *Type) *Type {
	for p.peek(0) == "*" {
		p.next()
		t = &Type{Kind: Pointer, Elem: t, Bytes: p.table.pointerBytes, Align: p.table.pointerBytes}
		for isQualifier(p.peek(0)) {
			t = qualified(t, p.next())
		}
	}

	// Clang prints an implied address space of an array as in "float (__private *)[4]", and even as in "float (__private[4]".
	if p.peek(0) == "(" && isQualifier(p.peek(1)) && (p.peek(2) == "*" || p.peek(2) == "[") {
		p.next()
		t = qualified(t, p.next())
		if p.peek(0) == "*" {
			p.words = append([]string{"("}, p.words...)
		}
	}
	if p.peek(0) != "(" || p.peek(1) != "*" {
		return p.arrays(t)
	}

	// In "float (*)[4]", the brackets apply before the star in parentheses.
	end := slices.Index(p.words, ")")
	if end < 0 {
		return t
	}
	inner := typeParser{table: p.table, words: p.words[1:end]}
	p.words = p.words[end+1:]
	return inner.declarator(p.arrays(t))
}

func (p *typeParser) arrays(t *Type) *Type {
	if p.peek(0) != "[" {
		return t
	}
	p.next()
	length := 0
	for word := p.next(); word != "]" && word != ""; word = p.next() {
		length, _ = strconv.Atoi(word)
	}
	element := p.arrays(t)
	array := *element
	array.Kind = Array
	array.Name = ""
	array.Record = nil
	array.Elem = element
	array.Len = length
	array.Bytes = length * element.Bytes
	return &array
}

func isQualifier(word string) bool {
	switch word {
	case "const", "volatile", "restrict", "__restrict", "__private", "__local", "__global", "__constant", "__generic",
		"__read_only", "__write_only", "__read_write":
		return true
	}
	return false
}

// qualified returns a copy of a type with one more qualifier.
func qualified(t *Type, word string) *Type {
	q := *t
	switch name := strings.TrimPrefix(word, "__"); name {
	case "const":
		q.Const = true
	case "volatile":
		q.Volatile = true
	case "private", "local", "global", "constant":
		q.Space = Space(name)
	case "read_only", "write_only", "read_write":
		q.Access = name
	}
	if q.Kind == Array {
		q.Elem = qualified(q.Elem, word)
	}
	return &q
}
