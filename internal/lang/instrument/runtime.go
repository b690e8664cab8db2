package instrument

import (
	"fmt"
	"strings"
)

// runtime returns the OpenCL C that comes before the rewritten program.
func (w *rewriter) runtime() string {
	var text strings.Builder
	known := 0
	for _, k := range w.table.Kernels {
		if w.searches {
			known = max(known, len(k.Arguments)+len(k.Locals), 1)
		}
	}
	macros := []struct {
		name  string
		value int
	}{
		{"CHECKING", flag(w.options.Mode.checks())}, {"DEBUGGING", flag(w.options.Mode.debugs())}, {"RECORDING", flag(w.options.Mode == Record)},
		{"COUNTERS", w.debug.counters}, {"KNOWN", known}, {"NULL", NullObject}, {"UNKNOWN", UnknownObject},
		{"DEPTH_AT", depthAt}, {"OBJECTS_AT", objectsAt}, {"OBJECT_WORDS", objectWords}, {"SITES_AT", w.table.sitesAt()}, {"SITE_WORDS", siteWords},
		{"SITES", len(w.table.Sites)}, {"MARKS_AT", w.table.marksAt()}, {"READS", int(reads)}, {"WRITES", int(writes)}, {"ATOMIC", int(atomic)},
	}
	for _, macro := range macros {
		fmt.Fprintf(&text, "#define _KS_%s %du\n", macro.name, macro.value)
	}
	if w.options.Atomics64 && w.options.Mode == Check {
		text.WriteString("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#define _KS_ATOMICS64\n")
	}

	text.WriteString("#define _KS_JOIN ")
	if w.options.ForPoCL {
		text.WriteString(joinStatement)
	}

	if w.options.Mode.debugs() {
		text.WriteString(w.debugDeclarations())
	}
	text.WriteString(commonRuntime)
	for _, c := range w.checks {
		text.WriteString(c.runtime)
	}
	return text.String()
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// commonRuntime holds the regions, a work-item's state, and the writing of the report. report.go has the report's layout.
const commonRuntime = `
#define _KS_INLINE static inline __attribute__((always_inline))
enum { _KS_OTHER, _KS_GLOBAL, _KS_LOCAL };

// The number of the chain of calls that has led here. In a function that is called, a parameter hides this constant.
enum { _ks_path };

typedef struct {
    ulong base, size;
    uint object;
#if _KS_CHECKING
    // The shadow of the object has an entry for each granule of 1 << shift bytes. It is null if the object has none.
    uint shift;
    __global ulong *cells; // two for each granule of global or local memory
    uint *bits;  // one for each granule of private memory
    uint map, pixel_bytes; // the cell at which the map of written pixels starts, or 0
#endif
} _ks_region;

typedef struct {
    __global uint *report;
    _ks_region returned; // of the pointer that a function has just returned
#if _KS_KNOWN
    _ks_region known[_KS_KNOWN];
    int spaces[_KS_KNOWN];
    int count;
#endif
#if _KS_CHECKING
    __global ulong *cells, *group_cells;
    uint item;     // the work-item's global ID, counted along the rows
    uint first_in_group; // the number of work-items in the work-groups before its own
    uint local_epoch, global_epoch; // how many barriers have fenced each kind of memory
    bool stopped;  // the work-group has diverged at a barrier
    bool muted;    // the work-item is running a shader for another pixel of its quad
#endif
#if _KS_DEBUGGING
    _ks_debug_state debug;
#endif
} _ks_state;

_KS_INLINE _ks_region _ks_object(ulong base, ulong size, uint object) {
    _ks_region r = {base, size, object};
    return r;
}

#if _KS_CHECKING

#define _KS_START _ks_start(_ks, _ks_report, _ks_cells)

_KS_INLINE uint _ks_local_index(void) { return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); }
_KS_INLINE uint _ks_group_size(void) { return get_local_size(2) * get_local_size(1) * get_local_size(0); }

// A launch may be split into batches with offsets. These functions answer for the whole launch.
_KS_INLINE size_t _ks_get_global_offset(_ks_state *_ks, uint d) { return 0; }
_KS_INLINE size_t _ks_get_global_size(_ks_state *_ks, uint d) { return d < 2 ? _ks->report[d] : d == 2 ? _ks->report[_KS_DEPTH_AT] : 1; }
_KS_INLINE size_t _ks_get_num_groups(_ks_state *_ks, uint d) { return _ks_get_global_size(_ks, d) / get_local_size(d); }
_KS_INLINE size_t _ks_get_group_id(_ks_state *_ks, uint d) { return (uint)get_global_id(d) / (uint)get_local_size(d); }

_KS_INLINE void _ks_start(_ks_state *_ks, __global uint *report, __global ulong *cells) {
    _ks->muted = false;
    _ks->report = report;
    _ks->cells = cells;
    ulong group_in_batch = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    _ks->group_cells = cells + 2 * (report[2] + report[3] * group_in_batch);
    uint columns = report[0] / (uint)get_local_size(0);
    uint rows = report[1] / (uint)get_local_size(1);
    uint group_row = (uint)_ks_get_group_id(_ks, 2) * rows + (uint)_ks_get_group_id(_ks, 1);
    _ks->first_in_group = (group_row * columns + (uint)_ks_get_group_id(_ks, 0)) * _ks_group_size();
    _ks->item = (get_global_id(2) * report[1] + get_global_id(1)) * report[0] + get_global_id(0);
    _ks->local_epoch = 0;
    _ks->global_epoch = 0;
    _ks->stopped = false;
#if _KS_KNOWN
    _ks->count = 0;
#endif
}

// Counts a hit. The record keeps the details of the lowest work-item's first hit.
static __attribute__((noinline)) void _ks_record(volatile __global uint *report, uint item, uint site, ulong path, uint object,
                                                 ulong a, ulong b, ulong c, ulong d) {
    volatile __global uint *record = report + _KS_SITES_AT + site * _KS_SITE_WORDS;
    if (record[0] < INT_MAX) atomic_inc(record);
    atomic_or(report + _KS_MARKS_AT + item / 32, 1u << item % 32);
    if (~item <= record[1] || ~item <= atomic_max(record + 1, ~item)) return;
    record[2] = object;
    volatile __global ulong *details = (volatile __global ulong *)(record + 4);
    details[0] = path;
    details[1] = a;
    details[2] = b;
    details[3] = c;
    details[4] = d;
}

_KS_INLINE void _ks_hit(_ks_state *_ks, uint site, ulong path, uint object, ulong a, ulong b, ulong c, ulong d) {
    if (!_ks->muted) _ks_record(_ks->report, _ks->item, site, path, object, a, b, c, d);
}

// Notes that a site was reached, without counting or details. Unlike a hit, this is cheap if all work-items do it.
_KS_INLINE void _ks_note(__global uint *report, uint site) {
    volatile __global uint *record = report + _KS_SITES_AT + site * _KS_SITE_WORDS;
    if (!*record) *record = 1;
}

#else

#if _KS_DEBUGGING
#define _KS_START _ks->report = _ks_report; _ks_start_debugging(_ks, _ks_cells); _KS_FORGET
#else
#define _KS_START _ks->report = _ks_report; _KS_FORGET
#endif

#if _KS_RECORDING
_KS_INLINE void _ks_record_fault(_ks_state *_ks, uint site, ulong2 details);
#endif

// Work-items overwrite each other's records, which keeps atomics out of the kernel. One store writes a whole record.
_KS_INLINE void _ks_hit(_ks_state *_ks, uint site, ulong path, uint object, ulong a, ulong b, ulong c, ulong d) {
    ulong2 details = (ulong2)(a, b << 20 | (object + 1));
    ((__global ulong2 *)_ks->report)[site] = details;
#if _KS_RECORDING
    _ks_record_fault(_ks, site, details);
#endif
}

#endif

_KS_INLINE _ks_region _ks_open(_ks_state *_ks, ulong base, ulong size, uint object, int space) {
    _ks_region r = _ks_object(base, size, object);
#if _KS_CHECKING
    __global uint *settings = _ks->report + _KS_OBJECTS_AT + object * _KS_OBJECT_WORDS;
    r.shift = settings[1];
    r.map = settings[3];
    r.pixel_bytes = settings[4];
    if (settings[0]) r.cells = (space == _KS_LOCAL ? _ks->group_cells : _ks->cells) + 2 * (ulong)settings[0];
#endif
#if _KS_KNOWN
    _ks->known[_ks->count] = r;
    _ks->spaces[_ks->count] = space;
    _ks->count++;
#endif
    return r;
}

#if _KS_KNOWN

#define _KS_FORGET _ks->count = 0
#define _KS_RESOLVE(r, address, space) if (r.object == _KS_UNKNOWN) r = _ks_find(_ks, address, space)

// Returns the region that holds an address, or an empty region.
_KS_INLINE _ks_region _ks_find(_ks_state *_ks, ulong address, int space) {
    _ks_region found = _ks_object(0, 0, _KS_UNKNOWN);
#pragma unroll
    for (int i = 0; i < _KS_KNOWN; i++)
        if (i < _ks->count && _ks->spaces[i] == space && address - _ks->known[i].base < _ks->known[i].size) found = _ks->known[i];
    return found;
}

#else

#define _KS_FORGET
#define _KS_RESOLVE(r, address, space)

#endif
`
