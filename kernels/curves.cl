// The harmonic mean of the rises on both sides of a knot, or 0 at a peak or a dip, so that the curve never overshoots.
float3 knot_slope(float3 before, float3 after) {
    return select((float3)0.0f, native_divide(2.0f * before * after, before + after), before * after > 0.0f);
}

// For each colour, the value for the quarter that it is in.
float3 by_piece(float3 piece, float3 first, float3 second, float3 third, float3 fourth) {
    return select(select(fourth, third, piece < 3.0f), select(second, first, piece < 1.0f), piece < 2.0f);
}

// Passes each colour through a smooth curve with five knots. A knot takes one number, or one each for red, green and blue.
float3 curves(float3 src,
              float3 blacks,     // What 0 becomes. @default 0 @range 0 1
              float3 shadows,    // What 0.25 becomes. @default 0.25 @range 0 1
              float3 midtones,   // What 0.5 becomes. @default 0.5 @range 0 1
              float3 highlights, // What 0.75 becomes. @default 0.75 @range 0 1
              float3 whites)     // What 1 becomes. @default 1 @range 0 1
{
    // Cubic Hermite pieces. Beyond the end knots it goes on straight, which keeps values above 1.
    float3 piece = clamp(floor(4.0f * src), 0.0f, 3.0f), t = 4.0f * src - piece, inner = clamp(t, 0.0f, 1.0f);
    float3 a = shadows - blacks, b = midtones - shadows, c = highlights - midtones, d = whites - highlights;
    float3 rise = by_piece(piece, a, b, c, d);
    float3 bend = mix(knot_slope(by_piece(piece, a, a, b, c), rise) - rise, rise - knot_slope(rise, by_piece(piece, b, c, d, d)), inner);
    return by_piece(piece, blacks, shadows, midtones, highlights) + rise * t + inner * (1.0f - inner) * bend;
}
