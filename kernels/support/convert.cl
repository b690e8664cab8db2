// Macros that build a kernel to convert between any two memory layouts. The planner appends one CONVERSION line for
// each conversion that it needs. A source of another size is cropped, or its edge is repeated. In a buffer with one or
// two channels, the first channel is written as luma and read as grey, and the second is alpha.
//
// Each layout L defines up to four macros. SOURCE_L and TARGET_L are the types of the kernel's arguments, LOAD_L is an
// expression that reads a pixel, and STORE_L(c) is a statement that writes one.

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The planner defines FROM_VOLUME and TO_VOLUME if the source or the target has a depth. A launch for a volume has a
// work-item for each slice, and a source that has too few slices repeats its last.
#ifdef TO_VOLUME
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define TARGET_image write_only image3d_t
#define TARGET_SLICE (int)get_global_id(2)
#define TARGET_AT (int4)(p, TARGET_SLICE, 0)
#else
#define TARGET_image write_only image2d_t
#define TARGET_SLICE 0
#define TARGET_AT p
#endif

#ifdef FROM_VOLUME
#define SOURCE_DEPTH , int slices
#define SOURCE_image read_only image3d_t
#define SOURCE_SLICE min(TARGET_SLICE, slices - 1)
#define SOURCE_AT (int4)(q, SOURCE_SLICE, 0)
#else
#define SOURCE_DEPTH
#define SOURCE_image read_only image2d_t
#define SOURCE_SLICE 0
#define SOURCE_AT q
#endif

