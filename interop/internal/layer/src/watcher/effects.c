// Turns hooked GL calls into records.
#include "hooks.h"

#include <errno.h>

// The kinds of record for a call that uses an object, and for a call that gives an object new storage.
static const char use[] = "gl-use";
static const char store[] = "gl-store";

// Returns whether a glTexParameteri call changes the texture's range of levels.
static bool changes_levels(effect e, const word *a) {
    GLenum key = a[1];
    GLint old = a[2];
    if (key != GL_TEXTURE_BASE_LEVEL && key != GL_TEXTURE_MAX_LEVEL) return false;
    if (e == sets_parameter)
        GL(GetTexParameteriv)(a[0], key, &old);
    else
        GL(GetTextureParameteriv)(a[0], key, &old);
    return old != (GLint)a[2];
}

static void record_deleted(const call *c, void *gl, GLenum kind, const word *a) {
    for (GLsizei i = 0; i < (GLsizei)a[0]; i++)
        record_object(c, gl, "gl-delete", kind, ((const GLuint *)a[1])[i], 0, 0);
}

static void record_pixel_buffer(const call *c, void *gl, GLenum target) {
    if (gl_is_modern()) record_buffer(c, gl, use, target);
}

// Records one side of glCopyImageSubData, whose name, target and level start at a[0].
static void record_copied(const call *c, void *gl, const word *a) {
    GLenum kind = (GLenum)a[1] == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE;
    record_object(c, gl, use, kind, a[0], a[2], 0);
}

static bool is_colour(GLenum layout) {
    return layout != GL_DEPTH_COMPONENT && layout != GL_STENCIL_INDEX && layout != GL_DEPTH_STENCIL;
}

// Returns whether a call reads pixels into host memory or into a pixel pack buffer.
static bool packs(effect e) { return e == downloads || e == downloads_named || e == reads_pixels; }

// Records the objects that a call is about to use or change.
static void record_before(const call *c, void *gl, effect e, const word *a) {
    if (e == stores_pixels || e == uploads || e == uploads_named || e == draws_pixels)
        record_pixel_buffer(c, gl, GL_PIXEL_UNPACK_BUFFER);
    if (packs(e)) record_pixel_buffer(c, gl, GL_PIXEL_PACK_BUFFER);
    if ((e == sets_parameter || e == sets_named_parameter) && !changes_levels(e, a)) return;

    switch (e) {
    case stores:
    case stores_pixels:
    case sets_parameter:
        return record_image(c, gl, store, a[0], 0);
    case stores_named:
    case sets_named_parameter:
        return record_object(c, gl, store, GL_TEXTURE, a[0], 0, 0);
    case stores_buffer:
        return record_buffer(c, gl, store, a[0]);
    case stores_named_buffer:
        return record_object(c, gl, store, GL_BUFFER, a[0], 0, 0);
    case stores_named_renderbuffer:
        return record_object(c, gl, store, GL_RENDERBUFFER, a[0], 0, 0);
    case deletes_textures:
        return record_deleted(c, gl, GL_TEXTURE, a);
    case deletes_buffers:
        return record_deleted(c, gl, GL_BUFFER, a);
    case deletes_renderbuffers:
        return record_deleted(c, gl, GL_RENDERBUFFER, a);
    case uploads:
    case writes:
    case downloads:
        return record_image(c, gl, use, a[0], a[1]);
    case uploads_named:
    case writes_named:
    case downloads_named:
        return record_object(c, gl, use, GL_TEXTURE, a[0], a[1], 0);
    case writes_buffer:
    case reads_buffer:
    case maps_range:
        return record_buffer(c, gl, use, a[0]);
    case writes_named_buffer:
    case reads_named_buffer:
    case maps_named_range:
        return record_object(c, gl, use, GL_BUFFER, a[0], 0, 0);
    case copies_buffers:
        record_buffer(c, gl, use, a[0]);
        record_buffer(c, gl, use, a[1]);
        return;
    case copies_named_buffers:
        record_object(c, gl, use, GL_BUFFER, a[0], 0, 0);
        record_object(c, gl, use, GL_BUFFER, a[1], 0, 0);
        return;
    case copies_images:
        record_copied(c, gl, a);
        record_copied(c, gl, a + 6);
        return;
    case awaits_fence:
        if (a[1] & GL_SYNC_FLUSH_COMMANDS_BIT) record(&(call){c->name}, "gl-flush", CL_SUCCESS, "p", gl);
        return;
    case draws:
        return record_draw(c, gl);
    case clears:
        if (a[0] & GL_COLOR_BUFFER_BIT) record_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER);
        return;
    case clears_buffer:
        if ((GLenum)a[0] == GL_COLOR && (GLint)a[1] == 0) record_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER);
        return;
    case mipmaps:
        return record_image(c, gl, use, a[0], 0);
    case mipmaps_named:
        return record_object(c, gl, use, GL_TEXTURE, a[0], 0, 0);
    case reads_pixels:
        if (is_colour(a[4])) record_framebuffer(c, gl, GL_READ_FRAMEBUFFER);
        return;
    case blits:
        if (a[8] & GL_COLOR_BUFFER_BIT) {
            record_framebuffer(c, gl, GL_READ_FRAMEBUFFER);
            record_framebuffer(c, gl, GL_DRAW_FRAMEBUFFER);
        }
        return;
    default:
        return;
    }
}

