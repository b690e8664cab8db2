// Describes a GL object's storage, and checks that a texture is complete by section 8.17 of the GL 4.6 specification.
#include "common.h"

#include <stdarg.h>

#define TEXTURE(kind, object, memory) \
    {"GL_TEXTURE_" #kind, GL_TEXTURE_##kind, GL_TEXTURE_##kind, GL_TEXTURE_BINDING_##kind, \
     CL_GL_OBJECT_TEXTURE##object, CL_MEM_OBJECT_IMAGE##memory}
#define FACE(side) \
    {"GL_TEXTURE_CUBE_MAP_" #side, GL_TEXTURE_CUBE_MAP_##side, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, \
     CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D}

static const target_info targets[] = {
    TEXTURE(2D, 2D, 2D),
    TEXTURE(RECTANGLE, 2D, 2D),
    TEXTURE(2D_ARRAY, 2D_ARRAY, 2D_ARRAY),
    TEXTURE(3D, 3D, 3D),
    TEXTURE(1D, 1D, 1D),
    TEXTURE(1D_ARRAY, 1D_ARRAY, 1D_ARRAY),
    TEXTURE(BUFFER, _BUFFER, 1D_BUFFER),
    TEXTURE(2D_MULTISAMPLE, 2D, 2D),
    TEXTURE(2D_MULTISAMPLE_ARRAY, 2D_ARRAY, 2D_ARRAY),
    FACE(POSITIVE_X),
    FACE(NEGATIVE_X),
    FACE(POSITIVE_Y),
    FACE(NEGATIVE_Y),
    FACE(POSITIVE_Z),
    FACE(NEGATIVE_Z),
    {"GL_ARRAY_BUFFER", GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, CL_GL_OBJECT_BUFFER,
     CL_MEM_OBJECT_BUFFER},
    {"GL_RENDERBUFFER", GL_RENDERBUFFER, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, CL_GL_OBJECT_RENDERBUFFER,
     CL_MEM_OBJECT_IMAGE2D},
};

const target_info *find_target(GLenum target) {
    for (size_t i = 0; i < COUNT(targets); i++)
        if (targets[i].target == target) return &targets[i];
    return NULL;
}

// Sets the description's fault and its reason, unless it already has a fault.
__attribute__((format(printf, 3, 4))) static void set_fault(description *d, gl_fault fault, const char *format, ...) {
    if (d->fault) return;
    d->fault = fault;
    va_list values;
    va_start(values, format);
    vsnprintf(d->why, sizeof d->why, format, values);
    va_end(values);
}

// Runs a GL query for one integer. If this version of GL lacks the query, the result is zero, and the GL error is
// cleared so that the program does not see it.
#define QUERY(function, ...) \
    ({ \
        GLint value_ = -1; \
        GL(function)(__VA_ARGS__, &value_); \
        if (value_ == -1) GL(GetError)(); \
        value_ == -1 ? 0 : value_; \
    })

static GLint level_value(GLenum target, GLint level, GLenum key) {
    return QUERY(GetTexLevelParameteriv, target, level, key);
}

static GLint texture_value(const target_info *t, GLenum key) { return QUERY(GetTexParameteriv, t->bound_as, key); }

static GLint renderbuffer_value(GLenum key) { return QUERY(GetRenderbufferParameteriv, GL_RENDERBUFFER, key); }

static storage level_storage(GLenum target, GLint level) {
    return (storage){
        .width = level_value(target, level, GL_TEXTURE_WIDTH),
        .height = level_value(target, level, GL_TEXTURE_HEIGHT),
        .depth = level_value(target, level, GL_TEXTURE_DEPTH),
        .format = level_value(target, level, GL_TEXTURE_INTERNAL_FORMAT),
    };
}

// Changes the size to that of the next mip level, and returns false if there is none. Layers do not shrink.
static bool next_level_size(GLenum target, storage *s) {
    storage before = *s;
    if (s->width > 1) s->width /= 2;
    if (s->height > 1 && target != GL_TEXTURE_1D_ARRAY) s->height /= 2;
    if (s->depth > 1 && target == GL_TEXTURE_3D) s->depth /= 2;
    return memcmp(&before, s, sizeof before) != 0;
}

static const char *filter_name(GLint filter) {
    static const char *const mipmapped[] = {"GL_NEAREST_MIPMAP_NEAREST", "GL_LINEAR_MIPMAP_NEAREST",
                                            "GL_NEAREST_MIPMAP_LINEAR (the default)", "GL_LINEAR_MIPMAP_LINEAR"};
    if (filter == GL_NEAREST) return "GL_NEAREST";
    if (filter == GL_LINEAR) return "GL_LINEAR";
    return mipmapped[filter & 3];
}

// Checks that every face of a level has the wanted storage. `filter` is the filter that needs this level, or zero for
// the base level, which every filter needs.
static void check_level(description *d, const target_info *t, GLint level, storage want, GLint filter) {
    bool cube = t->bound_as == GL_TEXTURE_CUBE_MAP;
    for (int i = 0; i < (cube ? 6 : 1); i++) {
        const target_info *face = cube ? find_target(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i) : t;
        storage have = level_storage(face->target, level);
        if (memcmp(&have, &want, sizeof want) == 0) continue;

        const char *flaw = "has the wrong size";
        if (!have.width)
            flaw = "has no storage";
        else if (have.format != want.format)
            flaw = "has another format";
        if (filter)
            set_fault(d, fault_incomplete, "GL_TEXTURE_MIN_FILTER is %s, which needs mipmaps, but level %d%s%s %s",
                      filter_name(filter), level, cube ? " of " : "", cube ? face->name : "", flaw);
        else
            set_fault(d, fault_incomplete, "a cube map needs six like faces, but %s %s", face->name, flaw);
    }
}

// Checks that the bound texture is complete and has the level, and sets d->storage to that level's.
static void check_texture(description *d, const target_info *t, GLint level) {
    GLint base = texture_value(t, GL_TEXTURE_BASE_LEVEL);
    GLint limit = texture_value(t, GL_TEXTURE_MAX_LEVEL);
    bool immutable = texture_value(t, GL_TEXTURE_IMMUTABLE_FORMAT);
    if (immutable) { // the base and the limit are clamped to the levels that the texture has
        GLint top = texture_value(t, GL_TEXTURE_IMMUTABLE_LEVELS) - 1;
        if (top >= 0 && base > top) base = top;
        if (top >= 0 && limit > top) limit = top;
    }

    GLint last = base;
    GLint min = texture_value(t, GL_TEXTURE_MIN_FILTER);
    GLint mag = texture_value(t, GL_TEXTURE_MAG_FILTER);
    storage size = level_storage(t->target, base);
    if (!size.width) return set_fault(d, fault_incomplete, "its base level, %d, has no storage", base);
    check_level(d, t, base, size, 0);

    bool mipmapped = min != GL_NEAREST && min != GL_LINEAR && !immutable;
    if (mipmapped && base > limit)
        set_fault(d, fault_incomplete,
                  "GL_TEXTURE_MIN_FILTER is %s, which needs mipmaps, but GL_TEXTURE_MAX_LEVEL is below the base level",
                  filter_name(min));
    while (last < limit && t->target != GL_TEXTURE_RECTANGLE && next_level_size(t->target, &size)) {
        last++;
        if (mipmapped) check_level(d, t, last, size, min);
    }

    GLint type = level_value(t->target, base, GL_TEXTURE_RED_TYPE);
    if (type == GL_INT || type == GL_UNSIGNED_INT) {
        if (min != GL_NEAREST && min != GL_NEAREST_MIPMAP_NEAREST)
            set_fault(d, fault_incomplete, "an integer texture cannot be filtered, but GL_TEXTURE_MIN_FILTER is %s",
                      filter_name(min));
        if (mag != GL_NEAREST)
            set_fault(d, fault_incomplete,
                      "an integer texture cannot be filtered, but GL_TEXTURE_MAG_FILTER is GL_LINEAR");
    }

    if (level < base || level > last)
        return set_fault(d, fault_bad_level, "its levels run from %d to %d, which leaves out %d", base, last, level);
    d->storage = level_storage(t->target, level);
    if (!d->storage.width) set_fault(d, fault_incomplete, "level %d has no storage", level);
}

static void describe_bound(description *d, const target_info *t, GLint level) {
    switch (t->target) {
    case GL_ARRAY_BUFFER:
        d->storage.width = QUERY(GetBufferParameteriv, GL_ARRAY_BUFFER, GL_BUFFER_SIZE);
        break;
    case GL_RENDERBUFFER:
        d->storage = (storage){
            .width = renderbuffer_value(GL_RENDERBUFFER_WIDTH),
            .height = renderbuffer_value(GL_RENDERBUFFER_HEIGHT),
            .depth = 1,
            .format = renderbuffer_value(GL_RENDERBUFFER_INTERNAL_FORMAT),
            .samples = renderbuffer_value(GL_RENDERBUFFER_SAMPLES),
        };
        break;
    case GL_TEXTURE_BUFFER:
    case GL_TEXTURE_2D_MULTISAMPLE:
    case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
        if (level) set_fault(d, fault_bad_level, "it has only level 0");
        d->storage = level_storage(t->target, 0);
        d->storage.samples = level_value(t->target, 0, GL_TEXTURE_SAMPLES);
        break;
    default:
        check_texture(d, t, level);
    }
    if (!d->storage.width) set_fault(d, fault_absent, "it has no storage");
}

description describe(gl_object o) {
    const target_info *t = find_target(o.target);
    void (*bind)(GLenum, GLuint);
    GLboolean (*exists)(GLuint);
    if (o.target == GL_ARRAY_BUFFER) {
        bind = GL(BindBuffer);
        exists = GL(IsBuffer);
    } else if (o.target == GL_RENDERBUFFER) {
        bind = GL(BindRenderbuffer);
        exists = GL(IsRenderbuffer);
    } else {
        bind = GL(BindTexture);
        exists = GL(IsTexture);
    }

    description d = {0};
    if (!exists(o.name)) {
        set_fault(&d, fault_absent,
                  "GL has no such object: it was deleted, never bound, or made in another share group");
        return d;
    }

    GLuint before = QUERY(GetIntegerv, t->binding);
    bind(t->bound_as, o.name);
    if ((GLuint)QUERY(GetIntegerv, t->binding) != o.name) {
        GL(GetError)();
        set_fault(&d, fault_absent, "it was made with another target than %s", t->name);
        return d;
    }
    describe_bound(&d, t, o.level);
    bind(t->bound_as, before);
    return d;
}
