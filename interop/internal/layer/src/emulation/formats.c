// Maps GL's formats to OpenCL's, and converts pixels for the formats that the device lacks.
#include "emulation.h"

#include <math.h>

#define FAMILY(suffix) {GL_R##suffix, GL_RG##suffix, GL_RGBA##suffix}

static const struct {
    GLenum internal[3]; // with one, two and four channels
    GLenum type;
    cl_channel_type channel;
    size_t bytes;
    uint32_t one; // as in pixel_format; it is 1 only for the integer formats
} families[] = {
    {FAMILY(8), GL_UNSIGNED_BYTE, CL_UNORM_INT8, 1, 0xFF},
    {{GL_RED, GL_RG, GL_RGBA}, GL_UNSIGNED_BYTE, CL_UNORM_INT8, 1, 0xFF},
    {FAMILY(16), GL_UNSIGNED_SHORT, CL_UNORM_INT16, 2, 0xFFFF},
    {FAMILY(8_SNORM), GL_BYTE, CL_SNORM_INT8, 1, 0x7F},
    {FAMILY(16_SNORM), GL_SHORT, CL_SNORM_INT16, 2, 0x7FFF},
    {FAMILY(16F), GL_HALF_FLOAT, CL_HALF_FLOAT, 2, 0x3C00},
    {FAMILY(32F), GL_FLOAT, CL_FLOAT, 4, 0x3F800000},
    {FAMILY(8I), GL_BYTE, CL_SIGNED_INT8, 1, 1},
    {FAMILY(16I), GL_SHORT, CL_SIGNED_INT16, 2, 1},
    {FAMILY(32I), GL_INT, CL_SIGNED_INT32, 4, 1},
    {FAMILY(8UI), GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8, 1, 1},
    {FAMILY(16UI), GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16, 2, 1},
    {FAMILY(32UI), GL_UNSIGNED_INT, CL_UNSIGNED_INT32, 4, 1},
};

static pixel_format direct_format(GLenum layout, GLenum type, cl_channel_order order, cl_channel_type channel,
                                  size_t bytes, uint32_t one) {
    return (pixel_format){layout, type, {order, channel}, {order, channel}, bytes, bytes, one};
}

