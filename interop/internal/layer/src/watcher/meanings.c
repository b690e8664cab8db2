// Turning hooked calls into records.
#include "hooks.h"

#include <errno.h>

static const char use[] = "gl-use", store[] = "gl-store";

static bool moves_levels(meaning m, const word *a) {
    GLenum key = a[1];
    GLint old = a[2];
    if (key != GL_TEXTURE_BASE_LEVEL && key != GL_TEXTURE_MAX_LEVEL) return false;
    (m == sets_parameter ? GL(GetTexParameteriv) : GL(GetTextureParameteriv))(a[0], key, &old);
    return old != (GLint)a[2];
}

static void tell_deleted(const call *c, void *gl, GLenum kind, const word *a) {
    for (GLsizei i = 0; i < (GLsizei)a[0]; i++) tell_object(c, gl, "gl-delete", kind, ((const GLuint *)a[1])[i], 0, 0);
}

static void tell_pixel_buffer(const call *c, void *gl, GLenum target) {
    if (gl_is_modern()) tell_buffer(c, gl, use, target);
}

static void tell_copied(const call *c, void *gl, const word *a) {
    tell_object(c, gl, use, (GLenum)a[1] == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE, a[0], a[2], 0);
}

static bool is_colour(GLenum layout) { return layout != GL_DEPTH_COMPONENT && layout != GL_STENCIL_INDEX && layout != GL_DEPTH_STENCIL; }

static bool packs(meaning m) { return m == downloads || m == downloads_named || m == reads_pixels; }

static void before(const call *c, void *gl, meaning m, const word *a) {
    if (m == stores_pixels || m == uploads || m == uploads_named || m == draws_pixels) tell_pixel_buffer(c, gl, GL_PIXEL_UNPACK_BUFFER);
    if (packs(m)) tell_pixel_buffer(c, gl, GL_PIXEL_PACK_BUFFER);
    if ((m == sets_parameter || m == sets_named_parameter) && !moves_levels(m, a)) return;
    switch (m) {
    case stores: case stores_pixels: case sets_parameter: return tell_image(c, gl, store, a[0], 0);
    case stores_named: case sets_named_parameter: return tell_object(c, gl, store, GL_TEXTURE, a[0], 0, 0);
    case stores_buffer: return tell_buffer(c, gl, store, a[0]);
    case stores_named_buffer: return tell_object(c, gl, store, GL_BUFFER, a[0], 0, 0);
    case stores_named_renderbuffer: return tell_object(c, gl, store, GL_RENDERBUFFER, a[0], 0, 0);
    case deletes_textures: return tell_deleted(c, gl, GL_TEXTURE, a);
    case deletes_buffers: return tell_deleted(c, gl, GL_BUFFER, a);
    case deletes_renderbuffers: return tell_deleted(c, gl, GL_RENDERBUFFER, a);
    case uploads: case writes: case downloads: return tell_image(c, gl, use, a[0], a[1]);
    case uploads_named: case writes_named: case downloads_named: return tell_object(c, gl, use, GL_TEXTURE, a[0], a[1], 0);
    case writes_buffer: case reads_buffer: case maps_range: return tell_buffer(c, gl, use, a[0]);
    case writes_named_buffer: case reads_named_buffer: case maps_named_range: return tell_object(c, gl, use, GL_BUFFER, a[0], 0, 0);
    case copies_buffers: return tell_buffer(c, gl, use, a[0]), tell_buffer(c, gl, use, a[1]);
    case copies_named_buffers: return tell_object(c, gl, use, GL_BUFFER, a[0], 0, 0), tell_object(c, gl, use, GL_BUFFER, a[1], 0, 0);
    case copies_images: return tell_copied(c, gl, a), tell_copied(c, gl, a + 6);
    case awaits_fence: return a[1] & GL_SYNC_FLUSH_COMMANDS_BIT ? tell(&(call){c->name}, "gl-flush", CL_SUCCESS, "p", gl) : (void)0;
    case draws: return tell_draw(c, gl);
    case clears: return a[0] & GL_COLOR_BUFFER_BIT ? tell_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER) : (void)0;
    case clears_buffer: return (GLenum)a[0] == GL_COLOR && (GLint)a[1] == 0 ? tell_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER) : (void)0;
    case mipmaps: return tell_image(c, gl, use, a[0], 0);
    case mipmaps_named: return tell_object(c, gl, use, GL_TEXTURE, a[0], 0, 0);
    case reads_pixels: return is_colour(a[4]) ? tell_framebuffer(c, gl, GL_READ_FRAMEBUFFER) : (void)0;
    case blits:
        if (a[8] & GL_COLOR_BUFFER_BIT) tell_framebuffer(c, gl, GL_READ_FRAMEBUFFER), tell_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER);
    default:;
    }
}

static bool passed(meaning m, const word *a, GLenum result) {
    if (m == awaits_fence) return result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED;
    return m == polls_fence && (GLenum)a[1] == GL_SYNC_STATUS && (GLsizei)a[2] > 0 && *(const GLint *)a[4] == GL_SIGNALED;
}

// A call that hands data to the host has waited for it, and programs use it in place of glFinish.
static bool reads_back(void *gl, meaning m, const word *a) {
    if (packs(m)) return !(gl && gl_is_modern() && gl_integer(GL_PIXEL_PACK_BUFFER_BINDING));
    if (m == maps_range || m == maps_named_range)
        return !(a[3] & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    return m == reads_buffer || m == reads_named_buffer;
}

static void after(const call *c, void *gl, meaning m, const word *a, word result) {
    if (m == finishes || reads_back(gl, m, a))
        tell(c, "gl-finish", CL_SUCCESS, "p", gl);
    else if (m == finishes_some) // EGL's fences are not followed, so it may be any context's
        tell(c, "gl-finish-all", CL_SUCCESS, "");
    else if (m == flushes)
        tell(c, "gl-flush", CL_SUCCESS, "p", gl);
    else if (m == fences)
        tell(c, "gl-fence", CL_SUCCESS, "pp", gl, result);
    else if (passed(m, a, result))
        tell(c, "gl-passed", CL_SUCCESS, "p", a[0]);
    else if (m == queues_fence)
        tell(c, "gl-follows", CL_SUCCESS, "pp", gl, a[0]);
    else if (m == follows_event)
        tell(c, "waited", CL_SUCCESS, "l", 1, &a[1]);
    else if (tracing && m != sets_parameter && m != sets_named_parameter)
        tell(c, "span", CL_SUCCESS, "");
}

word observe(const char *name, meaning m, function *real, const word *a) {
#define ARGUMENT(i) a[i]
    if (m == finds_function) return (word)hook_for((const char *)a[0], (void *)real(WORDS(ARGUMENT)));
    if (depth || (m < creates_context && !sharing && !tracing)) return real(WORDS(ARGUMENT));
    CALL(name);
    void *gl = m < creates_context && sharing ? gl_current() : NULL;
    if (gl) before(&c, gl, m, a);
    if (tracing) c.start = now();
    word result = real(WORDS(ARGUMENT));
    if (m < creates_context)
        after(&c, gl, m, a, result);
    else if (m != finds_platforms && result)
        tell(&c, "gl-context", CL_SUCCESS, "pp", result, a[m == creates_context ? 2 : 3]);
    else if (m == finds_platforms && !layered)
        tell(&c, "no-layer", result, "s", program_invocation_short_name);
    return result;
}
