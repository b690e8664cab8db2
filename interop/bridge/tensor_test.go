package bridge

import (
	"errors"
	"slices"
	"testing"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop/dlpack"
)

func hostTensors(t *testing.T, r fixture) {
	kinds := map[Format]dlpack.Type{RGBA8: dlpack.Uint8, RGBA16: dlpack.Uint16, RGBA16F: dlpack.Float16, RGBA32F: dlpack.Float32}
	for format, kind := range kinds {
		texture := must(r.NewTexture(width, height, format, ReadWrite))(t)
		stored := must(pixel.ParseFormat(string(format)))(t)
		roundTrip := func(seed int) *pixel.Image {
			t.Helper()
			sent := pixel.Pattern(size, stored, seed)
			shape := []int{height, width, 4}
			tensor := &dlpack.Tensor{Data: unsafe.Pointer(&sent.Pix[0]), Device: dlpack.CPU, Type: kind, Shape: shape}
			testkit.Must(t, texture.Write(tensor))
			got := must(texture.Read())(t)
			if got.Type != kind || !slices.Equal(got.Shape, shape) || uintptr(got.Data)%256 != 0 ||
				!slices.Equal(must(got.Packed())(t), sent.Pix) {
				t.Errorf("%s came back wrong, as %+v", format, got)
			}
			return sent
		}
		sent := roundTrip(1)
		testkit.Must(t, testkit.Compare(r.pixels(texture.Name()), tolerance, sent.At))
		testkit.Must(t, r.Acquire(texture))
		sent = roundTrip(2)
		testkit.Must(t, r.Release())
		testkit.Must(t, testkit.Compare(r.pixels(texture.Name()), tolerance, sent.At))
	}

	transposed := must(dlpack.Of([]int32{1, 2, 3, 4, 5, 6}, 3, 2))(t)
	transposed.Strides = []int{1, 3}
	buffer := must(r.WrapBuffer(r.newBuffer(make([]int32, 6)...), ReadOnly))(t)
	testkit.Must(t, buffer.Write(transposed))
	wantValues(t, r.values(buffer.Name(), 6), 1, 4, 2, 5, 3, 6)
	testkit.Must(t, r.Acquire(buffer))
	wantValues(t, must(must(buffer.Read())(t).Packed())(t), bytesOf([]int32{1, 4, 2, 5, 3, 6})...)
	testkit.WantError(t, buffer.Write(transposed), "ReadOnly")
	testkit.Must(t, r.Release())

	texture := must(r.NewTexture(2, 1, RGBA8, ReadWrite))(t)
	testkit.WantError(t, texture.Write(must(dlpack.Of(make([]float32, 8), 1, 2, 4))(t)), "holds float32", "rgba8 takes uint8")
	testkit.WantError(t, texture.Write(must(dlpack.Of(make([]uint8, 8), 2, 1, 4))(t)), "[2 1 4], not [1 2 4]")
	testkit.WantError(t, buffer.Write(must(dlpack.Of(make([]uint8, 8)))(t)), "8 bytes, not 24")
	testkit.WantError(t, buffer.Write(nil), "nil")
	transposed.Device = 2
	testkit.WantError(t, buffer.Write(transposed), "device type 2", "kDLCPU")
}

