package translate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// function translates one function of a stage.
type function struct {
	*stage
	id     spirv.ID // zero for a kernel
	name   string
	result *spirv.Type
	// arrayResult is the parameter through which the function returns an array, or nil.
	arrayResult *variable
	parameters  []parameter
	needs       []*variable // the global variables that it takes after its own parameters
	body        []*statement

	written     map[*variable]bool
	hasEffects  bool // a call does more than return a value
	hasBarrier  bool // a call may wait for other invocations
	mayDiscard  bool // a call may end the invocation
	derivatives int  // how often a call takes a derivative at most, if it takes none in a loop

	definitions map[spirv.ID]spirv.Instruction
	locals      map[spirv.ID]*variable
	pictures    map[spirv.ID]pictureHandle // those that are parameters
	valueTable
	controlFlow
}

// parameter is a parameter in C, which gets the argument with an index, or one part of it if that is a picture.
type parameter struct {
	*variable
	argument int
	part     pictureHandlePart
}

func (s *stage) newFunction(name string, result *spirv.Type) *function {
	return &function{
		stage: s, name: name, result: result, written: map[*variable]bool{},
		definitions: map[spirv.ID]spirv.Instruction{}, locals: map[spirv.ID]*variable{}, pictures: map[spirv.ID]pictureHandle{},
		valueTable: valueTable{known: map[spirv.ID]expression{}, remaining: map[spirv.ID]int{}},
	}
}

// functionFor returns the translation of a function. given holds the pictures among the arguments, by index. A function is
// translated once for each combination of their kinds, because C's type for an image says how it is accessed.
func (s *stage) functionFor(id spirv.ID, given map[int]pictureHandle) *function {
	key := fmt.Sprint(id)
	for _, i := range slices.Sorted(maps.Keys(given)) {
		key += fmt.Sprint(" ", i, given[i].kind)
	}
	if known := s.translated[key]; known != nil {
		return known
	}
	if slices.Contains(s.calling, id) || len(s.calling) > maxNesting {
		s.refuse("a function calls itself, or calls nest more than %d deep", maxNesting)
	}
	header := s.Definition(id)
	s.require(header.Op == spirv.OpFunction)

	callersLine := s.line
	s.calling = append(s.calling, id)
	name := cmp.Or(s.Name(id, spirv.NoMember), "function")
	if id == s.Entry.Function && s.Text != nil && s.program.IsFragment() && s.program.Entry != "main" {
		name = "entry" // The form's own main calls the user's.
	}
	f := s.newFunction(s.topLevelName(s.prefix+plainName(name)), s.Type(header.Word(0)))
	f.id = id
	f.translate(given)
	s.calling = s.calling[:len(s.calling)-1]
	s.line = callersLine

	s.translated[key] = f
	s.functions = append(s.functions, f)
	return f
}

func (f *function) isEntry() bool { return f.id == f.Entry.Function }

func (f *function) translate(given map[int]pictureHandle) {
	code := f.Function(f.id)
	f.spend(len(code))
	formals := f.FormalParameters(f.id)
	for i, formal := range formals {
		f.addParameter(i, formal, given)
	}
	if f.result.Kind == spirv.Array {
		f.arrayResult = f.newVariable(variable{name: "result", t: f.result, scope: referenceParameter})
	}

	first := f.readBlocks(f.simplify(code[len(formals):]))
	if f.isEntry() {
		f.initializeGlobals()
	}
	f.region(first, 0)
	if last := len(f.body) - 1; last >= 0 && f.body[last].text == "return" && f.body[last].kind == otherStatement {
		f.body = f.body[:last]
	}
	f.findNeeds()
}

