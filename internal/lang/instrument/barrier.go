package instrument

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// barrierCheck finds a barrier that only some work-items of a group reach, and stops the group before it gets there.
//
// Wherever the path to a barrier depends on a value that may differ between work-items, the group first votes on that value. All
// work-items reach each vote, because they have agreed at every vote before it. If they disagree, all of them return together.
// A return, break, continue or goto that would skip a barrier waits for the end of its statement, and is voted on there.
var barrierCheck = check{
	prepare: addVotes,
	replace: replaceBarrier,
	runtime: `
// Reports whether all work-items of the group have the same value. If not, it counts those that were heading for the barrier.
_KS_INLINE bool _ks_agree(_ks_state *_ks, uint site, ulong path, long value, bool heading_there) {
    volatile __global long *ballot = (volatile __global long *)_ks->group_cells;
    barrier(CLK_GLOBAL_MEM_FENCE); _KS_JOIN
    if (_ks_local_index() == 0) {
        ballot[0] = value;
        ballot[1] = true;
    }
    barrier(CLK_GLOBAL_MEM_FENCE); _KS_JOIN
    if (value != ballot[0]) ballot[1] = false;
    barrier(CLK_GLOBAL_MEM_FENCE); _KS_JOIN
    _ks->stopped = !ballot[1];
    if (_ks->stopped && heading_there) _ks_hit(_ks, site, path, _KS_NULL, 0, 0, 0, 0);
    _KS_JOIN
    return !_ks->stopped;
}
`,
}

var divergentBarrier = newRule("divergent barrier", Barrier,
	"every work-item of a group must reach each barrier, so put the condition around the work and not around the barrier",
	func(h Hit) string {
		return "has a barrier that only some work-items of a group reach, because they take different paths at " + h.Site.Related.Place()
	})

// groupFunctions lists the built-in functions that all work-items of a group must call together.
var groupFunctions = []string{"barrier", "work_group_barrier", "wait_group_events", "async_work_group_copy", "async_work_group_strided_copy"}

func replaceBarrier(w *rewriter, n *clc.Node) (string, bool) {
	if text, waits := w.jumps[n]; waits {
		if n.Kind == clc.ReturnStmt && len(n.Children) > 0 {
			text = "_ks_result = " + w.returnedValue(n.Children[0]) + "; " + text
		}
		return "{ " + text + " }", true
	}
	if n.Kind != clc.CallExpr || n.Decl != nil {
		return "", false
	}

	// The real barrier always fences both kinds of memory, because the shadow of local memory is global.
	const both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
	count := func(fences string) string {
		return fmt.Sprintf("_ks_count_barrier(_ks, %d, %s); barrier(%s);", w.site(n, tooManyBarriers), fences, both)
	}
	switch n.Name {
	case "barrier", "work_group_barrier":
		return block(count(w.Text(n.Children[0]))), true
	case "wait_group_events":
		return block(w.Inner(n)+";", count(both)), true
	}
	return "", false
}

// barrierVoter adds the votes to a program.
type barrierVoter struct {
	*rewriter
	barrierIn map[*clc.Node]*clc.Node // from findBarriers
	varying   *uniformityAnalysis
	stops     map[*clc.Node]bool // the functions that may return early because a vote has failed
}

// findBarriers maps each node that holds a barrier to its first barrier, or to its first call of a function with a barrier.
func findBarriers(tree *clc.Tree) map[*clc.Node]*clc.Node {
	barrierIn := map[*clc.Node]*clc.Node{}
	for _, f := range clc.Reachable(tree.Functions()...) {
		for n := range f.Walk() {
			if n.Kind == clc.CallExpr && (barrierIn[n.Decl] != nil || n.Decl == nil && slices.Contains(groupFunctions, n.Name)) {
				for holder := n; holder != nil && barrierIn[holder] == nil; holder = holder.Parent {
					barrierIn[holder] = n
				}
			}
		}
	}
	return barrierIn
}

