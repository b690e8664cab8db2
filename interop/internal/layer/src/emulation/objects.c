// Makes the OpenCL memory for a GL object, and answers queries about it. The memory is black until it is acquired.
#include "emulation.h"

static map objects;

shared_object *find_shared(cl_mem mem) { return map_find(&objects, mem); }

size_t pixel_count(const shared_object *s) { return s->region[0] * s->region[1] * s->region[2]; }

static cl_int retain(cl_mem mem) {
    shared_object *s = find_shared(mem);
    if (s) s->refs++;
    return next->clRetainMemObject(mem);
}

// The layer counts references itself, because PoCL 3.1 does not call the destructor callback of an image of a buffer.
static cl_int release(cl_mem mem) {
    shared_object *s = find_shared(mem);
    if (s && --s->refs == 0) map_drop(&objects, mem);
    return next->clReleaseMemObject(mem);
}

// A job for the GL thread.
typedef struct {
    gl_object object;
    description result;
} describe_job;

static void run_describe_job(void *data) {
    describe_job *job = data;
    job->result = describe(job->object);
}

// Sets s->mem to new memory that is filled with zeros.
static cl_int create_memory(shared_object *s, cl_mem_object_type type) {
    size_t bytes = pixel_count(s) * s->format.stored_bytes;
    void *black = calloc(1, bytes);
    if (!black) return CL_OUT_OF_HOST_MEMORY;

    cl_mem_flags flags = s->flags | CL_MEM_COPY_HOST_PTR;
    size_t layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? s->region[1] : s->region[2];
    cl_image_desc shape = {type, s->region[0], s->region[1], s->region[2], layers};
    cl_int code;
    if (type == CL_MEM_OBJECT_BUFFER) {
        s->mem = next->clCreateBuffer(s->context, flags, bytes, black, &code);
    } else if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        s->mem = next->clCreateImage(s->context, flags, &s->format.stored, &shape, black, &code);
    } else {
        shape.buffer = next->clCreateBuffer(s->context, flags, bytes, black, &code);
        if (shape.buffer) {
            s->mem = next->clCreateImage(s->context, s->flags, &s->format.stored, &shape, NULL, &code);
            next->clReleaseMemObject(shape.buffer);
        }
    }
    free(black);
    return code;
}

// Checks that the GL object can be shared, and fills in the rest of `s`. `t` is NULL if the target is not valid.
static cl_int init_shared(const char *call, shared_object *s, const target_info *t) {
    gl_thread *thread = gl_thread_of(call, s->context);
    if (!thread) return CL_INVALID_CONTEXT;
    if (s->flags != CL_MEM_READ_ONLY && s->flags != CL_MEM_WRITE_ONLY && s->flags != CL_MEM_READ_WRITE)
        return refuse(CL_INVALID_VALUE, call, "the flags must be one kind of access and nothing else");
    if (!t) return refuse(CL_INVALID_VALUE, call, "that target cannot be shared");

    describe_job job = {s->gl};
    if (!gl_thread_run(thread, run_describe_job, &job))
        return refuse(CL_INVALID_CONTEXT, call, "the GL context is gone");
    if (job.result.fault == fault_bad_level) return refuse(CL_INVALID_MIP_LEVEL, call, job.result.why);
    if (job.result.fault) return refuse(CL_INVALID_GL_OBJECT, call, job.result.why);
    s->storage = job.result.storage;
    if (s->storage.samples) return refuse(CL_INVALID_OPERATION, call, "multisample objects are not emulated");

    s->region[0] = s->storage.width;
    s->region[1] = s->storage.height ?: 1;
    s->region[2] = s->storage.depth ?: 1;
    s->format = (pixel_format){.offered_bytes = 1, .stored_bytes = 1};
    if (t->memory != CL_MEM_OBJECT_BUFFER) {
        const char *flaw = choose_format(s->context, s->flags, t->memory, s->storage.format, &s->format);
        if (flaw) return refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, call, flaw);
    }
    return create_memory(s, t->memory);
}

