// Asks GL which objects a call uses, and records them.
#include "watcher.h"

enum { draws_per_handover = 128 };

static _Atomic int draws_left;

void reset_draw_budget(void) { draws_left = draws_per_handover; }

// Returns the version of the current context, such as 45 for 4.5, or zero if it is unknown. For GLES it is negative.
static int version(void) {
    static const char es[] = "OpenGL ES ";
    const char *text = (const char *)GL(GetString)(GL_VERSION) ?: "";
    bool embedded = strncmp(text, es, sizeof es - 1) == 0;
    if (embedded) text += sizeof es - 1;
    if (strlen(text) < 3 || text[1] != '.') return 0;
    int number = 10 * (text[0] - '0') + text[2] - '0';
    return embedded ? -number : number;
}

bool gl_is_modern(void) { return abs(version()) >= 30; }

void record_object(const call *c, void *gl, const char *what, GLenum kind, GLuint name, GLint level, GLenum face) {
    if (name) record(&(call){c->name}, what, CL_SUCCESS, "puuuu", gl, kind, name, level, face);
}

static GLenum buffer_binding(GLenum target) {
    switch (target) {
#define BUFFER(kind) case GL_##kind##_BUFFER: return GL_##kind##_BUFFER_BINDING
        BUFFER(ARRAY);
        BUFFER(ELEMENT_ARRAY);
        BUFFER(PIXEL_PACK);
        BUFFER(PIXEL_UNPACK);
        BUFFER(COPY_READ);
        BUFFER(COPY_WRITE);
        BUFFER(UNIFORM);
        BUFFER(SHADER_STORAGE);
        BUFFER(TRANSFORM_FEEDBACK);
        BUFFER(DRAW_INDIRECT);
        BUFFER(DISPATCH_INDIRECT);
        BUFFER(ATOMIC_COUNTER);
        BUFFER(TEXTURE);
    }
    return 0;
}

void record_buffer(const call *c, void *gl, const char *what, GLenum target) {
    if (buffer_binding(target)) record_object(c, gl, what, GL_BUFFER, gl_integer(buffer_binding(target)), 0, 0);
}

void record_image(const call *c, void *gl, const char *what, GLenum target, GLint level) {
    const target_info *t = find_target(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target);
    if (!t) return;
    GLenum kind = target == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE;
    GLenum face = t->bound_as == target ? 0 : target;
    record_object(c, gl, what, kind, gl_integer(t->binding), level, face);
}

static GLint attachment_value(GLenum target, GLenum attachment, GLenum key) {
    GLint value = 0;
    GL(GetFramebufferAttachmentParameteriv)(target, attachment, key, &value);
    return value;
}

// Only the first colour buffer of a framebuffer is recorded. Masks and tests decide whether its other images are used.
void record_framebuffer(const call *c, void *gl, GLenum target) {
    bool reads = target == GL_READ_FRAMEBUFFER;
    if (!gl_is_modern() || !gl_integer(reads ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING)) return;
    GLenum at = gl_integer(reads ? GL_READ_BUFFER : GL_DRAW_BUFFER0);
    GLenum kind = at ? attachment_value(target, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) : GL_NONE;
    if (kind != GL_TEXTURE && kind != GL_RENDERBUFFER) return;

    GLuint name = attachment_value(target, at, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    GLint level = 0;
    GLenum face = 0;
    if (kind == GL_TEXTURE) {
        level = attachment_value(target, at, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        face = attachment_value(target, at, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    }
    record_object(c, gl, "gl-use", kind, name, level, face);
}

// Returns the texture target that a uniform of this type samples, or zero.
static GLenum sampled_target(GLenum type) {
    switch (type) {
#define SAMPLERS(shape, target) \
    case GL_SAMPLER_##shape: \
    case GL_INT_SAMPLER_##shape: \
    case GL_UNSIGNED_INT_SAMPLER_##shape: \
        return GL_TEXTURE_##target
        SAMPLERS(1D, 1D);
        SAMPLERS(2D, 2D);
        SAMPLERS(3D, 3D);
        SAMPLERS(1D_ARRAY, 1D_ARRAY);
        SAMPLERS(2D_ARRAY, 2D_ARRAY);
        SAMPLERS(2D_RECT, RECTANGLE);
        SAMPLERS(BUFFER, BUFFER);
    }
    return 0;
}

// Returns the texture that is bound on a texture unit.
static GLint bound_on(GLint unit, GLenum binding) {
    GLint name = 0;
    if (version() >= 45) { // prefer this, because changing the active unit makes a driver revalidate its state
        GL(GetIntegeri_v)(binding, unit, &name);
        return name;
    }
    GLint active = gl_integer(GL_ACTIVE_TEXTURE);
    GL(ActiveTexture)(GL_TEXTURE0 + unit);
    name = gl_integer(binding);
    GL(ActiveTexture)(active);
    return name;
}

static void record_samplers(const call *c, void *gl, GLuint program) {
    GLint count = 0;
    GLint size;
    GLint unit;
    GL(GetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[256];
        GLenum type = 0;
        GL(GetActiveUniform)(program, i, sizeof name, NULL, &size, &type, name);
        GLint location = sampled_target(type) ? GL(GetUniformLocation)(program, name) : -1;
        if (location < 0) continue;
        GL(GetUniformiv)(program, location, &unit);
        record_object(c, gl, "gl-use", GL_TEXTURE, bound_on(unit, find_target(sampled_target(type))->binding), 0, 0);
    }
}

static void record_attributes(const call *c, void *gl, GLuint program) {
    GLint count = 0;
    GLint size;
    GL(GetProgramiv)(program, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[256];
        GLenum type;
        GL(GetActiveAttrib)(program, i, sizeof name, NULL, &size, &type, name);
        GLint location = GL(GetAttribLocation)(program, name);
        GLint enabled = 0;
        GLint buffer = 0;
        if (location >= 0) GL(GetVertexAttribiv)(location, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
        if (enabled) GL(GetVertexAttribiv)(location, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
        record_object(c, gl, "gl-use", GL_BUFFER, buffer, 0, 0);
    }
}

static void record_fixed_function(const call *c, void *gl) {
    int v = version();
    if (v < 0 || v == 31) return; // GLES and GL 3.1 have no fixed-function pipeline
    if (v >= 32 && !(gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)) return;

    if (gl_integer(GL_ACTIVE_TEXTURE) == GL_TEXTURE0 && GL(IsEnabled)(GL_TEXTURE_2D))
        record_image(c, gl, "gl-use", GL_TEXTURE_2D, 0);
    if (strcmp(c->name, "glBegin") != 0 && GL(IsEnabled)(GL_VERTEX_ARRAY))
        record_object(c, gl, "gl-use", GL_BUFFER, gl_integer(GL_VERTEX_ARRAY_BUFFER_BINDING), 0, 0);
}

void record_draw(const call *c, void *gl) {
    if (draws_left < 0) return;
    if (draws_left-- == 0) {
        record(&(call){c->name}, "draws-skipped", CL_SUCCESS, "u", draws_per_handover);
        return;
    }
    if (abs(version()) < 20) return;

    GLuint program = gl_integer(GL_CURRENT_PROGRAM);
    if (program) record_samplers(c, gl, program);
    if (strncmp(c->name, "glDispatch", strlen("glDispatch")) == 0) return;
    record_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER);
    if (program)
        record_attributes(c, gl, program);
    else
        record_fixed_function(c, gl);
}
