#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int x, y;
    long long width, height;
} ks_exr_window;

typedef struct {
    void *state;
    ks_exr_window data, display;
    int channels;
    int boundless;   // its compression is DWA or later, and may shrink a picture to nearly nothing
    char error[400]; // empty on success
} ks_exr;

void ks_exr_init(int threads, int max_side);

// The bytes must stay in place until ks_exr_close, which must be called even after an error.
void ks_exr_open(ks_exr *f, const char *data, size_t size);
const char *ks_exr_channel(const ks_exr *f, int index, int *half);
// Reads the data window. Each of the four channels is an index, or -1 for 0, or 1 in alpha.
void ks_exr_read(ks_exr *f, const int channels[4], int half, void *rgba);
// Reads the data window of a luminance-chroma layer, as halves.
void ks_exr_read_chroma(ks_exr *f, const char *layer, void *rgba);
// Returns the file, which lasts until ks_exr_close.
const char *ks_exr_write(ks_exr *f, const void *rgba, int width, int height, int channels, int half, size_t *size);
void ks_exr_close(ks_exr *f);

#ifdef __cplusplus
}
#endif
