// The hooked functions, and the effect of each.
//
// Every hooked function takes only integers and pointers, each of which fills one register or stack word on 64-bit
// Linux. So one signature, with as many words as the longest function has, can stand in for them all.
#include "watcher.h"

typedef uintptr_t word;
#define WORDS(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13), X(14)
#define PARAMETER(i) word a##i
typedef word function(WORDS(PARAMETER));

// What a call does. Its first argument, a[0], is usually the target of its object, or for the "named" effects the
// object's name.
typedef enum {
    // These give an object new storage, or change a texture's range of levels.
    stores,
    stores_pixels,
    stores_named,
    stores_buffer,
    stores_named_buffer,
    stores_named_renderbuffer,
    sets_parameter,
    sets_named_parameter,

    deletes_textures,
    deletes_buffers,
    deletes_renderbuffers,

    // These use the texture level a[1]. An upload may also read a pixel buffer, and a download may write one.
    uploads,
    uploads_named,
    writes,
    writes_named,
    downloads,
    downloads_named,

    writes_buffer,
    writes_named_buffer,
    copies_buffers,
    copies_named_buffers,
    copies_images,
    reads_buffer,
    reads_named_buffer,
    maps_range,
    maps_named_range,

    draws,
    draws_pixels,
    clears,
    clears_buffer,
    mipmaps,
    mipmaps_named,
    blits,
    reads_pixels,

    // These synchronise.
    finishes,
    finishes_some,
    fences,
    awaits_fence,
    queues_fence,
    polls_fence,
    follows_event,
    flushes,

    // These need no current context, and must come last.
    creates_context,
    creates_new_context,
    finds_function,
    finds_platforms,
} effect;

