package lab

// Mistake is one of the classic mistakes of GL sharing.
type Mistake int

// The mistakes, in the order of Lessons.
const (
	NoAcquire Mistake = iota
	NoSync
	IncompleteTexture
	RGBFormat
	Respecified
	WrongDevice
	IntegerRead

	noMistake Mistake = -1
)

// Lesson explains a mistake in terms that hold on any driver. Wrong and Right are the lines of C that differ.
type Lesson struct{ Name, Rule, Wrong, Right string }

// Lessons is indexed by Mistake.
var Lessons = []Lesson{
	NoAcquire: {
		Name: "No acquire",
		Rule: "OpenCL may touch a shared object only between an acquire and a release. " +
			"The specification has no error code for doing otherwise.",
		Wrong: "clEnqueueNDRangeKernel(queue, ...);",
		Right: "clEnqueueAcquireGLObjects(queue, 2, mems, ...);\nclEnqueueNDRangeKernel(queue, ...);\n" +
			"clEnqueueReleaseGLObjects(queue, 2, mems, ...);",
	},
	NoSync: {
		Name: "No sync",
		Rule: "Each side must finish before the other starts. " +
			"Drivers see to that only with cl_khr_gl_event, on the thread where GL is current.",
		Wrong: "draw(); glFlush();\n// on another thread:\nacquire(); launch(); release(); clFlush(queue);",
		Right: "draw(); glFinish();\n// on another thread:\nacquire(); launch(); release(); clFinish(queue);",
	},
	IncompleteTexture: {
		Name: "Incomplete texture",
		Rule: "GL's default filter wants mipmaps, and a texture that lacks them is incomplete: " +
			"a driver may refuse to share it, and GL draws it black.",
		Wrong: "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ...);",
		Right: "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ...);\nglTexParameteri(GL_TEXTURE_2D,\n" +
			"    GL_TEXTURE_MIN_FILTER, GL_NEAREST);",
	},
	RGBFormat: {
		Name: "RGB format",
		Rule: "No format of three channels has a promised mapping. " +
			"Some drivers refuse it, and others widen it and leave alpha undefined.",
		Wrong: "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, ...);",
		Right: "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ...);",
	},
	Respecified: {
		Name: "Storage respecified",
		Rule: "glTexImage2D gives a texture new storage, as on a resize. Some drivers refuse that; " +
			"on others OpenCL keeps the old storage.",
		Wrong: "mem = clCreateFromGLTexture(...);\nglTexImage2D(..., width, height, ...);",
		Right: "clReleaseMemObject(mem);\nglTexImage2D(..., width, height, ...);\nmem = clCreateFromGLTexture(...);",
	},
	WrongDevice: {
		Name:  "Wrong device",
		Rule:  "Only the device that GL runs on can share with it, and that is often not the first.",
		Wrong: "clGetDeviceIDs(platforms[0], ..., &device, NULL);",
		Right: "// for each platform, until size > 0:\nclGetGLContextInfoKHR(properties,\n" +
			"    CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,\n    sizeof device, &device, &size);",
	},
	IntegerRead: {
		Name:  "Integer read",
		Rule:  "GL_RGBA8 is a normalised format, which only read_imagef reads. read_imageui gives undefined values, and no error.",
		Wrong: "float4 c = convert_float4(\n    read_imageui(src, nearest, p)) / 255;",
		Right: "float4 c = read_imagef(src, nearest, p);",
	},
}
