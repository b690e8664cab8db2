// Implements 2D RGBA images as plain memory, for PoCL. The host puts this file before the user's program. The
// arithmetic follows "Image Addressing and Filtering" in the OpenCL specification, in the same order of operations as
// PoCL, so that the results agree bit for bit.
//
// The host defines KERNELSCOPE_READ(type) and KERNELSCOPE_WRITTEN(type). Both evaluate to their argument, but tell the
// compiler which channel types are possible. The compiler then keeps only the branches for those types and, where a
// sampler is constant, only the branches for that sampler.

#define KERNELSCOPE_LOWERED 1

// What a kernel receives in place of an image. The addresses are integers, because a struct that is a kernel's
// parameter may not contain a pointer.
typedef struct {
    ulong address; // of the pixels
    ulong sink;    // of a spare pixel, which takes the writes that fall outside the image
    int width, height;
    int type;    // the channel type, such as CLK_UNORM_INT8
    int widened; // whether the image stands in for an R or RG image
} kernelscope_flat;

#define KERNELSCOPE_INLINE static __attribute__((always_inline, overloadable))
#define KERNELSCOPE_CAST(v, type) __builtin_convertvector(v, type)

// The pixel at (x, y) of the image m, all three of which must be in scope.
#define KERNELSCOPE_TEXEL(type) ((global type *)m.address + (size_t)(uint)y * (uint)m.width)[(uint)x]

// kernelscope_clamp returns lo for NaN. Unlike the driver's clamp, it compiles to two instructions.
#define KERNELSCOPE_DEFINE_CLAMP(type)                                    \
    KERNELSCOPE_INLINE type kernelscope_clamp(type v, type lo, type hi) { \
        v = v > lo ? v : lo;                                              \
        return v < hi ? v : hi;                                           \
    }
KERNELSCOPE_DEFINE_CLAMP(int)
KERNELSCOPE_DEFINE_CLAMP(int4)
KERNELSCOPE_DEFINE_CLAMP(uint4)
KERNELSCOPE_DEFINE_CLAMP(float4)
KERNELSCOPE_DEFINE_CLAMP(float16)

#define KERNELSCOPE_ROUNDING(name, each) \
    KERNELSCOPE_INLINE float4 name(float4 v) { return (float4)(each(v.x), each(v.y), each(v.z), each(v.w)); }
#if __has_builtin(__builtin_elementwise_floor)
#define kernelscope_floor __builtin_elementwise_floor
#define kernelscope_rint __builtin_elementwise_roundeven
#else
KERNELSCOPE_ROUNDING(kernelscope_floor, __builtin_floorf)
KERNELSCOPE_ROUNDING(kernelscope_rint, __builtin_rintf)
#endif

// Converts normalised integers to floats, and returns the bits of the floats.
KERNELSCOPE_INLINE uint4 kernelscope_normalize(int4 v, float white, bool is_signed) {
    float4 c = KERNELSCOPE_CAST(v, float4) * (1.0f / white);
    return as_uint4(is_signed ? (c > -1.0f ? c : -1.0f) : c);
}

// Converts the bits of floats to normalised integers. Adding 1.5 * 2^23 rounds to the nearest even integer, and leaves
// that integer in the low bits of the sum.
KERNELSCOPE_INLINE int4 kernelscope_quantize(uint4 bits, float white, bool is_signed) {
    float4 c = as_float4(bits) * white;
    if (is_signed) c = c == c ? c : 0.0f;
    return as_int4(kernelscope_clamp(c, (float4)(is_signed ? -white - 1.0f : 0.0f), (float4)(white)) + 0x1.8p23f);
}

