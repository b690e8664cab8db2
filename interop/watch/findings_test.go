package watch

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

var faults = []struct {
	line, kind string
	words      []string
}{
	{"no_acquire", "use-without-acquire", []string{
		"clEnqueueNDRangeKernel, texture 1 (GL_TEXTURE_2D) as argument 0 (dst) of kernel fill",
	}},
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
	{"unpack_while_acquired", "gl-use-while-acquired", []string{"glTexImage2D, buffer 1"}},
	{"no_wait", "gl-use-without-sync", []string{"glReadPixels, texture 1"}},
	{"gl_while_acquired upload", "gl-use-while-acquired", []string{"glTexSubImage2D, texture 1"}},
	{"gl_while_acquired mipmap", "gl-use-while-acquired", []string{"glGenerateMipmap, texture 1"}},
	{"gl_while_acquired sample", "gl-use-while-acquired", []string{"glDrawArrays, texture 1"}},
	{"gl_while_acquired vertices", "gl-use-while-acquired", []string{"glDrawArrays, buffer 1"}},
	{"no_mipmaps", "incomplete-texture", []string{
		"clCreateFromGLTexture, texture 2", "GL_TEXTURE_MIN_FILTER is GL_NEAREST_MIPMAP_LINEAR", "level 1",
	}},
	{"filtered_integers", "incomplete-texture", []string{"integer", "GL_LINEAR"}},
	{"five_faces", "incomplete-texture", []string{"GL_TEXTURE_CUBE_MAP_NEGATIVE_Z has no storage"}},
	{"no_texture", "sharing-refused", []string{"texture 99", "no such object"}},
	{"no_display", "sharing-refused", []string{"clCreateContext", "CL_GLX_DISPLAY_KHR"}},
	{"resize", "respecified", []string{"glTexImage2D, texture 1", "(1)"}},
	{"resize dlsym", "respecified", []string{"glTexImage2D"}},
	{"resize default", "respecified", []string{"glTexImage2D"}},
	{"resize egl", "respecified", []string{"glTexImage2D"}},
	{"resize glx", "respecified", []string{"glTexImage2D"}},
	{"orphan_buffer", "respecified", []string{"glBufferData, buffer 1"}},
	{"delete_early", "deleted-while-shared", []string{"glDeleteTextures, texture 1"}},
	{"wrong_read", "wrong-image-access", []string{
		"argument 0 (src) of kernel as_integers", "read_imageui on an image of normalised values",
	}},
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
				o := runWatched(t, job, f.line)
				if f.line == "part_without_acquire" && !job.Emulate && o.Signal == "SIGSEGV" {
					t.Skip("NVIDIA crashes in clCreateSubBuffer of a shared buffer, unwatched too")
				}
				o.wantFinding(t, f.kind, f.words...)
			})
		}
	})
}

func TestCorrectProgramsGetNoReport(t *testing.T) {
	everyDriver(t, func(t *testing.T, job Job) {
		for _, line := range []string{
			"plain", "plain by-type", "plain gles", "worker", "relay", "reshare", "other_objects", "two_queues", "probing",
			"unchanged", "busy 100000",
		} {
			t.Run(line, func(t *testing.T) {
				t.Parallel()
				o := runWatched(t, job, line)
				o.wantClean(t)
				if o.Emulated != job.Emulate || len(o.Devices) != 1 {
					t.Errorf("wrong labels: %+v", o.Report)
				}
			})
		}
	})
}

// Before GL 4.5 the watcher finds the textures of a draw in another way. Only Mesa obeys the variable.
func TestUnderOldGL(t *testing.T) {
	job := Job{Emulate: true, Env: []string{"MESA_GL_VERSION_OVERRIDE=3.3COMPAT"}}
	runWatched(t, job, "other_objects").wantClean(t)
	runWatched(t, job, "gl_while_acquired sample").wantFinding(t, "gl-use-while-acquired")
}

