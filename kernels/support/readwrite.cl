// Emulates a read_write image in a buffer, which holds the image's size and then its pixels as RGBA floats. The integer
// reads and writes scale by 255, as the conversions in convert.cl do. The host puts this file after imagecalls.cl,
// whose macros rename the functions below so that they overload our wrappers and not the driver's functions.
typedef struct {
    int4 size;
    float4 pixels[1];
} kernelscope_image;

KERNELSCOPE_CALL int get_image_width(global kernelscope_image *m) { return m->size.x; }
KERNELSCOPE_CALL int get_image_height(global kernelscope_image *m) { return m->size.y; }
KERNELSCOPE_CALL int2 get_image_dim(global kernelscope_image *m) { return m->size.xy; }
KERNELSCOPE_CALL int get_image_channel_order(global kernelscope_image *m) { return CLK_RGBA; }
KERNELSCOPE_CALL int get_image_channel_data_type(global kernelscope_image *m) { return CLK_FLOAT; }

// Returns the address of the pixel at p. Edges are clamped.
global float4 *kernelscope_pixel(global kernelscope_image *m, int2 p) {
    p = clamp(p, (int2)(0), m->size.xy - 1);
    return (global float4 *)m + 1 + (size_t)p.y * m->size.x + p.x;
}

// Defines the reads and the write for one type of pixel. A read ignores its sampler.
#define KERNELSCOPE_ACCESS(suffix, type, from_floats, scale)                                     \
    KERNELSCOPE_CALL type read_image##suffix(global kernelscope_image *m, int2 p) {              \
        return from_floats(*kernelscope_pixel(m, p) * scale);                                    \
    }                                                                                            \
    KERNELSCOPE_CALL type read_image##suffix(global kernelscope_image *m, sampler_t s, int2 p) { \
        return read_image##suffix(m, p);                                                         \
    }                                                                                            \
    KERNELSCOPE_CALL void write_image##suffix(global kernelscope_image *m, int2 p, type c) {     \
        if (all(p >= 0 && p < m->size.xy)) *kernelscope_pixel(m, p) = convert_float4(c) / scale; \
    }

KERNELSCOPE_ACCESS(f, float4, convert_float4, 1.0f)
KERNELSCOPE_ACCESS(ui, uint4, convert_uint4_sat_rte, 255.0f)
KERNELSCOPE_ACCESS(i, int4, convert_int4_sat_rte, 255.0f)

// The image is in global memory, so fences on images become fences on global memory.
#undef CLK_IMAGE_MEM_FENCE
#define CLK_IMAGE_MEM_FENCE CLK_GLOBAL_MEM_FENCE
#define atomic_work_item_fence(flags, order, scope) mem_fence(flags)
