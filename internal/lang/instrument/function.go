package instrument

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// calledPrefix names the copy of a kernel that other kernels call.
const calledPrefix = "_ks_called_"

// function rewrites a function's definition or prototype. A kernel that is also called gets a second copy as a plain function.
func (w *rewriter) function(n *clc.Node) (string, bool) {
	definition := w.definitionOf(n)
	if definition == nil {
		return "", false
	}
	var body string
	if n == definition {
		body = w.body(n)
	}

	if !definition.Kernel {
		head := w.head(n, w.helperParams(n))
		if w.options.Mode != Guard && w.barriers[definition] != nil {
			head = withExternalLinkage(head, n.At-n.Begin)
		}
		if w.debug.outOfLine[n] {
			head += " __attribute__((noinline)) "
		}
		return head + opening(body, ""), true
	}
	text := w.head(n, w.kernelParams(n)) + opening(body, w.kernelPrologue(n))
	if len(w.table.Callers[n.Name]) == 0 {
		return text, true
	}
	if len(w.functions[definition].locals) > 0 {
		w.refusal = fmt.Sprintf("%s: the kernel %s declares local memory, and is called as a function", w.Tree.Position(n.At).Place(), n.Name)
	}
	separator := ""
	if n != definition {
		separator = ";"
	}
	return fmt.Sprintf("void %s%s(%s)%s%s %s", calledPrefix, n.Name, w.helperParams(n), opening(body, ""), separator, text), true
}

// body returns the text of a function's body after its opening brace.
func (w *rewriter) body(function *clc.Node) string {
	if w.options.Mode.debugs() && !w.debug.reached[function] {
		return "}"
	}
	prologue := ""
	epilogue := ""
	for _, c := range w.checks {
		if c.prologue != nil {
			prologue += c.prologue(w, function)
		}
		if c.epilogue != nil {
			epilogue += c.epilogue(w, function)
		}
	}
	statements := w.Splice(function.Body().Begin+1, function.End-1, w.Edits(function.Body().Children...))
	return strings.Join(w.functions[function].temporaries, " ") + prologue + statements + epilogue + "}"
}

// opening puts the brace and a prologue before the rest of a body. A prototype has neither.
func opening(body, prologue string) string {
	if body == "" {
		return ""
	}
	return "{ " + prologue + body
}

// definitionOf returns the definition of the function that a node declares, or nil if the program has none.
func (w *rewriter) definitionOf(n *clc.Node) *clc.Node {
	if n.Body() != nil {
		return n
	}
	sameType := func(a, b *clc.Node) bool { return a.Type.String() == b.Type.String() }
	for f := range w.functions {
		if f.Name == n.Name && slices.EqualFunc(f.Params(), n.Params(), sameType) {
			return f
		}
	}
	return nil
}

// head returns a function's text up to its body, with other parameters.
func (w *rewriter) head(n *clc.Node, params string) string {
	begin, end := w.Tree.Parens(n.At)
	headEnd := n.End
	if n.Body() != nil {
		headEnd = n.Body().Begin
	}
	return w.Tree.Text[n.Begin:begin] + params + w.Tree.Text[end:headEnd]
}

// ownParams returns a function's parameters as they are written, with more text after each.
func (w *rewriter) ownParams(n *clc.Node, after func(param *clc.Node) string) string {
	if len(n.Params()) == 0 {
		return ""
	}
	var edits []source.Edit
	for _, param := range n.Params() {
		edits = append(edits, source.Edit{Begin: param.Begin, End: param.End, Text: w.Text(param)})
		end := w.Tree.NextSeparator(param.End)
		edits = append(edits, source.Insertion(end, after(param)+" "))
	}
	begin, end := w.Tree.Parens(n.At)
	return w.Splice(begin, end, edits) + ", "
}

// helperParams returns the parameters of a function that is not launched: each of its own with its region, and the state.
func (w *rewriter) helperParams(n *clc.Node) string {
	params := w.ownParams(n, func(param *clc.Node) string {
		if !w.hasRegion(param.Type) {
			return ""
		}
		return ", _ks_region " + regionVariable(param)
	})
	if w.options.Mode == Guard {
		return params + "_ks_state *_ks"
	}
	return params + "_ks_state *_ks, ulong _ks_path"
}

// kernelParams returns a kernel's own parameters, which keep their positions, and then those that Kernel describes.
func (w *rewriter) kernelParams(n *clc.Node) string {
	params := w.ownParams(n, func(*clc.Node) string { return "" }) + "__global uint *restrict _ks_report"
	if w.options.Mode != Guard {
		params += ", __global ulong *_ks_cells"
	}
	for i, param := range n.Params() {
		if w.hasRegion(param.Type) {
			params += fmt.Sprint(", ulong _ks_size", i)
		}
	}
	return params
}

