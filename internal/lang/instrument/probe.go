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

// DrawKernel is a kernel of every Probe and Count build. It draws the work-items' values into an image of floats, and needs a
// work-item for each pixel of that image. It takes the debugger's buffer, the image, a PixelMap, and the bits of the float that
// stands for no value.
const DrawKernel = "_ks_draw"

// PixelMap says which work-item stands for a pixel that no work-item has written.
type PixelMap struct {
	// Width and Pixels are the picture's. Each work-item makes a tile of it.
	Width, Pixels, TileWidth, TileHeight uint32
	// The launch has Columns by Rows tiles, and Items work-items. A step says how much a work-item's number grows from tile to tile.
	Columns, Rows, Items, ColumnStep, RowStep uint32
}

// ItemOf returns the number of the work-item that stands for a pixel. It reports false if the launch does not cover the pixel.
func (m PixelMap) ItemOf(x, y int) (item int, covered bool) {
	column := x / int(m.TileWidth)
	row := y / int(m.TileHeight)
	item = column*int(m.ColumnStep) + row*int(m.RowStep)
	return item, column < int(m.Columns) && row < int(m.Rows) && item < int(m.Items)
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

typedef struct { uint width, pixels, tile_width, tile_height, columns, rows, items, column_step, row_step; } _ks_pixel_map;

// Returns the number of the work-item that stands for a pixel, or a number past the last work-item.
_KS_INLINE uint _ks_item_of(__global _ks_header *header, _ks_pixel_map map, uint pixel) {
    if (pixel >= map.pixels) return UINT_MAX;
    uint writer = pixel < header->pixels ? _KS_WORDS(header, writers_at)[pixel] : 0;
    if (writer) return writer - 1;
    uint column = pixel % map.width / map.tile_width;
    uint row = pixel / map.width / map.tile_height;
    return column < map.columns && row < map.rows ? column * map.column_step + row * map.row_step : UINT_MAX;
}

__kernel void _ks_draw(__global _ks_header *header, __write_only image2d_t picture, _ks_pixel_map map, uint no_value) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint item = _ks_item_of(header, map, at.y * get_image_width(picture) + at.x);
    uint reached = item < map.items ? _KS_WORDS(header, reached_at)[item] : 0;
    if (reached > header->most_rounds) atomic_max(&header->most_rounds, reached);

    float4 colour = as_float(no_value);
    if (reached > (header->round == UINT_MAX ? 0 : header->round)) {
        __global _KS_SCALAR *value = (__global _KS_SCALAR *)((__global _KS_VALUE *)_KS_WORDS(header, values_at) + item);
        colour = (float4)((float3)((float)value[0]), 1.0f);
        if (_KS_COMPONENTS > 1) colour.yz = (float2)((float)value[1], _KS_COMPONENTS > 2 ? (float)value[2] : 0.0f);
        if (_KS_COMPONENTS > 3) colour.w = (float)value[3];
    }
    write_imagef(picture, at, colour);
}
`
