// A C interface to the OpenEXR library, for cgo. It reads and writes files in memory.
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
    int levels;          // the part has mipmap or ripmap levels too
    int unbounded_ratio; // the compression is DWA or later, and may shrink a picture to nearly nothing
} ks_exr_part;

// The type of a channel's samples, and how they lie in memory.
typedef struct {
    int type, x_sampling, y_sampling;
    size_t step, stride; // the bytes from one pixel to the next, and from one row to the next
} ks_exr_layout;

// A file that is being read or written. It must start zeroed, and must be closed with ks_exr_close even after an error.
// After an error, the other calls do nothing. All memory that is passed to it must stay in place until it is closed.
typedef struct {
    void *state;
    char error[400]; // empty on success
} ks_exr;

// Sets up the library, once for the process.
void ks_exr_init(int threads, int max_side);
void ks_exr_close(ks_exr *f);

// Opens a file in memory, and returns the number of its parts.
int ks_exr_open(ks_exr *f, const char *data, size_t size);
ks_exr_part ks_exr_describe(ks_exr *f, int part);
// Returns the name of a channel, and stores the channel's type and sampling in layout.
const char *ks_exr_channel(ks_exr *f, int part, int index, ks_exr_layout *layout);
// Asks for a channel's data window to be read into samples. If name is NULL, samples is set to the value fill instead.
void ks_exr_request(ks_exr *f, int part, const char *name, ks_exr_layout layout, void *samples, double fill);
// Reads the channels of a part that ks_exr_request has asked for.
void ks_exr_read(ks_exr *f, int part);
// Reads the data window of a luminance-chroma layer in the first part, as RGBA halves.
void ks_exr_read_chroma(ks_exr *f, const char *layer, void *rgba);

// Starts a part of a new file. The next two functions add to that part. The name may be empty if it is the only part.
void ks_exr_add_part(ks_exr *f, const char *name, ks_exr_window data, ks_exr_window display);
// Returns 0, without setting the file's error, if the value does not suit the type or the type does not suit the name.
int ks_exr_add_attribute(ks_exr *f, const char *name, const char *type, const char *value, int size);
void ks_exr_add_channel(ks_exr *f, const char *name, ks_exr_layout layout, void *samples);
// Encodes the file and returns its bytes, which stay valid until ks_exr_close.
const char *ks_exr_write(ks_exr *f, size_t *size);

#ifdef __cplusplus
}
#endif
