#include <divide.h>

// Returns the curve's slope at a knot, given the rises of the segments before and after it. The slope is their harmonic
// mean, or 0 at a peak or a dip, so that the curve never overshoots.
float3 knot_slope(float3 before, float3 after) {
    return select((float3)0.0f, quick_divide(2.0f * before * after, before + after), before * after > 0.0f);
}

// Returns how far a cubic Hermite segment has risen at t: nothing for t <= 0, and the whole rise for t >= 1.
float3 hermite_rise(float3 t, float3 rise, float3 from_slope, float3 to_slope) {
    t = clamp(t, 0.0f, 1.0f);
    return t * (from_slope +
                t * (3.0f * rise - 2.0f * from_slope - to_slope + t * (from_slope + to_slope - 2.0f * rise)));
}

// Passes each colour through a smooth curve with five knots. A knot takes one number, or one each for red, green and blue.
float3 curves(float3 src,
              float3 blacks,     // What 0 becomes. @default 0 @range 0 1
              float3 shadows,    // What 0.25 becomes. @default 0.25 @range 0 1
              float3 midtones,   // What 0.5 becomes. @default 0.5 @range 0 1
              float3 highlights, // What 0.75 becomes. @default 0.75 @range 0 1
              float3 whites)     // What 1 becomes. @default 1 @range 0 1
{
    // a to d are the rises of the four segments, and ab to cd are the slopes at the knots between them.
    float3 a = shadows - blacks;
    float3 b = midtones - shadows;
    float3 c = highlights - midtones;
    float3 d = whites - highlights;
    float3 ab = knot_slope(a, b);
    float3 bc = knot_slope(b, c);
    float3 cd = knot_slope(c, d);
    float3 at = 4.0f * src;

    // Adding up all four segments is faster than selecting one. Beyond the end knots the curve continues as a straight
    // line, which preserves values above 1.
    return blacks + a * fmin(at, 0.0f) +
           hermite_rise(at, a, a, ab) +
           hermite_rise(at - 1.0f, b, ab, bc) +
           hermite_rise(at - 2.0f, c, bc, cd) +
           hermite_rise(at - 3.0f, d, cd, d) +
           d * fmax(at - 4.0f, 0.0f);
}
