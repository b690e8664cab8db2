package instrument

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
)

// This file ends the loops of a debugger's build once a work-item has made too many rounds.

const loopLimitRuntime = `
_KS_INLINE void _ks_cut(_ks_state *_ks) {
    if (!_ks->debug.cut) atomic_or(&_ks->debug.header->cut_short, _KS_RECORDING && _ks->debug.live ? 3u : 1u);
    _ks->debug.cut = true;
    _ks->debug.live = false;
}

// These functions report whether a loop makes another round. A count wraps around, so the largest limit is no limit.
_KS_INLINE bool _ks_may_loop(_ks_state *_ks, bool wanted) {
    bool allowed = _ks->debug.rounds <= _ks->debug.round_limit;
    _ks->debug.rounds += allowed & wanted;
    if (wanted && !allowed) _ks_cut(_ks);
    return wanted & allowed;
}

// The rounds of loops with a barrier are counted apart, so that all work-items of a group leave such a loop together.
_KS_INLINE bool _ks_group_may_loop(_ks_state *_ks, bool wanted) {
    bool allowed = _ks->debug.group_rounds <= _ks->debug.group_round_limit;
    _ks->debug.group_rounds += allowed & wanted;
    _KS_JOIN
    if (wanted && !allowed) _ks_cut(_ks);
    _KS_JOIN
    return wanted & allowed;
}
`

// mayLoop returns a loop's condition with the limit on rounds. holder is the loop, or the function of a goto.
func (w *rewriter) mayLoop(holder *clc.Node, condition string) string {
	if w.barriers[holder] != nil {
		return "_ks_group_may_loop(_ks, !!(" + condition + "))"
	}
	return "_ks_may_loop(_ks, !!(" + condition + "))"
}

// boundedLoop rewrites a loop with the limit on rounds, and with the steps of its header. The start of a for loop is moved
// before the loop, so that statements can follow it.
func (w *rewriter) boundedLoop(loop *clc.Node) string {
	const noUnroll = `_Pragma("nounroll") `
	part := func(i int, absent string) string {
		if loop.Children[i].Kind == clc.Absent {
			return absent
		}
		return w.Text(loop.Children[i])
	}
	start := ""
	round := ""
	if w.debug.markRound != nil {
		counter := w.temporary(loop, "uint %s = 0")
		start = counter + " = 0; "
		round = w.debug.markRound(w.debug.loops[loop], counter)
	}
	first := w.stepAt(loop)
	again := w.stepAt(repeatedPart(loop))

	switch loop.Kind {
	case clc.WhileStmt:
		condition := w.mayLoop(loop, again+", "+part(0, ""))
		return fmt.Sprintf("{ %s%swhile (%s) { %s %s } }", start, noUnroll, condition, round, part(1, ""))
	case clc.DoStmt:
		body := part(0, "")
		return fmt.Sprintf("{ %s%sdo { %s; %s %s } while (%s); }", start, noUnroll, first, round, body, w.mayLoop(loop, again+", "+part(1, "")))
	}
	start += first + "; " + part(0, "") + ";"
	condition := w.mayLoop(loop, part(1, "true"))
	return fmt.Sprintf("{ %s %sfor (; %s; %s, %s) { %s %s } }", start, noUnroll, condition, again, part(2, "(void)0"), round, part(3, ""))
}

// repeatedPart returns the part of a loop's header that starts to run after each round.
func repeatedPart(loop *clc.Node) *clc.Node {
	if loop.Kind == clc.ForStmt {
		return loop.Children[2]
	}
	return conditionOf(loop)
}
