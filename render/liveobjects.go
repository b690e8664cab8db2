package render

import "github.com/go-gl/gl/v4.5-core/gl"

// LiveObjects counts the GL objects that exist. It asks the driver about each name, which is slow. Some drivers never
// reuse a name, so it asks as far as the name that would be given next, and then on until 65536 names in a row are free.
func LiveObjects() int {
	program := gl.CreateProgram() // shaders and programs share one set of names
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
		last := kind.next
		for name := uint32(1); name < last+1<<16; name++ {
			if kind.is(name) {
				n++
				last = max(last, name)
			}
		}
	}
	return n
}

// nextName returns the name that the driver would give to the next object of a kind.
func nextName(reserve, free func(int32, *uint32)) (name uint32) {
	reserve(1, &name)
	free(1, &name)
	return name
}

// FreeDeviceMemory returns the bytes of GPU memory that no process is using, or zero if the driver does not report that.
func (c *Context) FreeDeviceMemory() int {
	const availableKiB = 0x9049
	if !c.HasExtension("GL_NVX_gpu_memory_info") || c.Software() {
		return 0
	}
	return getInteger(availableKiB) << 10
}