static pixel_format translate(GLenum internal) {
    static const GLenum layouts[2][3] = {{GL_RED, GL_RG, GL_RGBA}, {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
    static const cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
    enum { bgra8 = 0x93A1 }; // GL_BGRA8_EXT, from GLES
    for (size_t i = 0; i < COUNT(families); i++) {
        bool integer = families[i].one == 1;
        for (int j = 0; j < 3; j++) {
            if (families[i].internal[j] != internal) continue;
            return direct_format(layouts[integer][j], families[i].type, orders[j], families[i].channel,
                                 families[i].bytes << j, families[i].one);
        }
    }

    switch (internal) {
    case GL_BGRA:
    case bgra8:
        return direct_format(GL_BGRA, GL_UNSIGNED_BYTE, CL_BGRA, CL_UNORM_INT8, 4, 0);
    case GL_SRGB8_ALPHA8:
        return direct_format(GL_RGBA, GL_UNSIGNED_BYTE, CL_sRGBA, CL_UNORM_INT8, 4, 0);
    case GL_DEPTH_COMPONENT16:
        return direct_format(GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, CL_DEPTH, CL_UNORM_INT16, 2, 0);
    case GL_DEPTH_COMPONENT32F:
        return direct_format(GL_DEPTH_COMPONENT, GL_FLOAT, CL_DEPTH, CL_FLOAT, 4, 0);
    case GL_DEPTH24_STENCIL8:
        return direct_format(GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, CL_DEPTH_STENCIL, CL_UNORM_INT24, 8,
                             0);
    case GL_DEPTH32F_STENCIL8:
        return direct_format(GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, CL_DEPTH_STENCIL, CL_FLOAT, 8, 0);
    }
    return (pixel_format){0};
}

static bool supported(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_image_format format) {
    cl_image_format all[512];
    cl_uint n = 0;
    next->clGetSupportedImageFormats(context, flags, type, COUNT(all), all, &n);
    for (cl_uint i = 0; i < n && i < COUNT(all); i++)
        if (memcmp(&all[i], &format, sizeof format) == 0) return true;
    return false;
}

const char *choose_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type, GLenum internal,
                          pixel_format *f) {
    *f = translate(internal);
    if (!f->layout) return "its format is not one of those that the specification maps to OpenCL's";
    if (f->layout == GL_DEPTH_STENCIL) { // depth.c explains the choice of format
        if (!context_emulates_depth(context))
            return "depth with stencil is emulated only on devices that have no depth images";
        bool fixed = f->offered.image_channel_data_type == CL_UNORM_INT24;
        f->stored = (cl_image_format){fixed ? CL_RGBA : CL_A, CL_FLOAT};
        f->stored_bytes = (fixed ? 4 : 1) * sizeof(float);
    } else if (supported(context, flags, type, f->stored)) {
        return NULL;
    } else if (f->layout == GL_DEPTH_COMPONENT) {
        f->stored.image_channel_order = CL_R;
    } else if (f->offered.image_channel_order == CL_RG) {
        f->stored.image_channel_order = CL_RGBA;
        f->stored_bytes *= 2;
    } else if (f->offered.image_channel_order == CL_sRGBA) {
        f->stored = (cl_image_format){CL_RGBA, CL_FLOAT};
        f->stored_bytes = 4 * sizeof(float);
    }
    return supported(context, flags, type, f->stored) ? NULL : "the device has no images of its format";
}

static float decode_srgb(float v) { return v <= 0.04045f ? v / 12.92f : powf((v + 0.055f) / 1.055f, 2.4f); }

static float encode_srgb(float v) { return v <= 0.0031308f ? v * 12.92f : 1.055f * powf(v, 1 / 2.4f) - 0.055f; }

// Changes the size of n pixels in place, and keeps only the float at the start of each.
static void respace(float *pixels, size_t n, size_t from_bytes, size_t to_bytes) {
    for (size_t k = 0; k < n; k++) {
        size_t i = to_bytes > from_bytes ? n - 1 - k : k;
        pixels[i * to_bytes / sizeof *pixels] = pixels[i * from_bytes / sizeof *pixels];
    }
}

void widen(const pixel_format *f, void *pixels, size_t n) {
    if (f->stored_bytes == f->offered_bytes) return;
    if (f->layout == GL_DEPTH_STENCIL) return respace(pixels, n, f->offered_bytes, f->stored_bytes);
    unsigned char *bytes = pixels;
    if (f->offered.image_channel_order == CL_sRGBA) {
        for (size_t i = 4 * n; i--;) {
            float v = bytes[i] / 255.0f;
            ((float *)pixels)[i] = i % 4 == 3 ? v : decode_srgb(v);
        }
        return;
    }

    // RG becomes RGBA, with a blue of 0 and an alpha of 1.
    size_t channel = f->stored_bytes / 4;
    for (size_t i = n; i--;) {
        unsigned char *to = memmove(bytes + 4 * channel * i, bytes + 2 * channel * i, 2 * channel);
        memset(to + 2 * channel, 0, channel);
        memcpy(to + 3 * channel, &f->one, channel); // assumes a little-endian host
    }
}

void narrow(const pixel_format *f, void *pixels, size_t n) {
    if (f->stored_bytes == f->offered_bytes) return;
    if (f->layout == GL_DEPTH_STENCIL) return respace(pixels, n, f->stored_bytes, f->offered_bytes);
    unsigned char *bytes = pixels;
    if (f->offered.image_channel_order == CL_sRGBA) {
        for (size_t i = 0; i < 4 * n; i++) {
            float v = fminf(fmaxf(((float *)pixels)[i], 0), 1);
            bytes[i] = lrintf(255 * (i % 4 == 3 ? v : encode_srgb(v)));
        }
        return;
    }
    for (size_t i = 0; i < n; i++) memmove(bytes + f->offered_bytes * i, bytes + f->stored_bytes * i, f->offered_bytes);
}
