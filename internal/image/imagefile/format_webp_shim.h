// A C interface to libwebp's encoder, for cgo.
#include <webp/encode.h>

// Compresses a picture into a whole file, losslessly if quality is 0, and returns a WebPEncodingError.
// The caller must free the file with WebPMemoryWriterClear.
int ks_webp_encode(WebPMemoryWriter *file, const uint8_t *rgba, int width, int height, int quality);
