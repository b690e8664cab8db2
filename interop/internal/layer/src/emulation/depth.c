// Emulates depth images on PoCL, which has none. They are stored as colour images. If a program names a depth image
// type, the built-in functions for those types are appended to its source.
//
// The stored format tells those functions which format was offered: CL_R stands for depth alone, CL_A for float depth
// with stencil, and CL_RGBA for 24-bit depth with stencil.
#include "emulation.h"

// OpenCL C for the built-in functions. In its macros D is a depth image type, C is the matching colour image type, and
// I and F are the integer and float coordinate types. All names start with KS_ or ks_, so that they cannot clash with
// the program's macros.
static const char built_ins[] =
    "\n// Kernelscope's emulation of depth images\n"
    "#define KS_ __attribute__((overloadable))\n"
    "#define KS_AS __builtin_astype\n"
    "#define KS_QUERIES(D, C) "
    "KS_ int get_image_width(D ks_m) { return get_image_width(KS_AS(ks_m, C)); } "
    "KS_ int get_image_height(D ks_m) { return get_image_height(KS_AS(ks_m, C)); } "
    "KS_ int2 get_image_dim(D ks_m) { return get_image_dim(KS_AS(ks_m, C)); } "
    "KS_ int get_image_channel_order(D ks_m) { "
    "return get_image_channel_order(KS_AS(ks_m, C)) == CLK_R ? 0x10BD : 0x10BE; } "
    "KS_ int get_image_channel_data_type(D ks_m) { "
    "return get_image_channel_order(KS_AS(ks_m, C)) == CLK_RGBA ? 0x10DF : "
    "get_image_channel_data_type(KS_AS(ks_m, C)); }\n"
    "#define KS_DEPTH(C, ...) (get_image_channel_order(KS_AS(ks_m, C)) == CLK_A ? "
    "read_imagef(KS_AS(ks_m, C), __VA_ARGS__).s3 : read_imagef(KS_AS(ks_m, C), __VA_ARGS__).s0)\n"
    "#define KS_IMAGE(D, C, I, F) KS_QUERIES(read_only D, read_only C) KS_QUERIES(write_only D, write_only C) "
    "KS_ float read_imagef(read_only D ks_m, I ks_p) { return KS_DEPTH(C, ks_p); } "
    "KS_ float read_imagef(read_only D ks_m, sampler_t ks_s, I ks_p) { return KS_DEPTH(C, ks_s, ks_p); } "
    "KS_ float read_imagef(read_only D ks_m, sampler_t ks_s, F ks_p) { return KS_DEPTH(C, ks_s, ks_p); } "
    "KS_ void write_imagef(write_only D ks_m, I ks_p, float ks_v) { "
    "write_imagef(KS_AS(ks_m, write_only C), ks_p, (float4)(ks_v)); }\n"
    "#define KS_LAYERS(A) KS_ size_t get_image_array_size(A image2d_array_depth_t ks_m) { "
    "return get_image_array_size(KS_AS(ks_m, A image2d_array_t)); }\n"
    "KS_IMAGE(image2d_depth_t, image2d_t, int2, float2) KS_IMAGE(image2d_array_depth_t, image2d_array_t, int4, float4)\n"
    "KS_LAYERS(read_only) KS_LAYERS(write_only)\n";

bool emulates_depth(cl_device_id device) {
    char *extensions = GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    char *version = GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION);
    // This is limited to PoCL, because NVIDIA's compiler refuses the added functions.
    bool pocl = version && (strstr(version, "PoCL") || strstr(version, "pocl"));
    bool lacks = pocl && extensions && !strstr(extensions, "cl_khr_depth_images");
    free(extensions);
    free(version);
    return lacks;
}

bool context_emulates_depth(cl_context context) {
    cl_device_id devices[64];
    return !next->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL) &&
           emulates_depth(devices[0]);
}

static cl_program create_program(cl_context context, cl_uint n, const char **texts, const size_t *lengths,
                                 cl_int *error) {
    cl_program program = next->clCreateProgramWithSource(context, n, texts, lengths, error);
    char *own = program ? GET_INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE) : NULL;
    bool uses_depth = own && (strstr(own, "image2d_depth_t") || strstr(own, "image2d_array_depth_t"));
    if (uses_depth && context_emulates_depth(context)) {
        next->clReleaseProgram(program);
        program = next->clCreateProgramWithSource(context, 2, (const char *[]){own, built_ins}, NULL, error);
    }
    free(own);
    return program;
}

// Hides the appended functions when the program asks for its source.
static cl_int program_info(cl_program program, cl_program_info key, size_t capacity, void *out, size_t *out_bytes) {
    char *text = key == CL_PROGRAM_SOURCE ? GET_INFO_TEXT(clGetProgramInfo, program, key) : NULL;
    char *added = text ? strstr(text, built_ins) : NULL;
    if (added) *added = 0;
    cl_int code = added ? answer_query(text, strlen(text) + 1, capacity, out, out_bytes)
                        : next->clGetProgramInfo(program, key, capacity, out, out_bytes);
    free(text);
    return code;
}

void install_depth(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_program;
    table->clGetProgramInfo = program_info;
}
