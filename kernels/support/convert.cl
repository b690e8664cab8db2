// Conversions between a float image and every other layout. All take the same arguments.
// A source of another size is cropped, or its edge repeated. One channel is luma going in and grey coming out.

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define CONVERSION(name, source, destination, statement)                          \
    kernel void name(source src, destination dst, int width, int height, int channels) { \
        int2 p = (int2)(get_global_id(0), get_global_id(1));                      \
        size_t i = (size_t)p.y * width + p.x;                                     \
        if (p.x < width && p.y < height) { statement; }                           \
    }

float luma(float4 c) { return c.y + 0.2126f * (c.x - c.y) + 0.0722f * (c.z - c.y); }
float4 grey(float v) { return (float4)(v, v, v, 1.0f); }

// What reading an R or RG image gives.
float4 narrow(float4 c, int channels) {
    return channels == 4 ? c : (float4)(c.x, channels == 2 ? c.y : 0.0f, 0.0f, 1.0f);
}

#define LOAD read_imagef(src, edge, p)

CONVERSION(recode, read_only image2d_t, write_only image2d_t, write_imagef(dst, p, narrow(LOAD, channels)))

CONVERSION(to_uints, read_only image2d_t, write_only image2d_t,
           write_imageui(dst, p, convert_uint4(convert_uchar4_sat_rte(LOAD * 255.0f))))
CONVERSION(from_uints, read_only image2d_t, write_only image2d_t,
           write_imagef(dst, p, convert_float4(read_imageui(src, edge, p)) / 255.0f))

CONVERSION(to_ints, read_only image2d_t, write_only image2d_t, write_imagei(dst, p, convert_int4_sat_rte(LOAD * 255.0f)))
CONVERSION(from_ints, read_only image2d_t, write_only image2d_t,
           write_imagef(dst, p, convert_float4(read_imagei(src, edge, p)) / 255.0f))

CONVERSION(to_bytes, read_only image2d_t, global uchar *,
           if (channels == 4) vstore4(convert_uchar4_sat_rte(LOAD * 255.0f), i, dst);
           else dst[i] = convert_uchar_sat_rte(luma(LOAD) * 255.0f))
CONVERSION(from_bytes, global const uchar *, write_only image2d_t,
           write_imagef(dst, p, channels == 4 ? convert_float4(vload4(i, src)) / 255.0f : grey(src[i] / 255.0f)))

CONVERSION(to_floats, read_only image2d_t, global float *,
           if (channels == 4) vstore4(LOAD, i, dst);
           else dst[i] = luma(LOAD))
CONVERSION(from_floats, global const float *, write_only image2d_t,
           write_imagef(dst, p, channels == 4 ? vload4(i, src) : grey(src[i])))
