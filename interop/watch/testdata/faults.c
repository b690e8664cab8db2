// Each case has one fault.
#include "kit.h"

static bool by(const char *name) { return strcmp(way, name) == 0; }

CASE(no_acquire) {
    launch(kernel_on("fill", image), NULL), clFinish(queue), show();
    fflush(stdout);
    if (by("_exit")) _exit(0);
    if (by("kill")) raise(SIGKILL);
    if (by("crash")) signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
}

CASE(read_without_acquire) { clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, 0, (char[4]){0}, 0, NULL, NULL); }

CASE(part_without_acquire) {
    cl_mem part = clCreateSubBuffer(share(GL_ARRAY_BUFFER, new_buffer()), 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 256}, NULL);
    launch(kernel_on("count", part), NULL), clFinish(queue);
}

// The functions come from the driver, as OpenCL-CTS gets them.
// NVIDIA hangs in this one and the next.
CASE(double_acquire) {
    alarm(5);
    __typeof__(&clEnqueueAcquireGLObjects) by_name = clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueAcquireGLObjects");
    acquire(image), (by_name ?: clEnqueueAcquireGLObjects)(queue, 1, &image, 0, NULL, NULL), release(image), clFinish(queue);
}

CASE(lone_release) { alarm(5), release(image), clFinish(queue); }

CASE(no_release) {
    acquire(image), clFinish(queue);
    if (by("free")) clReleaseMemObject(image);
    if (by("_exit")) _exit(0);
}

CASE(flush_for_finish) { upload(), glFlush(), on_worker(frame), clFinish(queue); }

// None of these makes the host wait for GL.
CASE(no_real_wait) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, new_buffer()), upload();
    if (by("pack")) glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (by("map")) MUST(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT));
    if (by("server")) glWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, GL_TIMEOUT_IGNORED);
    glFlush(), on_worker(frame), clFinish(queue);
}

// The pause stands for a driver that never starts on the fence.
static GLsync lonely;
static void await_lonely(void) {
    __typeof__(&clCreateEventFromGLsyncKHR) from_fence = clGetExtensionFunctionAddressForPlatform(platform, "clCreateEventFromGLsyncKHR");
    from_fence(context, (cl_GLsync)lonely, NULL), pause();
}
CASE(lonely_fence) {
    upload(), lonely = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (by("flushed")) glFlush();
    if (by("unbound")) make_current(NULL);
    if (by("polled")) glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    alarm(4), on_worker(await_lonely);
}

CASE(fence_for_kernel) {
    __typeof__(&clCreateEventFromGLsyncKHR) from_fence = clGetExtensionFunctionAddressForPlatform(platform, "clCreateEventFromGLsyncKHR");
    cl_event fenced = from_fence(context, (cl_GLsync)glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), NULL);
    OK(clEnqueueAcquireGLObjects(queue, 1, &image, 1, &fenced, NULL));
    printf("%d\n", clEnqueueNDRangeKernel(queue, kernel_on("fill", image), 2, NULL, (size_t[]){side, side}, NULL, 1, &fenced, NULL));
    release(image), clFinish(queue), clReleaseEvent(fenced);
}

CASE(no_wait) { on_worker(frame), show(), clFinish(queue); }

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *data) {}
static void frame_with_callback(void) {
    cl_event released;
    OK(acquire(image) | clEnqueueReleaseGLObjects(queue, 1, &image, 0, NULL, &released));
    OK(clSetEventCallback(released, CL_SUBMITTED, ignore, NULL) | clReleaseEvent(released));
}
CASE(early_callback) { on_worker(frame_with_callback), show(), clFinish(queue); }

CASE(unpack_out_of_turn) {
    GLuint pixels = new_buffer();
    cl_mem held = share(GL_ARRAY_BUFFER, pixels);
    new_texture(GL_RGBA8, GL_NEAREST), acquire(held), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    release(held), clFinish(queue);
}

CASE(gl_out_of_turn) {
    GLuint vertices = new_buffer(), other = new_texture(GL_RGBA8, GL_NEAREST);
    cl_mem held = by("vertices") ? share(GL_ARRAY_BUFFER, vertices) : image;
    acquire(held);
    by("mipmap") ? (glBindTexture(GL_TEXTURE_2D, texture), glGenerateMipmap(GL_TEXTURE_2D)) : by("upload") ? upload() : draw(by("sample") ? texture : other, vertices);
    release(held), clFinish(queue);
}

