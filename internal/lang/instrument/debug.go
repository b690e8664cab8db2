package instrument

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// debugging is what all modes of the debugger share. It ends endless loops, prints nothing, lets a part of a launch run by itself,
// and notes which work-item writes each pixel.
var debugging = check{
	prepare: prepareDebugging,
	replace: replaceForDebugging,
	access: func(_ *rewriter, a *access) string {
		if a.kind != writes || a.space != clc.Global {
			return ""
		}
		return fmt.Sprintf("_ks_wrote_bytes(_ks, %s, (ulong)(%s), %d);", a.region, a.address, a.count*a.element.Bytes)
	},
	runtime: `
#define _KS_WORDS(header, at) ((__global uint *)(header) + (header)->at)

_KS_INLINE void _ks_start_debugging(_ks_state *_ks, __global ulong *buffer) {
    __global _ks_header *header = (__global _ks_header *)buffer;
    _ks_debug_state start = {header, get_global_id(1) * header->width + get_global_id(0), 0, 0, header->round_limit, header->group_round_limit};
    start.live = !_KS_RECORDING || get_global_id(0) == header->traced_x && get_global_id(1) == header->traced_y;
    _ks->debug = start;
}

_KS_INLINE size_t _ks_get_global_offset(_ks_state *_ks, uint d) { return 0; }
_KS_INLINE size_t _ks_get_global_size(_ks_state *_ks, uint d) { return d == 0 ? _ks->debug.header->width : d == 1 ? _ks->debug.header->height : 1; }
_KS_INLINE size_t _ks_get_num_groups(_ks_state *_ks, uint d) { return _ks_get_global_size(_ks, d) / get_local_size(d); }
_KS_INLINE size_t _ks_get_group_id(_ks_state *_ks, uint d) { return get_global_id(d) / get_local_size(d); }

` + loopLimitRuntime + `
_KS_INLINE void _ks_mark(_ks_state *_ks, uint mark) {
    __global _ks_header *header = _ks->debug.header;
    if (_KS_RECORDING && _ks->debug.live && !_KS_WORDS(header, marks_at)[mark]) _KS_WORDS(header, marks_at)[mark] = header->steps;
}

_KS_INLINE void _ks_wrote_pixel(_ks_state *_ks, uint object, ulong pixel) {
    __global _ks_header *header = _ks->debug.header;
    if (object != header->output || pixel - header->first_pixel >= header->pixels || _ks->debug.cut) return;
    atomic_max(_KS_WORDS(header, writers_at) + (pixel - header->first_pixel), _ks->debug.item + 1);
    _ks_mark(_ks, _KS_PIXEL_MARK);
}

_KS_INLINE void _ks_wrote_bytes(_ks_state *_ks, _ks_region r, ulong address, uint bytes) {
    if (r.object != _ks->debug.header->output) return;
    ulong offset = address - r.base;
    uint pixel_bytes = _ks->debug.header->pixel_bytes;
    _Pragma("nounroll") for (ulong pixel = offset / pixel_bytes; pixel * pixel_bytes < offset + bytes; pixel++) _ks_wrote_pixel(_ks, r.object, pixel);
}

_KS_INLINE bool _ks_is_outside(float4 at, int4 size) { return any(at.xyz < 0.0f || at.xyz >= convert_float3(size.xyz)); }
`,
}

// debugState holds what the debugger's modes add to the state of a Rewrite.
type debugState struct {
	info      *DebugInfo
	kernel    *clc.Node
	reached   map[*clc.Node]bool // the functions that the kernel reaches
	steps     map[*clc.Node]int  // the step of each statement, of each function's entry, and of the later parts of each loop's header
	loops     map[*clc.Node]int
	storage   map[*clc.Node]int  // the objects that hold the kernel's pointers themselves, as opposed to what they point to
	outOfLine map[*clc.Node]bool // from outOfLineFunctions
	counters  int                // the length of each work-item's array of counts
	// markStep returns the expression that runs at a step, and markRound the statement that starts a round. Either may be nil.
	markStep  func(step int) string
	markRound func(loop int, counter string) string
}

func prepareDebugging(w *rewriter) {
	w.table.Debug = &DebugInfo{Variables: map[int]Variable{}}
	w.debug = debugState{
		info: w.table.Debug, kernel: w.Tree.KernelNamed(w.options.Kernel),
		reached: map[*clc.Node]bool{}, steps: map[*clc.Node]int{}, loops: map[*clc.Node]int{}, storage: map[*clc.Node]int{},
	}
	for _, f := range clc.Reachable(w.debug.kernel) {
		w.debug.reached[f] = true
	}
	w.debug.outOfLine = w.outOfLineFunctions()
	for n := range w.debuggedCode() {
		if n.Kind == clc.GotoStmt && labelOf(w.Tree, n).Begin < n.Begin {
			w.wrap(n, func(text string) string { return fmt.Sprintf("{ if (%s) %s }", w.mayLoop(n.Function(), "true"), text) })
		}
	}
}

// debugDeclarations returns the OpenCL C that the common runtime of a debugger's build needs before it.
func (w *rewriter) debugDeclarations() string {
	text := debugTypes + fmt.Sprintf("enum { _KS_FAULT_MARK = %d, _KS_PIXEL_MARK = %d };\n", faultMark, pixelMark)
	if value := w.debug.info.Value; value != nil {
		text += "#define _KS_VALUE " + StoredType(value).Name + "\n"
	}
	return text
}

func replaceForDebugging(w *rewriter, n *clc.Node) (string, bool) {
	switch {
	case n.IsLoop():
		return w.boundedLoop(n), true
	case n.Kind != clc.CallExpr || n.Decl != nil:
		return "", false
	case n.Name == "printf":
		var statements []string
		for _, arg := range n.Children[1:] {
			statements = append(statements, "(void)("+w.Text(arg)+");")
		}
		return block(append(statements, "0;")...), true
	case imageFunction.MatchString(n.Name):
		return w.debuggedImageCall(n)
	}
	return replaceGroupQuery(w, n)
}

// debuggedImageCall rewrites a read or a write of an image. It leaves out an access outside the image that no sampler covers.
func (w *rewriter) debuggedImageCall(n *clc.Node) (string, bool) {
	call, ok := w.takeImageCall(n)
	if !ok {
		return "", false
	}
	original := callText(n.Name, call.args...) + ";"
	inside := "!_ks_is_outside(_ks_at, _ks_size)"
	recorded := ""
	if w.options.Mode == Record {
		recorded = w.recordImageCall(n, call)
	}

	if strings.HasPrefix(n.Name, "write") {
		const noteWriter = "_ks_wrote_pixel(_ks, _ks_r.object, (ulong)_ks_at.y * _ks_size.x + (ulong)_ks_at.x);"
		return block(call.setup, recorded, when(inside, noteWriter+original), "(void)0;"), true
	}
	if call.sampler != "" {
		inside = ""
	}
	return block(call.setup, recorded, defineZero(n.Type, "_ks_v", ""), when(inside, "_ks_v = "+original), "_ks_v;"), true
}

// debuggedCode yields the nodes of the functions that the kernel reaches.
func (w *rewriter) debuggedCode() iter.Seq[*clc.Node] {
	return func(yield func(*clc.Node) bool) {
		for n := range w.code() {
			if w.debug.reached[n.Function()] && !yield(n) {
				return
			}
		}
	}
}

// debuggedFunctions lists the functions that the kernel reaches, with callers before the functions that they call.
func (w *rewriter) debuggedFunctions() []*clc.Node {
	functions := clc.Reachable(w.debug.kernel)
	slices.Reverse(functions)
	return functions
}
