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
    for (ulong pixel = offset / r.pixel_bytes; pixel * r.pixel_bytes < offset + bytes; pixel++) _ks_mark_pixel(_ks, r, pixel);
}
`,
}

// markImagePixel is the statement that marks the pixel which an imageCall writes.
const markImagePixel = "_ks_mark_pixel(_ks, _ks_r, (ulong)_ks_at.y * _ks_size.x + (ulong)_ks_at.x);"
