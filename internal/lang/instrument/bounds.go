package instrument

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// boundsCheck finds accesses outside the object that a pointer came from, indices outside an array, and misaligned pointers.
var boundsCheck = check{
	prepare: noteLostRegions,
	runtime: `
_KS_INLINE bool _ks_fits(_ks_region r, ulong address, ulong bytes) {
    // An address before the region wraps around to a huge offset, so one comparison tests both ends.
    return address - r.base < (r.size < bytes ? 0 : r.size - bytes + 1);
}

_KS_INLINE bool _ks_inside(_ks_state *_ks, uint site, ulong path, _ks_region r, ulong address, ulong bytes) {
    if (__builtin_expect(_ks_fits(r, address, bytes), 1)) return true;
    _ks_hit(_ks, site, path, r.object, address - r.base, r.size, bytes, 0);
    return false;
}

#define _KS_INDEX(site, type, index, length) \
    (__builtin_expect((type)index < length, 1) || (_ks_hit(_ks, site, _ks_path, _KS_UNKNOWN, (long)index, length, 0, 0), false))

_KS_INLINE bool _ks_aligned(_ks_state *_ks, uint site, ulong path, _ks_region r, ulong address, ulong alignment) {
    if ((address - r.base) % alignment == 0) return true;
    _ks_hit(_ks, site, path, r.object, address - r.base, alignment, 0, 0);
    return false;
}

// Returns the bytes of some elements, or a huge number if that overflows.
_KS_INLINE ulong _ks_span(ulong count, ulong bytes) { return count >> 48 ? ULONG_MAX : count * bytes; }
`,
}

const (
	readCure  = "keep the index in range, for example with clamp, or test it first"
	writeCure = "test the index before the write; if the kernel is right, check its stride, its channels and its launch with viewer inspect"
)

var (
	readOutside  = newRule("read outside", ReadOutside, readCure, func(h Hit) string { return "reads " + h.outsideObject() })
	writeOutside = newRule("write outside", WriteOutside, writeCure, func(h Hit) string { return "writes " + h.outsideObject() })
	readIndex    = newRule("read index", ReadOutside, readCure, func(h Hit) string { return "reads " + h.outsideArray() })
	writeIndex   = newRule("write index", WriteOutside, "keep the index in range, or make the array larger",
		func(h Hit) string { return "writes " + h.outsideArray() })

	misaligned = newRule("misaligned", Misaligned, "use vload and vstore, which need only the alignment of one component",
		func(h Hit) string {
			return fmt.Sprintf("uses byte %d of %s as a type that must start at a multiple of %d bytes", h.Values[0], h.Object.Name, h.Values[1])
		})
)

// Element returns the index of the first element that a hit of ReadOutside or WriteOutside has missed, and the number of
// elements that there are.
func (h Hit) Element() (index, length int64) {
	offset := int64(h.Values[0])
	size := int64(h.Values[1])
	if h.Site.Name != "" {
		return offset, size
	}
	element := int64(max(h.Object.Element, 1))
	if offset < 0 {
		return (offset - element + 1) / element, size / element
	}
	return max(offset, size) / element, size / element
}

func (h Hit) outsideObject() string {
	index, length := h.Element()
	switch {
	case h.Object.Name == "" && h.Values[1] == 0 && h.ObjectIndex == NullObject:
		return "through a null pointer"
	case h.Object.Name == "":
		return "outside all of the kernel's memory"
	case h.Object.IsScalar:
		return fmt.Sprintf("outside %s, which is a single value", h.Object.Name)
	}
	return outside(h.Object.Name, index, length)
}

func (h Hit) outsideArray() string {
	index, length := h.Element()
	return outside(h.Site.Name, index, length)
}

func outside(name string, index, length int64) string {
	side := "past the end"
	if index < 0 {
		side = "before the start"
	}
	return fmt.Sprintf("%s[%d], %s of %[1]s, which has %[4]d element(s)", name, index, side, length)
}

// boundsTest returns a condition that is true if some bytes at an address lie inside a region.
func (w *rewriter) boundsTest(n *clc.Node, kind accessKind, region, address, bytes string) string {
	rule := writeOutside
	if kind == reads {
		rule = readOutside
	}
	return fmt.Sprintf("_ks_inside(_ks, %d, _ks_path, %s, (ulong)(%s), %s)", w.site(n, rule), region, address, bytes)
}

func (w *rewriter) indexSite(n, array *clc.Node, kind accessKind) int {
	rule := writeIndex
	if kind == reads {
		rule = readIndex
	}
	return w.namedSite(n, rule, w.excerpt(array))
}

// alignmentTest returns a condition that is true if an address suits a type. It counts from the start of the region, which is
// aligned for any type if it is a kernel's argument.
func (w *rewriter) alignmentTest(n *clc.Node, region, address string, t *clc.Type) string {
	if t.Align <= 1 || t.Record != nil && t.Record.UncertainLayout {
		return "true"
	}
	return fmt.Sprintf("_ks_aligned(_ks, %d, _ks_path, %s, (ulong)(%s), %d)", w.site(n, misaligned), region, address, t.Align)
}

// copyInside returns a statement that copies to a variable those bytes at an address which lie inside a region.
func copyInside(pointer *clc.Node, variable, address, region string) string {
	const loop = "_Pragma(\"nounroll\") for (uint _ks_k = 0; _ks_k < sizeof %s; _ks_k++) if (_ks_fits(%s, (ulong)(%s) + _ks_k, 1)) " +
		"((uchar *)&%[1]s)[_ks_k] = ((%[4]s const uchar *)(%[3]s))[_ks_k];"
	return fmt.Sprintf(loop, variable, region, address, strings.Replace("__"+string(pointer.Type.Elem.Space), "__private", "", 1))
}

// noteLostRegions finds the pointers that come from memory or from an integer, and so have no region.
func noteLostRegions(w *rewriter) {
	for n := range w.code() {
		if n.Type.Kind != clc.Pointer {
			continue
		}
		fromMemory := n.Op == clc.Load && !w.keepsRegion(n.Children[0].WithoutParens().Decl)
		updatedInMemory := n.IsAssignment() && n.Op != "=" && !w.keepsRegion(n.Children[0].WithoutParens().Decl)
		foreign := n.Op == "IntegralToPointer" || n.Kind == clc.StmtExpr || n.Kind == clc.CallExpr && n.Decl == nil
		space := n.Type.Elem.Space
		switch {
		case !fromMemory && !updatedInMemory && !foreign:
		case space == clc.Global || space == clc.Local:
			w.searches = true
		default:
			w.skip(n, "a pointer to "+string(space)+" memory that comes from a struct, an array or an integer")
		}
	}
}
