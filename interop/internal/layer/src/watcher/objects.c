// Records new memory, samplers and user events, and the program's references to the objects that the rules count.
#include "watcher.h"

void record_memory(const call *c, cl_mem mem) {
    cl_mem_object_type type = 0;
    cl_mem parent = NULL;
    cl_image_format format = {0};
    next->clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof type, &type, NULL);
    next->clGetMemObjectInfo(mem, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
    if (type != CL_MEM_OBJECT_BUFFER) next->clGetImageInfo(mem, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    record(c, "memory", CL_SUCCESS, "ppuuu", mem, parent, type != CL_MEM_OBJECT_BUFFER, format.image_channel_data_type,
           format.image_channel_order == CL_sRGBA);
}

static void record_sampler(const call *c, cl_sampler sampler) {
    cl_bool normalised = CL_FALSE;
    next->clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, sizeof normalised, &normalised, NULL);
    record(c, "sampler", CL_SUCCESS, "pu", sampler, normalised);
}

static void record_event(const call *c, cl_event event) { record(c, "event", CL_SUCCESS, "p", event); }

#define FLAGS cl_context context, cl_mem_flags flags
#define PROPERTIES cl_context context, const cl_mem_properties *list, cl_mem_flags flags
#define FORMAT const cl_image_format *format

// Each row has the name after clCreate, the type that it returns, the function that records the new object, its
// parameters, and the same parameters as arguments.
#define CREATORS(X) \
    X(Buffer, cl_mem, record_memory, (FLAGS, size_t n, void *host), \
      (context, flags, n, host)) \
    X(BufferWithProperties, cl_mem, record_memory, (PROPERTIES, size_t n, void *host), \
      (context, list, flags, n, host)) \
    X(SubBuffer, cl_mem, record_memory, (cl_mem of, cl_mem_flags flags, cl_buffer_create_type type, const void *part), \
      (of, flags, type, part)) \
    X(Image, cl_mem, record_memory, (FLAGS, FORMAT, const cl_image_desc *shape, void *host), \
      (context, flags, format, shape, host)) \
    X(ImageWithProperties, cl_mem, record_memory, (PROPERTIES, FORMAT, const cl_image_desc *shape, void *host), \
      (context, list, flags, format, shape, host)) \
    X(Image2D, cl_mem, record_memory, (FLAGS, FORMAT, size_t w, size_t h, size_t row, void *host), \
      (context, flags, format, w, h, row, host)) \
    X(Image3D, cl_mem, record_memory, \
      (FLAGS, FORMAT, size_t w, size_t h, size_t d, size_t row, size_t slice, void *host), \
      (context, flags, format, w, h, d, row, slice, host)) \
    X(Sampler, cl_sampler, record_sampler, \
      (cl_context context, cl_bool normalised, cl_addressing_mode edge, cl_filter_mode filter), \
      (context, normalised, edge, filter)) \
    X(SamplerWithProperties, cl_sampler, record_sampler, (cl_context context, const cl_sampler_properties *list), \
      (context, list)) \
    X(UserEvent, cl_event, record_event, (cl_context context), \
      (context))

#define WATCH_CREATE(name, type, recorder, parameters, arguments) \
    static type create_##name(UNPACK parameters, cl_int *error) { \
        CALL("clCreate" #name); \
        ENSURE_ERROR_POINTER; \
        type made = next->clCreate##name(UNPACK arguments, error); \
        if (made && !*error) recorder(&c, made); \
        return made; \
    }
CREATORS(WATCH_CREATE)

#define COUNTED(X) X(Context, cl_context) X(MemObject, cl_mem) X(Event, cl_event)

// A release is recorded before the call, because another thread may get the same handle as soon as the call is done.
#define WATCH_REFS(name, type) \
    static cl_int retain_##name(type handle) { \
        record(&(call){"clRetain" #name}, "retain", CL_SUCCESS, "p", handle); \
        return next->clRetain##name(handle); \
    } \
    static cl_int release_##name(type handle) { \
        record(&(call){"clRelease" #name}, "release", CL_SUCCESS, "p", handle); \
        call_depth++; \
        cl_int code = next->clRelease##name(handle); \
        call_depth--; \
        return code; \
    }
COUNTED(WATCH_REFS)

void install_objects(cl_icd_dispatch *table) {
#define INSTALL_CREATOR(name, ...) table->clCreate##name = create_##name;
    CREATORS(INSTALL_CREATOR)
#define INSTALL_COUNTED(name, type) \
    table->clRetain##name = retain_##name; \
    table->clRelease##name = release_##name;
    COUNTED(INSTALL_COUNTED)
}
