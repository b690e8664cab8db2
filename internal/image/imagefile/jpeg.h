#include <stddef.h>

typedef struct {
    int width, height;
    int components;      // 1 for grey, and 4 for CMYK
    int arithmetic;      // it is not Huffman-coded
    int row;             // how far decoding came
    unsigned char *data; // the profile read or the file written, for the caller to free
    unsigned long size;
    char error[200];     // empty on success
} ks_jpeg;

// Reads the size and the profile if rgba is NULL, or else the pixels. Those of a CMYK file are its inks, with 0 for none.
void ks_jpeg_decode(ks_jpeg *result, const unsigned char *data, size_t size, unsigned char *rgba);
// The file has no JFIF segment, which the caller adds.
void ks_jpeg_encode(ks_jpeg *result, const unsigned char *rgba, int width, int height, int grey, int quality,
                    const unsigned char *icc, unsigned icc_size);
