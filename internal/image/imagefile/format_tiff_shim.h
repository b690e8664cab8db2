// A C interface to libtiff, for cgo. It reads one page of a file in memory.
#include <stddef.h>
#include <stdint.h>
#include <tiffio.h>

// An open page. It must start zeroed in C memory, and ks_tiff_close frees it. The data must stay in place until then.
typedef struct {
    TIFF *tiff;
    const unsigned char *data;
    uint64_t size, at;
    int failed; // the data is cut short or corrupt, even if libtiff carried on
    char error[300];

    // The page's tags, which ks_tiff_open sets.
    uint32_t width, height, chunk_width, chunk_height; // a chunk is a strip or a tile
    uint16_t compression, bits, samples, sample_format, photometric, planar, orientation, ink_set, extra_count;
    uint64_t stored; // the bytes of all chunks, as far as they lie within the file
    uint16_t *extra, *palette[3];
    void *icc;
    uint32_t icc_size;
} ks_tiff;

// Sets up the library, once for the process.
void ks_tiff_init(void);

// The next three functions return 0 on failure.

// Opens the page whose directory is at the given offset.
int ks_tiff_open(ks_tiff *f, const unsigned char *data, size_t size, uint64_t directory);
// Decodes the strip or tile that holds pixel (x, y) into out, which takes size bytes.
int ks_tiff_read(ks_tiff *f, uint32_t x, uint32_t y, uint16_t plane, void *out, int64_t size);
// Lets libtiff convert the whole page to 8-bit RGBA, with red in the low byte. It is not turned upright.
int ks_tiff_read_rgba(ks_tiff *f, uint32_t *out);

void ks_tiff_close(ks_tiff *f);