func addVotes(w *rewriter) {
	v := barrierVoter{rewriter: w, barrierIn: w.barriers, stops: map[*clc.Node]bool{}}
	if len(v.barrierIn) == 0 {
		return
	}

	v.varying = findVarying(w, v.barrierIn)
	for _, f := range clc.Reachable(w.Tree.Functions()...) {
		if v.barrierIn[f] != nil {
			v.visit(f.Body())
			v.stops[f] = v.stops[f] || w.functions[f].votes
		}
	}
}

// visit adds the votes within a node that holds a barrier.
func (v *barrierVoter) visit(n *clc.Node) {
	if condition := conditionOf(n); condition != nil && v.varying.differs(condition) {
		v.voteOnCondition(n, condition)
	}
	if n.Kind == clc.CallExpr && v.stops[n.Decl] {
		v.stopAfter(n)
	}
	for _, child := range n.Children {
		for child.Is(clc.CaseStmt, clc.DefaultStmt, clc.LabelStmt) && v.barrierIn[child] == nil {
			child = child.Children[len(child.Children)-1]
		}
		if v.barrierIn[child] != nil {
			v.visit(child)
		} else if strings.HasSuffix(string(child.Kind), "Stmt") {
			v.voteOnJumps(child)
		}
	}
}

// conditionOf returns the expression that decides which parts of a node run, or nil.
func conditionOf(n *clc.Node) *clc.Node {
	switch {
	case n.Is(clc.ForStmt, clc.DoStmt) && n.Children[1].Kind != clc.Absent:
		return n.Children[1]
	case n.Is(clc.IfStmt, clc.WhileStmt, clc.SwitchStmt):
		return n.Children[0]
	case (n.Kind == clc.ConditionalOperator || n.Op == "&&" || n.Op == "||") && n.Children[0].Type.Kind != clc.Vector:
		return n.Children[0]
	}
	return nil
}

// vote returns a statement that compares a value within the group, and leaves the function if the work-items disagree.
// headingThere is true in the work-items that would reach the barrier.
func (v *barrierVoter) vote(barrier, branch *clc.Node, value, headingThere string) string {
	site := v.site(barrier, divergentBarrier)
	v.table.Sites[site].Related = v.Tree.Position(branch.At)
	v.functions[branch.Function()].votes = true
	return fmt.Sprintf("if (!_ks_agree(_ks, %d, _ks_path, %s, %s)) %s", site, value, headingThere, v.leave(branch.Function()))
}

// leave returns a statement that returns from a function, with _ks_result if it has a result.
func (v *barrierVoter) leave(f *clc.Node) string {
	if f.Type.Name == "void" {
		return "return;"
	}
	declaration := defineZero(f.Type, "_ks_result", "")
	if collected := v.functions[f]; !slices.Contains(collected.temporaries, declaration) {
		collected.temporaries = append(collected.temporaries, declaration)
	}
	return "return _ks_result;"
}

func (v *barrierVoter) voteOnCondition(n, condition *clc.Node) {
	controlled := func(child *clc.Node) bool { return v.barrierIn[child] != nil && (child != condition || n.IsLoop()) }
	at := slices.IndexFunc(n.Children, controlled)
	if at < 0 {
		return
	}
	headingThere := "_ks_c"
	switch {
	case n.Kind == clc.SwitchStmt:
		headingThere = "true"
	case n.Op == "||" || at == 2 && !n.IsLoop():
		headingThere = "!_ks_c"
	}
	vote := v.vote(v.barrierIn[n.Children[at]], condition, "_ks_c", headingThere)
	v.wrap(condition, func(text string) string {
		if n.Kind == clc.SwitchStmt {
			return block(define(condition.Type, "_ks_c", text), vote, "_ks_c;")
		}
		return block("int _ks_c = !!("+text+");", vote, "_ks_c;")
	})
}

// stopAfter makes a function return after a call in which the group may have been stopped.
func (v *barrierVoter) stopAfter(call *clc.Node) {
	f := call.Function()
	v.stops[f] = true
	stop := "if (_ks->stopped) " + v.leave(f)
	v.wrap(call, func(text string) string {
		if call.Type.Name == "void" {
			return block(text+";", stop, "(void)0;")
		}
		return block(define(call.Type, "_ks_v", text), stop, "_ks_v;")
	})
}

