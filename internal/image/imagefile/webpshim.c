#include "webpshim.h"

int ks_webp_encode(WebPMemoryWriter *file, const uint8_t *rgba, int width, int height, int quality) {
    enum { effort = 2 }; // of 9; more takes several times as long for a few hundredths fewer bytes
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriterInit(file);
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) return VP8_ENC_ERROR_INVALID_CONFIGURATION;
    if (quality) {
        config.quality = quality;
        config.use_sharp_yuv = 1;
    } else {
        WebPConfigLosslessPreset(&config, effort);
        config.exact = 1; // The colour under an alpha of 0 is kept.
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