// Loads the pixel at (x, y), which must be inside the image. The result is the bits of a float4, int4 or uint4,
// depending on the image's format. All the functions below pass pixels in this form.
KERNELSCOPE_INLINE uint4 kernelscope_load(kernelscope_flat m, int x, int y) {
    switch (KERNELSCOPE_READ(m.type)) {
    case CLK_UNORM_INT8:
        return kernelscope_normalize(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(uchar4), int4), UCHAR_MAX, false);
    case CLK_UNORM_INT16:
        return kernelscope_normalize(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(ushort4), int4), USHRT_MAX, false);
    case CLK_SNORM_INT8:
        return kernelscope_normalize(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(char4), int4), SCHAR_MAX, true);
    case CLK_SNORM_INT16:
        return kernelscope_normalize(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(short4), int4), SHRT_MAX, true);
    case CLK_HALF_FLOAT: return as_uint4(vloada_half4(0, (global const half *)&KERNELSCOPE_TEXEL(ushort4)));
    case CLK_UNSIGNED_INT8: return KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(uchar4), uint4);
    case CLK_UNSIGNED_INT16: return KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(ushort4), uint4);
    case CLK_SIGNED_INT8: return as_uint4(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(char4), int4));
    case CLK_SIGNED_INT16: return as_uint4(KERNELSCOPE_CAST(KERNELSCOPE_TEXEL(short4), int4));
    default: return KERNELSCOPE_TEXEL(uint4);
    }
}

KERNELSCOPE_INLINE bool kernelscope_inside(kernelscope_flat m, int x, int y) {
    return ((uint)x < (uint)m.width) & ((uint)y < (uint)m.height);
}

// The address to write to: the pixel at (x, y), or the sink if that is outside the image. The choice is made without a
// branch. The compiler would move the whole kernel behind a branch, and could then hoist no call out of the loop over
// the work-group.
#define KERNELSCOPE_TARGET(type) \
    ((global type *)select(m.sink, (ulong)&KERNELSCOPE_TEXEL(type), (ulong)kernelscope_inside(m, x, y)))

// Stores a pixel, and returns from the calling function.
#define KERNELSCOPE_PUT(type, v) *KERNELSCOPE_TARGET(type) = KERNELSCOPE_CAST(v, type); return

KERNELSCOPE_INLINE void kernelscope_store(kernelscope_flat m, int x, int y, uint4 c) {
    switch (KERNELSCOPE_WRITTEN(m.type)) {
    case CLK_UNORM_INT8: KERNELSCOPE_PUT(uchar4, kernelscope_quantize(c, UCHAR_MAX, false));
    case CLK_UNORM_INT16: KERNELSCOPE_PUT(ushort4, kernelscope_quantize(c, USHRT_MAX, false));
    case CLK_SNORM_INT8: KERNELSCOPE_PUT(char4, kernelscope_quantize(c, SCHAR_MAX, true));
    case CLK_SNORM_INT16: KERNELSCOPE_PUT(short4, kernelscope_quantize(c, SHRT_MAX, true));
    case CLK_HALF_FLOAT: vstorea_half4(as_float4(c), 0, (global half *)KERNELSCOPE_TARGET(ushort4)); return;
    case CLK_UNSIGNED_INT8: KERNELSCOPE_PUT(uchar4, kernelscope_clamp(c, (uint4)(0), (uint4)(UCHAR_MAX)));
    case CLK_UNSIGNED_INT16: KERNELSCOPE_PUT(ushort4, kernelscope_clamp(c, (uint4)(0), (uint4)(USHRT_MAX)));
    case CLK_SIGNED_INT8: KERNELSCOPE_PUT(char4, kernelscope_clamp(as_int4(c), (int4)(SCHAR_MIN), (int4)(SCHAR_MAX)));
    case CLK_SIGNED_INT16: KERNELSCOPE_PUT(short4, kernelscope_clamp(as_int4(c), (int4)(SHRT_MIN), (int4)(SHRT_MAX)));
    default: KERNELSCOPE_PUT(uint4, c);
    }
}

// PoCL represents a sampler as a pointer whose value is the sampler's CLK_ flags. Clang calls this function for each
// constant sampler. With PoCL's own definition, the calls in two branches are merged into one call whose argument is
// not a constant, and PoCL's compiler crashes on that.
__attribute__((always_inline)) constant void *__translate_sampler_initializer(int flags) {
    return (constant void *)(uintptr_t)flags;
}

