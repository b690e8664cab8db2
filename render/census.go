package render

import "github.com/go-gl/gl/v4.5-core/gl"

// LiveObjects counts GL objects by asking the driver about each name, which is slow. Some drivers give no name twice,
// so it asks as far as the name that would be given next, and then until 65536 in a row are free.
func LiveObjects() int {
	program := gl.CreateProgram() // shaders draw on the same names
	gl.DeleteProgram(program)
	n := int(liveFences.Load())
	for _, kind := range []struct {
		is   func(uint32) bool
		next uint32
	}{
		{gl.IsTexture, nextName(gl.GenTextures, gl.DeleteTextures)},
		{gl.IsBuffer, nextName(gl.GenBuffers, gl.DeleteBuffers)},
		{gl.IsFramebuffer, nextName(gl.GenFramebuffers, gl.DeleteFramebuffers)},
		{gl.IsRenderbuffer, nextName(gl.GenRenderbuffers, gl.DeleteRenderbuffers)},
		{gl.IsVertexArray, nextName(gl.GenVertexArrays, gl.DeleteVertexArrays)},
		{gl.IsQuery, nextName(gl.GenQueries, gl.DeleteQueries)},
		{gl.IsSampler, nextName(gl.GenSamplers, gl.DeleteSamplers)},
		{gl.IsProgram, program},
		{gl.IsShader, program},
	} {
		for name, last := uint32(1), kind.next; name < last+1<<16; name++ {
			if kind.is(name) {
				n = n + 1
				last = max(last, name)
			}
		}
	}
	return n
}

func nextName(reserve, free func(int32, *uint32)) (name uint32) {
	reserve(1, &name)
	free(1, &name)
	return name
}

// FreeDeviceMemory is the GPU's free memory in bytes, for all processes together, or zero if the driver does not tell.
func (c *Context) FreeDeviceMemory() int {
	const availableKiB = 0x9049
	if !c.Has("GL_NVX_gpu_memory_info") || c.Software() {
		return 0
	}
	return integer(availableKiB) << 10
}
