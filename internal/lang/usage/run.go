package usage

import (
	"example.com/kernelscope/internal/lang/clc"
)

// maxHelperNodes limits the work in helpers, which would otherwise grow exponentially with the depth of calls. Past
// the limit a helper counts as an unknown function.
const maxHelperNodes = 1 << 18

// Of returns the facts about each parameter of a function. It needs nothing of the tree but the function's nodes, so
// the tree may have errors elsewhere.
func Of(_ *clc.Tree, function *clc.Node) []Facts {
	r := &symbolicRun{
		symbolTable: symbolTable{shared: map[symbolKey]*symbol{}},
		variables:   map[*clc.Node]symbolicValue{},
		assigned:    map[*clc.Node]constantRange{},
		stepping:    map[*clc.Node]inductionVariable{},
		loops:       map[*clc.Node]*loopSummary{},
		calling:     map[*clc.Node]bool{function: true},
		numbers:     map[string]*numberUse{},
		flow:        pathConditions{certain: true},
		atWrites:    allSides,
	}
	var params []*parameterUse
	for _, decl := range function.Params() {
		p := &parameterUse{decl: decl}
		params = append(params, p)
		r.variables[decl] = r.initialValue(p)
	}
	if body := function.Body(); body != nil {
		r.execute(body)
	}

	facts := make([]Facts, len(params))
	for i, p := range params {
		facts[i] = r.describe(p)
	}
	return facts
}

// symbolicRun is one symbolic run through a kernel. It takes both ways at each branch, and goes through each loop once.
type symbolicRun struct {
	symbolTable
	flow      pathConditions
	jumps     int // how many returns and jumps have been met
	variables map[*clc.Node]symbolicValue
	changes   []overwrittenValue              // the assignments since the outermost open branch, so that they can be undone
	branches  int                             // how many branches are open
	assigned  map[*clc.Node]constantRange     // the range of all that each variable has been given
	stepping  map[*clc.Node]inductionVariable // the variables that an open loop advances by a step that is not a constant
	loops     map[*clc.Node]*loopSummary

	calling     map[*clc.Node]bool // the functions that are being followed
	result      symbolicValue      // what the innermost of them has returned so far
	switchEntry pathConditions     // the flow at the start of the innermost switch
	helperNodes int

	numbers          map[string]*numberUse // by the name of the argument or field
	sides            []sideBound           // the meaning of each bit of a sideBoundSet
	atWrites         sideBoundSet          // the sides that the place is within at every write
	writes           bool
	testsRow         bool
	asksChannelTypes bool
}

// parameterUse collects the uses of a pointer, an image or a struct.
type parameterUse struct {
	decl          *clc.Node
	accesses      []access
	read, written bool
	indexed       bool // a pointer to structs is moved past the first

	askedForType     bool
	floats, integers bool // the kinds of call that read or write the image
}

// isStruct reports whether the parameter is a struct, or points to constant structs. Its fields count as arguments.
func (p *parameterUse) isStruct() bool {
	if p == nil {
		return false
	}
	t := p.decl.Type
	return t.Kind == clc.Struct || t.Kind == clc.Pointer && t.Elem.Kind == clc.Struct && (t.Elem.Const || t.Elem.Space == clc.Constant)
}

func (r *symbolicRun) initialValue(p *parameterUse) symbolicValue {
	t := p.decl.Type
	switch {
	case t.IsNumber():
		return r.argumentValue(p.decl.Name, t)
	case t.IsSampler():
		return r.unknownValue(0)
	}
	return symbolicValue{target: p, parts: []polynomial{nil}, path: p.decl.Name}
}

func (r *symbolicRun) argumentValue(name string, t *clc.Type) symbolicValue {
	if t.IsInteger() && t.Len == 1 && CountsChannels(name) {
		return number(constant(4))
	}
	var v symbolicValue
	for part := range min(t.Len, maxParts) {
		v.parts = append(v.parts, r.sharedSymbol(symbol{kind: argument, name: name, part: part}))
	}
	return v
}

func (r *symbolicRun) describe(p *parameterUse) (f Facts) {
	t := p.decl.Type
	switch {
	case t.IsNumber():
		return r.describeNumber(p.decl.Name)
	case p.isStruct():
		f.OnlyRead = t.Kind == clc.Pointer
		f.OneStruct = t.Kind == clc.Pointer && !p.indexed && !p.written
		f.FieldFacts = r.describeFields(p.decl.Name)
	case t.Kind == clc.Pointer:
		r.describePointer(&f, elementOf(t.Elem), p.accesses)
		f.OnlyRead = p.read && !p.written
		f.OnlyWritten = p.written && !p.read
		f.Unguarded = !r.testsRow
	case t.IsImage():
		f.AsksChannelType = p.askedForType || r.asksChannelTypes && p.floats && p.integers
		f.UsedAsFloats = p.floats
	}
	return f
}

func elementOf(t *clc.Type) pointeeType {
	e := pointeeType{bytes: max(t.Bytes, 1)}
	if t.IsNumber() {
		e.scalar = t.Scalar().Name
		e.scalarBytes = t.Scalar().Bytes
	}
	return e
}