#define SHAPES(X, name, effect) X(name##1D, effect) X(name##2D, effect) X(name##3D, effect)
#define HOOKS(X) \
    SHAPES(X, glTexImage, stores_pixels) \
    SHAPES(X, glTexStorage, stores) \
    X(glCopyTexImage1D, stores) \
    X(glCopyTexImage2D, stores) \
    X(glCompressedTexImage2D, stores_pixels) \
    X(glTexImage2DMultisample, stores) \
    X(glTexBuffer, stores) \
    X(glTexBufferRange, stores) \
    X(glRenderbufferStorage, stores) \
    X(glRenderbufferStorageEXT, stores) \
    X(glRenderbufferStorageMultisample, stores) \
    SHAPES(X, glTextureStorage, stores_named) \
    X(glTextureBuffer, stores_named) \
    X(glTextureBufferRange, stores_named) \
    X(glBufferData, stores_buffer) \
    X(glBufferDataARB, stores_buffer) \
    X(glBufferStorage, stores_buffer) \
    X(glNamedBufferData, stores_named_buffer) \
    X(glNamedBufferDataEXT, stores_named_buffer) \
    X(glNamedBufferStorage, stores_named_buffer) \
    X(glNamedRenderbufferStorage, stores_named_renderbuffer) \
    X(glNamedRenderbufferStorageMultisample, stores_named_renderbuffer) \
    X(glTexParameteri, sets_parameter) \
    X(glTextureParameteri, sets_named_parameter) \
    X(glDeleteTextures, deletes_textures) \
    X(glDeleteBuffers, deletes_buffers) \
    X(glDeleteBuffersARB, deletes_buffers) \
    X(glDeleteRenderbuffers, deletes_renderbuffers) \
    X(glDeleteRenderbuffersEXT, deletes_renderbuffers) \
    SHAPES(X, glTexSubImage, uploads) \
    SHAPES(X, glTextureSubImage, uploads_named) \
    X(glCopyTexSubImage2D, writes) \
    X(glCopyTextureSubImage2D, writes_named) \
    X(glClearTexImage, writes_named) \
    X(glClearTexSubImage, writes_named) \
    X(glGetTexImage, downloads) \
    X(glGetTextureImage, downloads_named) \
    X(glGetTextureSubImage, downloads_named) \
    X(glBufferSubData, writes_buffer) \
    X(glBufferSubDataARB, writes_buffer) \
    X(glClearBufferData, writes_buffer) \
    X(glNamedBufferSubData, writes_named_buffer) \
    X(glClearNamedBufferData, writes_named_buffer) \
    X(glCopyBufferSubData, copies_buffers) \
    X(glCopyNamedBufferSubData, copies_named_buffers) \
    X(glCopyImageSubData, copies_images) \
    X(glGetBufferSubData, reads_buffer) \
    X(glMapBuffer, reads_buffer) \
    X(glMapBufferARB, reads_buffer) \
    X(glMapBufferRange, maps_range) \
    X(glGetNamedBufferSubData, reads_named_buffer) \
    X(glMapNamedBuffer, reads_named_buffer) \
    X(glMapNamedBufferRange, maps_named_range) \
    X(glBegin, draws) \
    X(glDrawArrays, draws) \
    X(glDrawArraysInstanced, draws) \
    X(glDrawArraysIndirect, draws) \
    X(glMultiDrawArrays, draws) \
    X(glDrawElements, draws) \
    X(glDrawElementsInstanced, draws) \
    X(glDrawElementsIndirect, draws) \
    X(glMultiDrawElements, draws) \
    X(glDrawRangeElements, draws) \
    X(glDrawElementsBaseVertex, draws) \
    X(glDispatchCompute, draws) \
    X(glDrawArraysInstancedBaseInstance, draws) \
    X(glDrawElementsInstancedBaseVertex, draws) \
    X(glDrawElementsInstancedBaseInstance, draws) \
    X(glDrawElementsInstancedBaseVertexBaseInstance, draws) \
    X(glDrawRangeElementsBaseVertex, draws) \
    X(glMultiDrawElementsBaseVertex, draws) \
    X(glMultiDrawArraysIndirect, draws) \
    X(glMultiDrawElementsIndirect, draws) \
    X(glDrawTransformFeedback, draws) \
    X(glDrawPixels, draws_pixels) \
    X(glClearBufferfv, clears_buffer) \
    X(glClearBufferiv, clears_buffer) \
    X(glClearBufferuiv, clears_buffer) \
    X(glGenerateMipmap, mipmaps) \
    X(glGenerateTextureMipmap, mipmaps_named) \
    X(glClear, clears) \
    X(glBlitFramebuffer, blits) \
    X(glReadPixels, reads_pixels) \
    X(glFinish, finishes) \
    X(glFenceSync, fences) \
    X(glClientWaitSync, awaits_fence) \
    X(glWaitSync, queues_fence) \
    X(glGetSynciv, polls_fence) \
    X(glCreateSyncFromCLeventARB, follows_event) \
    X(glFlush, flushes) \
    X(glXSwapBuffers, flushes) \
    X(eglSwapBuffers, flushes) \
    X(glXMakeCurrent, flushes) \
    X(glXMakeContextCurrent, flushes) \
    X(eglMakeCurrent, flushes) \
    X(glXWaitGL, finishes) \
    X(eglWaitGL, finishes) \
    X(eglWaitClient, finishes) \
    X(glFinishFenceNV, finishes) \
    X(eglClientWaitSync, finishes_some) \
    X(eglClientWaitSyncKHR, finishes_some) \
    X(glXCreateContext, creates_context) \
    X(glXCreateContextAttribsARB, creates_context) \
    X(eglCreateContext, creates_context) \
    X(glXCreateNewContext, creates_new_context) \
    X(glXGetProcAddress, finds_function) \
    X(glXGetProcAddressARB, finds_function) \
    X(eglGetProcAddress, finds_function) \
    X(clGetPlatformIDs, finds_platforms)

// effects.c

// Calls the real function with the arguments `a`, and records its effect.
word observe(const char *name, effect e, function *real, const word *a);

// hooks.c

// Returns the function to give to a program that has looked up `name` and would have got `real`.
void *hook_for(const char *name, void *real);
