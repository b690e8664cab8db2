package watch

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit/screen"
)

var faults = []struct {
	line, kind string
	words      []string
}{
	{"no_acquire", "use-without-acquire", []string{"clEnqueueNDRangeKernel, texture 1 (GL_TEXTURE_2D) as argument 0 (dst) of kernel fill"}},
	{"read_without_acquire", "use-without-acquire", []string{"clEnqueueReadImage, texture 1"}},
	{"part_without_acquire", "use-without-acquire", []string{"buffer 1 as argument 0 (list) of kernel count"}},
	{"double_acquire", "double-acquire", []string{"clEnqueueAcquireGLObjects, texture 1"}},
	{"lone_release", "release-without-acquire", []string{"clEnqueueReleaseGLObjects, texture 1"}},
	{"no_release", "still-acquired", []string{"texture 1", "at exit"}},
	{"no_release _exit", "still-acquired", []string{"at exit"}},
	{"no_release free", "still-acquired", []string{"clReleaseMemObject, texture 1"}},
	{"flush_for_finish", "acquire-without-sync", []string{"texture 1", "glTexSubImage2D", "not current"}},
	{"no_real_wait pack", "acquire-without-sync", []string{"texture 1", "glGetTexImage"}},
	{"no_real_wait map", "acquire-without-sync", []string{"texture 1", "glTexSubImage2D"}},
	{"no_real_wait server", "acquire-without-sync", []string{"texture 1", "glTexSubImage2D"}},
	{"early_callback", "gl-use-without-sync", []string{"glReadPixels, texture 1"}},
	{"unpack_out_of_turn", "gl-use-while-acquired", []string{"glTexImage2D, buffer 1"}},
	{"no_wait", "gl-use-without-sync", []string{"glReadPixels, texture 1"}},
	{"gl_out_of_turn upload", "gl-use-while-acquired", []string{"glTexSubImage2D, texture 1"}},
	{"gl_out_of_turn mipmap", "gl-use-while-acquired", []string{"glGenerateMipmap, texture 1"}},
	{"gl_out_of_turn sample", "gl-use-while-acquired", []string{"glDrawArrays, texture 1"}},
	{"gl_out_of_turn vertices", "gl-use-while-acquired", []string{"glDrawArrays, buffer 1"}},
	{"no_mipmaps", "incomplete-texture", []string{"clCreateFromGLTexture, texture 2", "GL_TEXTURE_MIN_FILTER is GL_NEAREST_MIPMAP_LINEAR", "level 1"}},
	{"filtered_integers", "incomplete-texture", []string{"integer", "GL_LINEAR"}},
	{"five_faces", "incomplete-texture", []string{"GL_TEXTURE_CUBE_MAP_NEGATIVE_Z has no storage"}},
	{"no_texture", "sharing-refused", []string{"texture 99", "no such object"}},
	{"no_display", "sharing-refused", []string{"clCreateContext", "CL_GLX_DISPLAY_KHR"}},
	{"resize", "respecified", []string{"glTexImage2D, texture 1", "(1)"}},
	{"resize dlsym", "respecified", []string{"glTexImage2D"}},
	{"resize default", "respecified", []string{"glTexImage2D"}},
	{"resize egl", "respecified", []string{"glTexImage2D"}},
	{"resize glx", "respecified", []string{"glTexImage2D"}},
	{"orphan", "respecified", []string{"glBufferData, buffer 1"}},
	{"delete_early", "deleted-while-shared", []string{"glDeleteTextures, texture 1"}},
	{"wrong_read", "wrong-image-access", []string{"argument 0 (src) of kernel as_integers", "read_imageui on an image of normalised values"}},
	{"wrong_read floats", "wrong-image-access", []string{"texture 2", "needs read_imageui"}},
	{"image_for_buffer", "wrong-argument", []string{"clSetKernelArg, texture 1", "takes a pointer"}},
	{"buffer_for_image", "wrong-argument", []string{"buffer 1 as argument 0 (dst)", "takes an image"}},
	{"normalised_sampler", "normalised-sampler", []string{"argument 0 (src) of kernel sample"}},
	{"bad_groups", "work-size", []string{"kernel count", "100 = 6*16 + 4", "112"}},
	{"bad_groups large", "work-size", []string{"512x64 is 32768 work-items"}},
	{"decimal_comma", "decimal-comma", []string{"-DGAIN=0,5f"}},
	{"leak", "leaked-events", []string{"clEnqueueAcquireGLObjects", "(5)"}},
	{"leak once", "leaked-events", []string{"(1)"}},
	{"faulty_child", "use-without-acquire", []string{"kernel fill"}},
}