KERNELSCOPE_INLINE uint kernelscope_flags(sampler_t s) { return (uint)__builtin_astype(s, uintptr_t); }

// Returns the addressing mode. The bits of these two modes together cover the whole field.
KERNELSCOPE_INLINE uint kernelscope_mode(uint flags) {
    return flags & (CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT);
}

KERNELSCOPE_INLINE bool kernelscope_repeats(uint flags) {
    return kernelscope_mode(flags) == CLK_ADDRESS_REPEAT || kernelscope_mode(flags) == CLK_ADDRESS_MIRRORED_REPEAT;
}

// Reports whether a read outside the image gives the border colour.
KERNELSCOPE_INLINE bool kernelscope_has_border(uint flags) {
    return !kernelscope_repeats(flags) && kernelscope_mode(flags) != CLK_ADDRESS_CLAMP_TO_EDGE;
}

// The values that PoCL returns for reads that OpenCL leaves undefined. Returning the same values makes a kernel with
// such a mistake give the same picture whether or not its images are lowered.
enum {
    kernelscope_repeating_ints = 0x1111,
    kernelscope_no_filter = 0x2222,
    kernelscope_normalized_ints = 0x3333
};

// Returns the result of a read from the calling function. OpenCL C gives an R or RG image a border whose alpha is 1,
// like the alpha of all its pixels.
#define KERNELSCOPE_RETURN_READ(type, m, s, read)                           \
    type c = as_##type(read);                                               \
    if (kernelscope_has_border(kernelscope_flags(s)) && m.widened) c.w = 1; \
    return c;

// Reads at integer coordinates.
KERNELSCOPE_INLINE uint4 kernelscope_fetch(kernelscope_flat m, uint flags, int2 p) {
    if (flags & CLK_NORMALIZED_COORDS_TRUE) return (uint4)(kernelscope_normalized_ints);
    if (kernelscope_repeats(flags)) return (uint4)(kernelscope_repeating_ints);
    if (kernelscope_has_border(flags))
        return kernelscope_inside(m, p.x, p.y) ? kernelscope_load(m, p.x, p.y) : (uint4)(0);
    return kernelscope_load(m, kernelscope_clamp(p.x, 0, m.width - 1), kernelscope_clamp(p.y, 0, m.height - 1));
}

KERNELSCOPE_INLINE bool kernelscope_is_uint(int type) {
    return type == CLK_UNSIGNED_INT8 || type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32;
}
KERNELSCOPE_INLINE bool kernelscope_is_int(int type) {
    return type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32;
}

// Returns sum plus one weighted tap of the linear filter.
KERNELSCOPE_INLINE float4 kernelscope_tap(kernelscope_flat m, uint flags, int x, int y, float weight, float4 sum) {
#pragma OPENCL FP_CONTRACT OFF
    if (kernelscope_has_border(flags) && !kernelscope_inside(m, x, y)) return sum;
    uint4 c = kernelscope_load(m, x, y);
    int type = KERNELSCOPE_READ(m.type);
    return sum + weight * (kernelscope_is_uint(type)  ? KERNELSCOPE_CAST(c, float4)
                           : kernelscope_is_int(type) ? KERNELSCOPE_CAST(as_int4(c), float4)
                                                    : as_float4(c));
}

