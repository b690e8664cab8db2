package bridge

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop/dlpack"
)

// tolerance is less than one 8-bit step, and more than the rounding error of a half float.
const tolerance = 0.002

// checkInvertsEachFrame has the host write and read the textures by their GL names, which the bridge cannot see.
func (r fixture) checkInvertsEachFrame(src, dst *Object) {
	r.t.Helper()
	for seed := range 3 {
		sent := r.paint(src.Name(), seed)
		r.frame("invert", width, height, src, dst)
		testkit.Must(r.t, testkit.Compare(r.pixels(dst.Name()), tolerance, testkit.Inverted(sent)))
		testkit.Must(r.t, testkit.Compare(r.pixels(src.Name()), tolerance, sent.At))
	}
}

func (r fixture) checkTransfer(o *Object, onExternal Transfer) {
	r.t.Helper()
	want := map[Route]Transfer{Share: InPlace, External: onExternal, Copy: HostCopy}[r.Info().Route]
	if r.Info().Emulated {
		want = HostCopy
	}
	if o.Transfer() != want {
		r.t.Errorf("%v is said to be %s, want %s", o, o.Transfer(), want)
	}
}

func ownTextures(t *testing.T, r fixture) {
	for _, format := range []Format{RGBA8, RGBA16, RGBA16F, RGBA32F} {
		src := must(r.NewTexture(width, height, format, ReadOnly))(t)
		dst := must(r.NewTexture(width, height, format, WriteOnly))(t)
		testkit.Must(t, testkit.Compare(r.pixels(dst.Name()), 0, func(int, int) [4]float32 { return [4]float32{} }))
		r.checkInvertsEachFrame(src, dst)
		r.checkTransfer(dst, InPlace)
		name := dst.Name()
		testkit.Must(t, errors.Join(src.Close(), dst.Close(), dst.Close()))
		if gl.IsTexture(name) || dst.Name() != 0 || dst.Mem() != nil {
			t.Errorf("texture %d outlives its object", name)
		}
	}
}

// readsAfterWrites uses the order of calls in which NVIDIA's glGetTexImage of imported memory returns what GL wrote
// instead of what the kernel wrote.
func readsAfterWrites(t *testing.T, r fixture) {
	src := must(r.NewTexture(width, height, RGBA8, ReadOnly))(t)
	dst := must(r.NewTexture(width, height, RGBA8, ReadWrite))(t)
	for seed := range 3 {
		sent := r.paint(src.Name(), seed)
		r.paint(dst.Name(), seed+5)
		r.frame("invert", width, height, src, dst)
		tensor := must(dst.Read())(t)
		got := &pixel.Image{Size: size, Format: pixel.RGBA8, Pix: must(tensor.Packed())(t)}
		testkit.Must(t, testkit.Compare(got, tolerance, testkit.Inverted(sent)))
	}
	testkit.Must(t, errors.Join(src.Close(), dst.Close()))
}

func wrappedTextures(t *testing.T, r fixture) {
	formats := map[int32]Format{gl.RGBA: RGBA8, gl.RGBA8: RGBA8, gl.RGBA16: RGBA16, gl.RGBA16F: RGBA16F, gl.RGBA32F: RGBA32F}
	for internal, format := range formats {
		from := r.newTexture(internal, size)
		to := r.newTexture(internal, size)
		src := must(r.WrapTexture(from, ReadOnly))(t)
		dst := must(r.WrapTexture(to, ReadWrite))(t)
		if w, h := dst.Size(); w != width || h != height || dst.Format() != format || dst.Name() != to {
			t.Errorf("texture %d of %#x is wrapped as %v: %dx%d %s", to, internal, dst, w, h, dst.Format())
		}
		r.checkInvertsEachFrame(src, dst)
		r.checkTransfer(dst, DeviceCopy)

		// Pixels that a kernel does not write keep what the host drew, and the texture keeps its contents after Close.
		sent := r.paint(from, 5)
		kept := r.paint(to, 6)
		r.frame("invert", width, 1, src, dst)
		testkit.Must(t, errors.Join(src.Close(), dst.Close()))
		testkit.Must(t, testkit.Compare(r.pixels(to), tolerance, func(x, y int) [4]float32 {
			if y == 0 {
				return testkit.Inverted(sent)(x, y)
			}
			return kept.At(x, y)
		}))
	}
}

func buffers(t *testing.T, r fixture) {
	name := r.newBuffer(1, 2, 3)
	wrapped := must(r.WrapBuffer(name, ReadWrite))(t)
	own := must(r.NewBuffer(12, ReadWrite))(t)
	r.checkTransfer(wrapped, DeviceCopy)
	r.checkTransfer(own, InPlace)
	wantValues(t, r.values(own.Name(), 3), 0, 0, 0)
	r.frame("twice", 3, 1, wrapped, own)
	wantValues(t, r.values(own.Name(), 3), 2, 4, 6)
	for _, o := range []*Object{wrapped, own} {
		r.fill(o.Name(), 10, 20, 30)
		r.frame("step", 2, 1, o, 1)
		r.frame("step", 1, 1, o, -5)
		wantValues(t, r.values(o.Name(), 3), 6, 21, 30)
	}
	ownName := own.Name()
	testkit.Must(t, errors.Join(wrapped.Close(), own.Close()))
	if gl.IsBuffer(ownName) {
		t.Errorf("buffer %d outlives its object", ownName)
	}
	wantValues(t, r.values(name, 3), 6, 21, 30)
}

