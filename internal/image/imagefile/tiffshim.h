#include <stddef.h>
#include <stdint.h>
#include <tiffio.h>

typedef struct {
    TIFF *tiff;
    const unsigned char *data;
    uint64_t size, at;
    int failed; // even if libtiff carried on
    char error[300];

    uint32_t width, height, chunk_width, chunk_height; // a chunk is a strip or a tile
    uint16_t compression, bits, samples, sample_format, photometric, planar, orientation, inks, extra_count;
    uint64_t stored; // the bytes of all chunks, as far as they lie within the file
    uint16_t *extra, *palette[3];
    void *icc;
    uint32_t icc_size;
} ks_tiff;

void ks_tiff_init(void);

// These return 0 on failure. f starts zeroed in C memory, and ends in ks_tiff_close. data stays in place until then.
int ks_tiff_open(ks_tiff *f, const unsigned char *data, size_t size, uint64_t directory);
int ks_tiff_read(ks_tiff *f, uint32_t x, uint32_t y, uint16_t plane, void *out, int64_t size);
// Lets libtiff convert the picture to 8 bits, as stored, with red in the low byte.
int ks_tiff_read_rgba(ks_tiff *f, uint32_t *out);

void ks_tiff_close(ks_tiff *f);
