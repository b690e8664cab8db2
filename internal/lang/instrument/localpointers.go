package instrument

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// Clang takes a kernel's local array for a global variable. If a static function always gets the same such array, the optimiser
// puts the array's address into the function itself. PoCL then moves the array, and corrects its address only in the kernel. The
// function's pointer then lies outside the bounds that came with it, so a correct access would be a finding.

// keepLocalPointersAsArguments makes each static function that takes a pointer to local memory an ordinary function, about whose
// arguments the optimiser assumes nothing.
func (w *rewriter) keepLocalPointersAsArguments() {
	pointsToLocal := func(param *clc.Node) bool {
		return param.Type.Kind == clc.Pointer && param.Type.Elem.Space == clc.Local
	}
	for _, decl := range w.Tree.Decls {
		if decl.Kind == clc.FunctionDecl && slices.ContainsFunc(decl.Params(), pointsToLocal) {
			specifiers := w.Tree.Text[decl.Begin:decl.At]
			external := withExternalLinkage(specifiers, len(specifiers))
			w.wrap(decl, func(text string) string { return strings.Replace(text, specifiers, external, 1) })
		}
	}
}
