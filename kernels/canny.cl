// The passes are:
//
//   blur across -> blur down, take the luma -> gradient -> thin and threshold -> link -> show
//
// Hysteresis is done by union-find, so one pass follows an edge to any length. Each pixel has a link, which is one of:
//
//   FLAT                 the pixel is not on an edge
//   STRONG               the pixel is strong, or is connected to a strong pixel
//   its own index        the pixel is the root of a weak edge
//   a lower index        another pixel of the same edge
//
// A link only ever decreases, which makes it safe for work-items to change the links concurrently.

#include <blur.h>
#include <gradient.h>
#include <luma.h>

#define FLAT INT_MAX
#define STRONG (-1)

// Finds thin edges in the luma, by Canny's method: white on black.
// @then canny_down @checks_bounds @writes_all
kernel void canny(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                  float sigma,     // Of the blur that comes first. @default 1.4 @range 0 8 @limit 0 100
                  int weigh_alpha) // On sees the picture over black, and Off ignores alpha. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, blurred_weighted(src, p, ACROSS, sigma, weigh_alpha));
}

// @then canny_gradient @checks_bounds @writes_all
kernel void canny_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma) {
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, (float4)luma(blurred(src, p, DOWN, sigma).xyz));
}

// @then canny_thin @checks_bounds @writes_all
kernel void canny_gradient(read_only image2d_t src, write_only image2d_t dst, int2 dims) {
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 dx, dy;
    gradient(src, p, &dx, &dy);
    write_imagef(dst, p, (float4)(dx.x, dy.x, sqrt(dx.x * dx.x + dy.x * dy.x), 1.0f));
}

// @then canny_link @checks_bounds
kernel void canny_thin(read_only image2d_t src, int2 dims,
                       global int *links, // @bind scratch
                       float low,         // An edge goes on while its Sobel magnitude is above this. @default 0.1 @range 0 1
                       float high)        // It must be above this somewhere. @default 0.25 @range 0 1
{
    int2 p = here();
    if (beyond(p, dims)) return;

    // g holds the gradient in xy and its magnitude in z. Round its direction to a multiple of 45 degrees.
    const float tan_22_5 = 0.41421356f;
    float4 g = read_imagef(src, nearest, p);
    int2 normal = (int2)(g.x * g.y < 0.0f ? -1 : 1, 1);
    if (fabs(g.y) <= tan_22_5 * fabs(g.x)) normal = ACROSS;
    if (fabs(g.x) < tan_22_5 * fabs(g.y)) normal = DOWN;

    // Keep only local maxima along that direction. Of two equal pixels, the first counts as the maximum.
    bool is_maximum = g.z > read_imagef(src, nearest, p - normal).z && g.z >= read_imagef(src, nearest, p + normal).z;
    int i = p.y * dims.x + p.x;
    links[i] = !is_maximum || g.z <= low ? FLAT : g.z > high ? STRONG : i;
}

// Returns the link of pixel i. The read is atomic because other work-items are changing the links.
int read_link(global int *links, int i) { return i == STRONG ? STRONG : atomic_or(links + i, 0); }

// Follows the links from pixel i to the root of its edge, and shortens the path on the way (path halving).
int find_root(global int *links, int i) {
    for (int parent = read_link(links, i); parent != i; parent = read_link(links, i)) {
        int grandparent = read_link(links, parent);
        if (grandparent != parent) atomic_min(links + i, grandparent);
        i = grandparent;
    }
    return i;
}

// Joins the edges of pixels a and b by linking the higher root to the lower. It retries if another work-item changes
// that root first.
void unite(global int *links, int a, int b) {
    for (;;) {
        a = find_root(links, a);
        b = find_root(links, b);
        if (a == b || atomic_cmpxchg(links + max(a, b), max(a, b), min(a, b)) == max(a, b)) return;
    }
}

// @then canny_show @checks_bounds
kernel void canny_link(global int *links, // @bind scratch
                       int2 dims)
{
    int2 p = here();
    int i = p.y * dims.x + p.x;
    if (beyond(p, dims) || read_link(links, i) == FLAT) return;

    // Join this pixel to the four neighbours that come before it in reading order.
    for (int n = 0; n < 4; n++) {
        int2 q = p + (int2)(n % 3 - 1, n / 3 - 1);
        int j = q.y * dims.x + q.x;
        if (q.x >= 0 && q.y >= 0 && q.x < dims.x && read_link(links, j) != FLAT) unite(links, i, j);
    }
}

// @checks_bounds @writes_all
kernel void canny_show(write_only image2d_t dst, int2 dims,
                       global int *links) // @bind scratch
{
    int2 p = here();
    if (beyond(p, dims)) return;

    int i = p.y * dims.x + p.x;
    float edge = read_link(links, i) != FLAT && find_root(links, i) == STRONG ? 1.0f : 0.0f;
    write_imagef(dst, p, (float4)(edge, edge, edge, 1.0f));
}
