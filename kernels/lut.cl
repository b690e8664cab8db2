// A table starts with a header of five entries: first the sizes of its curve and its cube, then the lowest and highest
// input of the curve, and then the same for the cube. The curve's entries follow, and then the cube's.
#define HEADER_ENTRIES 5

// Maps a colour from the domain low..high to fractional indices in a table with `size` entries along each axis.
float3 table_position(float3 c, float3 low, float3 high, int size) {
    return fmin(fmax((c - low) / (high - low), 0.0f), 1.0f) * (size - 1);
}

// Interpolates linearly in a 1D table, each channel separately.
float3 look_up_curve(global const float4 *curve, int size, float3 at) {
    int3 i = min(convert_int3(at), size - 2);
    return mix((float3)(curve[i.x].x, curve[i.y].y, curve[i.z].z),
               (float3)(curve[i.x + 1].x, curve[i.y + 1].y, curve[i.z + 1].z), at - convert_float3(i));
}

// Interpolates tetrahedrally in a 3D table. It walks from one corner of the cell to the opposite corner, taking the
// axes in order of decreasing fraction.
float3 look_up_cube(global const float4 *cube, int size, float3 at) {
    int3 i = min(convert_int3(at), size - 2);
    int3 stride = (int3)(1, size, size * size);
    float3 f = at - convert_float3(i);
    cube += i.x + i.y * stride.y + i.z * stride.z;

    // Sort the axes by their fractions.
    if (f.x < f.y) {
        f.xy = f.yx;
        stride.xy = stride.yx;
    }
    if (f.y < f.z) {
        f.yz = f.zy;
        stride.yz = stride.zy;
    }
    if (f.x < f.y) {
        f.xy = f.yx;
        stride.xy = stride.yx;
    }

    return ((1.0f - f.x) * cube[0] +
            (f.x - f.y) * cube[stride.x] +
            (f.y - f.z) * cube[stride.x + stride.y] +
            f.z * cube[stride.x + stride.y + stride.z]).xyz;
}

// Applies a .cube table, given with -i or --set table=FILE: its curve, and then its cube, tetrahedrally.
float3 lut(float3 src,
           global const float4 *table, // @bind table
           float amount)               // @default 1 @range 0 1
{
    int curve = table[0].x;
    int cube = table[0].y;
    float3 v = src;
    if (curve > 0)
        v = look_up_curve(table + HEADER_ENTRIES, curve, table_position(v, table[1].xyz, table[2].xyz, curve));
    if (cube > 0)
        v = look_up_cube(table + HEADER_ENTRIES + curve, cube, table_position(v, table[3].xyz, table[4].xyz, cube));
    return amount == 1.0f ? v : mix(src, v, amount);
}
