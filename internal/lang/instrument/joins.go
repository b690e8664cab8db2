package instrument

import "example.com/kernelscope/internal/lang/clc"

// PoCL runs a work-group as loops over its work-items, from one barrier to the next. If a barrier may be skipped, PoCL 3 makes
// wrong loops when two branches after that barrier lead straight to a place that the skipping path leads to as well, and the
// kernel hangs or crashes. Every guard is such a branch, and so could break a kernel that works without it. A statement that
// the optimiser cannot remove makes the branches join first.
//
// PoCL also takes a branch that comes directly after a barrier to go the same way in all work-items. The optimiser makes such a
// branch when it moves a guard's test out of a loop. The same statement keeps the branch apart from the barrier.

// joinStatement is such a statement. It makes no instruction.
const joinStatement = `__asm__ volatile("");`

// markJoins puts joinStatement after each barrier, and at each way out of the blocks that hold one.
func (w *rewriter) markJoins() {
	for n := range w.code() {
		switch {
		case w.barriers[n.Function()] == nil || n.Parent.Kind == clc.StmtExpr:
		case w.barriers[n] == n && n.Decl == nil && n.Type.Name == "void":
			w.wrap(n, func(text string) string { return block(text+";", joinStatement, "(void)0;") })
		case n.Is(clc.ReturnStmt, clc.GotoStmt), n.Is(clc.BreakStmt, clc.ContinueStmt) && w.barriers[n.JumpScope()] != nil:
			w.wrap(n, func(text string) string { return "{ " + joinStatement + text + " }" })
		case n.Kind == clc.CompoundStmt && w.barriers[n] != nil && len(n.Children) > 0:
			w.wrap(n.Children[len(n.Children)-1], func(text string) string { return text + joinStatement })
		}
	}
}