// Reads at float coordinates. The four lanes of each vector are the left, top, right and bottom coordinates of the
// pixels that the linear filter mixes.
KERNELSCOPE_INLINE uint4 kernelscope_sample(kernelscope_flat m, uint flags, float2 p) {
    if (!(flags & (CLK_FILTER_NEAREST | CLK_FILTER_LINEAR))) return (uint4)(kernelscope_no_filter);

    // Convert the coordinates to pixels.
    bool nearest = flags & CLK_FILTER_NEAREST;
    int4 sides = (int4)(m.width, m.height, m.width, m.height);
    float4 s = p.xyxy;
    float4 size = KERNELSCOPE_CAST(sides, float4);
    if (kernelscope_mode(flags) == CLK_ADDRESS_REPEAT) s -= kernelscope_floor(s);
    if (kernelscope_mode(flags) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = as_float4(as_int4(s - 2.0f * kernelscope_rint(0.5f * s)) & INT_MAX);
    if (flags & CLK_NORMALIZED_COORDS_TRUE || kernelscope_repeats(flags)) s *= size;
    if (!nearest) s -= 0.5f;

    // Find the pixels to read, and apply the addressing mode.
    float4 whole = kernelscope_floor(s);
    float4 at = nearest ? whole : whole + (float4)(0.0f, 0.0f, 1.0f, 1.0f);
    if (kernelscope_mode(flags) == CLK_ADDRESS_REPEAT) at = at < 0.0f ? at + size : at >= size ? at - size : at;
    int4 i = KERNELSCOPE_CAST(kernelscope_has_border(flags) ? kernelscope_clamp(at, (float4)(-1.0f), size)
                                                         : kernelscope_clamp(at, (float4)(0.0f), size - 1.0f), int4);
    if (nearest)
        return kernelscope_has_border(flags) && !kernelscope_inside(m, i.x, i.y) ? (uint4)(0)
                                                                                 : kernelscope_load(m, i.x, i.y);

    // Mix the four pixels.
    float4 part = s - whole;
    part = part > 0x1.fffffep-1f ? 0x1.fffffep-1f : part;
    part.xy = (1.0f - part).xy;
    float4 weights = part.xzxz * part.yyww;
    float4 sum = kernelscope_tap(m, flags, i.x, i.y, weights.x, (float4)(0.0f));
    sum = kernelscope_tap(m, flags, i.z, i.y, weights.y, sum);
    sum = kernelscope_tap(m, flags, i.x, i.w, weights.z, sum);
    sum = kernelscope_tap(m, flags, i.z, i.w, weights.w, sum);
    int type = KERNELSCOPE_READ(m.type);
    return kernelscope_is_uint(type)  ? KERNELSCOPE_CAST(sum, uint4)
           : kernelscope_is_int(type) ? as_uint4(KERNELSCOPE_CAST(sum, int4))
                                    : as_uint4(sum);
}

// Defines the standard reads and the write for one type of pixel.
#define KERNELSCOPE_CALLS(suffix, type) \
    KERNELSCOPE_INLINE type read_image##suffix(kernelscope_flat m, int2 p) { \
        return as_##type(kernelscope_fetch(m, CLK_ADDRESS_NONE, p)); \
    } \
    KERNELSCOPE_INLINE type read_image##suffix(kernelscope_flat m, sampler_t s, int2 p) { \
        KERNELSCOPE_RETURN_READ(type, m, s, kernelscope_fetch(m, kernelscope_flags(s), p)) \
    } \
    KERNELSCOPE_INLINE type read_image##suffix(kernelscope_flat m, sampler_t s, float2 p) { \
        KERNELSCOPE_RETURN_READ(type, m, s, kernelscope_sample(m, kernelscope_flags(s), p)) \
    } \
    KERNELSCOPE_INLINE void write_image##suffix(kernelscope_flat m, int2 p, type c) { \
        kernelscope_store(m, p.x, p.y, as_uint4(c)); \
    }

KERNELSCOPE_CALLS(f, float4)
KERNELSCOPE_CALLS(ui, uint4)
KERNELSCOPE_CALLS(i, int4)

KERNELSCOPE_INLINE int get_image_width(kernelscope_flat m) { return m.width; }
KERNELSCOPE_INLINE int get_image_height(kernelscope_flat m) { return m.height; }
KERNELSCOPE_INLINE int2 get_image_dim(kernelscope_flat m) { return (int2)(m.width, m.height); }
KERNELSCOPE_INLINE int get_image_channel_order(kernelscope_flat m) { return CLK_RGBA; }
KERNELSCOPE_INLINE int get_image_channel_data_type(kernelscope_flat m) { return m.type; }