// Defines the kernel `name`, which loads a pixel in the layout `from`, applies the colour change `change`, and stores
// the pixel in the layout `to`. The other macros use the kernel's variables:
//
//   width, height                the size of the target
//   columns, rows                the size of the source
//   left, top                    the position of the source within the target
//   src_channels, dst_channels   the number of channels in the source and in the target
//   src_white, dst_white         the value that stands for white in the source and in the target
//   q, i                         the position and index of the source pixel
//   p, o                         the position and index of the target pixel
#define CONVERSION(name, from, to, change)                                                             \
    kernel void name(SOURCE_##from src, TARGET_##to dst, int width, int height, int columns, int rows, \
                     int left, int top, int src_channels, int dst_channels,                            \
                     uint src_white, uint dst_white SOURCE_DEPTH FURTHER_##change) {                   \
        int2 p = (int2)(get_global_id(0), get_global_id(1));                                           \
        int2 q = clamp(p - (int2)(left, top), (int2)(0), (int2)(columns, rows) - 1);                   \
        size_t i = ((size_t)SOURCE_SLICE * rows + q.y) * columns + q.x;                                \
        size_t o = ((size_t)TARGET_SLICE * height + p.y) * width + p.x;                                \
        if (p.x < width && p.y < height) { STORE_##to(change(LOAD_##from)); }                          \
    }

// The colour changes, and the extra kernel arguments that each needs.
#define FURTHER_unchanged
#define FURTHER_decoded
#define FURTHER_encoded
#define FURTHER_recolored , global const float *parameters

#define unchanged(c) (c)

// convert_color comes from package colorspace. The host puts it before this file when a conversion needs it.
#define recolored(c) (float4)(convert_color(parameters, (c).xyz), (c).w)

// Converts from sRGB's transfer curve to linear light. The curve is mirrored for negative values.
float4 decoded(float4 c) {
    float3 v = fabs(c.xyz);
    return (float4)(copysign(select(pow((v + 0.055f) / 1.055f, 2.4f), v / 12.92f, v <= 0.04045f), c.xyz), c.w);
}

// Converts from linear light to sRGB's transfer curve.
float4 encoded(float4 c) {
    float3 v = fabs(c.xyz);
    return (float4)(copysign(select(1.055f * pow(v, 1.0f / 2.4f) - 0.055f, v * 12.92f, v <= 0.0031308f), c.xyz), c.w);
}

// Keeps the first channels of c, and fills the rest as a read of an R or RG image would.
#define NARROW(type, c, channels) (channels == 4 ? c : (type)(c.x, channels == 2 ? c.y : 0, 0, 1))
float4 narrow(float4 c, int channels) { return NARROW(float4, c, channels); }
uint4 narrow_uints(uint4 c, int channels) { return NARROW(uint4, c, channels); }
int4 narrow_ints(int4 c, int channels) { return NARROW(int4, c, channels); }

#define LOAD_image read_imagef(src, edge, SOURCE_AT)
#define STORE_image(c) write_imagef(dst, TARGET_AT, narrow(c, dst_channels))

#define SOURCE_uints SOURCE_image
#define TARGET_uints TARGET_image
#define LOAD_uints narrow(convert_float4(LOAD_exact_uints) / (float)src_white, src_channels)
#define STORE_uints(c) STORE_exact_uints(convert_uint4_sat_rte(c * (float)dst_white))

#define SOURCE_ints SOURCE_image
#define TARGET_ints TARGET_image
#define LOAD_ints narrow(convert_float4(LOAD_exact_ints) / (float)src_white, src_channels)
#define STORE_ints(c) STORE_exact_ints(convert_int4_sat_rte(c * (float)dst_white))

// The exact layouts convert between two integer images of the same signedness, where a float would lose bits.
#define SOURCE_exact_uints SOURCE_image
#define TARGET_exact_uints TARGET_image
#define LOAD_exact_uints read_imageui(src, edge, SOURCE_AT)
#define STORE_exact_uints(c) write_imageui(dst, TARGET_AT, narrow_uints(c, dst_channels))

#define SOURCE_exact_ints SOURCE_image
#define TARGET_exact_ints TARGET_image
#define LOAD_exact_ints read_imagei(src, edge, SOURCE_AT)
#define STORE_exact_ints(c) write_imagei(dst, TARGET_AT, narrow_ints(c, dst_channels))

float luma(float4 c) { return c.y + 0.2126f * (c.x - c.y) + 0.0722f * (c.z - c.y); }

// These two macros access a buffer of 1 to 4 channels. load and store name a function without its width, such as vload
// or vstore_half. ONE is the code for a single channel, which has no function of that form.
#define LOAD_BUFFER(load, ONE)                                                         \
    (src_channels == 4   ? convert_float4(load##4(i, src))                             \
     : src_channels == 3 ? (float4)(convert_float3(load##3(i, src)), (float)src_white) \
     : src_channels == 2 ? convert_float2(load##2(i, src)).xxxy                        \
                 : (float4)((float3)(ONE), (float)src_white))
#define STORE_BUFFER(c, type, pack, store, ONE)               \
    float4 v = c;                                             \
    if (dst_channels <= 2 && src_channels > 1) v.x = luma(v); \
    type##4 packed = pack(v);                                 \
    if (dst_channels == 4) store##4(packed, o, dst);          \
    else if (dst_channels == 3) store##3(packed.xyz, o, dst); \
    else if (dst_channels == 2) store##2(packed.xw, o, dst);  \
    else ONE

// The same for buffers of integers, whose values are scaled so that white is 1.
#define LOAD_INTEGERS (LOAD_BUFFER(vload, src[i]) / (float)src_white)
#define STORE_INTEGERS(c, type) \
    STORE_BUFFER(c * (float)dst_white, type, convert_##type##4_sat_rte, vstore, dst[o] = packed.x)

#define SOURCE_bytes global const uchar *
#define TARGET_bytes global uchar *
#define LOAD_bytes LOAD_INTEGERS
#define STORE_bytes(c) STORE_INTEGERS(c, uchar)

#define SOURCE_ushorts global const ushort *
#define TARGET_ushorts global ushort *
#define LOAD_ushorts LOAD_INTEGERS
#define STORE_ushorts(c) STORE_INTEGERS(c, ushort)

#define SOURCE_chars global const char *
#define TARGET_chars global char *
#define LOAD_chars LOAD_INTEGERS
#define STORE_chars(c) STORE_INTEGERS(c, char)

#define SOURCE_shorts global const short *
#define TARGET_shorts global short *
#define LOAD_shorts LOAD_INTEGERS
#define STORE_shorts(c) STORE_INTEGERS(c, short)

#define SOURCE_words global const int *
#define TARGET_words global int *
#define LOAD_words LOAD_INTEGERS
#define STORE_words(c) STORE_INTEGERS(c, int)

#define SOURCE_uwords global const uint *
#define TARGET_uwords global uint *
#define LOAD_uwords LOAD_INTEGERS
#define STORE_uwords(c) STORE_INTEGERS(c, uint)

#define SOURCE_halves global const half *
#define TARGET_halves global half *
#define LOAD_halves LOAD_BUFFER(vload_half, vload_half(i, src))
#define STORE_halves(c) STORE_BUFFER(c, float, unchanged, vstore_half, vstore_half(packed.x, o, dst))

#define SOURCE_floats global const float *
#define TARGET_floats global float *
#define LOAD_floats LOAD_BUFFER(vload, src[i])
#define STORE_floats(c) STORE_BUFFER(c, float, unchanged, vstore, dst[o] = packed.x)

// An array of float3, whose elements are as large as a float4.
#define SOURCE_triples global const float4 *
#define TARGET_triples global float4 *
#define LOAD_triples (float4)(src[i].xyz, 1.0f)
#define STORE_triples(c) dst[o] = c

// A read_write image in a buffer, as in readwrite.cl: the size, and then the pixels.
#define SOURCE_buffered global const float4 *
#define TARGET_buffered global float4 *
#define LOAD_buffered src[1 + i]
#define STORE_buffered(c) \
    dst[1 + o] = c;       \
    if (o == 0) dst[0] = as_float4((int4)(width, height, 0, 0))

// These sources read no memory. The random source is uniform from -1 to 1, and takes src as its seed.
#define SOURCE_zero int
#define LOAD_zero (float4)(0.0f)

#define SOURCE_random int
#define LOAD_random random_pixel(4 * (uint)o + (uint4)(0, 1, 2, 3) + 0x9e3779b9u * (uint)(src + 1), dst_channels == 2)

// Hashes four counters to a random pixel. With pair, the two channels of a two-channel buffer are both random.
float4 random_pixel(uint4 x, bool pair) {
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    float4 v = convert_float4((x ^ (x >> 16)) >> 8) / 8388608.0f - 1.0f;
    return pair ? v.xxxy : (float4)(v.xyz, 1.0f);
}
