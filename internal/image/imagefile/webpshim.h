#include <webp/encode.h>

// Compresses a picture into a whole file, losslessly if quality is 0. Returns a WebPEncodingError. The caller clears the writer.
int ks_webp_encode(WebPMemoryWriter *file, const uint8_t *rgba, int width, int height, int quality);
