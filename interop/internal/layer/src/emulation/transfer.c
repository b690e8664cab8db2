// Copies between GL objects and host memory. Nothing stays bound, so the program's deletions take effect.
#include "emulation.h"

static void transfer_buffer(GLuint name, GLint offset, size_t bytes, void *host, bool to_gl) {
    GL(BindBuffer)(GL_COPY_WRITE_BUFFER, name);
    if (to_gl) { // go through a staging buffer, because immutable storage may refuse glBufferSubData
        GLuint staging;
        GL(GenBuffers)(1, &staging);
        GL(BindBuffer)(GL_COPY_READ_BUFFER, staging);
        GL(BufferData)(GL_COPY_READ_BUFFER, bytes, host, GL_STREAM_COPY);
        GL(CopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, offset, bytes);
        GL(DeleteBuffers)(1, &staging);
    } else {
        GL(GetBufferSubData)(GL_COPY_WRITE_BUFFER, offset, bytes, host);
    }
    GL(BindBuffer)(GL_COPY_WRITE_BUFFER, 0);
}

static void transfer_texture(const shared_object *s, void *host, bool to_gl) {
    const target_info *t = find_target(s->gl.target);
    GLenum layout = s->format.layout;
    GLenum type = s->format.type;
    GLint level = s->gl.level;
    GLint buffer = 0;
    GLint offset = 0;
    GL(BindTexture)(t->bound_as, s->gl.name);
    if (t->target == GL_TEXTURE_BUFFER) {
        GL(GetTexLevelParameteriv)(t->target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING, &buffer);
        GL(GetTexLevelParameteriv)(t->target, 0, GL_TEXTURE_BUFFER_OFFSET, &offset);
        transfer_buffer(buffer, offset, pixel_count(s) * s->format.offered_bytes, host, to_gl);
    } else if (!to_gl) {
        GL(GetTexImage)(t->target, level, layout, type, host);
    } else if (t->target == GL_TEXTURE_1D) {
        GL(TexSubImage1D)(t->target, level, 0, s->region[0], layout, type, host);
    } else if (t->target == GL_TEXTURE_3D || t->target == GL_TEXTURE_2D_ARRAY) {
        GL(TexSubImage3D)(t->target, level, 0, 0, 0, s->region[0], s->region[1], s->region[2], layout, type, host);
    } else {
        GL(TexSubImage2D)(t->target, level, 0, 0, s->region[0], s->region[1], layout, type, host);
    }
    GL(BindTexture)(t->bound_as, 0);
}

// GL cannot read or write a renderbuffer directly, so it is blitted to or from a texture of the same format.
static void transfer_renderbuffer(const shared_object *s, void *host, bool to_gl) {
    bool depth = s->format.layout == GL_DEPTH_COMPONENT || s->format.layout == GL_DEPTH_STENCIL;
    GLenum attachment = depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLint w = s->region[0];
    GLint h = s->region[1];
    GLuint texture, frames[2];
    GL(GenTextures)(1, &texture);
    GL(BindTexture)(GL_TEXTURE_2D, texture);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, s->storage.format, w, h, 0, s->format.layout, s->format.type, to_gl ? host : NULL);

    GL(GenFramebuffers)(2, frames);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, frames[0]);
    GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, frames[1]);
    GL(FramebufferTexture2D)(to_gl ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    GL(FramebufferRenderbuffer)(to_gl ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                                s->gl.name);
    GL(BlitFramebuffer)(0, 0, w, h, 0, 0, w, h, depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);

    if (!to_gl) GL(GetTexImage)(GL_TEXTURE_2D, 0, s->format.layout, s->format.type, host);
    GL(DeleteFramebuffers)(2, frames);
    GL(DeleteTextures)(1, &texture);
}

// Kernels cannot reach the stencil, so this puts GL's current stencil values into the pixels that are about to be
// written.
static void restore_stencil(const shared_object *s, uint32_t *pairs) {
    uint32_t *old = malloc(pixel_count(s) * s->format.offered_bytes);
    if (old) transfer_texture(s, old, false);
    for (size_t i = 0; old && i < pixel_count(s); i++) pairs[2 * i + 1] = old[2 * i + 1];
    free(old);
}

void transfer(const shared_object *s, void *host, bool to_gl) {
    if (to_gl && s->format.layout == GL_DEPTH_STENCIL && s->gl.target != GL_RENDERBUFFER) restore_stencil(s, host);
    if (s->gl.target == GL_ARRAY_BUFFER)
        transfer_buffer(s->gl.name, 0, pixel_count(s), host, to_gl);
    else if (s->gl.target == GL_RENDERBUFFER)
        transfer_renderbuffer(s, host, to_gl);
    else
        transfer_texture(s, host, to_gl);
}
