// The C side of reading TIFF: libtiff's callbacks for a file in memory, and wrappers for its variadic functions.
#include "format_tiff_shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tmsize_t read_bytes(thandle_t handle, void *out, tmsize_t n) {
    ks_tiff *f = handle;
    uint64_t left = f->at < f->size ? f->size - f->at : 0;
    if ((uint64_t)n > left) {
        n = left;
        // libtiff would only warn of a tag that is cut off, so the read is marked as failed here.
        if (!f->failed) snprintf(f->error, sizeof f->error, "the file is cut short at byte %llu", (unsigned long long)f->size);
        f->failed = 1;
    }
    if (n > 0) memcpy(out, f->data + f->at, n);
    f->at += n;
    return n;
}

static tmsize_t refuse_write(thandle_t handle, void *in, tmsize_t n) { return -1; }

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    ks_tiff *f = handle;
    if (whence == SEEK_CUR) offset += f->at;
    if (whence == SEEK_END) offset += f->size;
    f->at = offset;
    return offset;
}

static toff_t file_size(thandle_t handle) { return ((ks_tiff *)handle)->size; }

static int keep_open(thandle_t handle) { return 0; }

static int on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list args) {
    ks_tiff *f = handle;
    if (!f->error[0]) vsnprintf(f->error, sizeof f->error, format, args);
    return 1;
}

// libjpeg only warns of missing or corrupt data, and fills the rest with grey. This turns those warnings into errors.
static int on_warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list args) {
    ks_tiff *f = handle;
    char text[sizeof f->error];
    vsnprintf(text, sizeof text, format, args);
    int from_jpeg = module && !strcmp(module, "JPEGLib");
    int corrupt = strstr(text, "remature end") || strstr(text, "bad Huffman"); // The P may be in either case.
    if (from_jpeg && corrupt && !f->failed) {
        f->failed = 1;
        strcpy(f->error, text);
    }
    return 1;
}

// Returns whether a call succeeded. If it did, any error that libtiff recovered from is cleared.
static int succeeded(ks_tiff *f, int ok) {
    if (!ok || f->failed) return 0;
    f->error[0] = 0;
    return 1;
}

static int open_file(ks_tiff *f) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return 0;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, f);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, f);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, INT32_MAX);
    // The mode means: read, do not map the file, and stop after the header.
    f->tiff = TIFFClientOpenExt("TIFF", "rmh", f, read_bytes, refuse_write, seek, keep_open, file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return f->tiff != NULL;
}

// A few messages bypass a file's own handlers, so the global handlers are silenced.
void ks_tiff_init(void) {
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
}

int ks_tiff_open(ks_tiff *f, const unsigned char *data, size_t size, uint64_t directory) {
    f->data = data;
    f->size = size;
    if (!open_file(f) || !TIFFSetSubDirectory(f->tiff, directory)) return 0;

    TIFF *t = f->tiff;
    f->compression = COMPRESSION_NONE;
    TIFFGetField(t, TIFFTAG_IMAGEWIDTH, &f->width);
    TIFFGetField(t, TIFFTAG_IMAGELENGTH, &f->height);
    TIFFGetField(t, TIFFTAG_COMPRESSION, &f->compression);
    TIFFGetField(t, TIFFTAG_ICCPROFILE, &f->icc_size, &f->icc);
    TIFFGetField(t, TIFFTAG_COLORMAP, &f->palette[0], &f->palette[1], &f->palette[2]);
    TIFFGetFieldDefaulted(t, TIFFTAG_BITSPERSAMPLE, &f->bits);
    TIFFGetFieldDefaulted(t, TIFFTAG_SAMPLESPERPIXEL, &f->samples);
    TIFFGetFieldDefaulted(t, TIFFTAG_SAMPLEFORMAT, &f->sample_format);
    TIFFGetFieldDefaulted(t, TIFFTAG_PLANARCONFIG, &f->planar);
    TIFFGetFieldDefaulted(t, TIFFTAG_ORIENTATION, &f->orientation);
    TIFFGetFieldDefaulted(t, TIFFTAG_INKSET, &f->ink_set);
    TIFFGetFieldDefaulted(t, TIFFTAG_EXTRASAMPLES, &f->extra_count, &f->extra);

    if (!TIFFGetField(t, TIFFTAG_PHOTOMETRIC, &f->photometric)) f->photometric = f->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    // libjpeg can convert YCbCr to RGB as it decodes.
    if (f->photometric == PHOTOMETRIC_YCBCR && f->compression == COMPRESSION_JPEG && f->planar == PLANARCONFIG_CONTIG &&
        TIFFSetField(t, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        f->photometric = PHOTOMETRIC_RGB;

    if (TIFFIsTiled(t)) {
        TIFFGetField(t, TIFFTAG_TILEWIDTH, &f->chunk_width);
        TIFFGetField(t, TIFFTAG_TILELENGTH, &f->chunk_height);
    } else {
        f->chunk_width = f->width;
        TIFFGetFieldDefaulted(t, TIFFTAG_ROWSPERSTRIP, &f->chunk_height);
        if (f->chunk_height > f->height) f->chunk_height = f->height;
    }

    // Add up the bytes of the chunks. The list of chunks takes bytes itself, so the file's size bounds their number.
    uint32_t chunks = TIFFIsTiled(t) ? TIFFNumberOfTiles(t) : TIFFNumberOfStrips(t);
    for (uint32_t i = 0; i < chunks && i < size; i++) {
        uint64_t at = TIFFGetStrileOffset(t, i);
        uint64_t count = TIFFGetStrileByteCount(t, i);
        if (at < size) f->stored += count < size - at ? count : size - at;
    }
    return succeeded(f, 1);
}

int ks_tiff_read(ks_tiff *f, uint32_t x, uint32_t y, uint16_t plane, void *out, int64_t size) {
    TIFF *t = f->tiff;
    tmsize_t decoded = TIFFIsTiled(t) ? TIFFReadEncodedTile(t, TIFFComputeTile(t, x, y, 0, plane), out, size)
                                      : TIFFReadEncodedStrip(t, TIFFComputeStrip(t, y, plane), out, size);
    return succeeded(f, decoded == size);
}

int ks_tiff_read_rgba(ks_tiff *f, uint32_t *out) {
    return succeeded(f, TIFFReadRGBAImageOriented(f->tiff, f->width, f->height, out, f->orientation, 1));
}

void ks_tiff_close(ks_tiff *f) {
    if (f->tiff) TIFFClose(f->tiff);
    free(f);
}