// voteOnJumps handles a statement that has no barrier itself. The jumps out of it that may skip a barrier are put off until its end.
func (v *barrierVoter) voteOnJumps(statement *clc.Node) {
	var jumps []*clc.Node
	var barrier *clc.Node
	needsVote := false
	for jump := range statement.Walk() {
		if skipped := v.skippedBarrier(jump, statement); skipped != nil {
			jumps = append(jumps, jump)
			barrier = skipped
			needsVote = needsVote || v.varying.controls(statement, jump)
		}
	}
	if !needsVote {
		return
	}

	choice := v.temporary(statement, "int %s = 0")
	label := choice + "_join"
	headingThere := "!" + choice
	if slices.ContainsFunc(jumps, func(jump *clc.Node) bool { return !v.sameTarget(jump, jumps[0]) }) {
		headingThere = "true" // Every work-item may have jumped, and some to a place before the barrier.
	}
	after := fmt.Sprintf(" %s: %s", label, v.vote(barrier, jumps[0], choice, headingThere))
	for i, jump := range jumps {
		// All returns lead to the same place, so work-items may differ in which of them they take.
		number := 1 + slices.IndexFunc(jumps, func(other *clc.Node) bool { return v.sameTarget(jump, other) })
		v.jumps[jump] = fmt.Sprintf("%s = %d; goto %s;", choice, number, label)
		text := v.Tree.TextOf(jump)
		if jump.Kind == clc.ReturnStmt {
			text = v.leave(jump.Function())
		}
		if number == i+1 {
			after += fmt.Sprintf(" if (%s == %d) { %[1]s = 0; %[3]s }", choice, number, text)
		}
	}
	v.wrap(statement, func(text string) string {
		if statement.Parent.Kind == clc.CompoundStmt { // A brace would come between a loop and its #pragma unroll.
			return text + after
		}
		return "{ " + text + after + " }"
	})
}

func (v *barrierVoter) sameTarget(a, b *clc.Node) bool {
	return a.Kind == b.Kind && (a.Kind != clc.GotoStmt || v.Tree.TextOf(a) == v.Tree.TextOf(b))
}

// skippedBarrier returns the next barrier that a work-item would miss by taking a jump out of a statement, or nil.
func (v *barrierVoter) skippedBarrier(jump, statement *clc.Node) *clc.Node {
	scope := jump.JumpScope()
	if scope == nil || v.barrierIn[scope] == nil {
		return nil
	}
	if jump.Kind == clc.GotoStmt {
		return v.barrierSkippedByGoto(jump)
	}

	// Look at what follows each enclosing node, from the inside out. A loop may also start again.
	for inner := statement; inner != scope; inner = inner.Parent {
		outer := inner.Parent
		if outer.Kind == clc.CompoundStmt {
			for _, later := range outer.Children[slices.Index(outer.Children, inner):] {
				if later != inner && v.barrierIn[later] != nil {
					return v.barrierIn[later]
				}
			}
		}
		if outer.IsLoop() && v.barrierIn[outer] != nil && (outer != scope || jump.Kind == clc.BreakStmt) {
			return v.barrierIn[outer]
		}
	}
	return nil
}

// barrierSkippedByGoto returns a barrier that lies between a goto and its label, or nil.
func (v *barrierVoter) barrierSkippedByGoto(jump *clc.Node) *clc.Node {
	labelAt := labelOf(v.Tree, jump).At
	for n := range jump.Function().Walk() {
		if v.barrierIn[n] == n && n.At > min(jump.At, labelAt) && n.At < max(jump.At, labelAt) {
			return n
		}
	}
	return nil
}

// labelOf returns the label that a goto leads to, or the goto itself if there is none.
func labelOf(tree *clc.Tree, jump *clc.Node) *clc.Node {
	name := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(tree.TextOf(jump), "goto"), ";"))
	for n := range jump.Function().Walk() {
		if n.Kind == clc.LabelStmt && n.Name == name {
			return n
		}
	}
	return jump
}
