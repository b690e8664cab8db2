package signature

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// The hooks in a Kernel.FusableProgram. Whoever builds that program defines them first.
const (
	// KernelParamsHook follows the parameters of each kernel, and HelperParamsHook those of each other function that takes
	// an image. ArgsHook follows the arguments of each call of such a function.
	KernelParamsHook = "KERNELSCOPE_KERNEL_PARAMS"
	HelperParamsHook = "KERNELSCOPE_HELPER_PARAMS"
	ArgsHook         = "KERNELSCOPE_ARGS"
	// StartHook, followed by a kernel's name, is the first statement of that kernel. Without it the kernel is left out.
	StartHook = "KERNELSCOPE_START_"
	// ReadHook is called on the result of each read_imagef, and WriteHook in place of write_imagef. Both get ArgsHook.
	ReadHook  = "kernelscope_after_read"
	WriteHook = "kernelscope_write"
)

// Unbounded is the Function.Operations of a function whose cost cannot be counted. Many of them can be added up.
const Unbounded = math.MaxInt32 / 64

// addFusablePrograms sets the FusableProgram of each kernel that has @fuses.
func addFusablePrograms(tree *clc.Tree, kernels []Kernel) {
	if tree.Failed || !slices.ContainsFunc(kernels, func(k Kernel) bool { return k.Notes.Has("fuses") }) {
		return
	}
	program := withHooks(tree)
	for i, k := range kernels {
		if k.Notes.Has("fuses") && !slices.ContainsFunc(k.Params, func(p Param) bool { return p.Buffered }) {
			kernels[i].FusableProgram = program
		}
	}
}

func withHooks(tree *clc.Tree) string {
	edits := map[*clc.Node]func(string) string{}
	for _, decl := range tree.Decls {
		if decl.Kind == clc.FunctionDecl {
			hookDeclaration(decl, edits)
		}
		for n := range decl.Walk() {
			if n.Kind == clc.CallExpr {
				hookCall(n, edits)
			}
		}
	}
	rewriter := clc.Rewriter{Tree: tree, Wrappers: edits}
	return rewriter.Program()
}

func hookDeclaration(function *clc.Node, edits map[*clc.Node]func(string) string) {
	params := function.Params()
	paramsHook := HelperParamsHook
	if function.Kernel {
		paramsHook = KernelParamsHook
	}
	if takesImage(function) || function.Kernel && len(params) > 0 {
		edits[params[len(params)-1]] = func(text string) string { return text + " " + paramsHook }
	}
	if function.Kernel && function.Body() != nil {
		start := StartHook + function.Name
		edits[function.Body()] = func(text string) string { return "{ " + start + text[1:] }
		edits[function] = func(text string) string { return fmt.Sprintf("\n#ifdef %s\n%s\n#endif\n", start, text) }
	}
}

func hookCall(call *clc.Node, edits map[*clc.Node]func(string) string) {
	withArgs := func(text string) string { return strings.TrimSuffix(text, ")") + " " + ArgsHook + ")" }
	switch {
	case call.Decl != nil && takesImage(call.Decl):
		edits[call] = withArgs
	case call.Name == "read_imagef":
		edits[call] = func(text string) string { return withArgs(ReadHook + "(" + text + ")") }
	case call.Name == "write_imagef":
		edits[call] = func(text string) string { return withArgs(strings.Replace(text, call.Name, WriteHook, 1)) }
	}
}

func takesImage(function *clc.Node) bool {
	return slices.ContainsFunc(function.Params(), func(param *clc.Node) bool { return paramOfType(param.Type).Type.Image() })
}

// countOperations returns the Function.Operations of a function. known holds the counts so far.
func countOperations(function *clc.Node, known map[*clc.Node]int) (count int) {
	if earlier, counted := known[function]; counted {
		return earlier
	}
	known[function] = Unbounded // This is the count of a recursive call.
	for n := range function.Walk() {
		dereferences := n.Op == "->" || n.Kind == clc.UnaryOperator && n.Op == "*"
		passesPointer := n.Kind == clc.CallExpr && slices.ContainsFunc(n.Children, func(arg *clc.Node) bool { return arg.Type.Kind == clc.Pointer })
		switch {
		case dereferences || passesPointer || n.Is(clc.ForStmt, clc.WhileStmt, clc.DoStmt, clc.GotoStmt, clc.ArraySubscriptExpr, clc.AsmStmt):
			return Unbounded
		case n.Kind == clc.CallExpr && n.Decl != nil:
			count = min(count+countOperations(n.Decl, known), Unbounded)
		case n.Is(clc.CallExpr, clc.BinaryOperator, clc.CompoundAssignOperator, clc.ConditionalOperator):
			count = min(count+1, Unbounded)
		}
	}
	known[function] = count
	return count
}
