// Programs that each have one fault.
#include "kit.h"

static bool is_variant(const char *name) { return strcmp(variant, name) == 0; }

CASE(no_acquire) {
    launch(kernel_on("fill", image), NULL);
    clFinish(queue);
    print_pixel();
    fflush(stdout);
    if (is_variant("_exit")) _exit(0);
    if (is_variant("kill")) raise(SIGKILL);
    if (is_variant("crash")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
}

CASE(read_without_acquire) {
    clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, 0, (char[4]){0}, 0, NULL, NULL);
}

CASE(part_without_acquire) {
    cl_mem part = clCreateSubBuffer(share(GL_ARRAY_BUFFER, new_buffer()), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 256}, NULL);
    launch(kernel_on("count", part), NULL);
    clFinish(queue);
}

// This gets the function by name from the driver, as OpenCL-CTS does. NVIDIA hangs in this case and in the next.
CASE(double_acquire) {
    alarm(5);
    __typeof__(&clEnqueueAcquireGLObjects) by_name =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueAcquireGLObjects");
    acquire(image);
    (by_name ?: clEnqueueAcquireGLObjects)(queue, 1, &image, 0, NULL, NULL);
    release(image);
    clFinish(queue);
}

CASE(lone_release) {
    alarm(5);
    release(image);
    clFinish(queue);
}

CASE(no_release) {
    acquire(image);
    clFinish(queue);
    if (is_variant("free")) clReleaseMemObject(image);
    if (is_variant("_exit")) _exit(0);
}

CASE(flush_for_finish) {
    upload();
    glFlush();
    on_worker(frame);
    clFinish(queue);
}

// None of these makes the host wait for GL.
CASE(no_real_wait) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, new_buffer());
    upload();
    if (is_variant("pack")) glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (is_variant("map")) MUST(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT));
    if (is_variant("server")) glWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, GL_TIMEOUT_IGNORED);
    glFlush();
    on_worker(frame);
    clFinish(queue);
}

// The pause imitates a driver that waits for ever for a fence that was never flushed.
static GLsync unflushed;
static void await_unflushed(void) {
    __typeof__(&clCreateEventFromGLsyncKHR) from_fence =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateEventFromGLsyncKHR");
    from_fence(context, (cl_GLsync)unflushed, NULL);
    pause();
}

CASE(wait_for_fence) {
    upload();
    unflushed = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (is_variant("flushed")) glFlush();
    if (is_variant("unbound")) make_current(NULL);
    if (is_variant("polled"))
        glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    alarm(4);
    on_worker(await_unflushed);
}

CASE(fence_for_kernel) {
    __typeof__(&clCreateEventFromGLsyncKHR) from_fence =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateEventFromGLsyncKHR");
    cl_event fenced = from_fence(context, (cl_GLsync)glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), NULL);
    OK(clEnqueueAcquireGLObjects(queue, 1, &image, 1, &fenced, NULL));
    printf("%d\n", clEnqueueNDRangeKernel(queue, kernel_on("fill", image), 2, NULL, (size_t[]){side, side}, NULL, 1,
                                          &fenced, NULL));
    release(image);
    clFinish(queue);
    clReleaseEvent(fenced);
}

CASE(no_wait) {
    on_worker(frame);
    print_pixel();
    clFinish(queue);
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *data) {}

static void frame_with_callback(void) {
    cl_event released;
    OK(acquire(image));
    OK(clEnqueueReleaseGLObjects(queue, 1, &image, 0, NULL, &released));
    OK(clSetEventCallback(released, CL_SUBMITTED, ignore, NULL));
    OK(clReleaseEvent(released));
}

CASE(early_callback) {
    on_worker(frame_with_callback);
    print_pixel();
    clFinish(queue);
}

CASE(unpack_while_acquired) {
    GLuint pixels = new_buffer();
    cl_mem held = share(GL_ARRAY_BUFFER, pixels);
    new_texture(GL_RGBA8, GL_NEAREST);
    acquire(held);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    release(held);
    clFinish(queue);
}

CASE(gl_while_acquired) {
    GLuint vertices = new_buffer();
    GLuint other = new_texture(GL_RGBA8, GL_NEAREST);
    cl_mem held = is_variant("vertices") ? share(GL_ARRAY_BUFFER, vertices) : image;
    acquire(held);
    if (is_variant("mipmap")) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glGenerateMipmap(GL_TEXTURE_2D);
    } else if (is_variant("upload")) {
        upload();
    } else {
        draw(is_variant("sample") ? texture : other, vertices);
    }
    release(held);
    clFinish(queue);
}

CASE(no_mipmaps) { share(GL_TEXTURE_2D, new_texture(GL_RGBA8, 0)); }

CASE(filtered_integers) { share(GL_TEXTURE_2D, new_texture(GL_RGBA8UI, GL_LINEAR)); }

