#include <gradient.h>

// Shows how steeply each colour changes, by Sobel's 3x3 operator. Alpha stays.
// @checks_bounds @writes_all
kernel void sobel(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                  int part,   // Across and Down have signs. @menu Magnitude, Across, Down
                  float gain) // At 0.25, a step from black to white gives white. @default 1 @range 0 4
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 dx, dy;
    gradient(src, p, &dx, &dy);
    float4 slope = part == 1 ? dx : part == 2 ? dy : sqrt(dx * dx + dy * dy);
    write_imagef(dst, p, (float4)(gain * slope.xyz, read_imagef(src, nearest, p).w));
}