func TestEachFaultIsFound(t *testing.T) {
	everyDriver(t, func(t *testing.T, job Job) {
		for _, f := range faults {
			t.Run(f.line, func(t *testing.T) {
				t.Parallel()
				o := watched(t, job, f.line)
				if f.line == "part_without_acquire" && !job.Emulate && o.Signal == "SIGSEGV" {
					t.Skip("NVIDIA crashes in clCreateSubBuffer of a shared buffer, unwatched too")
				}
				o.finds(t, f.kind, f.words...)
			})
		}
	})
}

func TestCorrectProgramsGetNoReport(t *testing.T) {
	everyDriver(t, func(t *testing.T, job Job) {
		for _, line := range []string{"plain", "plain by-type", "plain gles", "worker", "relay", "reshare", "bystanders", "two_queues", "probing", "unchanged", "busy 100000"} {
			t.Run(line, func(t *testing.T) {
				t.Parallel()
				o := watched(t, job, line)
				o.clean(t)
				if o.Emulated != job.Emulate || len(o.Devices) != 1 {
					t.Errorf("wrong labels: %+v", o.Report)
				}
			})
		}
	})
}

// Before 4.5 a draw's textures are found in another way. The variable is Mesa's.
func TestUnderOldGL(t *testing.T) {
	job := Job{Emulate: true, Env: []string{"MESA_GL_VERSION_OVERRIDE=3.3COMPAT"}}
	watched(t, job, "bystanders").clean(t)
	watched(t, job, "gl_out_of_turn sample").finds(t, "gl-use-while-acquired")
}

func TestTheEmulationKeepsWhatTheDeviceCannotHold(t *testing.T) {
	watched(t, Job{Emulate: true}, "two_channels").clean(t)
	watched(t, Job{Emulate: true}, "read_only").clean(t)
	const lacksDepth = 77
	o := watched(t, Job{Emulate: true}, "depth_and_stencil")
	if o.Status == lacksDepth && binding() != nil {
		t.Skipf("depth is emulated on PoCL alone, and this is %v", o.Devices)
	}
	o.clean(t)
}

func TestUnderGLX(t *testing.T) {
	screen.Start(t)
	job := Job{Emulate: true, Env: []string{"TEST_GLX=1"}}
	watched(t, job, "worker").clean(t)
	watched(t, job, "bystanders").clean(t)
	watched(t, job, "flush_for_finish").finds(t, "acquire-without-sync")
}

func TestContextsThatHaveGoneHoldNoMemory(t *testing.T) {
	if binding() != nil {
		t.Skip("only Mesa's own heap is known to stay flat")
	}
	screen.Start(t)
	watched(t, Job{Emulate: true, Env: []string{"TEST_GLX=1"}}, "many_contexts").clean(t)
}

// NVIDIA shares GL_RGB8, so this is for the emulation alone.
func TestThreeChannels(t *testing.T) {
	watched(t, Job{Emulate: true}, "three_channels").finds(t, "unshareable-format", "texture 2", "GL_RGB8", "(-39)")
}

func TestAWriteToSRGB(t *testing.T) {
	watched(t, Job{Emulate: true}, "write_srgb").finds(t, "srgb-write", "texture 2", "kernel fill")
}

// PoCL takes a context with GL properties, refuses a texture, and aborts at a renderbuffer.
func TestADeviceThatDoesNotRunGL(t *testing.T) {
	watched(t, Job{}, "wrong_device").finds(t, "wrong-device", "clCreateFromGLTexture, texture 1", "GL runs on")
	watched(t, Job{}, "wrong_device renderbuffer").finds(t, "wrong-device", "clCreateFromGLRenderbuffer, renderbuffer 1", "GL runs on")
}

func TestTheEmulationLetsMisuseShow(t *testing.T) {
	for line, stale := range map[string]string{"no_acquire": "10\n", "resize": "0\n"} {
		if o := watched(t, Job{Emulate: true}, line); o.stdout != stale || o.Status != 0 || strings.Contains(o.stderr, "emulation") {
			t.Errorf("%s: want the old picture and no refusal, got %+v", line, o)
		}
	}
}

func TestAHangOnAFenceIsBlamedUnlessThatWasFlushed(t *testing.T) {
	for _, way := range []string{"flushed", "unbound", "polled"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			if o := watched(t, Job{Emulate: true}, "lonely_fence "+way); len(o.Findings) > 0 || o.Signal != "SIGALRM" {
				t.Errorf("got %+v", o)
			}
		})
	}
	t.Run("not flushed", func(t *testing.T) {
		t.Parallel()
		watched(t, Job{Emulate: true}, "lonely_fence").finds(t, "unflushed-fence", "clCreateEventFromGLsyncKHR")
	})
}

func TestOnlyAnAcquireMayWaitForAFence(t *testing.T) {
	const invalidEvent = "-58\n"
	if o := watched(t, Job{Emulate: true}, "fence_for_kernel"); o.stdout != invalidEvent || !strings.Contains(o.stderr, "only an acquire may wait") {
		t.Errorf("got %+v", o)
	}
}