func (f *function) addParameter(index int, formal spirv.Instruction, given map[int]pictureHandle) {
	id := formal.Word(1)
	name := f.Name(id, spirv.NoMember)
	if argument, isPicture := given[index]; isPicture {
		f.pictures[id] = f.addPictureParameter(index, cmp.Or(name, "picture"), argument)
		return
	}

	t := f.Type(formal.Word(0))
	v := variable{name: name, t: t, scope: valueParameter, readOnly: true}
	if t.Kind == spirv.Pointer {
		v = variable{name: name, t: t.Elem, scope: referenceParameter}
	}
	switch {
	case t.Kind != spirv.Pointer:
	case f.byValue[id]:
		v.scope = valueParameter
	case t.Class == spirv.Workgroup:
		v.space = "local"
	case t.Class != spirv.Function && t.Class != spirv.Private:
		f.refuse("it passes a pointer to a buffer or to a uniform to the function %s", f.name)
	}

	made := f.newVariable(v)
	f.parameters = append(f.parameters, parameter{variable: made, argument: index})
	if t.Kind == spirv.Pointer {
		f.locals[id] = made
	} else {
		f.known[id] = made.value()
	}
}

// initializeGlobals starts the entry function with the initialisers of the global variables.
func (f *function) initializeGlobals() {
	for _, v := range f.Variables {
		class := spirv.StorageClass(v.Word(2))
		if v.Word(3) != 0 && f.Uses[v.Word(1)].Mentioned && (class == spirv.Private || class == spirv.Output) {
			f.store(f.placeOf(v.Word(1)), f.use(v.Word(3)))
		}
	}
}

// owns reports whether the function declares a variable in its body.
func (f *function) owns(v *variable) bool {
	return v.scope == temporary || v.scope == localVariable || v.scope == privateGlobal && f.isEntry()
}

// findNeeds lists the global variables that the body mentions, and drops the parts of pictures that it does not mention.
func (f *function) findNeeds() {
	mentioned := map[*variable]bool{}
	for text := range texts(f.body) {
		for v := range f.mentioned(text) {
			if !mentioned[v] && v.isGlobal() && !f.owns(v) {
				f.needs = append(f.needs, v)
			}
			mentioned[v] = true
		}
	}
	slices.SortFunc(f.needs, func(a, b *variable) int { return a.number - b.number })
	f.parameters = slices.DeleteFunc(f.parameters, func(p parameter) bool { return p.part != noPart && !mentioned[p.variable] })
}

// takesAddress reports whether the function has a variable as a pointer to the variable's memory.
func (f *function) takesAddress(v *variable) bool {
	if f.id == 0 || f.owns(v) || v.cType != "" || v.t.Kind == spirv.Array {
		return false
	}
	return v.scope == referenceParameter || v.isGlobal() && (f.written[v] || v.space == "local")
}

// discarded returns the variable that says whether the fragment has been discarded.
func (s *stage) discarded() *variable { return s.special(variable{name: "discarded", t: boolType}) }

func (f *function) discard() {
	f.store(f.wholePlace(f.discarded()), code("true"))
}

// leave returns from the function with no useful result.
func (f *function) leave() {
	if f.result.Kind == spirv.Void || f.arrayResult != nil {
		f.add(otherStatement, "return")
	} else {
		f.add(otherStatement, "return "+f.zero(f.result).text)
	}
}

// localName returns the name of a local variable, or "" if the compiler has made the variable up.
func (f *function) localName(id spirv.ID) string {
	name := f.Name(id, spirv.NoMember)
	if isArgumentCopy(name) || name == "indexable" {
		return ""
	}
	return name
}

// addLocal translates the declaration of a local variable.
func (f *function) addLocal(in spirv.Instruction) {
	id := in.Word(1)
	t := f.Type(in.Word(0)).Elem
	if t.IsOpaque() {
		return // pictureOf follows the picture that is stored in it.
	}
	f.locals[id] = f.newVariable(variable{name: f.localName(id), t: t, scope: localVariable})
	if in.Word(3) != 0 {
		f.store(f.placeOf(id), f.use(in.Word(3)))
	}
}
