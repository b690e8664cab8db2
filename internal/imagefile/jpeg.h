#include <stddef.h>

typedef struct {
    int width, height;
    unsigned char *data; // an encoded file, for the caller to free
    unsigned long size;
    char error[200];     // empty on success
} ks_jpeg;

// Reads the size, and the pixels too unless rgba is NULL.
void ks_jpeg_decode(ks_jpeg *result, const unsigned char *data, size_t size, unsigned char *rgba);
void ks_jpeg_encode(ks_jpeg *result, const unsigned char *rgba, int width, int height, int quality);
