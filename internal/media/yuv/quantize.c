// Converts RGBA of any format to 8 or 16 bits.
#include "rows.h"

INLINE void quantize_as(ks_format in_format, ks_format out_format, const uint8_t *in, uint8_t *restrict out,
                        long pixels) {
    for (long x = 0; x < pixels; x++) {
        for (int c = 0; c < 4; c++) {
            float scaled = channel(in_format, in, x, c) * (white(out_format) / white(in_format));
            int32_t level = clamp(scaled, 0, white(out_format)) + 0.5f;
            if (out_format == ks_rgba8) out[4 * x + c] = level;
            else ((uint16_t *)out)[4 * x + c] = level;
        }
    }
}

INLINE void quantize_from(ks_format in_format, ks_format out_format, const uint8_t *in, uint8_t *restrict out,
                          long pixels) {
    if (out_format == ks_rgba8) quantize_as(in_format, ks_rgba8, in, out, pixels);
    else quantize_as(in_format, ks_rgba16, in, out, pixels);
}

VECTORISED void quantize(ks_format in_format, ks_format out_format, const uint8_t *in, uint8_t *restrict out,
                         long pixels) {
    if (in_format == ks_rgba8) quantize_from(ks_rgba8, out_format, in, out, pixels);
    else if (in_format == ks_rgba16) quantize_from(ks_rgba16, out_format, in, out, pixels);
    else if (in_format == ks_rgba16f) quantize_from(ks_rgba16f, out_format, in, out, pixels);
    else quantize_from(ks_rgba32f, out_format, in, out, pixels);
}

void ks_quantize(const uint8_t *in, ks_format in_format, uint8_t *out, ks_format out_format, size_t pixels) {
    quantize(in_format, out_format, in, out, pixels);
}
