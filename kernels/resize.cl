constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define AREA 1
#define LOBES 3

// Lanczos takes two passes, across and down. In each, a work-item makes as many pixels as @tile says, which share their weights.
// Area reads a pixel about once, so the second pass does it all, from the first one's input.
#define ROWS 8
#define COLUMNS 2

// Colours are mixed by their alpha, so that what is transparent does not bleed.
float4 premultiplied(float4 c) { return (float4)(c.xyz * c.w, c.w); }

float4 straight(float4 c) {
    const float rounding = 1e-6f;
    return c.w <= rounding ? (float4)(0.0f) : (float4)(c.xyz / c.w, c.w >= 1.0f - rounding ? 1.0f : c.w);
}

// The first and last of `from` pixels that the filter reaches from pixel p of `to`. It widens as the picture shrinks.
int2 lanczos_span(int p, int from, int to) {
    float scale = (float)from / to, centre = (p + 0.5f) * scale - 0.5f, reach = LOBES * max(scale, 1.0f);
    return (int2)(max((int)ceil(centre - reach), 0), min((int)floor(centre + reach), from - 1));
}

// The weight of pixel i in pixel p. Their distance is found in integers, since floats are too coarse far along a row.
float lanczos(int i, int p, int from, int to) {
    int apart = 2 * (i * to - p * from) + to - from;
    if (apart == 0) return 1.0f;
    float x = apart * (0.5f / max(from, to)), s = sinpi(x * (1.0f / LOBES));
    return s * s * (3.0f - 4.0f * s * s) * (LOBES / (M_PI_F * M_PI_F)) / (x * x); // sin 3a = sin a (3 - 4 sin^2 a)
}

// How much of pixel p lies in pixel i, times `from`.
float overlap(int i, int p, int from, int to) { return min((i + 1) * to, (p + 1) * from) - max(i * to, p * from); }

float4 area_mean(read_only image2d_t src, int2 p, int2 to) {
    int2 from = get_image_dim(src), first = p * from / to;
    float4 sum = 0.0f;
    for (int y = first.y; y * to.y < (p.y + 1) * from.y; y++) {
        float4 row = 0.0f;
        for (int x = first.x; x * to.x < (p.x + 1) * from.x; x++)
            row += overlap(x, p.x, from.x, to.x) * premultiplied(read_imagef(src, nearest, (int2)(x, y)));
        sum += overlap(y, p.y, from.y, to.y) * row;
    }
    return sum / ((float)from.x * from.y);
}

// Scales the picture to --size, without aliasing.
// @resizes @then resize_down @size output input @tile 1x8 @checks_bounds @writes_all
kernel void resize(read_only image2d_t src, write_only image2d_t dst,
                   int filter) // Lanczos, of three lobes, is the sharper. Area takes the mean of what a pixel covers. @menu Lanczos, Area @default 0
{
    int2 size = get_image_dim(dst), p = (int2)(get_global_id(0), get_global_id(1) * ROWS);
    if (filter == AREA || p.x >= size.x || p.y >= size.y) return;

    int from = get_image_width(src);
    int2 span = lanczos_span(p.x, from, size.x);
    float4 sums[ROWS];
    float total = 0.0f;
    #pragma unroll
    for (int i = 0; i < ROWS; i++) sums[i] = 0.0f;
    for (int x = span.x; x <= span.y; x++) {
        float weight = lanczos(x, p.x, from, size.x);
        total += weight;
        #pragma unroll
        for (int i = 0; i < ROWS; i++) sums[i] += weight * premultiplied(read_imagef(src, nearest, (int2)(x, p.y + i)));
    }
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (p.y + i < size.y) write_imagef(dst, p + (int2)(0, i), sums[i] / total);
}

// @tile 2x1 @checks_bounds @writes_all
kernel void resize_down(read_only image2d_t across, write_only image2d_t dst,
                        read_only image2d_t src, // @bind earlier
                        int filter) {
    int2 size = get_image_dim(dst), p = (int2)(get_global_id(0) * COLUMNS, get_global_id(1));
    if (p.x >= size.x || p.y >= size.y) return;

    if (filter == AREA) {
        for (int end = min(p.x + COLUMNS, size.x); p.x < end; p.x++) write_imagef(dst, p, straight(area_mean(src, p, size)));
        return;
    }
    int from = get_image_height(across);
    int2 span = lanczos_span(p.y, from, size.y);
    float4 sums[COLUMNS];
    float total = 0.0f;
    #pragma unroll
    for (int i = 0; i < COLUMNS; i++) sums[i] = 0.0f;
    for (int y = span.x; y <= span.y; y++) {
        float weight = lanczos(y, p.y, from, size.y);
        total += weight;
        #pragma unroll
        for (int i = 0; i < COLUMNS; i++) sums[i] += weight * read_imagef(across, nearest, (int2)(p.x + i, y));
    }
    #pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        if (p.x + i < size.x) write_imagef(dst, p + (int2)(i, 0), straight(sums[i] / total));
}