CASE(no_mipmaps) { share(GL_TEXTURE_2D, new_texture(GL_RGBA8, 0)); }
CASE(filtered_integers) { share(GL_TEXTURE_2D, new_texture(GL_RGBA8UI, GL_LINEAR)); }

CASE(five_faces) {
    GLuint cube;
    glGenTextures(1, &cube), glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (int i = 0; i < 5; i++) glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    share(GL_TEXTURE_CUBE_MAP_POSITIVE_X, cube);
}

CASE(three_channels) { share(GL_TEXTURE_2D, new_texture(GL_RGB8, GL_NEAREST)); }
CASE(no_texture) { share(GL_TEXTURE_2D, 99); }

static void *find(const char *name) {
    void *(*get)(const char *) = dlsym(dlopen("libGL.so.1", RTLD_NOW), "glXGetProcAddressARB");
    if (by("dlsym")) return dlsym(dlopen("libGL.so.1", RTLD_NOW), name);
    if (by("default")) return dlsym(RTLD_DEFAULT, name);
    if (by("egl")) return eglGetProcAddress(name);
    return by("glx") ? get(name) : (void *)glTexImage2D;
}

CASE(resize) {
    ((__typeof__(&glTexImage2D))find("glTexImage2D"))(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, (char[64]){0});
    frame(), clFinish(queue), show();
}

CASE(orphan) {
    cl_mem list = share(GL_ARRAY_BUFFER, new_buffer());
    glBufferData(GL_ARRAY_BUFFER, 4096, NULL, GL_DYNAMIC_DRAW);
    acquire(list), release(list), clFinish(queue);
}

CASE(delete_early) { glDeleteTextures(1, &texture), frame(), clFinish(queue); }

BARE_CASE(wrong_device) {
    open_gl(NULL), open_cl(CL_DEVICE_TYPE_CPU);
    by("renderbuffer") ? clCreateFromGLRenderbuffer(context, CL_MEM_READ_WRITE, 1, NULL) : share(GL_TEXTURE_2D, new_texture(GL_RGBA8, GL_NEAREST));
}

CASE(no_display) {
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, CL_GL_CONTEXT_KHR, (intptr_t)(eglGetCurrentContext() ?: glXGetCurrentContext()), 0};
    clCreateContext(list, 1, &device, NULL, NULL, NULL);
}

CASE(wrong_read) {
    cl_mem read = by("floats") ? share(GL_TEXTURE_2D, new_texture(GL_RGBA8UI, GL_NEAREST)) : image;
    acquire(read), launch(kernel_on(by("floats") ? "as_floats" : "as_integers", read), NULL), release(read), clFinish(queue);
}

CASE(write_srgb) {
    image = share(GL_TEXTURE_2D, new_texture(GL_SRGB8_ALPHA8, GL_NEAREST));
    frame(), clFinish(queue);
}

CASE(image_for_buffer) { kernel_on("count", image); }
CASE(buffer_for_image) { kernel_on("fill", share(GL_ARRAY_BUFFER, new_buffer())); }

CASE(normalised_sampler) {
    cl_kernel kernel = kernel_on("sample", image);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), (cl_sampler[]){clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL)}));
    acquire(image), launch(kernel, NULL), release(image), clFinish(queue);
}

CASE(bad_groups) {
    size_t global[] = {by("large") ? 512 : 100, 64}, local[] = {by("large") ? 512 : 16, by("large") ? 64 : 1};
    clEnqueueNDRangeKernel(queue, kernel_on("count", clCreateBuffer(context, 0, 4096, NULL, NULL)), 2, NULL, global, local, 0, NULL, NULL);
}

CASE(decimal_comma) {
    const char *text = "kernel void k(global float *a) { float gain = GAIN; *a = gain; }";
    clBuildProgram(clCreateProgramWithSource(context, 1, &text, NULL, NULL), 0, NULL, "-DGAIN=0,5f", NULL, NULL);
}

CASE(leak) {
    for (int i = 0; i < (by("once") ? 1 : 5); i++) {
        cl_event event;
        OK(clEnqueueAcquireGLObjects(queue, 1, &image, 0, NULL, &event) | release(image) | clFinish(queue));
    }
    if (by("once")) close_all();
}

// The fault is a child's, which starts after this process's loader has read the list of layers.
BARE_CASE(faulty_child) {
    char line[64];
    open_cl(CL_DEVICE_TYPE_GPU);
    snprintf(line, sizeof line, "/proc/%d/exe no_acquire", getpid());
    MUST(system(line) == 0);
}
