// A C interface to libjpeg, for cgo. It reads and writes files in memory.
#include <stddef.h>

typedef struct {
    int width, height;
    int components;      // 1 for grey, and 4 for CMYK
    int arithmetic;      // the file uses arithmetic coding and not Huffman coding
    int row;             // the number of rows that have been decoded
    unsigned char *data; // the ICC profile that was read, or the file that was written; the caller frees it
    unsigned long size;
    char error[200];     // empty on success
} ks_jpeg;

// Reads the size and the profile if rgba is NULL, and otherwise the pixels. A CMYK file gives CMYK, with 0 for no ink.
void ks_jpeg_decode(ks_jpeg *result, const unsigned char *data, size_t size, unsigned char *rgba);
// Encodes a picture. The file has no JFIF segment, since the caller adds its own.
void ks_jpeg_encode(ks_jpeg *result, const unsigned char *rgba, int width, int height, int grey, int quality,
                    const unsigned char *icc, unsigned icc_size);