func (w *rewriter) kernelPrologue(n *clc.Node) string {
	if n.Body() == nil {
		return ""
	}
	text := "_ks_state _ks_own; _ks_state *_ks = &_ks_own; _KS_START;"
	for i, param := range n.Params() {
		if !w.hasRegion(param.Type) {
			continue
		}
		value := w.openRegion("", "0", fmt.Sprint("_ks_size", i), param)
		if param.Type.Kind == clc.Pointer {
			value = w.openRegion(param.Type.Elem.Space, param.Name, fmt.Sprint("_ks_size", i), param)
		}
		text += fmt.Sprintf(" _ks_region %s = %s;", regionVariable(param), value)
	}
	return text
}

// call rewrites a call of one of the program's functions.
func (w *rewriter) call(n *clc.Node) string {
	var args []string
	for i, arg := range n.Children {
		if i >= len(n.Decl.Params()) || !w.hasRegion(n.Decl.Params()[i].Type) {
			args = append(args, w.Text(arg))
			continue
		}
		region := w.regionOf(arg)
		args = append(args, w.Text(arg), region) // Clang evaluates arguments from left to right, so the region is up to date.
	}
	args = append(args, "_ks")
	if w.options.Mode != Guard {
		args = append(args, fmt.Sprintf("_ks_path + %dul", w.offsets[n]))
	}

	name := n.Name
	if n.Decl.Kernel {
		name = calledPrefix + name
	}
	text := callText(name, args...)
	if variable := w.captures[n]; variable != "" {
		return block(define(n.Type, "_ks_v", text), variable+" = _ks->returned; _ks_v;")
	}
	return text
}

// numberCallPaths gives each chain of calls that leads to a function a number. OpenCL C has no recursion, so a function's
// number is its caller's number plus an offset that belongs to the call. Table.callsTo turns a number back into calls.
func (w *rewriter) numberCallPaths() {
	paths := w.paths
	for _, f := range w.Tree.Functions() {
		if f.Kernel {
			paths[f] = 1
		}
	}
	for _, caller := range slices.Backward(clc.Reachable(w.Tree.Functions()...)) {
		for n := range caller.Walk() {
			if n.Kind != clc.CallExpr || n.Decl == nil {
				continue
			}
			w.offsets[n] = paths[n.Decl]
			paths[n.Decl] += paths[caller]
			key := w.functionKey(n.Decl)
			call := Call{Caller: w.Tree.UsersName(caller), CallerKey: w.functionKey(caller), Offset: w.offsets[n], Paths: paths[caller]}
			call.Callee = n.Name
			call.Generated = caller.Kernel && strings.HasPrefix(n.Name, source.FunctionPrefix)
			if w.options.Mode.checks() {
				call.Position = w.Tree.Position(n.At)
			}
			w.table.Callers[key] = append(w.table.Callers[key], call)
		}
	}
}

// functionKey identifies a function in Table.Callers. Functions other than kernels may share a name, if they are overloaded.
func (w *rewriter) functionKey(f *clc.Node) string {
	if f.Kernel {
		return f.Name
	}
	return fmt.Sprint(f.Name, " ", f.At)
}

// listKernels gathers, for each kernel, what has been collected about the functions that it reaches.
func (w *rewriter) listKernels() {
	for _, f := range w.Tree.Functions() {
		if !f.Kernel {
			continue
		}
		k := Kernel{Position: w.Tree.Position(f.At), Locals: w.functions[f].locals}
		for _, param := range f.Params() {
			if w.hasRegion(param.Type) {
				k.Arguments = append(k.Arguments, w.objectOf(param))
			}
		}
		for _, reached := range clc.Reachable(f) {
			collected := w.functions[reached]
			k.NotChecked = append(k.NotChecked, collected.notChecked...)
			k.Advice = append(k.Advice, collected.advice...)
			k.HasRepeatable = k.HasRepeatable || collected.repeatable
			k.IndexParams |= uint64(collected.indexInputs)
			k.Votes = k.Votes || collected.votes
		}
		w.table.Kernels[f.Name] = k
	}
}

var (
	attributeList = regexp.MustCompile(`__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)`)
	purity        = regexp.MustCompile(`\b(?:__)?(?:const|pure)(?:__)?(\s*[,)])`)
)

// withoutPurity removes the attributes const and pure. A rewritten function reads and writes the work-item's state, so the compiler
// must not drop or merge its calls.
func withoutPurity(program string) string {
	return attributeList.ReplaceAllStringFunc(program, func(list string) string { return purity.ReplaceAllString(list, "$1") })
}