func TestTheEmulationKeepsWhatTheDeviceCannotHold(t *testing.T) {
	runWatched(t, Job{Emulate: true}, "two_channels").wantClean(t)
	runWatched(t, Job{Emulate: true}, "read_only").wantClean(t)
	const lacksDepth = 77
	o := runWatched(t, Job{Emulate: true}, "depth_and_stencil")
	if o.Status == lacksDepth && bindingEnv() != nil {
		t.Skipf("depth is emulated on PoCL alone, and this is %v", o.Devices)
	}
	o.wantClean(t)
}

func TestUnderGLX(t *testing.T) {
	screen.Start(t)
	job := Job{Emulate: true, Env: []string{"TEST_GLX=1"}}
	runWatched(t, job, "worker").wantClean(t)
	runWatched(t, job, "other_objects").wantClean(t)
	runWatched(t, job, "flush_for_finish").wantFinding(t, "acquire-without-sync")
}

func TestContextsThatHaveGoneHoldNoMemory(t *testing.T) {
	if bindingEnv() != nil {
		t.Skip("only Mesa's own heap is known to stay flat")
	}
	screen.Start(t)
	runWatched(t, Job{Emulate: true, Env: []string{"TEST_GLX=1"}}, "many_contexts").wantClean(t)
}

// NVIDIA shares GL_RGB8, so this test runs only on the emulation.
func TestThreeChannels(t *testing.T) {
	runWatched(t, Job{Emulate: true}, "three_channels").wantFinding(t, "unshareable-format", "texture 2", "GL_RGB8", "(-39)")
}

func TestTheLayerRecordsHowAProgramIsBuilt(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "read.h", "#define READ read_imagei\n")
	job := Job{Emulate: true, Command: []string{casesProgram(t), "read_from_header", folder}}
	runWatched(t, job, "").wantFinding(t, "wrong-image-access", "argument 0 (src) of kernel k", "read_imagei")
}

func TestAWriteToSRGB(t *testing.T) {
	runWatched(t, Job{Emulate: true}, "write_srgb").wantFinding(t, "srgb-write", "texture 2", "kernel fill")
}

// PoCL accepts a context with GL properties, refuses to share a texture, and aborts on a renderbuffer.
func TestADeviceThatDoesNotRunGL(t *testing.T) {
	runWatched(t, Job{}, "wrong_device").wantFinding(t, "wrong-device", "clCreateFromGLTexture, texture 1", "GL runs on")
	runWatched(t, Job{}, "wrong_device renderbuffer").
		wantFinding(t, "wrong-device", "clCreateFromGLRenderbuffer, renderbuffer 1", "GL runs on")
}

func TestTheEmulationLetsMisuseShow(t *testing.T) {
	for line, stale := range map[string]string{"no_acquire": "10\n", "resize": "0\n"} {
		o := runWatched(t, Job{Emulate: true}, line)
		if o.stdout != stale || o.Status != 0 || strings.Contains(o.stderr, "emulation") {
			t.Errorf("%s: want the old picture and no refusal, got %+v", line, o)
		}
	}
}

func TestAHangOnAFenceIsBlamedUnlessTheFenceWasFlushed(t *testing.T) {
	testkit.Slow(t, "it waits until a hang is detected")
	for _, way := range []string{"flushed", "unbound", "polled"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			if o := runWatched(t, Job{Emulate: true}, "wait_for_fence "+way); len(o.Findings) > 0 || o.Signal != "SIGALRM" {
				t.Errorf("got %+v", o)
			}
		})
	}
	t.Run("not flushed", func(t *testing.T) {
		t.Parallel()
		runWatched(t, Job{Emulate: true}, "wait_for_fence").wantFinding(t, "unflushed-fence", "clCreateEventFromGLsyncKHR")
	})
}

func TestOnlyAnAcquireMayWaitForAFence(t *testing.T) {
	const invalidEvent = "-58\n"
	o := runWatched(t, Job{Emulate: true}, "fence_for_kernel")
	if o.stdout != invalidEvent || !strings.Contains(o.stderr, "only an acquire may wait") {
		t.Errorf("got %+v", o)
	}
}
