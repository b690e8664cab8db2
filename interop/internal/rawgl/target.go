package rawgl

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/compute/cl"
)

// MultisampleExtension is the OpenCL extension that the multisample targets need.
const MultisampleExtension = "cl_khr_gl_msaa_sharing"

// Target is a kind of GL object, and the part of it that is shared.
type Target struct {
	Name    string
	Binding uint32   // the GL target that it is bound to; zero for a buffer
	Face    int      // of a cube map
	Level   int      // the mip level that is shared
	Levels  int      // the number of levels after the first
	Size    [3]int   // of the shared level, in the form of cl.Shape; odd, so that a wrong row length shows
	Type    uint32   // the cl_mem_object_type
	Object  uint32   // the type that clGetGLObjectInfo should return
	Image   string   // the image type in a kernel, without the _t
	Formats []string // the formats to test it with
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
	size1D   = [3]int{37, 1, 1}
	size2D   = [3]int{37, 19, 1}
	size3D   = [3]int{13, 7, 3}
	sizeFace = [3]int{13, 13, 1}

	colourTests = []string{"GL_RGBA8", "GL_RGBA32F"}
	floatTests  = []string{"GL_RGBA32F"}
	depthTests  = []string{"GL_DEPTH_COMPONENT16", "GL_DEPTH_COMPONENT32F"}
)

// Texture2D is the plain 2D texture.
var Texture2D = Target{
	Name: "2D", Binding: gl.TEXTURE_2D, Size: size2D,
	Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: colourTests,
}

// Targets lists everything that cl_khr_gl_sharing and its companion extensions can share.
var Targets = append([]Target{
	{
		Name: "buffer", Size: size1D,
		Type: cl.MemBuffer, Object: isBuffer, Formats: floatTests,
	},
	{
		Name: "renderbuffer", Binding: gl.RENDERBUFFER, Size: size2D,
		Type: cl.MemImage2D, Object: isRenderbuffer, Image: "image2d", Formats: colourTests,
	},
	{
		Name: "1D", Binding: gl.TEXTURE_1D, Size: size1D,
		Type: cl.MemImage1D, Object: is1D, Image: "image1d", Formats: colourTests,
	},
	{
		Name: "1D array", Binding: gl.TEXTURE_1D_ARRAY, Size: [3]int{37, 3, 1},
		Type: cl.MemImage1DArray, Object: is1DArray, Image: "image1d_array", Formats: colourTests,
	},
	Texture2D,
	{
		Name: "2D array", Binding: gl.TEXTURE_2D_ARRAY, Size: size3D,
		Type: cl.MemImage2DArray, Object: is2DArray, Image: "image2d_array", Formats: colourTests,
	},
	{
		Name: "3D", Binding: gl.TEXTURE_3D, Size: size3D,
		Type: cl.MemImage3D, Object: is3D, Image: "image3d", Formats: colourTests,
	},
	{
		Name: "rectangle", Binding: gl.TEXTURE_RECTANGLE, Size: size2D,
		Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: colourTests,
	},
	{
		Name: "buffer texture", Binding: gl.TEXTURE_BUFFER, Size: size1D,
		Type: cl.MemImage1DBuffer, Object: isBufferTexture, Image: "image1d_buffer", Formats: floatTests,
	},
	{
		Name: "mip level 0", Binding: gl.TEXTURE_2D, Levels: 3, Size: size2D,
		Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: colourTests,
	},
	{
		Name: "mip level 2", Binding: gl.TEXTURE_2D, Level: 2, Levels: 3, Size: size2D,
		Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: colourTests,
	},
	{
		Name: "2D depth", Binding: gl.TEXTURE_2D, Size: [3]int{13, 7, 1},
		Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: depthTests,
	},
	{
		Name: "2D array depth", Binding: gl.TEXTURE_2D_ARRAY, Size: size3D,
		Type: cl.MemImage2DArray, Object: is2DArray, Image: "image2d_array", Formats: depthTests,
	},
	{
		Name: "2D multisample", Binding: gl.TEXTURE_2D_MULTISAMPLE, Size: [3]int{13, 7, 1},
		Type: cl.MemImage2D, Object: is2D, Image: "image2d_msaa", Formats: colourTests,
	},
	{
		Name: "2D array multisample", Binding: gl.TEXTURE_2D_MULTISAMPLE_ARRAY, Size: size3D,
		Type: cl.MemImage2DArray, Object: is2DArray, Image: "image2d_array_msaa", Formats: colourTests,
	},
}, cubeFaces()...)

func cubeFaces() (faces []Target) {
	for face, name := range []string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"} {
		faces = append(faces, Target{
			Name: "cube face " + name, Binding: gl.TEXTURE_CUBE_MAP, Face: face, Size: sizeFace,
			Type: cl.MemImage2D, Object: is2D, Image: "image2d", Formats: colourTests,
		})
	}
	return faces
}

// Count returns the number of texels.
func (t Target) Count() int { return t.Size[0] * t.Size[1] * t.Size[2] }

// SharedTarget returns the texture target to pass to clCreateFromGLTexture.
func (t Target) SharedTarget() uint32 {
	if t.Binding == gl.TEXTURE_CUBE_MAP {
		return gl.TEXTURE_CUBE_MAP_POSITIVE_X + uint32(t.Face)
	}
	return t.Binding
}

// Multisample reports whether the target is a multisample texture, which only drawing can fill.
func (t Target) Multisample() bool {
	return t.Binding == gl.TEXTURE_2D_MULTISAMPLE || t.Binding == gl.TEXTURE_2D_MULTISAMPLE_ARRAY
}

// Renderbuffer reports whether the target is a renderbuffer.
func (t Target) Renderbuffer() bool { return t.Binding == gl.RENDERBUFFER }

// BufferBacked reports whether a buffer holds the texels.
func (t Target) BufferBacked() bool { return t.Binding == 0 || t.Binding == gl.TEXTURE_BUFFER }

// Whole reports whether the shared part is all of a texture or buffer.
func (t Target) Whole() bool {
	return t.Levels == 0 && t.Binding != gl.TEXTURE_CUBE_MAP && !t.Renderbuffer()
}

// Dims returns the number of dimensions in GL's calls, where the layers of an array count as a dimension.
func (t Target) Dims() int {
	switch {
	case t.Size[2] > 1:
		return 3
	case t.Size[1] > 1:
		return 2
	}
	return 1
}
