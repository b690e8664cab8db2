// The C side of JPEG. libjpeg reports errors by longjmp, which must not cross Go's stack frames.
#include "format_jpeg_shim.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
// The numbers of its messages depend on the version, so this comes second.
#include <jerror.h>

// error_handler replaces libjpeg's own error handler, which would exit the process.
typedef struct {
    struct jpeg_error_mgr base;
    jmp_buf escape;
    char *message;
} error_handler;

static void fail(j_common_ptr info) {
    error_handler *h = (error_handler *)info->err;
    h->base.format_message(info, h->message);
    longjmp(h->escape, 1);
}

// libjpeg only warns of missing or corrupt data, and fills the rest with grey. This turns those warnings into errors.
static void on_message(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        fail(info);
#ifdef D_ARITH_CODING_SUPPORTED
    if (level < 0 && code == JWRN_ARITH_BAD_CODE) fail(info);
#endif
}

// Each scan passes over the whole picture, so a small file with very many scans would take hours. This refuses such a file.
static void limit_scans(j_common_ptr info) {
    enum { max_scans = 500 };
    error_handler *h = (error_handler *)info->err;
    if (((j_decompress_ptr)info)->input_scan_number <= max_scans) return;
    snprintf(h->message, JMSG_LENGTH_MAX, "it has more than %d scans", max_scans);
    longjmp(h->escape, 1);
}

static struct jpeg_error_mgr *install_handler(error_handler *h, ks_jpeg *result) {
    jpeg_std_error(&h->base);
    h->base.error_exit = fail;
    h->base.emit_message = on_message;
    h->message = result->error;
    return &h->base;
}

static void invert(unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] ^= 255;
}

// Reports whether a marker follows the pixels. The zeros in an unfinished download decode as well as any other bits,
// so only the lack of a marker after them shows that the file is incomplete.
static int has_end_marker(j_decompress_ptr info) {
    size_t left = info->src->bytes_in_buffer;
    return !left || jpeg_input_complete(info) || info->unread_marker || memchr(info->src->next_input_byte, 0xff, left);
}

void ks_jpeg_decode(ks_jpeg *result, const unsigned char *data, size_t size, unsigned char *rgba) {
    error_handler h;
    struct jpeg_decompress_struct info = {.err = install_handler(&h, result)};
    struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
    if (!setjmp(h.escape)) {
        jpeg_create_decompress(&info);
        info.progress = &progress;
        jpeg_mem_src(&info, data, size);
        if (!rgba) jpeg_save_markers(&info, JPEG_APP0 + 2, 0xffff);
        jpeg_read_header(&info, TRUE);
        result->width = info.image_width;
        result->height = info.image_height;
        result->components = info.num_components;
        result->arithmetic = info.arith_code;

        if (!rgba) {
            unsigned icc_size;
            if (jpeg_read_icc_profile(&info, &result->data, &icc_size)) result->size = icc_size;
        } else {
            int cmyk = info.out_color_space == JCS_CMYK;
            if (!cmyk) info.out_color_space = JCS_EXT_RGBA;
            jpeg_start_decompress(&info);
            while (info.output_scanline < info.output_height) {
                JSAMPROW row = rgba + (size_t)info.output_scanline * info.output_width * 4;
                jpeg_read_scanlines(&info, &row, 1);
                // A file with Adobe's marker stores its CMYK values inverted.
                if (cmyk && info.saw_Adobe_marker) invert(row, (size_t)info.output_width * 4);
                result->row = info.output_scanline;
            }
            if (!has_end_marker(&info)) ERREXIT(&info, JWRN_JPEG_EOF);
        }
    }
    jpeg_destroy_decompress(&info);
}

void ks_jpeg_encode(ks_jpeg *result, const unsigned char *rgba, int width, int height, int grey, int quality,
                    const unsigned char *icc, unsigned icc_size) {
    error_handler h;
    struct jpeg_compress_struct info = {.err = install_handler(&h, result)};
    if (setjmp(h.escape)) {
        // The buffer may have moved since result->data was set. Terminating updates the pointer, so the caller can free it.
        if (info.dest) info.dest->term_destination(&info);
    } else {
        jpeg_create_compress(&info);
        jpeg_mem_dest(&info, &result->data, &result->size);
        info.image_width = width;
        info.image_height = height;
        info.input_components = 4;
        info.in_color_space = JCS_EXT_RGBX;

        jpeg_set_defaults(&info);
        if (grey) jpeg_set_colorspace(&info, JCS_GRAYSCALE);
        info.write_JFIF_header = FALSE;
        jpeg_set_quality(&info, quality, TRUE);
        // 4:4:4, so no chroma subsampling.
        info.comp_info[0].h_samp_factor = 1;
        info.comp_info[0].v_samp_factor = 1;

        jpeg_start_compress(&info, TRUE);
        if (icc_size) jpeg_write_icc_profile(&info, icc, icc_size);
        while (info.next_scanline < info.image_height) {
            JSAMPROW row = (JSAMPROW)rgba + (size_t)info.next_scanline * width * 4;
            jpeg_write_scanlines(&info, &row, 1);
        }
        jpeg_finish_compress(&info);
    }
    jpeg_destroy_compress(&info);
}