// The functions from here to kernelscope_min_bytes are the fast paths of rows.h and blocks.h. Clang reads those headers without this
// file, and takes each of them for a function that returns an int. A block is 32 bytes of pixels. `packing` is the
// number of words that a pixel has in a block: 1 for bytes, which needs an 8-bit image, or 4 for floats.
typedef uint8 kernelscope_block __attribute__((aligned(4)));
typedef uchar8 kernelscope_pair __attribute__((aligned(4)));
typedef uchar kernelscope_uchar32 __attribute__((ext_vector_type(32)));

// An unrolled loop whose count, up to 16, is a constant only after inlining. The compiler would unroll a plain loop
// before.
#define KERNELSCOPE_EACH(n, count) _Pragma("unroll") for (int n = 0; n < 16; n++) if (n < (count))

// Returns the number of words in an image's pixel, or 0 if the channel type has no fast path.
KERNELSCOPE_INLINE int kernelscope_packing(int type) { return type == CLK_UNORM_INT8 ? 1 : type == CLK_FLOAT ? 4 : 0; }

KERNELSCOPE_INLINE global uint *kernelscope_words(kernelscope_flat m, int x, int y, int packing) {
    return (global uint *)m.address + ((long)y * m.width + x) * packing;
}

// Reports whether count pixels from x on lie within a row. It takes one comparison in a loop over x.
KERNELSCOPE_INLINE bool kernelscope_fits(kernelscope_flat m, int x, int count) {
    return __builtin_expect((long)(uint)x <= (long)m.width - count, true);
}

KERNELSCOPE_INLINE int kernelscope_holds_bytes(kernelscope_flat src, kernelscope_flat dst) {
    return KERNELSCOPE_READ(src.type) == CLK_UNORM_INT8 && KERNELSCOPE_WRITTEN(dst.type) == CLK_UNORM_INT8;
}

KERNELSCOPE_INLINE void kernelscope_prefetch(kernelscope_flat m, int x, int y, int count) {
    int stored = kernelscope_packing(KERNELSCOPE_READ(m.type));
    KERNELSCOPE_EACH(n, (count * stored + 15) / 16)
        __builtin_prefetch((void *)(ulong)(kernelscope_words(m, x, y, stored) + 16 * n));
}

// Reads blocks from the row nearest to y. It returns 0 if they are not all inside that row, or if there is no fast
// path.
KERNELSCOPE_INLINE
int kernelscope_read_blocks(kernelscope_flat m, int x, int y, int count, uint8 *blocks, int packing) {
    int stored = kernelscope_packing(KERNELSCOPE_READ(m.type));
    if (stored == 0 || !kernelscope_fits(m, x, count * 8 / packing)) return 0;

    global const uint *words = kernelscope_words(m, x, kernelscope_clamp(y, 0, m.height - 1), stored);
    KERNELSCOPE_EACH(n, count) {
        if (stored == packing) {
            blocks[n] = ((global const kernelscope_block *)words)[n];
        } else {
            int8 levels = KERNELSCOPE_CAST(((global const kernelscope_pair *)words)[n], int8);
            blocks[n] = as_uint8(KERNELSCOPE_CAST(levels, float8) * (1.0f / UCHAR_MAX));
        }
    }
    return 1;
}

// Converts two blocks of floats to bytes, as kernelscope_quantize does.
KERNELSCOPE_INLINE uint4 kernelscope_quantize_blocks(const uint8 *blocks) {
    float16 c = as_float16((uint16)(blocks[0], blocks[1])) * (float)UCHAR_MAX;
    c = kernelscope_clamp(c, (float16)(0.0f), (float16)(UCHAR_MAX));
    return as_uint4(KERNELSCOPE_CAST(as_int16(c + 0x1.8p23f), uchar16));
}