// Returns whether a call has told the program that a fence is signalled.
static bool saw_fence_signalled(effect e, const word *a, GLenum result) {
    if (e == awaits_fence) return result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED;
    return e == polls_fence && (GLenum)a[1] == GL_SYNC_STATUS && (GLsizei)a[2] > 0 &&
           *(const GLint *)a[4] == GL_SIGNALED;
}

// Returns whether a call gives GL's data to the host. Such a call waits for GL, and programs use it instead of
// glFinish.
static bool reads_back(void *gl, effect e, const word *a) {
    if (packs(e)) return !(gl && gl_is_modern() && gl_integer(GL_PIXEL_PACK_BUFFER_BINDING));
    if (e == maps_range || e == maps_named_range)
        return !(a[3] & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    return e == reads_buffer || e == reads_named_buffer;
}

// Records what a finished call says about synchronisation.
static void record_after(const call *c, void *gl, effect e, const word *a, word result) {
    if (e == finishes || reads_back(gl, e, a))
        record(c, "gl-finish", CL_SUCCESS, "p", gl);
    else if (e == finishes_some) // EGL's fences are not tracked, so this one may belong to any context
        record(c, "gl-finish-all", CL_SUCCESS, "");
    else if (e == flushes)
        record(c, "gl-flush", CL_SUCCESS, "p", gl);
    else if (e == fences)
        record(c, "gl-fence", CL_SUCCESS, "pp", gl, result);
    else if (saw_fence_signalled(e, a, result))
        record(c, "gl-fence-signaled", CL_SUCCESS, "p", a[0]);
    else if (e == queues_fence)
        record(c, "gl-wait-sync", CL_SUCCESS, "pp", gl, a[0]);
    else if (e == follows_event)
        record(c, "waited", CL_SUCCESS, "l", 1, &a[1]);
    else if (tracing && e != sets_parameter && e != sets_named_parameter)
        record(c, "span", CL_SUCCESS, "");
}

word observe(const char *name, effect e, function *real, const word *a) {
#define ARGUMENT(i) a[i]
    if (e == finds_function) return (word)hook_for((const char *)a[0], (void *)real(WORDS(ARGUMENT)));
    bool needs_context = e < creates_context;
    if (call_depth || (needs_context && !sharing && !tracing)) return real(WORDS(ARGUMENT));

    CALL(name);
    void *gl = needs_context && sharing ? gl_current() : NULL;
    if (gl) record_before(&c, gl, e, a);
    if (tracing) c.start = now();
    word result = real(WORDS(ARGUMENT));

    if (needs_context) {
        record_after(&c, gl, e, a, result);
    } else if (e == finds_platforms) {
        if (!layer_loaded) record(&c, "no-layer", result, "s", program_invocation_short_name);
    } else if (result) {
        word shared_with = e == creates_context ? a[2] : a[3];
        record(&c, "gl-context", CL_SUCCESS, "pp", result, shared_with);
    }
    return result;
}
