package render

/*
#include <GL/gl.h>
#include <GL/glext.h>

// GL_EXT_memory_object_fd and GL_EXT_semaphore_fd, which go-gl leaves out.
static void device_uuid(void *f, GLubyte *uuid) { ((PFNGLGETUNSIGNEDBYTEI_VEXTPROC)f)(GL_DEVICE_UUID_EXT, 0, uuid); }
static void driver_uuid(void *f, GLubyte *uuid) { ((PFNGLGETUNSIGNEDBYTEVEXTPROC)f)(GL_DRIVER_UUID_EXT, uuid); }
static GLuint make_name(void *f) {
    GLuint name = 0;
    ((PFNGLGENSEMAPHORESEXTPROC)f)(1, &name);
    return name;
}
static void delete_name(void *f, GLuint name) { ((PFNGLDELETESEMAPHORESEXTPROC)f)(1, &name); }
static void dedicate(void *f, GLuint memory) {
    ((PFNGLMEMORYOBJECTPARAMETERIVEXTPROC)f)(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, (GLint[]){GL_TRUE});
}
static void import_memory(void *f, GLuint memory, GLuint64 size, int fd) {
    ((PFNGLIMPORTMEMORYFDEXTPROC)f)(memory, size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
}
static void store_texture(void *f, int dims, GLuint texture, GLenum format, GLsizei w, GLsizei h, GLsizei d, GLuint memory) {
    if (dims == 1) ((PFNGLTEXTURESTORAGEMEM1DEXTPROC)f)(texture, 1, format, w, memory, 0);
    if (dims == 2) ((PFNGLTEXTURESTORAGEMEM2DEXTPROC)f)(texture, 1, format, w, h, memory, 0);
    if (dims == 3) ((PFNGLTEXTURESTORAGEMEM3DEXTPROC)f)(texture, 1, format, w, h, d, memory, 0);
}
static void store_buffer(void *f, GLuint buffer, GLsizeiptr size, GLuint memory) {
    ((PFNGLNAMEDBUFFERSTORAGEMEMEXTPROC)f)(buffer, size, memory, 0);
}
static void import_semaphore(void *f, GLuint semaphore, int fd) {
    ((PFNGLIMPORTSEMAPHOREFDEXTPROC)f)(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
}
static void use_semaphore(void *f, GLuint semaphore, GLuint nb, GLuint *buffers, GLuint nt, GLuint *textures, GLenum *layouts) {
    ((PFNGLSIGNALSEMAPHOREEXTPROC)f)(semaphore, nb, buffers, nt, textures, layouts);
}
*/
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
)

// findExternal looks up an extension function by its short name, such as "ImportMemoryFd" for glImportMemoryFdEXT.
var findExternal func(name string) unsafe.Pointer

func (c *Context) loadUUID() {
	if c.HasExtension("GL_EXT_memory_object") {
		C.device_uuid(findExternal("GetUnsignedBytei_v"), (*C.GLubyte)(&c.UUID[0]))
		C.driver_uuid(findExternal("GetUnsignedBytev"), (*C.GLubyte)(&c.DriverUUID[0]))
	}
}

// CheckImport returns an error that names the missing extension, if the context cannot import memory and semaphores.
func (c *Context) CheckImport() error {
	for _, name := range []string{"GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd"} {
		if !c.HasExtension(name) {
			return fmt.Errorf("%s lacks %s", c.Renderer, name)
		}
	}
	return nil
}

// importFD makes a call that takes ownership of a descriptor. It checks for earlier errors first: one of those would
// be mistaken for the call's failure, and the caller would then close the descriptor a second time.
func importFD(operation string, call func()) error {
	if err := check(operation); err != nil {
		return err
	}
	call()
	return check(operation)
}

// Memory is an allocation that another API has exported. Its textures and buffers must be closed before it is.
type Memory struct {
	// Linear means that the memory's image has linear rather than optimal tiling. Set it before making a texture.
	Linear bool
	name   C.GLuint
}