func bytesOf(values []int32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values))
}

// newMem makes a buffer that the host owns, in the bridge's context.
func (r fixture) newMem(values ...int32) cl.Mem {
	r.t.Helper()
	mem := must(r.inner.CL.CL.NewBuffer(4*len(values), cl.ReadWrite))(r.t)
	testkit.Must(r.t, r.inner.CL.Queue.WriteBuffer(mem, bytesOf(values)))
	return mem
}

func (r fixture) memValues(mem cl.Mem, n int) []int32 {
	r.t.Helper()
	values := make([]int32, n)
	testkit.Must(r.t, r.inner.CL.Queue.ReadBuffer(mem, bytesOf(values)))
	return values
}

func wrappedMem(t *testing.T, r fixture) {
	mem := r.newMem(1, 2, 3)
	defer mem.Close()
	wrapped := must(r.WrapMem(mem.Pointer()))(t)
	shared := must(r.NewBuffer(12, WriteOnly))(t)
	if wrapped.Mem() != mem.Pointer() || wrapped.Bytes() != 12 || mem.Describe().Context != r.Native().Context {
		t.Errorf("%p is wrapped as %v of %d bytes in %+v", mem.Pointer(), wrapped, wrapped.Bytes(), r.Native())
	}
	testkit.Must(t, r.program.Run("step", 3, 1, wrapped, 10))
	r.frame("twice", 3, 1, wrapped, shared)
	wantValues(t, r.values(shared.Name(), 3), 22, 24, 26)
	testkit.WantError(t, r.Acquire(wrapped), "needs no acquire")
	testkit.Must(t, wrapped.Close())
	wantValues(t, r.memValues(mem, 3), 11, 12, 13)

	// The host releases its own image before the wrapping object does.
	image := must(r.inner.CL.CL.NewImage(size, compute.ImageFormat(pixel.RGBA8), cl.ReadOnly))(t)
	sent := pixel.Pattern(size, pixel.RGBA8, 1)
	testkit.Must(t, r.inner.CL.Queue.WriteImage(image, size, sent.Pix))
	src := must(r.WrapMem(image.Pointer()))(t)
	dst := must(r.NewTexture(width, height, RGBA8, WriteOnly))(t)
	image.Close()
	r.frame("invert", width, height, src, dst)
	testkit.Must(t, testkit.Compare(r.pixels(dst.Name()), tolerance, testkit.Inverted(sent)))
	wantValues(t, must(must(src.Read())(t).Packed())(t), sent.Pix...)
	testkit.WantError(t, r.program.Run("invert", width, height, src, src), "argument 1", "ReadOnly")

	other := must(compute.NewContext(r.inner.CL.Device, cl.GLContext{}, false))(t)
	defer other.Close()
	foreign := must(other.CL.NewBuffer(4, cl.ReadWrite))(t)
	defer foreign.Close()
	testkit.WantError(t, errorOf(r.WrapMem(foreign.Pointer())), "another cl_context")
	testkit.WantError(t, errorOf(r.WrapMem(nil)), "null")
	testkit.WantError(t, errorOf(r.WrapMem(dst.Mem())), "already", dst.String())

	if r.inner.CL.Device.CPU { // a CPU device's memory is on the C heap, where it can be measured
		const bytes = 32 << 20
		before := nativeheap.InUse()
		large := r.newMem(make([]int32, bytes/4)...)
		wrapped := must(r.WrapMem(large.Pointer()))(t)
		large.Close()
		held := nativeheap.InUse() - before
		testkit.Must(t, wrapped.Close())
		if held < bytes/2 {
			t.Errorf("the object keeps only %d bytes alive", held)
		}
		testkit.Until(t, "the last reference is gone", func() bool { return nativeheap.InUse()-before < bytes/2 })
	}
}

// closing closes the bridge, so it must be the last case of the suite.
func closing(t *testing.T, r fixture) {
	name := r.newBuffer(1, 2, 3)
	buffer := must(r.WrapBuffer(name, ReadWrite))(t)
	testkit.Must(t, errors.Join(r.Acquire(buffer), r.program.Run("step", 3, 1, buffer, 1)))
	view := must(buffer.View(dlpack.Int32, 3))(t)
	wantError(t, r.Close(), ErrInUse)
	must(r.WrapTensor(view))(t)
	testkit.Must(t, errors.Join(r.Close(), r.Close(), buffer.Close(), r.program.Close()))
	if !r.headless {
		wantValues(t, r.values(name, 3), 2, 3, 4)
	}
	afterClose := []error{
		r.Acquire(buffer), r.Release(), r.program.Run("step", 1, 1), errorOf(buffer.Read()), errorOf(r.NewBuffer(1, ReadWrite)),
	}
	for _, err := range afterClose {
		wantError(t, err, ErrClosed)
	}
	if r.Native() != (Native{}) || buffer.Mem() != nil {
		t.Error("handles outlive the bridge")
	}
}
