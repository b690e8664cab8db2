// Wrappers around the driver's image functions. The macros at the end redirect the standard names to the wrappers, so
// the code that follows this file can overload them. Overloading the driver's own names aborts Mesa's compiler.
//
// The host may define KERNELSCOPE_WIDENED(image), which is true for an RGBA image that stands in for an R or RG image.
// OpenCL C gives R and RG images a border whose alpha is 1, so every sampled read of a widened image gets that alpha.
#ifndef KERNELSCOPE_IMAGE_CALLS
#define KERNELSCOPE_IMAGE_CALLS

#ifndef KERNELSCOPE_WIDENED
#define KERNELSCOPE_WIDENED(image) false
#endif

#define KERNELSCOPE_CALL static inline __attribute__((overloadable, always_inline, unused))

// These macros define the wrappers of the get_image_ queries, for one type of image.
#define KERNELSCOPE_QUERY(result, what, image) \
    KERNELSCOPE_CALL result kernelscope_get_image_##what(image m) { return get_image_##what(m); }
#define KERNELSCOPE_QUERIES(image, dim_type) \
    KERNELSCOPE_QUERY(int, width, image) \
    KERNELSCOPE_QUERY(int, height, image) \
    KERNELSCOPE_QUERY(dim_type, dim, image) \
    KERNELSCOPE_QUERY(int, channel_order, image) \
    KERNELSCOPE_QUERY(int, channel_data_type, image)
#define KERNELSCOPE_QUERIES_1D(image) \
    KERNELSCOPE_QUERY(int, width, image) \
    KERNELSCOPE_QUERY(int, channel_order, image) \
    KERNELSCOPE_QUERY(int, channel_data_type, image)

// These macros define the wrappers of a read without a sampler, a read with a sampler, and a write.
#define KERNELSCOPE_FETCH(suffix, type, image, coord) \
    KERNELSCOPE_CALL type kernelscope_read_image##suffix(read_only image m, coord p) { \
        return read_image##suffix(m, p); \
    }
#define KERNELSCOPE_SAMPLE(suffix, type, image, coord, opaque) \
    KERNELSCOPE_CALL type kernelscope_read_image##suffix(read_only image m, sampler_t s, coord p) { \
        type c = read_image##suffix(m, s, p); \
        if (opaque) c.w = 1; \
        return c; \
    }
#define KERNELSCOPE_STORE(suffix, type, image, coord) \
    KERNELSCOPE_CALL void kernelscope_write_image##suffix(write_only image m, coord p, type c) { \
        write_image##suffix(m, p, c); \
    }
#define KERNELSCOPE_READS(suffix, type, image, int_coord, float_coord, opaque) \
    KERNELSCOPE_FETCH(suffix, type, image, int_coord) \
    KERNELSCOPE_SAMPLE(suffix, type, image, int_coord, opaque) \
    KERNELSCOPE_SAMPLE(suffix, type, image, float_coord, opaque)

// Defines the wrappers of all the reads and writes for one type of pixel.
#define KERNELSCOPE_FORWARD(suffix, type) \
    KERNELSCOPE_READS(suffix, type, image2d_t, int2, float2, KERNELSCOPE_WIDENED(m)) \
    KERNELSCOPE_READS(suffix, type, image3d_t, int4, float4, KERNELSCOPE_WIDENED(m)) \
    KERNELSCOPE_READS(suffix, type, image1d_t, int, float, false) \
    KERNELSCOPE_READS(suffix, type, image1d_array_t, int2, float2, false) \
    KERNELSCOPE_READS(suffix, type, image2d_array_t, int4, float4, false) \
    KERNELSCOPE_FETCH(suffix, type, image1d_buffer_t, int) \
    KERNELSCOPE_STORE(suffix, type, image2d_t, int2) \
    KERNELSCOPE_OTHER_STORES(suffix, type)

// A lowered program has no access qualifiers, so it can write only 2D images.
#ifdef KERNELSCOPE_LOWERED
#define KERNELSCOPE_OTHER_STORES(suffix, type)
#else
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define KERNELSCOPE_STORE_3D(suffix, type) KERNELSCOPE_STORE(suffix, type, image3d_t, int4)
KERNELSCOPE_QUERIES(write_only image3d_t, int4)
#else
#define KERNELSCOPE_STORE_3D(suffix, type)
#endif
#define KERNELSCOPE_OTHER_STORES(suffix, type) \
    KERNELSCOPE_STORE_3D(suffix, type) \
    KERNELSCOPE_STORE(suffix, type, image1d_t, int) \
    KERNELSCOPE_STORE(suffix, type, image1d_buffer_t, int) \
    KERNELSCOPE_STORE(suffix, type, image1d_array_t, int2) \
    KERNELSCOPE_STORE(suffix, type, image2d_array_t, int4)
KERNELSCOPE_QUERIES(write_only image2d_t, int2)
KERNELSCOPE_QUERIES(write_only image2d_array_t, int2)
KERNELSCOPE_QUERIES_1D(write_only image1d_t)
KERNELSCOPE_QUERIES_1D(write_only image1d_buffer_t)
KERNELSCOPE_QUERIES_1D(write_only image1d_array_t)
#endif

KERNELSCOPE_QUERIES(read_only image2d_t, int2)
KERNELSCOPE_QUERIES(read_only image3d_t, int4)
KERNELSCOPE_QUERIES(read_only image2d_array_t, int2)
KERNELSCOPE_QUERIES_1D(read_only image1d_t)
KERNELSCOPE_QUERIES_1D(read_only image1d_buffer_t)
KERNELSCOPE_QUERIES_1D(read_only image1d_array_t)

KERNELSCOPE_FORWARD(f, float4)
KERNELSCOPE_FORWARD(ui, uint4)
KERNELSCOPE_FORWARD(i, int4)

// Some drivers define these names as macros already.
#undef read_imagef
#define read_imagef kernelscope_read_imagef
#undef read_imageui
#define read_imageui kernelscope_read_imageui
#undef read_imagei
#define read_imagei kernelscope_read_imagei
#undef write_imagef
#define write_imagef kernelscope_write_imagef
#undef write_imageui
#define write_imageui kernelscope_write_imageui
#undef write_imagei
#define write_imagei kernelscope_write_imagei
#undef get_image_width
#define get_image_width kernelscope_get_image_width
#undef get_image_height
#define get_image_height kernelscope_get_image_height
#undef get_image_dim
#define get_image_dim kernelscope_get_image_dim
#undef get_image_channel_order
#define get_image_channel_order kernelscope_get_image_channel_order
#undef get_image_channel_data_type
#define get_image_channel_data_type kernelscope_get_image_channel_data_type

#endif
