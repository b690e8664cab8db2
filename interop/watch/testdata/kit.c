// The set-up that all cases share, and main.
#include "kit.h"

const char *variant = "";
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;
GLuint texture;
cl_mem image;

static const char *kernels =
    "#define HERE (int2)(get_global_id(0), get_global_id(1))\n"
    "kernel void fill(write_only image2d_t dst) { write_imagef(dst, HERE, (float4)(200.0f / 255)); }\n"
    "kernel void count(global int *list) { list[get_global_id(0)] = 7; }\n"
    "kernel void as_integers(read_only image2d_t src, global uint4 *out) { *out = read_imageui(src, HERE); }\n"
    "kernel void as_floats(read_only image2d_t src, global float4 *out) { *out = read_imagef(src, HERE); }\n"
    "kernel void sample(read_only image2d_t src, global float4 *out, sampler_t how) {\n"
    "    int2 p = HERE;\n"
    "    *out = read_imagef(src, how, p);\n"
    "}\n";

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static int case_count;
static void *display, *first_gl;
static bool glx;

void register_case(const char *name, void (*run)(void)) {
    cases[case_count].name = name;
    cases[case_count].run = run;
    case_count++;
}

void make_current(void *gl) {
    MUST(glx ? glXMakeContextCurrent(display, None, None, gl) : eglMakeCurrent(display, NULL, NULL, gl));
}

void *open_gl(void *shared_with) {
    void *gl;
    if (glx) {
        int n;
        if (!display) display = XOpenDisplay(NULL);
        MUST(display);
        GLXFBConfig *configs = glXChooseFBConfig(display, 0, (int[]){None}, &n);
        PFNGLXCREATECONTEXTATTRIBSARBPROC create =
            (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
        gl = create(display, configs[0], shared_with, True, (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 3, None});
    } else {
        bool es = strcmp(variant, "gles") == 0;
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        MUST(eglInitialize(display, NULL, NULL) && eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
        gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, shared_with,
                              (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    }
    MUST(gl);
    make_current(gl);
    first_gl = first_gl ?: gl;
    return gl;
}

void open_cl(cl_device_type type) {
    cl_platform_id platforms[8];
    cl_uint n;
    OK(clGetPlatformIDs(8, platforms, &n));
    for (cl_uint i = 0; i < n && !device; i++) {
        platform = platforms[i];
        clGetDeviceIDs(platform, type, 1, &device, NULL);
    }
    if (!device) {
        platform = platforms[0];
        OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    }

    // Without GL, the list ends after the platform.
    cl_context_properties list[] = {
        CL_CONTEXT_PLATFORM, (intptr_t)platform,
        first_gl ? CL_GL_CONTEXT_KHR : 0, (intptr_t)first_gl,
        glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR, (intptr_t)display,
        0,
    };
    OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    if (strcmp(variant, "by-type") == 0)
        context = clCreateContextFromType(list, type, NULL, NULL, NULL);
    else
        context = clCreateContext(list, 1, &device, NULL, NULL, NULL);
    MUST(context);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    MUST(queue);
    program = clCreateProgramWithSource(context, 1, &kernels, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-w", NULL, NULL));
}

// GL is closed before OpenCL, as in many programs.
void close_all(void) {
    OK(clFinish(queue));
    MUST(glGetError() == GL_NO_ERROR);
    OK(clReleaseMemObject(image));
    make_current(NULL);
    if (glx)
        XCloseDisplay(display);
    else
        eglTerminate(display);
    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}

GLuint new_texture(GLenum format, GLenum filter) {
    unsigned char bytes[side * side * 4];
    memset(bytes, 10, sizeof bytes);
    GLenum layout = format == GL_RGBA8UI ? GL_RGBA_INTEGER : GL_RGBA;

    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, layout, GL_UNSIGNED_BYTE, bytes);
    if (filter) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    }
    glFinish();
    return name;
}

GLuint new_buffer(void) {
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, 4096, (char[4096]){0}, GL_DYNAMIC_DRAW);
    glFinish();
    return name;
}

cl_mem share(GLenum target, GLuint name) {
    if (target == GL_ARRAY_BUFFER) return clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, NULL);
    return clCreateFromGLTexture(context, CL_MEM_READ_WRITE, target, 0, name, NULL);
}

void share_texture(void) {
    texture = new_texture(GL_RGBA8, GL_NEAREST);
    image = share(GL_TEXTURE_2D, texture);
    MUST(image);
}

cl_kernel kernel_on(const char *name, cl_mem first) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_uint n;
    OK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof n, &n, NULL));
    clSetKernelArg(kernel, 0, sizeof first, &first);
    if (n > 1) {
        cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 16, NULL, NULL);
        OK(clSetKernelArg(kernel, 1, sizeof scratch, &scratch));
    }
    return kernel;
}

cl_int launch(cl_kernel kernel, cl_event *event) {
    return clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){side, side}, NULL, 0, NULL, event);
}

cl_int acquire(cl_mem mem) { return clEnqueueAcquireGLObjects(queue, 1, &mem, 0, NULL, NULL); }

cl_int release(cl_mem mem) { return clEnqueueReleaseGLObjects(queue, 1, &mem, 0, NULL, NULL); }

void frame(void) {
    cl_kernel fill = kernel_on("fill", image);
    acquire(image);
    launch(fill, NULL);
    release(image);
    OK(clReleaseKernel(fill));
}

static void *run_job(void *job) {
    ((void (*)(void))job)();
    return NULL;
}

void on_worker(void (*job)(void)) {
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, run_job, job) == 0);
    MUST(pthread_join(thread, NULL) == 0);
}

void upload(void) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "abcd");
}

static void render_to(GLuint name) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
}

void draw(GLuint sampled, GLuint vertices) {
    const char *texts[] = {"attribute vec4 at; void main() { gl_Position = at; }",
                           "uniform sampler2D picture; void main() { gl_FragColor = texture2D(picture, vec2(0)); }"};
    GLuint shaders = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[i], NULL);
        glCompileShader(shader);
        glAttachShader(shaders, shader);
    }
    glLinkProgram(shaders);
    glUseProgram(shaders);

    render_to(new_texture(GL_RGBA8, GL_NEAREST));
    glBindTexture(GL_TEXTURE_2D, texture); // on a unit that is not sampled
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, sampled);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(shaders, "picture"), 3);

    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    GLint at = glGetAttribLocation(shaders, "at");
    GLint active;
    glVertexAttribPointer(at, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(at);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    MUST(glGetError() == GL_NO_ERROR && active == GL_TEXTURE0);
}

void print_pixel(void) {
    unsigned char pixel[4];
    render_to(texture);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("%d\n", pixel[0]);
}

int main(int argc, char **argv) {
    glx = getenv("TEST_GLX") != NULL;
    if (argc > 2) variant = argv[2];
    for (int i = 0; i < case_count; i++) {
        if (argc > 1 && strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return 0;
        }
    }
    MUST(!"there is such a case");
}
