package layer

import (
	"bytes"
	"errors"
	"runtime"
	"testing"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	invalidValue     = -30
	invalidContext   = -34
	invalidFormat    = -39
	invalidOperation = -59
	invalidGLObject  = -60
)

var size = pixel.Size{W: 5, H: 3}

// open makes a sharing context directly, because the bridge's own checks would catch every misuse before the layer did.
func open(t *testing.T) *compute.Context {
	t.Helper()
	testkit.NeedEmulation(t)
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	testkit.Must(t, Install())
	context, err := render.NewHeadless()
	testkit.Must(t, err)
	t.Cleanup(context.Close)
	devices, err := compute.Devices("")
	testkit.Must(t, err)
	if !devices[0].Platform.HasFunction(MarkerFunction) {
		t.Fatal("the loader has skipped the layer")
	}
	c, err := compute.NewContext(devices[0], cl.GLContext{Context: context.Handle, EGLDisplay: context.Display}, false)
	testkit.Must(t, err)
	t.Cleanup(c.Close)
	return c
}

func share(t *testing.T, c *compute.Context) (*render.Texture, []cl.Mem) {
	t.Helper()
	texture, err := render.NewTexture(size, pixel.RGBA8, nil)
	testkit.Must(t, err)
	mem, err := c.CL.FromGLTexture(texture.Name(), cl.ReadWrite)
	testkit.Must(t, err)
	t.Cleanup(mem.Close)
	return texture, []cl.Mem{mem}
}

func wantCode(t *testing.T, what string, err error, code int) {
	t.Helper()
	if e, ok := errors.AsType[*cl.Error](err); !ok || e.Code != code {
		t.Errorf("%s gave %v, want code %d", what, err, code)
	}
}

func TestContentsMoveOnlyAtAcquireAndRelease(t *testing.T) {
	c := open(t)
	texture, mems := share(t, c)
	first := pixel.Pattern(size, pixel.RGBA8, 1)
	late := pixel.Pattern(size, pixel.RGBA8, 2)
	computed := pixel.Pattern(size, pixel.RGBA8, 3)
	got := pixel.NewImage(size, pixel.RGBA8)
	has := func(when string, err error, want *pixel.Image) {
		t.Helper()
		testkit.Must(t, err)
		if !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("wrong contents %s", when)
		}
	}
	testkit.Must(t, texture.Write(first))
	testkit.Must(t, c.Queue.AcquireGL(mems, cl.Event{}))
	testkit.Must(t, texture.Write(late))
	has("in OpenCL after the acquire", c.Queue.ReadImage(mems[0], size, got.Pix), first)
	testkit.Must(t, c.Queue.WriteImage(mems[0], size, computed.Pix))
	has("in GL before the release", texture.Read(got), late)
	testkit.Must(t, c.Queue.ReleaseGL(mems, nil))
	has("in GL after the release", texture.Read(got), computed)
}

func TestUseWithoutAcquireFails(t *testing.T) {
	c := open(t)
	_, mems := share(t, c)
	const fill = "kernel void fill(write_only image2d_t dst) { write_imagef(dst, (int2)(0), (float4)(1)); }"
	program, err := c.Build(source.FromText("fill", fill))
	testkit.Must(t, err)
	defer program.Close()
	kernel, err := program.CL.NewKernel("fill")
	testkit.Must(t, err)
	defer kernel.Close()
	testkit.Must(t, kernel.SetMem(0, mems[0]))
	launch := func() error { return c.Queue.Launch(kernel, 1, [2]int{1, 1}, [2]int{}, nil) }

	wantCode(t, "a launch before the acquire", launch(), invalidOperation)
	wantCode(t, "a read before the acquire", c.Queue.ReadImage(mems[0], size, make([]byte, 60)), invalidOperation)
	wantCode(t, "a fill before the acquire", c.Queue.ZeroImage(mems[0], size), invalidOperation)
	wantCode(t, "a release before the acquire", c.Queue.ReleaseGL(mems, nil), invalidOperation)
	testkit.Must(t, c.Queue.AcquireGL(mems, cl.Event{}))
	wantCode(t, "a second acquire", c.Queue.AcquireGL(mems, cl.Event{}), invalidOperation)
	testkit.Must(t, launch())
	testkit.Must(t, c.Queue.ReleaseGL(mems, nil))
	wantCode(t, "a launch after the release", launch(), invalidOperation)
}

func TestLevelsAreCountedAsGLDoes(t *testing.T) {
	const invalidLevel = -62
	c := open(t)
	from := func(name uint32, level int) error {
		mem, err := c.CL.FromGLLevel(name, gl.TEXTURE_2D, level, cl.ReadWrite)
		mem.Close()
		return err
	}
	immutable, _ := share(t, c)
	wantCode(t, "a level past an immutable texture's", from(immutable.Name(), 1), invalidLevel)

	var name uint32
	gl.GenTextures(1, &name)
	gl.BindTexture(gl.TEXTURE_2D, name)
	gl.TexImage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1)
	testkit.Must(t, from(name, 1))
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 0)
	wantCode(t, "a top level below the base", from(name, 1), invalidGLObject)
}

func TestBadObjectsAreRefused(t *testing.T) {
	c := open(t)
	from := func(c *compute.Context, name uint32, access cl.Access) error {
		mem, err := c.CL.FromGLTexture(name, access)
		mem.Close()
		return err
	}
	var name uint32
	gl.GenTextures(1, &name)
	gl.BindTexture(gl.TEXTURE_2D, name)
	store := func(format, side int32) {
		gl.TexImage2D(gl.TEXTURE_2D, 0, format, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	}

	wantCode(t, "no texture", from(c, name+1, cl.ReadWrite), invalidGLObject)
	wantCode(t, "no storage", from(c, name, cl.ReadWrite), invalidGLObject)
	store(gl.RGBA8, 4)
	wantCode(t, "missing mipmaps", from(c, name, cl.ReadWrite), invalidGLObject)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	wantCode(t, "two kinds of access", from(c, name, cl.ReadWrite|cl.ReadOnly), invalidValue)

	plain, err := compute.NewContext(c.Device, cl.GLContext{}, false)
	testkit.Must(t, err)
	defer plain.Close()
	wantCode(t, "a context without GL", from(plain, name, cl.ReadWrite), invalidContext)

	mem, err := c.CL.FromGLTexture(name, cl.ReadWrite)
	testkit.Must(t, err)
	defer mem.Close()
	store(gl.RGB8, 8)
	wantCode(t, "an acquire after new storage", c.Queue.AcquireGL([]cl.Mem{mem}, cl.Event{}), invalidGLObject)
	wantCode(t, "three channels", from(c, name, cl.ReadWrite), invalidFormat)
}
