#include "format_webp_shim.h"

int ks_webp_encode(WebPMemoryWriter *file, const uint8_t *rgba, int width, int height, int quality) {
    enum { effort = 2 }; // on a scale to 9; more takes several times as long, and saves a few per cent
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriterInit(file);
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) return VP8_ENC_ERROR_INVALID_CONFIGURATION;

    if (quality) {
        config.quality = quality;
        config.use_sharp_yuv = 1;
    } else {
        WebPConfigLosslessPreset(&config, effort);
        config.exact = 1; // Keep the colour of pixels whose alpha is 0.
    }

    picture.use_argb = 1;
    picture.width = width;
    picture.height = height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = file;

    int error = VP8_ENC_ERROR_OUT_OF_MEMORY;
    if (WebPPictureImportRGBA(&picture, rgba, 4 * width)) {
        WebPEncode(&config, &picture);
        error = picture.error_code;
    }
    WebPPictureFree(&picture);
    return error;
}
