// Draws the values that a debugger's build has stored for each work-item into an image of floats. kerneldebug.PixelValues.Picture does
// the same on the host.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

enum { UNSIGNED, SIGNED, FLOATING };

// This is valuesLayout in package compute. A field whose name ends in _at is an index into the words of the debugger's buffer.
typedef struct {
    uint width, pixels, tile_width, tile_height, columns, rows, items, column_step, row_step;
    uint writers, writers_at, reached_at, values_at, most_rounds_at;
    uint least_rounds, value_bytes, components, scalar_bytes, scalar_kind, no_value;
} Layout;

// Returns the number of the work-item that stands for a pixel, or a number past the last work-item.
uint item_of(global const uint *words, Layout l, uint pixel) {
    if (pixel >= l.pixels) return UINT_MAX;
    uint writer = pixel < l.writers ? words[l.writers_at + pixel] : 0;
    if (writer) return writer - 1;
    uint column = pixel % l.width / l.tile_width;
    uint row = pixel / l.width / l.tile_height;
    return column < l.columns && row < l.rows ? column * l.column_step + row * l.row_step : UINT_MAX;
}

#define AS(type) (float)((global const type *)value)[index]

float component(global const uchar *value, Layout l, uint index) {
    bool is_signed = l.scalar_kind == SIGNED;
    bool is_float = l.scalar_kind == FLOATING;
    switch (l.scalar_bytes) {
    case 1:
        return is_signed ? AS(char) : AS(uchar);
    case 2:
        return is_float ? vload_half(index, (global const half *)value) : is_signed ? AS(short) : AS(ushort);
    case 4:
        return is_float ? AS(float) : is_signed ? AS(int) : AS(uint);
    }
#ifdef cl_khr_fp64
    if (is_float) return AS(double);
#endif
    return is_signed ? AS(long) : AS(ulong);
}

kernel void draw_values(global uint *words, write_only image2d_t picture, Layout l) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint item = item_of(words, l, at.y * get_image_width(picture) + at.x);
    uint reached = item < l.items ? words[(ulong)l.reached_at + item] : 0;
    if (reached > words[l.most_rounds_at]) atomic_max(words + l.most_rounds_at, reached);

    float4 colour = as_float(l.no_value);
    if (reached >= l.least_rounds) {
        global const uchar *value = (global const uchar *)(words + l.values_at) + (ulong)item * l.value_bytes;
        colour = (float4)((float3)(component(value, l, 0)), 1.0f);
        if (l.components > 1) colour.yz = (float2)(component(value, l, 1), l.components > 2 ? component(value, l, 2) : 0.0f);
        if (l.components > 3) colour.w = component(value, l, 3);
    }
    write_imagef(picture, at, colour);
}