// Writes 2, 4, 6 or 8 blocks. It returns 0 if they are not all inside the image, or if there is no fast path.
// Aligned stores bypass the cache, which saves reading the old pixels.
KERNELSCOPE_INLINE
int kernelscope_write_blocks(kernelscope_flat m, int x, int y, int count, const uint8 *blocks, int packing) {
    int stored = kernelscope_packing(KERNELSCOPE_WRITTEN(m.type));
    if (stored == 0 || (uint)y >= (uint)m.height || !kernelscope_fits(m, x, count * 8 / packing)) return 0;

    global uint *words = kernelscope_words(m, x, y, stored);
    uint4 parts[16];
    count = 2 * count * stored / packing;
    KERNELSCOPE_EACH(n, count)
        parts[n] = stored == packing ? ((const uint4 *)blocks)[n] : kernelscope_quantize_blocks(blocks + 2 * n);
    if ((ulong)words % sizeof(uint4) == 0) {
        KERNELSCOPE_EACH(n, count) __builtin_nontemporal_store(parts[n], (global uint4 *)words + n);
    } else {
        KERNELSCOPE_EACH(n, count) vstore4(parts[n], n, words);
    }
    return 1;
}

// Reports whether both images have this packing and the same width, and each row is whole blocks at a multiple of 32 bytes.
KERNELSCOPE_INLINE int kernelscope_holds_aligned_blocks(kernelscope_flat src, kernelscope_flat dst, int packing) {
    return kernelscope_packing(KERNELSCOPE_READ(src.type)) == packing &&
           kernelscope_packing(KERNELSCOPE_WRITTEN(dst.type)) == packing && src.width == dst.width &&
           dst.width * packing % 8 == 0 && (src.address | dst.address) % sizeof(uint8) == 0;
}

KERNELSCOPE_INLINE void kernelscope_read_aligned_block(kernelscope_flat m, int x, int y, uint8 *block, int packing) {
    *block = *(global const uint8 *)kernelscope_words(m, x, kernelscope_clamp(y, 0, m.height - 1), packing);
}

KERNELSCOPE_INLINE void kernelscope_write_aligned_block(kernelscope_flat m, int x, int y, uint8 block, int packing) {
    __builtin_nontemporal_store(block, (global uint8 *)kernelscope_words(m, x, y, packing));
}

// Lowers each byte of *a to that of b. OpenCL C has no vector of 32 bytes, and the compiler does not join two of 16.
KERNELSCOPE_INLINE void kernelscope_min_bytes(uint8 *a, uint8 b) {
    kernelscope_uchar32 x = __builtin_astype(*a, kernelscope_uchar32);
    kernelscope_uchar32 y = __builtin_astype(b, kernelscope_uchar32);
    *a = __builtin_astype(x < y ? x : y, uint8);
}

// When PoCL's sin and cos are inlined they use private memory, so they run once for each work-item even if all the
// work-items have the same angle. Behind a call that is not inlined, the compiler can hoist them out of the loop.
#define KERNELSCOPE_NOINLINE(f, type) \
    static __attribute__((noinline, const, overloadable)) type kernelscope_##f(type v) { return _cl_##f(v); }
#define KERNELSCOPE_NOINLINE_ALL_WIDTHS(f, type) \
    KERNELSCOPE_NOINLINE(f, type) \
    KERNELSCOPE_NOINLINE(f, type##2) \
    KERNELSCOPE_NOINLINE(f, type##3) \
    KERNELSCOPE_NOINLINE(f, type##4) \
    KERNELSCOPE_NOINLINE(f, type##8) \
    KERNELSCOPE_NOINLINE(f, type##16)
#if defined(sin) && defined(cos) && defined(cl_khr_fp64) && !defined(cl_khr_fp16)
#undef sin
#undef cos
KERNELSCOPE_NOINLINE_ALL_WIDTHS(sin, float)
KERNELSCOPE_NOINLINE_ALL_WIDTHS(sin, double)
KERNELSCOPE_NOINLINE_ALL_WIDTHS(cos, float)
KERNELSCOPE_NOINLINE_ALL_WIDTHS(cos, double)
#define sin kernelscope_sin
#define cos kernelscope_cos
#endif

#define image2d_t kernelscope_flat
#define read_only
#define write_only
#define __read_only
#define __write_only
