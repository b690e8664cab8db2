package instrument

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// raceCheck finds two work-items that use one place in global or local memory with nothing to order them.
//
// Two accesses are ordered only if one work-item makes both, or if they are in one work-group with a barrier between them that
// fences their kind of memory. The barriers that a work-item has passed are its epoch. Each granule of memory has a shadow cell
// of two ulongs, which every access updates atomically, so a race is found whichever access happens to come first.
//
//	first ulong   a work-item, its epoch and its site, and what has been done to the granule in that epoch and ever
//	second ulong  the last writer, its epoch and a hash of its value, since work-items may all write the same value
//
// The cell also knows whether local memory has been set, so the same code serves the check for uninitialised memory.
var raceCheck = check{
	prepare: noteUnknownOrdering,
	replace: replaceGroupQuery,
	access:  touchShadow,
	runtime: `
#define _KS_LAST_EPOCH 8191u
#define _KS_PACK(item, epoch, rest) ((ulong)(item) << 36 | (ulong)(epoch) << 23 | (rest))
#define _KS_ITEM(cell) (uint)((cell) >> 36)
#define _KS_EPOCH(cell) ((uint)((cell) >> 23) & _KS_LAST_EPOCH)
#define _KS_SITE(cell) ((uint)(cell) >> 10 & 8191u)

// The low three flags are the kinds of access in the cell's epoch, and the next three are the kinds of access ever.
#define _KS_EVER(kinds) ((kinds) << 3)
#define _KS_MANY_ITEMS 64u
#define _KS_MANY_GROUPS 128u
#define _KS_REPORTED 256u
#define _KS_SET 512u

// These are added to the kind of an access. An access that only looks conflicts only with a plain write. It leaves a trace
// only in an unused cell, as _KS_MANY_ITEMS without any other flag.
#define _KS_LOOKS 8u
#define _KS_IN_LOCAL 16u

// The work-item that makes an access. Cells number the work-items group by group, which makes the test for its group quick.
typedef struct { uint item, epoch, first_in_group, group_size, group_width, group_height; } _ks_actor;

_KS_INLINE _ks_actor _ks_acting(_ks_state *_ks, bool in_local) {
    uint epoch = in_local ? _ks->local_epoch : _ks->global_epoch;
    _ks_actor me = {_ks->first_in_group + _ks_local_index(), epoch, _ks->first_in_group, _ks_group_size(), get_local_size(0), get_local_size(1)};
    return me;
}

_KS_INLINE bool _ks_in_my_group(_ks_actor me, uint item) { return item - me.first_in_group < me.group_size; }

// Turns the number that a work-item has in cells into the number that it has in the report.
_KS_INLINE uint _ks_along_rows(_ks_actor me, uint item, uint width, uint height) {
    uint group = item / me.group_size, within = item % me.group_size;
    uint columns = width / me.group_width, rows = height / me.group_height, area = me.group_width * me.group_height;
    uint z = group / columns / rows * (me.group_size / area) + within / area;
    uint y = group / columns % rows * me.group_height + within % area / me.group_width;
    return (z * height + y) * width + group % columns * me.group_width + within % me.group_width;
}

_KS_INLINE uint _ks_hash(const void *value, uint bytes) {
    typedef uint __attribute__((may_alias, aligned(1))) word;
    uint hash = 0;
    for (uint i = 0; i < bytes / 4; i++) hash = rotate((hash ^ ((const word *)value)[i]) * 0x9e3779b1u, 15u);
    for (uint i = bytes & ~3u; i < bytes; i++) hash = rotate((hash ^ ((const uchar *)value)[i]) * 0x9e3779b1u, 15u);
    return hash * 0x85ebca6bu >> 10;
}

#ifdef _KS_ATOMICS64

// Returns the kinds of access that conflict with an access. Two plain writes are compared by value instead.
_KS_INLINE uint _ks_conflicts(uint kind) {
    return kind & _KS_LOOKS ? _KS_WRITES : (_KS_READS | _KS_WRITES | _KS_ATOMIC) & ~kind;
}

// Enters an access in a cell. It returns the cell as it was, and sets raced to the kinds of access that this one races with.
_KS_INLINE ulong _ks_enter(volatile __global ulong *cell, _ks_actor me, uint site, uint kind, bool differs, uint *raced) {
    uint mine = kind & (_KS_READS | _KS_WRITES | _KS_ATOMIC);
    for (ulong seen = *cell;;) {
        bool my_group = _ks_in_my_group(me, _KS_ITEM(seen));
        ulong old = kind & _KS_IN_LOCAL && !my_group ? 0 : seen; // An earlier batch of work-groups has used the cell.
        bool only_looked = (old & 1023) == _KS_MANY_ITEMS;
        uint flags = only_looked ? 0 : old & 1023;
        bool groups = flags && (!my_group || flags & _KS_MANY_GROUPS);
        bool same_epoch = flags && _KS_EPOCH(old) == me.epoch && me.epoch < _KS_LAST_EPOCH;
        bool items = same_epoch && (_KS_ITEM(old) != me.item || flags & _KS_MANY_ITEMS);
        uint unordered = groups ? flags >> 3 & 7 : items ? flags & 7 : 0;
        *raced = flags & _KS_REPORTED ? 0 : (unordered & _ks_conflicts(kind)) | (differs ? _KS_WRITES : 0);
        if (only_looked && mine == _KS_WRITES && (!my_group || (_KS_EPOCH(old) == me.epoch && _KS_ITEM(old) != me.item))) *raced = _KS_READS;

        // The cell keeps the work-item and site of the strongest access that a later access could race with.
        uint rivals = groups ? flags >> 3 & 7 : same_epoch ? flags & 7 : 0;
        bool keeps = rivals && (mine == _KS_READS || rivals & _KS_WRITES);
        ulong next = keeps ? old & ~1023ul : _KS_PACK(me.item, me.epoch, (site < 8192 ? site : 8191) << 10);
        next |= (flags & ~(same_epoch || groups ? 0 : 7 | _KS_MANY_ITEMS)) | mine | _KS_EVER(mine) | (kind & _KS_SET);
        next |= (items ? _KS_MANY_ITEMS : 0) | (groups ? _KS_MANY_GROUPS : 0);
        if (kind & _KS_LOOKS) next = old ? old : next | _KS_MANY_ITEMS;
        if (*raced) next |= _KS_REPORTED;

        if (next == seen) return old;
        ulong found = atom_cmpxchg(cell, seen, next);
        if (found == seen) return old;
        seen = found;
    }
}

// Enters an access of some granules in their cells, and reports any race. It returns how many of them had never been set.
// A copy of it at each access runs faster on a GPU, but makes the build of a large program several times as slow.
#if defined(KERNELSCOPE_CPU) || _KS_SITES > 128
__attribute__((noinline))
#endif
static uint _ks_touch_cells(__global uint *report, uint item, uint epoch, uint first_in_group, uint group_size, uint group_width, uint group_height,
                            uint site, ulong path, uint object, __global ulong *cells, uint shift, ulong offset, uint bytes, uint kind, uint hash) {
    _ks_actor me = {item, epoch, first_in_group, group_size, group_width, group_height};
    uint unset = 0;
    for (ulong at = offset; at < offset + bytes; at += 1u << shift) {
        volatile __global ulong *cell = cells + 2 * (at >> shift);
        ulong writer = 0;
        bool differs = false;
        if (kind & _KS_WRITES) {
            writer = atom_xchg(cell + 1, _KS_PACK(me.item, me.epoch, 1u << 22 | hash));
            bool ordered = _ks_in_my_group(me, _KS_ITEM(writer))
                ? _KS_ITEM(writer) == me.item || _KS_EPOCH(writer) != me.epoch || me.epoch == _KS_LAST_EPOCH
                : kind & _KS_IN_LOCAL;
            differs = writer && !ordered && (writer & 0x3fffff) != hash;
        }

        uint raced;
        ulong old = _ks_enter(cell, me, site, kind, differs, &raced);
        unset += !(old & _KS_SET);
        if (!raced) continue;

        // The race is recorded at the weaker of the two accesses, or else at the later site, so that their order does not matter.
        uint mine = kind & _KS_LOOKS ? _KS_READS : kind & 7;
        uint theirs = raced & _KS_WRITES ? _KS_WRITES : raced & _KS_ATOMIC ? _KS_ATOMIC : _KS_READS;
        uint my_item = _ks_along_rows(me, me.item, report[0], report[1]);
        uint their_item = _ks_along_rows(me, differs ? _KS_ITEM(writer) : _KS_ITEM(old), report[0], report[1]);
        uint their_site = old & 1023 ? _KS_SITE(old) : site;
        bool at_mine = mine == theirs ? site > their_site || (site == their_site && my_item < their_item)
                                      : mine == _KS_READS || theirs == _KS_WRITES;
        if (at_mine || their_site == 8191) _ks_record(report, my_item, site, path, object, at, their_item, their_site, theirs << 8 | mine);
        else _ks_record(report, their_item, their_site, ULONG_MAX, object, at, my_item, site, mine << 8 | theirs);
    }
    return unset;
}

// Returns the number of granules of an access that had never been set. If the object's shadow is missing or too coarse, it asks
// the host for another run with a better one.
_KS_INLINE uint _ks_touch(_ks_state *_ks, uint site, ulong path, _ks_region r, ulong address, uint bytes, uint kind, uint hash) {
    ulong offset = address - r.base;
    uint alignment = (uint)offset | bytes | 16;
    alignment &= -alignment;
    if (r.cells && alignment >> r.shift) {
        _ks_actor me = _ks_acting(_ks, kind & _KS_IN_LOCAL);
        if (kind == (_KS_READS | _KS_IN_LOCAL) && bytes == 1u << r.shift) {
            // Most reads find that several work-items of the group have read the granule in this epoch, and change nothing. A
            // cell that comes from a cache is as good, because those flags stay until the next barrier.
            ulong cell = r.cells[2 * (offset >> r.shift)];
            uint flags = cell & (_KS_READS | _KS_WRITES | _KS_ATOMIC | _KS_MANY_ITEMS | _KS_SET);
            if (flags == (_KS_READS | _KS_MANY_ITEMS | _KS_SET) && _KS_EPOCH(cell) == me.epoch && _ks_in_my_group(me, _KS_ITEM(cell))) return 0;
        }
        return _ks_touch_cells(_ks->report, me.item, me.epoch, me.first_in_group, me.group_size, me.group_width, me.group_height, site, path,
                               r.object, r.cells, r.shift, offset, bytes, kind, hash);
    }

    if (r.cells || !(kind & (_KS_READS | _KS_LOOKS))) {
        volatile __global uint *wanted = _ks->report + _KS_OBJECTS_AT + r.object * _KS_OBJECT_WORDS + 2;
        if (!(*wanted & alignment)) atomic_or(wanted, alignment);
    }
    return 0;
}

#endif

_KS_INLINE void _ks_count_barrier(_ks_state *_ks, uint site, uint fences) {
    if (fences & CLK_LOCAL_MEM_FENCE) _ks->local_epoch = min(_ks->local_epoch + 1, _KS_LAST_EPOCH);
    if (fences & CLK_GLOBAL_MEM_FENCE) _ks->global_epoch = min(_ks->global_epoch + 1, _KS_LAST_EPOCH);
    if (max(_ks->local_epoch, _ks->global_epoch) == _KS_LAST_EPOCH) _ks_note(_ks->report, site);
}
`,
}