static cl_mem share(const char *call, cl_context context, cl_mem_flags flags, gl_object gl, const target_info *t,
                    cl_int *error) {
    shared_object s = {.context = context, .flags = flags, .gl = gl, .refs = 1};
    cl_int code = init_shared(call, &s, t);
    shared_object *kept = code ? NULL : map_add(&objects, s.mem, sizeof s);
    if (kept) {
        *kept = s;
    } else if (!code) {
        next->clReleaseMemObject(s.mem);
        code = CL_OUT_OF_HOST_MEMORY;
    }
    if (error) *error = code;
    return code ? NULL : s.mem;
}

static bool is_texture(GLenum target) { return target != GL_ARRAY_BUFFER && target != GL_RENDERBUFFER; }

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                           cl_int *error) {
    const target_info *t = is_texture(target) ? find_target(target) : NULL;
    return share("clCreateFromGLTexture", context, flags, (gl_object){target, name, level}, t, error);
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, int *error) {
    return share("clCreateFromGLBuffer", context, flags, (gl_object){GL_ARRAY_BUFFER, name},
                 find_target(GL_ARRAY_BUFFER), error);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error) {
    return share("clCreateFromGLRenderbuffer", context, flags, (gl_object){GL_RENDERBUFFER, name},
                 find_target(GL_RENDERBUFFER), error);
}

static cl_int object_info(cl_mem mem, cl_gl_object_type *type, cl_GLuint *name) {
    shared_object *s = find_shared(mem);
    if (!s) return mem ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
    if (type) *type = find_target(s->gl.target)->object;
    if (name) *name = s->gl.name;
    return CL_SUCCESS;
}

static cl_int texture_info(cl_mem mem, cl_gl_texture_info key, size_t capacity, void *out, size_t *out_bytes) {
    shared_object *s = find_shared(mem);
    if (!s || !is_texture(s->gl.target)) return mem ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
    if (key == CL_GL_TEXTURE_TARGET) return answer_query(&s->gl.target, sizeof s->gl.target, capacity, out, out_bytes);
    if (key == CL_GL_MIPMAP_LEVEL) return answer_query(&s->gl.level, sizeof s->gl.level, capacity, out, out_bytes);
    return CL_INVALID_VALUE;
}

static cl_int memory_info(cl_mem mem, cl_mem_info key, size_t capacity, void *out, size_t *out_bytes) {
    shared_object *s = key == CL_MEM_FLAGS ? find_shared(mem) : NULL;
    if (s) return answer_query(&s->flags, sizeof s->flags, capacity, out, out_bytes);
    return next->clGetMemObjectInfo(mem, key, capacity, out, out_bytes);
}

static cl_int image_info(cl_mem mem, cl_image_info key, size_t capacity, void *out, size_t *out_bytes) {
    shared_object *s = find_shared(mem);
    if (s && s->format.layout && key == CL_IMAGE_FORMAT)
        return answer_query(&s->format.offered, sizeof s->format.offered, capacity, out, out_bytes);
    if (!s || !s->format.layout || key != CL_IMAGE_ELEMENT_SIZE)
        return next->clGetImageInfo(mem, key, capacity, out, out_bytes);
    size_t bytes = s->format.offered.image_channel_data_type == CL_UNORM_INT24 ? 4 : s->format.offered_bytes;
    return answer_query(&bytes, sizeof bytes, capacity, out, out_bytes);
}

void install_objects(cl_icd_dispatch *table) {
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLTexture2D = from_texture;
    table->clCreateFromGLTexture3D = from_texture;
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
    table->clRetainMemObject = retain;
    table->clReleaseMemObject = release;
    table->clGetGLObjectInfo = object_info;
    table->clGetGLTextureInfo = texture_info;
    table->clGetMemObjectInfo = memory_info;
    table->clGetImageInfo = image_info;
}
