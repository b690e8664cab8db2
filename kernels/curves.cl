// The harmonic mean of the rises on both sides of a knot, or 0 at a peak or a dip, so that the curve never overshoots.
float knot_slope(float before, float after) {
    return before * after > 0.0f ? native_divide(2.0f * before * after, before + after) : 0.0f;
}

// Cubic Hermite pieces. Beyond the end knots it goes on straight, which keeps values above 1.
float through_knots(float v, float k0, float k1, float k2, float k3, float k4) {
    float at = 4.0f * v, piece = clamp(floor(at), 0.0f, 3.0f), t = at - piece;
    float4 rises = (float4)(k1 - k0, k2 - k1, k3 - k2, k4 - k3);
    float4 near = piece < 1.0f ? (float4)(rises.xxy, k0) : piece < 2.0f ? (float4)(rises.xyz, k1) : piece < 3.0f ? (float4)(rises.yzw, k2) : (float4)(rises.zww, k3);
    float rise = near.y, inner = clamp(t, 0.0f, 1.0f);
    float bend = mix(knot_slope(near.x, rise) - rise, rise - knot_slope(rise, near.z), inner);
    return near.w + rise * t + inner * (1.0f - inner) * bend;
}

// Passes each colour through a smooth curve with five knots. A knot takes one number, or one each for red, green and blue.
float3 curves(float3 src,
              float3 blacks,     // What 0 becomes. @default 0 @range 0 1
              float3 shadows,    // What 0.25 becomes. @default 0.25 @range 0 1
              float3 midtones,   // What 0.5 becomes. @default 0.5 @range 0 1
              float3 highlights, // What 0.75 becomes. @default 0.75 @range 0 1
              float3 whites)     // What 1 becomes. @default 1 @range 0 1
{
    return (float3)(through_knots(src.x, blacks.x, shadows.x, midtones.x, highlights.x, whites.x),
                    through_knots(src.y, blacks.y, shadows.y, midtones.y, highlights.y, whites.y),
                    through_knots(src.z, blacks.z, shadows.z, midtones.z, highlights.z, whites.z));
}