var (
	race = newRule("race", Race,
		"within a work-group, put a barrier between the two that fences this kind of memory; between work-groups, use a second buffer, a second pass or atomics",
		describeRace)
	tooManyBarriers = newRule("too many barriers", NotChecked, "",
		func(Hit) string { return "races within a work-group after its first 8191 barriers" })
)

// OtherSite returns the place of the other access of a race, or the branch at which a barrier diverges.
func (h Hit) OtherSite() (position clc.Position, found bool) {
	if h.Kind != Race {
		return h.Site.Related, h.Site.Related.Line > 0
	}
	if site := h.Values[2]; site < uint64(len(h.table.Sites)) && h.table.Sites[site].Rule == h.Site.Rule {
		return h.table.Sites[site].Position, true
	}
	return clc.Position{}, false
}

func describeRace(h Hit) string {
	verbs := map[accessKind]string{reads: "reads", writes: "writes", atomic: "atomically changes"}
	mine := accessKind(h.Values[3] & 0xff)
	theirs := accessKind(h.Values[3] >> 8)
	other := "another work-item"
	if id := h.globalID(h.Values[1]); !slices.Equal(id, h.Item) {
		other = "work-item " + FormatPlace(id)
	}
	action := verbs[theirs] + " it"
	if mine == writes && theirs == writes {
		action = "writes another value to it"
	}
	if position, found := h.OtherSite(); found {
		action += " at " + position.Place()
	}
	return fmt.Sprintf("%s %s while %s %s, and nothing orders the two", verbs[mine], h.elementName(), other, action)
}

