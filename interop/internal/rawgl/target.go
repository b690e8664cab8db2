package rawgl

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/compute/cl"
)

// MultisampleExtension is what the multisample targets need.
const MultisampleExtension = "cl_khr_gl_msaa_sharing"

// Target is a kind of GL object, and the part of it that is shared.
type Target struct {
	Name    string
	Binding uint32 // zero for a buffer
	Face    int    // of a cube map
	Level   int
	Levels  int    // beyond the first
	Size    [3]int // of the level, as cl.Shape has it; odd, so that a wrong row length shows
	Type    uint32 // of the OpenCL memory
	Object  uint32 // what clGetGLObjectInfo should call it
	Image   string // a kernel's type for it, without the _t
	Formats []string
}

// The cl_gl_object_type values.
const (
	isBuffer = 0x2000 + iota
	is2D
	is3D
	isRenderbuffer
)

const (
	is2DArray = 0x200E + iota
	is1D
	is1DArray
	isBufferTexture
)

var (
	line, sheet, block, square = [3]int{37, 1, 1}, [3]int{37, 19, 1}, [3]int{13, 7, 3}, [3]int{13, 13, 1}
	colours, floats, depths    = []string{"GL_RGBA8", "GL_RGBA32F"}, []string{"GL_RGBA32F"}, []string{"GL_DEPTH_COMPONENT16", "GL_DEPTH_COMPONENT32F"}
)

// Flat is the plain 2D texture.
var Flat = Target{"2D", gl.TEXTURE_2D, 0, 0, 0, sheet, cl.MemImage2D, is2D, "image2d", colours}

// Targets is everything that cl_khr_gl_sharing and its companions can share.
var Targets = append([]Target{
	{"buffer", 0, 0, 0, 0, line, cl.MemBuffer, isBuffer, "", floats},
	{"renderbuffer", gl.RENDERBUFFER, 0, 0, 0, sheet, cl.MemImage2D, isRenderbuffer, "image2d", colours},
	{"1D", gl.TEXTURE_1D, 0, 0, 0, line, cl.MemImage1D, is1D, "image1d", colours},
	{"1D array", gl.TEXTURE_1D_ARRAY, 0, 0, 0, [3]int{37, 3, 1}, cl.MemImage1DArray, is1DArray, "image1d_array", colours},
	Flat,
	{"2D array", gl.TEXTURE_2D_ARRAY, 0, 0, 0, block, cl.MemImage2DArray, is2DArray, "image2d_array", colours},
	{"3D", gl.TEXTURE_3D, 0, 0, 0, block, cl.MemImage3D, is3D, "image3d", colours},
	{"rectangle", gl.TEXTURE_RECTANGLE, 0, 0, 0, sheet, cl.MemImage2D, is2D, "image2d", colours},
	{"buffer texture", gl.TEXTURE_BUFFER, 0, 0, 0, line, cl.MemImage1DBuffer, isBufferTexture, "image1d_buffer", floats},
	{"mip level 0", gl.TEXTURE_2D, 0, 0, 3, sheet, cl.MemImage2D, is2D, "image2d", colours},
	{"mip level 2", gl.TEXTURE_2D, 0, 2, 3, sheet, cl.MemImage2D, is2D, "image2d", colours},
	{"2D depth", gl.TEXTURE_2D, 0, 0, 0, [3]int{13, 7, 1}, cl.MemImage2D, is2D, "image2d", depths},
	{"2D array depth", gl.TEXTURE_2D_ARRAY, 0, 0, 0, block, cl.MemImage2DArray, is2DArray, "image2d_array", depths},
	{"2D multisample", gl.TEXTURE_2D_MULTISAMPLE, 0, 0, 0, [3]int{13, 7, 1}, cl.MemImage2D, is2D, "image2d_msaa", colours},
	{"2D array multisample", gl.TEXTURE_2D_MULTISAMPLE_ARRAY, 0, 0, 0, block, cl.MemImage2DArray, is2DArray, "image2d_array_msaa", colours},
}, cubeFaces()...)

func cubeFaces() (faces []Target) {
	for face, name := range []string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"} {
		faces = append(faces, Target{"cube face " + name, gl.TEXTURE_CUBE_MAP, face, 0, 0, square, cl.MemImage2D, is2D, "image2d", colours})
	}
	return faces
}

// Count is the number of texels.
func (t Target) Count() int { return t.Size[0] * t.Size[1] * t.Size[2] }

// Shared is the target that clCreateFromGLTexture takes.
func (t Target) Shared() uint32 {
	if t.Binding == gl.TEXTURE_CUBE_MAP {
		return gl.TEXTURE_CUBE_MAP_POSITIVE_X + uint32(t.Face)
	}
	return t.Binding
}

// Multisample reports whether only drawing can fill it.
func (t Target) Multisample() bool {
	return t.Binding == gl.TEXTURE_2D_MULTISAMPLE || t.Binding == gl.TEXTURE_2D_MULTISAMPLE_ARRAY
}

// Renderbuffer reports whether it is one.
func (t Target) Renderbuffer() bool { return t.Binding == gl.RENDERBUFFER }

// Linear reports whether a buffer holds the texels.
func (t Target) Linear() bool { return t.Binding == 0 || t.Binding == gl.TEXTURE_BUFFER }

// Whole reports whether the shared part is all of a texture or buffer.
func (t Target) Whole() bool {
	return t.Levels == 0 && t.Binding != gl.TEXTURE_CUBE_MAP && !t.Renderbuffer()
}

// Dims is the number of sides in GL's calls, where layers count as one.
func (t Target) Dims() int {
	switch {
	case t.Size[2] > 1:
		return 3
	case t.Size[1] > 1:
		return 2
	}
	return 1
}
