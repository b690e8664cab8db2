#include <stddef.h>
#include <stdint.h>

enum { ks_up_taps = 4, ks_down_taps = 12, ks_weight_bits = 16 };

// Planar 8-bit 4:2:0 of an even size, and how it stands to RGB. Gains are of levels to levels.
typedef struct {
    int width, height;
    float black, luma_gain, red_gain, blue_gain, kr, kb;
    // Each filter along x and then y. Going up there is one for even pixels and one for odd, at half its strength.
    int16_t up[2][2][ks_up_taps], down[2][ks_down_taps];
} ks_chroma;

// rows has room for ks_down_taps + 4 rows of width + 2 * ks_down_taps.
void ks_chroma_to_rgba(const ks_chroma *c, const uint8_t *yuv, uint8_t *rgba, int16_t *rows);
// Returns whether any pixel is translucent.
int ks_chroma_from_rgba(const ks_chroma *c, const uint8_t *rgba, uint8_t *yuv, int16_t *rows);
