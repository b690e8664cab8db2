#include "jpeg.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

// libjpeg's own handler would exit the process.
typedef struct {
    struct jpeg_error_mgr base;
    jmp_buf escape;
    char *message;
} handler;

static void fail(j_common_ptr info) {
    handler *h = (handler *)info->err;
    h->base.format_message(info, h->message);
    longjmp(h->escape, 1);
}

// libjpeg only warns of missing or corrupt data, and goes on with grey.
static void warn(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        fail(info);
}

static struct jpeg_error_mgr *install(handler *h, ks_jpeg *result) {
    jpeg_std_error(&h->base);
    h->base.error_exit = fail;
    h->base.emit_message = warn;
    h->message = result->error;
    return &h->base;
}

// Files with Adobe's marker store their inks inverted.
static void inks_to_rgba(unsigned char *p, size_t pixels, int inverted) {
    int flip = inverted ? 0 : 255;
    for (; pixels > 0; pixels--, p += 4) {
        for (int c = 0; c < 3; c++) p[c] = ((p[c] ^ flip) * (p[3] ^ flip) + 127) / 255;
        p[3] = 255;
    }
}

void ks_jpeg_decode(ks_jpeg *result, const unsigned char *data, size_t size, unsigned char *rgba) {
    handler h;
    struct jpeg_decompress_struct info = {.err = install(&h, result)};
    if (!setjmp(h.escape)) {
        jpeg_create_decompress(&info);
        jpeg_mem_src(&info, data, size);
        jpeg_read_header(&info, TRUE);
        result->width = info.image_width;
        result->height = info.image_height;
        if (rgba) {
            int inks = info.out_color_space == JCS_CMYK;
            if (!inks) info.out_color_space = JCS_EXT_RGBA;
            jpeg_start_decompress(&info);
            while (info.output_scanline < info.output_height) {
                JSAMPROW row = rgba + (size_t)info.output_scanline * info.output_width * 4;
                jpeg_read_scanlines(&info, &row, 1);
                if (inks) inks_to_rgba(row, info.output_width, info.saw_Adobe_marker);
            }
        }
    }
    jpeg_destroy_decompress(&info);
}

void ks_jpeg_encode(ks_jpeg *result, const unsigned char *rgba, int width, int height, int quality) {
    handler h;
    struct jpeg_compress_struct info = {.err = install(&h, result)};
    if (setjmp(h.escape)) {
        // The buffer may have moved since result->data was set.
        if (info.dest) info.dest->term_destination(&info);
    } else {
        jpeg_create_compress(&info);
        jpeg_mem_dest(&info, &result->data, &result->size);
        info.image_width = width;
        info.image_height = height;
        info.input_components = 4;
        info.in_color_space = JCS_EXT_RGBX;
        jpeg_set_defaults(&info);
        jpeg_set_quality(&info, quality, TRUE);
        info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1; // 4:4:4
        jpeg_start_compress(&info, TRUE);
        while (info.next_scanline < info.image_height) {
            JSAMPROW row = (JSAMPROW)rgba + (size_t)info.next_scanline * width * 4;
            jpeg_write_scanlines(&info, &row, 1);
        }
        jpeg_finish_compress(&info);
    }
    jpeg_destroy_compress(&info);
}