func views(t *testing.T, r fixture) {
	buffer := must(r.WrapBuffer(r.newBuffer(1, 2, 3, 4), ReadWrite))(t)
	texture := must(r.NewTexture(1, 1, RGBA8, ReadWrite))(t)
	wantError(t, errorOf(buffer.View(dlpack.Int32, 4)), ErrNotAcquired)
	testkit.Must(t, errors.Join(r.Acquire(buffer, texture), r.program.Run("step", 4, 1, buffer, 10)))
	testkit.WantError(t, errorOf(buffer.View(dlpack.Int32, 5)), "takes 20 bytes", "has 16")
	testkit.WantError(t, errorOf(buffer.View(dlpack.Int32, -1)), "negative")
	testkit.WantError(t, errorOf(texture.View(dlpack.Uint8, 4)), "use Read")

	// A consumer that knows only the C structure reads and writes the buffer itself.
	taken := must(dlpack.Import(must(must(buffer.View(dlpack.Int32, 2, 2))(t).Export())(t)))(t)
	if taken.Data != buffer.Mem() || taken.Device != dlpack.OpenCL || taken.ReadOnly ||
		!slices.Equal(taken.Strides, []int{2, 1}) {
		t.Errorf("%v is exported as %+v", buffer, taken)
	}
	mem, _ := buffer.memory.Handle()
	wantValues(t, r.memValues(mem, 4), 11, 12, 13, 14)
	testkit.Must(t, r.inner.CL.Queue.WriteBuffer(mem, bytesOf([]int32{7})))

	second := must(buffer.View(dlpack.Uint8, 1))(t)
	second.Close()
	wantError(t, r.Release(), ErrInUse)
	wantError(t, buffer.Close(), ErrInUse)
	deleted := make(chan struct{})
	go func() {
		defer close(deleted)
		taken.Close()
	}()
	<-deleted
	testkit.Must(t, r.Release())
	wantValues(t, r.values(buffer.Name(), 4), 7, 12, 13, 14)
}

func wrappedTensors(t *testing.T, r fixture) {
	const skipped = 1024 // elements; a multiple of any device's alignment
	mem := r.newMem(append(make([]int32, skipped), 1, 2, 3, 4)...)
	deletions := 0
	defer mem.Close()
	tensor := func(change func(*dlpack.Tensor)) *dlpack.Tensor {
		made := &dlpack.Tensor{Data: mem.Pointer(), Device: dlpack.OpenCL, Type: dlpack.Int32, Shape: []int{2, 2}}
		made.Deleter = func() { deletions++ }
		change(made)
		return made
	}
	for word, change := range map[string]func(*dlpack.Tensor){
		"on kDLCPU":             func(t *dlpack.Tensor) { t.Device = dlpack.CPU },
		"[1 2] are not compact": func(t *dlpack.Tensor) { t.Strides = []int{1, 2} },
		"not at 4":              func(t *dlpack.Tensor) { t.Offset = 4 },
		"reach past": func(t *dlpack.Tensor) {
			t.Offset = 4 * skipped
			t.Shape = []int{5}
		},
		"empty": func(t *dlpack.Tensor) { t.Shape = []int{0} },
	} {
		testkit.WantError(t, errorOf(r.WrapTensor(tensor(change))), word)
	}

	given := tensor(func(t *dlpack.Tensor) { t.Offset = 4 * skipped })
	tail := must(r.WrapTensor(given))(t)
	head := must(r.WrapTensor(tensor(func(t *dlpack.Tensor) { t.ReadOnly = true })))(t)
	given.Close()
	testkit.WantError(t, r.program.Run("step", 4, 1, head, 1), "ReadOnly")
	testkit.WantError(t, head.Write(must(dlpack.Of(make([]int32, 4)))(t)), "ReadOnly")
	testkit.Must(t, r.program.Run("step", 4, 1, tail, 10))
	before := deletions
	testkit.Must(t, errors.Join(tail.Close(), tail.Close(), head.Close()))
	if before != 0 || deletions != 2 {
		t.Errorf("the deleters ran %d times before Close and %d in all, want 0 and 2", before, deletions)
	}
	wantValues(t, r.memValues(mem, skipped+4)[skipped-1:], 0, 11, 12, 13, 14)

	longer := r.newMem(make([]int32, 2*skipped+4)...)
	defer longer.Close()
	part := must(longer.From(r.inner.CL.Device, 4*skipped, 4*skipped+16))(t)
	defer part.Close()
	inner := must(r.WrapTensor(tensor(func(t *dlpack.Tensor) {
		t.Data = part.Pointer()
		t.Offset = 4 * skipped
	})))(t)
	testkit.Must(t, errors.Join(r.program.Run("step", 4, 1, inner, 5), inner.Close()))
	wantValues(t, r.memValues(longer, 2*skipped+4)[2*skipped-1:], 0, 5, 5, 5, 5)
}
