// Window paints a texture with an OpenCL kernel, and shows it in a GLFW window of its own.
package main

import (
	"log"
	"runtime"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/interop/bridge"
)

const width, height = 640, 360

const source = `
kernel void rings(write_only image2d_t dst, float time) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 size = convert_float2(get_image_dim(dst));
    float2 at = convert_float2(p);
    float ring = 0.5f + 0.5f * sin(distance(at, size / 2) / 8 - 4 * time);
    write_imagef(dst, p, (float4)(at / size, ring, 1));
}`

// GLFW and the GL context must stay on the main thread.
func init() { runtime.LockOSThread() }

func main() {
	check(glfw.Init())
	defer glfw.Terminate()
	window := must(glfw.CreateWindow(width, height, "Rings", nil, nil))
	window.MakeContextCurrent()
	glfw.SwapInterval(1)
	check(gl.Init())

	b := must(bridge.Open(bridge.Options{}))
	defer b.Close()
	log.Print(b.Info())
	texture := must(b.NewTexture(width, height, bridge.RGBA8, bridge.WriteOnly))
	program := must(b.Build(source))

	var framebuffer uint32
	gl.GenFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
	gl.FramebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture.Name(), 0)

	for !window.ShouldClose() {
		check(b.Acquire(texture))
		check(program.Run("rings", width, height, texture, glfw.GetTime()))
		check(b.Release())

		w, h := window.GetFramebufferSize()
		gl.BlitFramebuffer(0, 0, width, height, 0, 0, int32(w), int32(h), gl.COLOR_BUFFER_BIT, gl.LINEAR)
		window.SwapBuffers()
		glfw.PollEvents()
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
