package render

import "github.com/go-gl/gl/v4.5-core/gl"

// LiveObjects counts GL objects by asking the driver about each of the first 65536 names, which is slow.
func LiveObjects() int {
	n := int(liveFences.Load())
	for _, is := range []func(uint32) bool{
		gl.IsTexture, gl.IsBuffer, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsVertexArray, gl.IsProgram, gl.IsShader, gl.IsQuery, gl.IsSampler,
	} {
		for name := range uint32(1 << 16) {
			if is(name) {
				n++
			}
		}
	}
	return n
}

// FreeDeviceMemory is the GPU's free memory in bytes, for all processes together, or zero if the driver does not tell.
func (c *Context) FreeDeviceMemory() int {
	const availableKiB = 0x9049
	if !c.Has("GL_NVX_gpu_memory_info") || c.Software() {
		return 0
	}
	return integer(availableKiB) << 10
}