CASE(five_faces) {
    GLuint cube;
    glGenTextures(1, &cube);
    glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (int i = 0; i < 5; i++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    share(GL_TEXTURE_CUBE_MAP_POSITIVE_X, cube);
}

CASE(three_channels) { share(GL_TEXTURE_2D, new_texture(GL_RGB8, GL_NEAREST)); }

CASE(no_texture) { share(GL_TEXTURE_2D, 99); }

// Finds a GL function in the way that the variant names.
static void *find(const char *name) {
    void *(*get)(const char *) = dlsym(dlopen("libGL.so.1", RTLD_NOW), "glXGetProcAddressARB");
    if (is_variant("dlsym")) return dlsym(dlopen("libGL.so.1", RTLD_NOW), name);
    if (is_variant("default")) return dlsym(RTLD_DEFAULT, name);
    if (is_variant("egl")) return eglGetProcAddress(name);
    return is_variant("glx") ? get(name) : (void *)glTexImage2D;
}

CASE(resize) {
    __typeof__(&glTexImage2D) tex_image = find("glTexImage2D");
    tex_image(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, (char[64]){0});
    frame();
    clFinish(queue);
    print_pixel();
}

CASE(orphan_buffer) {
    cl_mem list = share(GL_ARRAY_BUFFER, new_buffer());
    glBufferData(GL_ARRAY_BUFFER, 4096, NULL, GL_DYNAMIC_DRAW);
    acquire(list);
    release(list);
    clFinish(queue);
}

CASE(delete_early) {
    glDeleteTextures(1, &texture);
    frame();
    clFinish(queue);
}

BARE_CASE(wrong_device) {
    open_gl(NULL);
    open_cl(CL_DEVICE_TYPE_CPU);
    if (is_variant("renderbuffer"))
        clCreateFromGLRenderbuffer(context, CL_MEM_READ_WRITE, 1, NULL);
    else
        share(GL_TEXTURE_2D, new_texture(GL_RGBA8, GL_NEAREST));
}

CASE(no_display) {
    void *gl = eglGetCurrentContext() ?: glXGetCurrentContext();
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, CL_GL_CONTEXT_KHR, (intptr_t)gl, 0};
    clCreateContext(list, 1, &device, NULL, NULL, NULL);
}

CASE(wrong_read) {
    cl_mem read = is_variant("floats") ? share(GL_TEXTURE_2D, new_texture(GL_RGBA8UI, GL_NEAREST)) : image;
    acquire(read);
    launch(kernel_on(is_variant("floats") ? "as_floats" : "as_integers", read), NULL);
    release(read);
    clFinish(queue);
}

// The kernel depends on an option, on the device, and on a header in the folder that the second argument names.
CASE(read_from_header) {
    const char *text = "#include \"read.h\"\n"
                       "#if defined(cl_khr_byte_addressable_store) && __OPENCL_VERSION__ >= 110\n"
                       "kernel void k(read_only image2d_t src, global TYPE *out) { *out = READ(src, (int2)(0)); }\n"
                       "#endif\n";
    MUST(chdir(variant) == 0);
    program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-I . -D TYPE=int4", NULL, NULL));
    MUST(chdir("/") == 0);
    acquire(image);
    launch(kernel_on("k", image), NULL);
    release(image);
    clFinish(queue);
}

CASE(write_srgb) {
    image = share(GL_TEXTURE_2D, new_texture(GL_SRGB8_ALPHA8, GL_NEAREST));
    frame();
    clFinish(queue);
}

CASE(image_for_buffer) { kernel_on("count", image); }

CASE(buffer_for_image) { kernel_on("fill", share(GL_ARRAY_BUFFER, new_buffer())); }

CASE(normalised_sampler) {
    cl_kernel kernel = kernel_on("sample", image);
    cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    OK(clSetKernelArg(kernel, 2, sizeof sampler, &sampler));
    acquire(image);
    launch(kernel, NULL);
    release(image);
    clFinish(queue);
}

CASE(bad_groups) {
    size_t global[] = {is_variant("large") ? 512 : 100, 64};
    size_t local[] = {is_variant("large") ? 512 : 16, is_variant("large") ? 64 : 1};
    cl_kernel count = kernel_on("count", clCreateBuffer(context, 0, 4096, NULL, NULL));
    clEnqueueNDRangeKernel(queue, count, 2, NULL, global, local, 0, NULL, NULL);
}

CASE(decimal_comma) {
    const char *text = "kernel void k(global float *a) { float gain = GAIN; *a = gain; }";
    clBuildProgram(clCreateProgramWithSource(context, 1, &text, NULL, NULL), 0, NULL, "-DGAIN=0,5f", NULL, NULL);
}

CASE(leak) {
    for (int i = 0; i < (is_variant("once") ? 1 : 5); i++) {
        cl_event event;
        OK(clEnqueueAcquireGLObjects(queue, 1, &image, 0, NULL, &event));
        OK(release(image));
        OK(clFinish(queue));
    }
    if (is_variant("once")) close_all();
}

// The fault is in a child, which starts after this process's loader has read the list of layers.
BARE_CASE(faulty_child) {
    char line[64];
    open_cl(CL_DEVICE_TYPE_GPU);
    snprintf(line, sizeof line, "/proc/%d/exe no_acquire", getpid());
    MUST(system(line) == 0);
}
