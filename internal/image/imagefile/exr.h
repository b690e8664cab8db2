#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int x, y;
    long long width, height;
} ks_exr_window;

// The types of samples, as OpenEXR numbers them.
enum { KS_EXR_UINT, KS_EXR_HALF, KS_EXR_FLOAT };

typedef struct {
    ks_exr_window data, display;
    int channels;
    int deep;
    int levels;    // it has smaller levels too
    int boundless; // its compression is DWA or later, and may shrink a picture to nearly nothing
} ks_exr_part;

typedef struct {
    int type, x_sampling, y_sampling;
    size_t step, stride; // in bytes
} ks_exr_layout;

// A file starts zeroed and ends in ks_exr_close, even after an error. After an error, the other calls do nothing.
// All memory that it is given must stay in place until it is closed.
typedef struct {
    void *state;
    char error[400]; // empty on success
} ks_exr;

void ks_exr_init(int threads, int max_side);
void ks_exr_close(ks_exr *f);

// Returns the number of parts.
int ks_exr_open(ks_exr *f, const char *data, size_t size);
ks_exr_part ks_exr_describe(ks_exr *f, int part);
// Returns the name of a channel, and sets its type and sampling.
const char *ks_exr_channel(ks_exr *f, int part, int index, ks_exr_layout *layout);
// Says where a channel's data window is to be read to. Without a name, the memory is filled with a value.
void ks_exr_want(ks_exr *f, int part, const char *name, ks_exr_layout layout, void *samples, double fill);
// Reads the channels of a part that have been asked for.
void ks_exr_read(ks_exr *f, int part);
// Reads the data window of a luminance-chroma layer of the first part, as RGBA halves.
void ks_exr_read_chroma(ks_exr *f, const char *layer, void *rgba);

// Starts a part of a new file, to which attributes and channels are then added. The name may be empty if it is the only part.
void ks_exr_add_part(ks_exr *f, const char *name, ks_exr_window data, ks_exr_window display);
// Returns 0 if the value does not suit the type, or the type the name. That is no error.
int ks_exr_add_attribute(ks_exr *f, const char *name, const char *type, const char *value, int size);
void ks_exr_add_channel(ks_exr *f, const char *name, ks_exr_layout layout, void *samples);
// Returns the file, which lasts until ks_exr_close.
const char *ks_exr_write(ks_exr *f, size_t *size);

#ifdef __cplusplus
}
#endif
