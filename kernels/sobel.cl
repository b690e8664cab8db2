#include <picture.h>

// Returns the colour that a neighbour counts as. A neighbour that is more transparent than the centre counts by the
// ratio of their alphas, and the centre's colour makes up the rest. A fully transparent neighbour therefore acts like a
// clamped edge.
float4 weighted_neighbour(read_only image2d_t src, int2 p, float4 centre) {
    float4 c = read_imagef(src, nearest, p);
    return mix(centre, c, clamp(c.w / centre.w, 0.0f, 1.0f));
}

// Computes Sobel's sums from the weighted neighbours.
void weighted_gradient(read_only image2d_t src, int2 p, float4 centre, float4 *dx, float4 *dy) {
    *dx = 0.0f;
    *dy = 0.0f;
    for (int i = 0; i < 9; i++) {
        int2 step = (int2)(i % 3 - 1, i / 3 - 1);
        float4 c = weighted_neighbour(src, p + step, centre) - centre;
        *dx += (float)(step.x * (2 - step.y * step.y)) * c;
        *dy += (float)(step.y * (2 - step.x * step.x)) * c;
    }
}

// Shows how steeply each colour changes, by Sobel's 3x3 operator. Alpha stays.
// @checks_bounds @writes_all
kernel void sobel(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                  int part,        // Across and Down have signs. @menu Magnitude, Across, Down @limit 0 2
                  float gain,      // At 0.25, a step from black to white gives white. @default 1 @range 0 4
                  int weigh_alpha) // Off lets the colours of transparent pixels count too. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 centre = read_imagef(src, nearest, p);
    float4 left = read_imagef(src, nearest, p - ACROSS);
    float4 right = read_imagef(src, nearest, p + ACROSS);
    float4 above = read_imagef(src, nearest, p - DOWN);
    float4 below = read_imagef(src, nearest, p + DOWN);
    float4 above_left = read_imagef(src, nearest, p - 1);
    float4 above_right = read_imagef(src, nearest, p + ACROSS - DOWN);
    float4 below_left = read_imagef(src, nearest, p - ACROSS + DOWN);
    float4 below_right = read_imagef(src, nearest, p + 1);

    // The differences along the two diagonals serve both sums.
    float4 falling = below_right - above_left;
    float4 rising = above_right - below_left;
    float4 dx = falling + rising + 2.0f * (right - left);
    float4 dy = falling - rising + 2.0f * (below - above);

    // Compute the sums again, with weighting, only if the eight neighbours are not all opaque.
    float4 neighbour_sum = (left + right) + (above + below) + ((above_left + above_right) + (below_left + below_right));
    if (neighbour_sum.w != 8.0f && weigh_alpha && centre.w > 0.0f) weighted_gradient(src, p, centre, &dx, &dy);

    float4 slope = part == 1 ? dx : part == 2 ? dy : sqrt(dx * dx + dy * dy);
    write_imagef(dst, p, (float4)(gain * slope.xyz, centre.w));
}
