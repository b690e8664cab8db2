package instrument

import (
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/expression"
)

// LastRound is the DebugHeader.Round that keeps the value of the last time that a work-item reaches the marker.
const LastRound = 1<<32 - 1

// probing stores the value at a marker.
var probing = check{
	prepare: func(w *rewriter) {
		for n := range w.debuggedCode() {
			if _, value, isMarker := expression.Marker(w.Tree, n); isMarker {
				w.debug.info.Value = dataType(value.Type)
			}
		}
	},
	replace: func(w *rewriter, n *clc.Node) (string, bool) {
		_, value, isMarker := expression.Marker(w.Tree, n)
		if !isMarker {
			return "", false
		}
		return "_ks_probe(_ks, " + w.Text(value) + ")", true
	},
	runtime: probeRuntime,
}

// StoredType returns the type in which each work-item stores a probed value. A bool is stored as a uchar.
func StoredType(value *DataType) *clc.Type {
	scalar := value.Name
	if value.Kind == clc.Vector {
		scalar = value.Elem.Name
	}
	if scalar == "bool" {
		scalar = "uchar"
	}
	return clc.Number(scalar, value.Len)
}

const probeRuntime = `
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

_KS_INLINE void _ks_probe(_ks_state *_ks, _KS_VALUE value) {
    if (!_ks->debug.live) return;
    __global _ks_header *header = _ks->debug.header;
    if (header->round == UINT_MAX || header->round == _ks->debug.reached) ((__global _KS_VALUE *)_KS_WORDS(header, values_at))[_ks->debug.item] = value;
    _ks->debug.reached = add_sat(_ks->debug.reached, 1u);
    _KS_WORDS(header, reached_at)[_ks->debug.item] = _ks->debug.reached;
}
`
