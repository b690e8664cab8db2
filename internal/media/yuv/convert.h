// The conversions between planar YUV and interleaved RGBA that frame.go calls.
#include <stddef.h>
#include <stdint.h>

// The number of taps in the filters that upsample and downsample chroma.
enum { ks_up_taps = 4, ks_down_taps = 12 };

// Each of this many chroma samples at either end of a row has a filter of its own. The samples in between share the
// same weights.
enum { ks_edge_samples = 8 };

// A conversion needs scratch memory for this many rows of width + 1 floats.
enum { ks_scratch_rows = 8 + 2 * ks_down_taps };

typedef enum { ks_rgba8, ks_rgba16, ks_rgba16f, ks_rgba32f } ks_format;

// A filter makes one output sample as a weighted sum of the input samples from index `first` on. The weights that lie
// past the end of a row or column are zero.
typedef struct {
    int first;
    float weights[ks_down_taps];
} ks_filter;

// Describes a frame of planar YUV: a luma plane, two chroma planes and an optional alpha plane, with no padding.
typedef struct {
    int width, height;
    int shift_x, shift_y;  // 1 if chroma is halved along that axis
    int fields;            // 2 if the even and the odd rows each have their own chroma, or else 1
    int two_bytes;         // 1 if a sample takes two bytes
    int alpha;             // 1 if there is an alpha plane

    // These five are code values: black luma, colourless chroma, the largest value, and the two nominal ranges.
    float black, neutral, max_code, luma_range, chroma_range;
    float kr, kb;  // the weights of red and blue in luma
} ks_planes;

// The rows of one field that a call converts. `from` is even. `to` is even too, unless it is the field's height.
typedef struct {
    int field, from, to;
    ks_format format;  // of the RGBA picture
    int confine;       // 1 if colours that the code values cannot hold are first moved towards the RGB cube
} ks_band;

// The flags that ks_from_rgba returns: a pixel was translucent, and a value had to be clipped.
enum { ks_translucent = 1, ks_clipped = 2 };

// In both conversions, `across` has a filter for each output column, and `down` has a filter for each output row of
// the field. The filters are read only along an axis whose chroma is halved. ks_to_rgba cannot write ks_rgba16f.
void ks_to_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *yuv,
                uint8_t *rgba, float *scratch);
int ks_from_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *rgba,
                 uint8_t *yuv, float *scratch);

// Clamps and rounds RGBA pixels of any format to ks_rgba8 or ks_rgba16.
void ks_quantize(const uint8_t *in, ks_format in_format, uint8_t *out, ks_format out_format, size_t pixels);