// elementName names the element at the offset that a hit has recorded.
func (h Hit) elementName() string {
	if h.Object.IsScalar {
		return h.Object.Name
	}
	return fmt.Sprintf("%s[%d]", h.Object.Name, h.Values[0]/uint64(max(h.Object.Element, 1)))
}

// touchShadow enters an access to global or local memory in its shadow cells.
func touchShadow(w *rewriter, a *access) string {
	if a.space != clc.Global && a.space != clc.Local || !w.options.Atomics64 {
		return ""
	}
	kind := fmt.Sprint(int(a.kind))
	switch {
	case a.onlyIf != "":
		kind = fmt.Sprintf("(%s ? _KS_ATOMIC : _KS_LOOKS)", a.onlyIf)
	case a.kind == reads && a.element.Volatile: // This is how a loop around atomic_cmpxchg gets its first guess.
		kind = "_KS_LOOKS"
	case a.kind == writes || a.sets:
		kind += " | _KS_SET"
	}
	if a.space == clc.Local {
		kind += " | _KS_IN_LOCAL"
	}
	hash := "0"
	if a.kind == writes {
		bytes := "sizeof " + a.value
		if a.valueType.Kind == clc.Vector {
			bytes = fmt.Sprint(a.valueType.Len * a.valueType.Elem.Bytes)
		}
		hash = fmt.Sprintf("_ks_hash(&%s, %s)", a.value, bytes)
	}

	site := w.site(a.node, race)
	var touches []string
	for _, part := range a.ranges() {
		touches = append(touches, fmt.Sprintf("_ks_touch(_ks, %d, _ks_path, %s, (ulong)(%s) + %d, %d, %s, %s)",
			site, a.region, a.address, part.offset, part.bytes, kind, hash))
	}
	return w.reportIfUnsetLocal(a, strings.Join(touches, " + "))
}

// replaceGroupQuery makes the functions that ask about the launch answer for all its batches together.
func replaceGroupQuery(w *rewriter, n *clc.Node) (string, bool) {
	if n.Kind != clc.CallExpr || n.Decl != nil {
		return "", false
	}
	switch n.Name {
	case "get_group_id", "get_num_groups", "get_global_size", "get_global_offset":
		return callText("_ks_"+n.Name, "_ks", w.Text(n.Children[0])), true
	}
	return "", false
}

// noteUnknownOrdering lists what keeps races from being checked.
func noteUnknownOrdering(w *rewriter) {
	for n := range w.code() {
		switch {
		case n.Kind == clc.CallExpr && n.Name == "sub_group_barrier":
			w.skip(n, "the ordering that sub_group_barrier gives, so a race that is reported across it may be none")
		case !w.options.Atomics64 && (n.Type.Space == clc.Global || n.Type.Space == clc.Local):
			w.skip(n, "races and unset local memory, because the device has no 64-bit atomics")
		}
	}
}
