package instrument

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
)

// unwrittenCheck notes which pixels of each output are written, in a map that has a byte for each pixel. The host looks for the
// bytes that are still zero.
var unwrittenCheck = check{
	access: func(_ *rewriter, a *access) string {
		if a.kind == reads || a.space != clc.Global {
			return ""
		}
		return fmt.Sprintf("_ks_mark_bytes(_ks, %s, (ulong)(%s), %d);", a.region, a.address, a.count*a.element.Bytes)
	},
	runtime: `
_KS_INLINE void _ks_mark_pixel(_ks_state *_ks, _ks_region r, ulong pixel) {
    if (r.map) ((__global uchar *)(_ks->cells + 2 * (ulong)r.map))[pixel] = 1;
}

_KS_INLINE void _ks_mark_bytes(_ks_state *_ks, _ks_region r, ulong address, uint bytes) {
    if (!r.map) return;
    ulong offset = address - r.base;
    bool is_shift = popcount(r.pixel_bytes) == 1; // A GPU divides slowly.
    for (ulong pixel = is_shift ? offset >> (31 - clz(r.pixel_bytes)) : offset / r.pixel_bytes; pixel * r.pixel_bytes < offset + bytes; pixel++) _ks_mark_pixel(_ks, r, pixel);
}

// Sets the first byte of the cells, which nothing else uses, if a map has a zero. Each work-item looks at one cell of the map.
__kernel void _ks_find_gaps(__global uchar16 *cells, ulong first, ulong pixels) {
    uchar16 lanes = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    long left = pixels - 16 * get_global_id(0);
    if (left > 0 && any(cells[first + get_global_id(0)] == (uchar)0 && lanes < (uchar)min(left, 16l))) cells[0].x = 1;
}
`,
}

// GapKernel is a kernel of every checked program. It takes the cells, the first cell of a map, and the map's length. It needs a
// work-item for each cell, and sets the first byte of all cells if some pixel was not written.
const GapKernel = "_ks_find_gaps"

// markImagePixel is the statement that marks the pixel which an imageCall writes.
const markImagePixel = "_ks_mark_pixel(_ks, _ks_r, ((ulong)_ks_at.z * _ks_size.y + (ulong)_ks_at.y) * _ks_size.x + (ulong)_ks_at.x);"