// ImportMemory imports memory from a descriptor. If it succeeds, it takes ownership of the descriptor.
func ImportMemory(fd, bytes int, dedicated bool) (*Memory, error) {
	m := &Memory{name: C.make_name(findExternal("CreateMemoryObjects"))}
	if dedicated {
		C.dedicate(findExternal("MemoryObjectParameteriv"), m.name)
	}
	err := importFD("import memory", func() { C.import_memory(findExternal("ImportMemoryFd"), m.name, C.GLuint64(bytes), C.int(fd)) })
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// NewTexture makes a texture on memory that holds an image.
func (m *Memory) NewTexture(size pixel.Size, format pixel.Format, token *ownership.Token) (*Texture, error) {
	t, err := newTexture(size, format, token, func(name, internal uint32) { m.Store(name, internal, size.Dims(), [3]int{size.W, size.H, size.D}) })
	if err == nil {
		t.imported = true
	}
	return t, err
}

// Store makes the memory the single level of a texture that has no storage yet. An array's layers count as a dimension.
func (m *Memory) Store(texture, internal uint32, dims int, size [3]int) {
	if m.Linear {
		gl.TextureParameteri(texture, C.GL_TEXTURE_TILING_EXT, C.GL_LINEAR_TILING_EXT)
	}
	C.store_texture(findExternal(fmt.Sprintf("TextureStorageMem%dD", dims)), C.int(dims), C.GLuint(texture), C.GLenum(internal),
		C.GLsizei(size[0]), C.GLsizei(size[1]), C.GLsizei(size[2]), m.name)
}

// NewBuffer makes a buffer on the memory.
func (m *Memory) NewBuffer(bytes int, token *ownership.Token) (*Buffer, error) {
	return newBuffer(bytes, token, func(name uint32) {
		C.store_buffer(findExternal("NamedBufferStorageMem"), C.GLuint(name), C.GLsizeiptr(bytes), m.name)
	})
}

// Close releases GL's reference to the memory.
func (m *Memory) Close() {
	if m != nil && m.name != 0 {
		C.delete_name(findExternal("DeleteMemoryObjects"), m.name)
		m.name = 0
	}
}

// Semaphore is a binary semaphore that another API has exported. Signals and waits must alternate.
type Semaphore struct {
	name         C.GLuint
	signal, wait unsafe.Pointer
	layouts      []C.GLenum
}

// ImportSemaphore imports a semaphore from a descriptor. If it succeeds, it takes ownership of the descriptor.
func ImportSemaphore(fd int) (*Semaphore, error) {
	s := &Semaphore{
		name:   C.make_name(findExternal("GenSemaphores")),
		signal: findExternal("SignalSemaphore"),
		wait:   findExternal("WaitSemaphore"),
	}
	err := importFD("import a semaphore", func() { C.import_semaphore(findExternal("ImportSemaphoreFd"), s.name, C.int(fd)) })
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Signal hands the named buffers and textures to the other API, once GL's commands so far have run.
func (s *Semaphore) Signal(buffers, textures []uint32) {
	s.use(s.signal, buffers, textures)
	gl.Flush()
}

// Wait makes GL's later commands wait, on the device, for the named buffers and textures to come back.
func (s *Semaphore) Wait(buffers, textures []uint32) { s.use(s.wait, buffers, textures) }

func (s *Semaphore) use(function unsafe.Pointer, buffers, textures []uint32) {
	for len(s.layouts) < len(textures) {
		s.layouts = append(s.layouts, C.GL_LAYOUT_GENERAL_EXT) // OpenCL has no way to name another layout
	}
	C.use_semaphore(function, s.name, C.GLuint(len(buffers)), (*C.GLuint)(unsafe.SliceData(buffers)),
		C.GLuint(len(textures)), (*C.GLuint)(unsafe.SliceData(textures)), unsafe.SliceData(s.layouts))
}

// Close releases GL's reference to the semaphore.
func (s *Semaphore) Close() {
	if s != nil && s.name != 0 {
		C.delete_name(findExternal("DeleteSemaphores"), s.name)
		s.name = 0
	}
}
