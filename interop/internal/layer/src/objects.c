// Making the OpenCL twin of a GL texture or buffer. It stays empty until it is acquired.
#include "layer.h"

static const struct {
    GLint format;
    GLenum type;
    cl_channel_type channel;
    size_t bytes;
} formats[] = {
    {GL_RGBA, GL_UNSIGNED_BYTE, CL_UNORM_INT8, 4},     {GL_RGBA8, GL_UNSIGNED_BYTE, CL_UNORM_INT8, 4},
    {GL_RGBA16, GL_UNSIGNED_SHORT, CL_UNORM_INT16, 8}, {GL_RGBA16F, GL_HALF_FLOAT, CL_HALF_FLOAT, 8},
    {GL_RGBA32F, GL_FLOAT, CL_FLOAT, 16},
};

static cl_int check_request(const char *call, shared *s) {
    cl_int code = check_context(call, s->context);
    if (code) return code;
    if (s->flags != CL_MEM_READ_ONLY && s->flags != CL_MEM_WRITE_ONLY && s->flags != CL_MEM_READ_WRITE)
        return refuse(CL_INVALID_VALUE, call, "the flags must be one kind of access and nothing else");
    return CL_SUCCESS;
}

static cl_int make_image(shared *s, cl_GLenum target, cl_GLint level) {
    static const char call[] = "clCreateFromGLTexture";
    cl_int code = check_request(call, s);
    if (code) return code;
    if (target != GL_TEXTURE_2D) return refuse(CL_INVALID_VALUE, call, "only GL_TEXTURE_2D is emulated");
    if (level != 0) return refuse(CL_INVALID_MIP_LEVEL, call, "only level 0 is emulated");
    if (!gl_texture_storage(s->name, &s->storage)) return refuse(CL_INVALID_GL_OBJECT, call, "that is no complete texture");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i].format != s->storage.format) continue;
        cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, s->storage.width, s->storage.height};
        s->type = formats[i].type;
        s->bytes = shape.image_width * shape.image_height * formats[i].bytes;
        s->mem = next->clCreateImage(s->context, s->flags, &(cl_image_format){CL_RGBA, formats[i].channel}, &shape, NULL, &code);
        return code;
    }
    return refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, call, "only RGBA8, RGBA16, RGBA16F and RGBA32F are emulated");
}

static cl_int make_buffer(shared *s) {
    static const char call[] = "clCreateFromGLBuffer";
    cl_int code = check_request(call, s);
    if (code) return code;
    if (!gl_buffer_storage(s->name, &s->storage)) return refuse(CL_INVALID_GL_OBJECT, call, "that is no buffer with storage");
    s->bytes = s->storage.width;
    s->mem = next->clCreateBuffer(s->context, s->flags, s->bytes, NULL, &code);
    return code;
}

static cl_mem made(shared *s, cl_int code, cl_int *error) {
    if (error) *error = code;
    if (s->mem) remember_shared(*s);
    return s->mem;
}

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name, cl_int *error) {
    shared s = {.context = context, .flags = flags, .name = name};
    return made(&s, make_image(&s, target, level), error);
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, int *error) {
    shared s = {.context = context, .flags = flags, .name = name};
    return made(&s, make_buffer(&s), error);
}

// PoCL aborts in this call.
static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error) {
    return made(&(shared){0}, refuse(CL_INVALID_OPERATION, "clCreateFromGLRenderbuffer", "renderbuffers are not emulated"), error);
}

void add_objects(cl_icd_dispatch *table) {
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLTexture2D = from_texture;
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
}
