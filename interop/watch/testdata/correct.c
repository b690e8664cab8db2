// Programs without a fault, although each looks faulty in some way. Each prints 200.
#include "kit.h"

CASE(plain) {
    for (int i = 0; i < 3; i++) {
        upload();
        frame();
    }
    print_pixel();
    close_all();
}

static cl_event fenced, released;

static void between_events(void) {
    OK(clEnqueueAcquireGLObjects(queue, 1, &image, fenced != NULL, fenced ? &fenced : NULL, NULL));
    OK(launch(kernel_on("fill", image), NULL));
    OK(clEnqueueReleaseGLObjects(queue, 1, &image, 0, NULL, &released));
    OK(clFlush(queue));
}

static cl_uint event_value(cl_event event, cl_event_info key) {
    cl_uint value;
    OK(clGetEventInfo(event, key, sizeof value, &value, NULL));
    return value;
}

// Uses every way to wait for GL before a worker thread runs OpenCL, and every way to wait for OpenCL afterwards.
CASE(worker) {
    __typeof__(&clCreateEventFromGLsyncKHR) from_fence =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateEventFromGLsyncKHR");
    cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem other = clCreateBuffer(context, 0, 4, NULL, NULL);
    for (int i = 0; i < 4; i++) {
        upload();
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
        fenced = i == 0 ? from_fence(context, (cl_GLsync)fence, NULL) : NULL;
        if (i == 0) MUST(event_value(fenced, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
        if (i == 1) glClientWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
        if (i >= 2) glFinish();

        on_worker(between_events);
        MUST(event_value(released, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_RELEASE_GL_OBJECTS);

        if (i == 0) {
            OK(clWaitForEvents(1, &released));
            OK(clReleaseEvent(fenced));
        }
        if (i == 1) OK(clEnqueueReadBuffer(queue, other, CL_TRUE, 0, 4, (char[4]){0}, 0, NULL, NULL));
        if (i == 2) {
            OK(clEnqueueMarkerWithWaitList(second, 1, &released, NULL));
            OK(clFinish(second));
        }
        while (i == 3 && event_value(released, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE) usleep(100);
        OK(clRetainEvent(released));
        OK(clReleaseEvent(released));
        OK(clReleaseEvent(released));
    }
    print_pixel();
    close_all();
}

// A second GL context queues a wait for the first, and then finishes.
CASE(relay) {
    void *first = eglGetCurrentContext() ?: glXGetCurrentContext();
    upload();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    open_gl(first);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glFinish();
    on_worker(frame);
    clFinish(queue);
    print_pixel();
}

// The texture gets new storage and then a new cl_mem, which is likely to reuse the old cl_mem's handle.
CASE(reshare) {
    for (int i = 0; i < 3; i++) {
        frame();
        clFinish(queue);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
        OK(clRetainMemObject(image));
        OK(acquire(image));
        OK(clReleaseMemObject(image));
        OK(release(image));
        OK(clFinish(queue));
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side + i, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        OK(clReleaseMemObject(image));
        cl_mem plain = clCreateBuffer(context, 0, 4096, NULL, NULL);
        OK(launch(kernel_on("count", plain), NULL));
        OK(clFinish(queue));
        OK(clReleaseMemObject(plain));
        glFinish();
        image = share(GL_TEXTURE_2D, texture);
        MUST(image);
    }
    frame();
    print_pixel();
}

// While the image is acquired, GL uses other objects, and objects with the same names in another share group.
CASE(other_objects) {
    void *own = eglGetCurrentContext() ?: glXGetCurrentContext();
    OK(acquire(image));
    OK(launch(kernel_on("fill", image), NULL));
    draw(new_texture(GL_RGBA8, GL_NEAREST), new_buffer());
    open_gl(NULL);
    MUST(new_texture(GL_RGBA8, GL_NEAREST) == texture);
    upload();
    make_current(own);
    OK(release(image));
    print_pixel();
}

// One acquire serves another queue too, and the last event is kept in a global and never released.
CASE(two_queues) {
    cl_command_queue first = queue;
    OK(acquire(image));
    OK(clFinish(queue));
    queue = clCreateCommandQueue(context, device, 0, NULL);
    OK(launch(kernel_on("fill", image), &released));
    OK(clFinish(queue));
    queue = first;
    OK(release(image));
    print_pixel();
}

// Calls that the driver refuses are tried again in another form.
CASE(probing) {
    texture = new_texture(GL_RGB10_A2, GL_NEAREST);
    MUST(!share(GL_TEXTURE_2D, texture));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFinish();
    image = share(GL_TEXTURE_2D, texture);
    cl_kernel fill = kernel_on("fill", image);
    OK(acquire(image));
    MUST(clEnqueueNDRangeKernel(queue, fill, 2, NULL, (size_t[]){side, side}, (size_t[]){3, 3}, 0, NULL, NULL) ==
         CL_INVALID_WORK_GROUP_SIZE);
    OK(launch(fill, NULL));
    OK(release(image));
    print_pixel();
}

// The program can see neither the hooks nor the profiling that the trace rounds on.
CASE(unchanged) {
    cl_command_queue_properties bits;
    cl_ulong time;
    OK(acquire(image));
    OK(launch(kernel_on("fill", image), &released));
    OK(release(image));
    OK(clFinish(queue));
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
    MUST(bits == 0 && clGetEventProfilingInfo(released, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL) ==
                          CL_PROFILING_INFO_NOT_AVAILABLE);
    MUST(!dlsym(RTLD_DEFAULT, "glNoSuchFunction") && dlerror() && dlsym(RTLD_DEFAULT, "glFinish") && !dlerror());
    print_pixel();
}

// Writes more records than the ring holds. The variant is the number of calls.
CASE(busy) {
    cl_kernel fill = kernel_on("fill", image);
    for (int i = atoi(variant); i > 0; i--) OK(clSetKernelArg(fill, 0, sizeof image, &image));
    frame();
    print_pixel();
}

// PoCL has no CL_RG, so the emulation widens the image. The host's rows have padding between them.
CASE(two_channels) {
    cl_image_format format;
    unsigned char rows[2][8] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    unsigned char got[side * side * 2];
    cl_mem two = share(GL_TEXTURE_2D, new_texture(GL_RG8, GL_NEAREST));
    OK(clGetImageInfo(two, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    OK(acquire(two));
    OK(clEnqueueWriteImage(queue, two, CL_TRUE, (size_t[]){1, 0, 0}, (size_t[]){2, 2, 1}, 8, 0, rows, 0, NULL, NULL));
    OK(clEnqueueReadImage(queue, two, CL_TRUE, (size_t[3]){0}, (size_t[]){2, 2, 1}, 0, 0, got, 0, NULL, NULL));
    OK(release(two));
    MUST(format.image_channel_order == CL_RG && memcmp(got, (char[]){10, 10, 1, 2, 10, 10, 5, 6}, 8) == 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_UNSIGNED_BYTE, got);
    MUST(memcmp(got + 2 * side, (char[]){10, 10, 5, 6, 7, 8, 10, 10}, 8) == 0);
    frame();
    print_pixel();
}

// CL_MEM_READ_ONLY restricts only kernels. A second cl_mem that is only read must not undo the work done in the first.
CASE(read_only) {
    cl_mem other = clCreateFromGLTexture(context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture, NULL);
    unsigned char got[side * side * 4];
    OK(acquire(other));
    OK(clEnqueueFillImage(queue, other, (float[4]){1}, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, NULL, NULL));
    OK(release(other));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, got);
    MUST(got[0] == 255);
    OK(acquire(other));
    frame();
    release(other);
    print_pixel();
}

// PoCL has no depth images. A kernel halves the depth of one image into another, whose stencil must not change.
CASE(depth_and_stencil) {
    char listed[8192] = "";
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof listed, listed, NULL);
    if (!strstr(listed, "cl_khr_gl_depth_images")) exit(77); // the test skips on this status

    const char *text = "kernel void halve(read_only image2d_depth_t a, write_only image2d_depth_t b) {"
                       "    write_imagef(b, (int2)(1, 0), read_imagef(a, (int2)(1, 0)) / 2); }";
    struct {
        float depth;
        GLuint stencil;
    } pair[] = {{1, 3}, {0.5f, 9}};
    GLuint names[2];
    cl_mem mems[2];
    glGenTextures(2, names);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, names[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, i ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8, 2, 1, 0, GL_DEPTH_STENCIL,
                     GL_FLOAT_32_UNSIGNED_INT_24_8_REV, pair);
        mems[i] = share(GL_TEXTURE_2D, names[i]);
        MUST(mems[i]);
    }

    cl_program halving = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(halving, 0, NULL, "", NULL, NULL));
    for (int i = 0; i < 2; i++) {
        cl_kernel halve = clCreateKernel(halving, "halve", NULL);
        OK(clSetKernelArg(halve, 0, sizeof *mems, &mems[i]));
        OK(clSetKernelArg(halve, 1, sizeof *mems, &mems[!i]));
        OK(clEnqueueAcquireGLObjects(queue, 2, mems, 0, NULL, NULL));
        OK(clEnqueueTask(queue, halve, 0, NULL, NULL));
        OK(clEnqueueReleaseGLObjects(queue, 2, mems, 0, NULL, NULL));
    }

    glBindTexture(GL_TEXTURE_2D, names[0]);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, pair);
    MUST(pair[0].depth == 1 && pair[1].depth > 0.1249 && pair[1].depth < 0.1251 && (pair[1].stencil & 255) == 9);
    frame();
    print_pixel();
}

// Making and releasing many sharing contexts must leave nothing on the heap.
BARE_CASE(many_contexts) {
    enum { rounds = 100 };
    open_gl(NULL);
    open_cl(CL_DEVICE_TYPE_CPU);
    share_texture();
    cl_context_properties list[16];
    OK(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof list, list, NULL));
    __typeof__(&clGetGLContextInfoKHR) ask =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR");
    long before = 0;
    for (int i = -rounds; i < rounds; i++) {
        if (i == 0) before = mallinfo2().uordblks;
        OK(ask(list, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof device, &device, NULL));
        OK(clReleaseContext(clCreateContext(list, 1, &device, NULL, NULL, NULL)));
    }
    long each = ((long)mallinfo2().uordblks - before) / rounds;
    if (each > 100) printf("%ld bytes a round\n", each);
    frame();
    print_pixel();
    close_all();
}
