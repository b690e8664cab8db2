// A table starts with five entries: the sizes of its curve and cube, and the lowest and highest input of each.
#define HEAD 5

float3 position(float3 c, float3 low, float3 high, int size) {
    return fmin(fmax((c - low) / (high - low), 0.0f), 1.0f) * (size - 1);
}

float3 through_curve(global const float4 *curve, int size, float3 at) {
    int3 i = min(convert_int3(at), size - 2);
    return mix((float3)(curve[i.x].x, curve[i.y].y, curve[i.z].z),
               (float3)(curve[i.x + 1].x, curve[i.y + 1].y, curve[i.z + 1].z), at - convert_float3(i));
}

// Walks from one corner of the cell to the opposite, along the axis with the largest fraction first.
float3 through_cube(global const float4 *cube, int size, float3 at) {
    int3 i = min(convert_int3(at), size - 2), step = (int3)(1, size, size * size);
    float3 f = at - convert_float3(i);
    cube += i.x + i.y * step.y + i.z * step.z;
    if (f.x < f.y) { f.xy = f.yx; step.xy = step.yx; }
    if (f.y < f.z) { f.yz = f.zy; step.yz = step.zy; }
    if (f.x < f.y) { f.xy = f.yx; step.xy = step.yx; }
    return ((1.0f - f.x) * cube[0] + (f.x - f.y) * cube[step.x] + (f.y - f.z) * cube[step.x + step.y] +
            f.z * cube[step.x + step.y + step.z]).xyz;
}

// Applies a .cube table, given with -i or --set table=FILE: its curve, and then its cube, tetrahedrally.
float3 lut(float3 src,
           global const float4 *table, // @bind table
           float amount)               // @default 1 @range 0 1
{
    int curve = table[0].x, cube = table[0].y;
    float3 v = src;
    if (curve > 0) v = through_curve(table + HEAD, curve, position(v, table[1].xyz, table[2].xyz, curve));
    if (cube > 0) v = through_cube(table + HEAD + curve, cube, position(v, table[3].xyz, table[4].xyz, cube));
    return amount == 1.0f ? v : mix(src, v, amount);
}
