package instrument

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
)

// GroupCountWords is the size of what a work-group has for each step: the sum of its work-items' counts, and then their maximum.
const GroupCountWords = 2

// counting counts the steps. Each work-item counts in private memory, and adds its counts to its group's when the kernel ends. Its
// own total is stored as the value of a probe.
var counting = check{
	prepare: func(w *rewriter) {
		d := &w.debug
		d.info.Value = dataType(clc.Number("uint", 1))
		d.markStep = func(step int) string {
			if d.info.Functions[d.info.Steps[step].Function].Generated {
				return "(void)0"
			}
			return fmt.Sprintf("(void)(_ks->debug.counts[%d] += _ks->debug.live)", step)
		}
		w.findSteps()
		d.counters = len(d.info.Steps)
	},
	replace: func(w *rewriter, n *clc.Node) (string, bool) {
		if n.Kind != clc.ReturnStmt || n.Function() != w.debug.kernel {
			return "", false
		}
		text := "{ "
		for _, value := range n.Children {
			text += w.Text(value) + "; "
		}
		return text + "goto _ks_end; }", true
	},
	epilogue: func(w *rewriter, function *clc.Node) string {
		if function != w.debug.kernel {
			return ""
		}
		return " _ks_end: _KS_JOIN _ks_add_counts(_ks); "
	},
	runtime: probeRuntime + `
_KS_INLINE void _ks_add_counts(_ks_state *_ks) {
    __global _ks_header *header = _ks->debug.header;
    uint columns = (header->width + header->group_width - 1) / header->group_width;
    ulong group = (ulong)((uint)get_global_id(1) / header->group_height) * columns + (uint)get_global_id(0) / header->group_width;
    __global uint *counts = _KS_WORDS(header, groups_at) + 2 * _KS_COUNTERS * group;

    uint total = 0;
    _Pragma("nounroll") for (uint step = 0; step < _KS_COUNTERS; step++) {
        uint count = _ks->debug.counts[step];
        total = add_sat(total, count);
        if (count && atomic_add(counts + 2 * step, count) > UINT_MAX - count) atomic_or(&header->cut_short, 4u);
        if (count > counts[2 * step + 1]) atomic_max(counts + 2 * step + 1, count);
    }
    _ks->debug.live = true;
    _ks_probe(_ks, total);
}
`,
}
