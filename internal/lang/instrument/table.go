package instrument

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// Table is what the host must know to launch a rewritten program and to read its report. It is plain data.
type Table struct {
	Mode    Mode
	Kernels map[string]Kernel
	Sites   []Site
	Objects []Object
	// Callers lists the calls of each function, by a key that is in Site.FunctionKey and Call.CallerKey.
	Callers map[string][]Call
	// Debug is nil except in a mode of the debugger.
	Debug *DebugInfo
	// FromShader means that the program is the translation of a shader, and is to be shown as the GLSL.
	FromShader bool
}

// The first two objects stand for no memory.
const (
	NullObject = iota
	UnknownObject
)

func newTable(mode Mode) *Table {
	return &Table{Mode: mode, Kernels: map[string]Kernel{}, Callers: map[string][]Call{}, Objects: []Object{{Param: -1}, {Param: -1}}}
}

// Kernel describes a rewritten kernel. After its own parameters it takes the report; then, except in Guard mode, a buffer of
// shadow cells or the debugger's buffer; and then a ulong for each of Arguments.
type Kernel struct {
	Position clc.Position
	// Arguments lists the objects that are the kernel's parameters. The ulong of a pointer is its size in bytes, that of a
	// sampler is its SamplerFlags, and that of an image is its ImageKind.
	Arguments []int
	// Locals lists the objects that the kernel declares in local memory.
	Locals []int
	// HasRepeatable means that some of its guards belong to repeatable accesses. IndexParams has a bit for each parameter whose
	// value those accesses depend on.
	HasRepeatable bool
	IndexParams   uint64
	// Votes means that each work-group needs a shadow cell to compare conditions in.
	Votes bool

	NotChecked []Note
	Advice     []Note
}

// Note is a remark on a place in the source.
type Note struct {
	Position clc.Position
	Text     string
}

// Object is a kernel's parameter, or a variable.
type Object struct {
	Name  string
	Param int // the index of the parameter, or -1
	Space clc.Space
	// Bytes is the size of a variable. Element is the size of one element.
	Bytes, Element int
	// IsScalar marks a variable that is not an array.
	IsScalar bool
}

// Site is a place in the program where one rule may be broken.
type Site struct {
	Rule        string
	Position    clc.Position
	FunctionKey string
	// Name is what the rule's message is about, such as an array or a function.
	Name string
	// Repeatable marks the guard of an access that depends on no data.
	Repeatable bool
	// Related is a second place that the message names.
	Related clc.Position
}

// Call is one call of a function. The call paths through it have the numbers from Offset to Offset + Paths - 1.
type Call struct {
	Caller, CallerKey string
	Callee            string
	Position          clc.Position
	Offset, Paths     uint64
	// Generated marks the call of a per-pixel function by its kernel, which the user has not written.
	Generated bool
}

// Kind is a sort of mistake. The values appear in JSON.
type Kind string

// The kinds.
const (
	WriteOutside  Kind = "overrun"
	ReadOutside   Kind = "overread"
	Misaligned    Kind = "misaligned"
	Race          Kind = "race"
	Barrier       Kind = "barrier"
	Uninitialized Kind = "uninitialized"
	NaN           Kind = "nan"
	Arithmetic    Kind = "arithmetic"
	Sampler       Kind = "sampler"
	// Advice and NotChecked are not mistakes.
	Advice     Kind = "advice"
	NotChecked Kind = "not checked"
	// evidence is the kind of a site that only qualifies another site.
	evidence Kind = ""
)

// rule is one way in which a site can go wrong.
type rule struct {
	name string
	kind Kind
	cure string
	// describe says what has happened, as a phrase of which the kernel is the subject.
	describe func(Hit) string
}

var rules = map[string]*rule{}

func newRule(name string, kind Kind, cure string, describe func(Hit) string) *rule {
	rules[name] = &rule{name, kind, cure, describe}
	return rules[name]
}

// site adds a site at a node, and returns its number.
func (w *rewriter) site(n *clc.Node, r *rule) int {
	f := n.Function()
	site := Site{Rule: r.name, Position: w.Tree.Position(n.At), FunctionKey: w.functionKey(f)}
	if dependsOn := w.accessInputs(n); dependsOn&data == 0 {
		site.Repeatable = true
		w.functions[f].repeatable = true
		w.functions[f].indexInputs |= dependsOn
	}
	w.table.Sites = append(w.table.Sites, site)
	return len(w.table.Sites) - 1
}

// namedSite is like site, and sets the site's Name.
func (w *rewriter) namedSite(n *clc.Node, r *rule, name string) int {
	site := w.site(n, r)
	if w.table.FromShader && n.Kind == clc.CallExpr {
		name = glslFunction(name)
	}
	w.table.Sites[site].Name = name
	return site
}

// excerpt returns a node's text on one short line.
func (w *rewriter) excerpt(n *clc.Node) string {
	const maxLength = 60
	text := source.WithoutPrefixes(w.Tree.TextOf(n))
	if len(text) > maxLength {
		text = strings.ToValidUTF8(text[:maxLength], "") + "..."
	}
	return strings.Join(strings.Fields(text), " ")
}

// callsTo returns the calls of a path, the innermost first.
func (t *Table) callsTo(functionKey string, path uint64) (calls []Call) {
	for found := true; found && len(calls) <= len(t.Callers); {
		found = false
		for _, call := range t.Callers[functionKey] {
			if !found && path >= call.Offset && path-call.Offset < call.Paths {
				calls = append(calls, call)
				functionKey = call.CallerKey
				path -= call.Offset
				found = true
			}
		}
	}
	return slices.DeleteFunc(calls, func(call Call) bool { return call.Generated })
}
