// The GL calls. Functions come from the libraries that the program has loaded, and its GL state is left as it was.
#include "layer.h"

#include <dlfcn.h>

static const struct {
    const char *library, *current, *find;
} bindings[] = {
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddress"},
};

static _Thread_local void *(*find)(const char *);
#define GL(name, type) ((type)find("gl" #name))

bool gl_is_current(cl_context_properties context) {
    for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++) {
        void *library = dlopen(bindings[i].library, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        void *(*current)(void) = dlsym(library, bindings[i].current);
        bool found = context && current && (cl_context_properties)current() == context;
        if (found) find = dlsym(library, bindings[i].find);
        dlclose(library);
        if (found) return true;
    }
    return false;
}

static GLint integer(GLenum key) {
    GLint value = 0;
    GL(GetIntegerv, __typeof__(&glGetIntegerv))(key, &value);
    return value;
}

static GLint texture_value(GLuint name, GLenum key) {
    GLint value = 0;
    GL(GetTextureParameteriv, PFNGLGETTEXTUREPARAMETERIVPROC)(name, key, &value);
    return value;
}

static GLint level_value(GLuint name, GLint level, GLenum key) {
    GLint value = 0;
    GL(GetTextureLevelParameteriv, PFNGLGETTEXTURELEVELPARAMETERIVPROC)(name, level, key, &value);
    return value;
}

// With GL's default filter a texture is incomplete until it has every level.
static bool complete(GLuint name, storage s) {
    GLint filter = texture_value(name, GL_TEXTURE_MIN_FILTER), last = texture_value(name, GL_TEXTURE_MAX_LEVEL);
    if (filter == GL_NEAREST || filter == GL_LINEAR || texture_value(name, GL_TEXTURE_IMMUTABLE_FORMAT)) return true;
    for (GLint level = 1; level <= last && (s.width | s.height) >> level; level++)
        if (level_value(name, level, GL_TEXTURE_WIDTH) == 0) return false;
    return true;
}

bool gl_texture_storage(GLuint name, storage *s) {
    if (!GL(IsTexture, __typeof__(&glIsTexture))(name)) return false;
    *s = (storage){level_value(name, 0, GL_TEXTURE_WIDTH), level_value(name, 0, GL_TEXTURE_HEIGHT), level_value(name, 0, GL_TEXTURE_INTERNAL_FORMAT)};
    return s->width > 0 && s->height > 0 && complete(name, *s);
}

bool gl_buffer_storage(GLuint name, storage *s) {
    if (!GL(IsBuffer, PFNGLISBUFFERPROC)(name)) return false;
    *s = (storage){0};
    GL(GetNamedBufferParameteriv, PFNGLGETNAMEDBUFFERPARAMETERIVPROC)(name, GL_BUFFER_SIZE, &s->width);
    return s->width > 0;
}

// What steers a transfer: the pixel buffer, and the settings with the values that mean packed rows.
typedef struct {
    GLenum target, binding, keys[4];
    GLint buffer, values[4];
} transfer;

// Exchanges GL's state with the transfer's, so a second call puts it back.
static void exchange(transfer *t) {
    GLint buffer = integer(t->binding);
    GL(BindBuffer, PFNGLBINDBUFFERPROC)(t->target, t->buffer);
    t->buffer = buffer;
    for (int i = 0; i < 4; i++) {
        GLint value = integer(t->keys[i]);
        GL(PixelStorei, __typeof__(&glPixelStorei))(t->keys[i], t->values[i]);
        t->values[i] = value;
    }
}

void gl_read(GLuint name, GLenum type, size_t bytes, void *host) {
    if (!type) {
        GL(GetNamedBufferSubData, PFNGLGETNAMEDBUFFERSUBDATAPROC)(name, 0, bytes, host);
        return;
    }
    transfer t = {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING,
                  {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}, 0, {1}};
    exchange(&t);
    GL(GetTextureImage, PFNGLGETTEXTUREIMAGEPROC)(name, 0, GL_RGBA, type, bytes, host);
    exchange(&t);
}

void gl_write(GLuint name, GLenum type, storage s, const void *host) {
    if (!type) {
        GL(NamedBufferSubData, PFNGLNAMEDBUFFERSUBDATAPROC)(name, 0, s.width, host);
        return;
    }
    transfer t = {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING,
                  {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}, 0, {1}};
    exchange(&t);
    GL(TextureSubImage2D, PFNGLTEXTURESUBIMAGE2DPROC)(name, 0, 0, 0, s.width, s.height, GL_RGBA, type, host);
    exchange(&t);
}

bool gl_wait(cl_GLsync fence) {
    return GL(IsSync, PFNGLISSYNCPROC)((GLsync)fence) &&
           GL(ClientWaitSync, PFNGLCLIENTWAITSYNCPROC)((GLsync)fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED) != GL_WAIT_FAILED;
}
