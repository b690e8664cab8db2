package instrument

import (
	"regexp"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
)

// A GPU's compiler inlines every call, and NVIDIA's takes minutes over a large kernel once each statement of each copy is recorded
// or counted. So in a debugger's build of such a kernel, the functions with several copies stay calls. So does every function
// with a barrier, whose copies cost the most. The rest are left alone, since a call keeps the compiler from fusing arithmetic across
// it, which may change the last bit of a float.

// maxInlinedNodes is the size of a kernel's tree, with all calls inlined, from which it counts as large.
const maxInlinedNodes = 1500

var (
	inlineKeyword = regexp.MustCompile(`\b(__)?inline(__)?\b`)
	staticKeyword = regexp.MustCompile(`\bstatic\b`)
)

// withExternalLinkage removes static, and inline with it, from the head of a function whose name starts at an offset. PoCL
// miscompiles static functions with barriers that call each other, unless they have been inlined.
func withExternalLinkage(head string, nameAt int) string {
	specifiers := head[:nameAt]
	if !staticKeyword.MatchString(specifiers) {
		return head
	}
	return inlineKeyword.ReplaceAllString(staticKeyword.ReplaceAllString(specifiers, ""), "") + head[nameAt:]
}

// outOfLineFunctions returns the functions that the compiler is told not to inline.
func (w *rewriter) outOfLineFunctions() map[*clc.Node]bool {
	copies := map[*clc.Node]float64{w.debug.kernel: 1}
	nodes := 0.0
	for _, f := range w.debuggedFunctions() {
		for n := range f.Walk() {
			nodes += copies[f]
			if n.Kind == clc.CallExpr && n.Decl != nil {
				copies[n.Decl] += copies[f]
			}
		}
	}

	chosen := map[*clc.Node]bool{}
	for f, count := range copies {
		chosen[f] = (nodes > maxInlinedNodes && count > 1 || w.barriers[f] != nil) && w.canStayACall(f)
	}
	return chosen
}

// canStayACall reports false for a function that takes an image or a sampler, which some drivers cannot pass. It also does for one
// that is inline but not static, of which C makes no copy to call.
func (w *rewriter) canStayACall(f *clc.Node) bool {
	specifiers := w.Tree.Text[f.Begin:f.At]
	takesOpaque := slices.ContainsFunc(f.Params(), func(param *clc.Node) bool { return param.Type.Kind == clc.Opaque })
	return !takesOpaque && (!inlineKeyword.MatchString(specifiers) || staticKeyword.MatchString(specifiers))
}
