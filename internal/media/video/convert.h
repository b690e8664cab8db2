#include <stddef.h>
#include <stdint.h>

enum { ks_up_taps = 4, ks_down_taps = 12 };

// Within this many chroma samples of either end of a row, each sample has a filter of its own. The others share theirs.
enum { ks_edge = 8 };

// A conversion needs scratch memory for this many rows of width + 1 floats.
enum { ks_scratch_rows = 8 + 2 * ks_down_taps };

typedef enum { ks_rgba8, ks_rgba16, ks_rgba16f, ks_rgba32f } ks_format;

// The weights that make one sample from the samples that start at first. Weights past the end of a row or column are zero.
typedef struct {
    int first;
    float weights[ks_down_taps];
} ks_filter;

// A frame of planar YUV: luma, two planes of chroma, and alpha if it has any, with no padding.
typedef struct {
    int width, height;
    int shift_x, shift_y;  // 1 if chroma is halved along that axis
    int fields;            // 2 if even and odd rows have their own chroma, or else 1
    int deep;              // a sample takes two bytes
    int alpha;
    float black, neutral, top, luma_range, chroma_range;  // in codes
    float kr, kb;                                         // the shares of red and blue in luma
} ks_planes;

// The rows of one field that a call converts. from is even, and so is to unless it is the field's height.
typedef struct {
    int field, from, to;
    ks_format format;
    int confine;  // colours that the codes cannot hold are first moved towards the RGB cube
} ks_band;

// What ks_from_rgba found, as bits.
enum { ks_translucent = 1, ks_clipped = 2 };

// across has a filter for each column that is made, and down one for each row of the field. They are read only along a halved axis.
// The format is not ks_rgba16f.
void ks_to_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *yuv, uint8_t *rgba, float *scratch);
int ks_from_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *rgba, uint8_t *yuv, float *scratch);

// Clamps and rounds RGBA pixels of any format to ks_rgba8 or ks_rgba16.
void ks_quantize(const uint8_t *in, ks_format in_format, uint8_t *out, ks_format out_format, size_t pixels);
