package bridge

import (
	"errors"
	"math"
	"testing"

	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop/dlpack"
)

type item struct {
	Tag    uint8
	_      [3]byte
	Weight float32
}

func arguments(t *testing.T, r fixture) {
	out := must(r.NewBuffer(48, WriteOnly))(t)
	r.frame("echo", 1, 1, out,
		-128, uint8(200), int64(-1<<40), 2, [3]float64{0.5, 1.5, 2.5}, []int32{-7, 8}, item{Tag: 9, Weight: 0.25})
	echoed := must(out.Read())(t)
	echoed.Type = dlpack.Float32
	echoed.Shape = []int{12}
	wantValues(t, must(dlpack.Values[float32](echoed))(t), -128, 200, -1<<40, 2, 0.5, 1.5, 2.5, -7, 8, 9, 0.25, 0)

	list := must(r.WrapBuffer(r.newBuffer(1, 2, 3, 4, 5, 6, 7, 8), ReadWrite))(t)
	r.frame("reverse", 8, 1, list, Local(16))
	wantValues(t, r.values(list.Name(), 8), 4, 3, 2, 1, 8, 7, 6, 5)
}

func badArguments(t *testing.T, r fixture) {
	buffer := must(r.NewBuffer(48, ReadWrite))(t)
	constant := must(r.NewBuffer(4, ReadOnly))(t)
	src := must(r.NewTexture(1, 1, RGBA8, ReadOnly))(t)
	dst := must(r.NewTexture(1, 1, RGBA8, WriteOnly))(t)
	testkit.Must(t, r.Acquire(buffer, constant, src, dst))
	run := func(kernel string, args ...any) error { return r.program.Run(kernel, 1, 1, args...) }
	echo := func(at int, wrong any) error {
		args := []any{buffer, 0, 0, 0, 0, [3]int{}, [2]int{}, item{}}
		args[at] = wrong
		return run("echo", args...)
	}
	for want, err := range map[string]error{
		`cannot run paint: the program has no such kernel, only ["echo"`: run("paint"),
		"takes 2 arguments, not 1":                                       run("step", buffer),
		"argument 1 (int by): it takes an integer":                       run("step", buffer, 1.5),
		"2147483648 does not fit in int":                                 run("step", buffer, math.MaxInt32+1),
		"takes a number, and this is of the kind string":                 run("step", buffer, "1"),
		"takes a *bridge.Object, not uint32":                             run("step", buffer.Name(), 1),
		"is nil":                                                         run("step", (*Object)(nil), 1),
		"is an image, not a buffer":                                      run("step", dst, 1),
		"is ReadOnly, so the parameter must be":                          run("step", constant, 1),
		"is a buffer, not an image":                                      run("invert", buffer, dst),
		"is WriteOnly, and the kernel reads it":                          run("invert", dst, src),
		"takes read_imagef":                                              run("integers", src, buffer),
		"const sampler_t":                                                run("sampled", 0),
		"-129 does not fit in char":                                      echo(1, -129),
		"-1 does not fit in ushort":                                      echo(2, -1),
		"9223372036854775808 does not fit in long":                       echo(3, uint64(1<<63)),
		"argument 4 (float d): it takes a number":                        echo(4, nil),
		"array or slice of 3 numbers":                                    echo(5, [4]float32{}),
		"a value of 8 bytes":                                             echo(7, [5]byte{}),
		"takes a bridge.Local":                                           r.program.Run("reverse", 4, 1, buffer, 16),
		"6x1 is no multiple of its reqd_work_group_size, 4x1":            r.program.Run("reverse", 6, 1, buffer, Local(16)),
		"0x1 is empty":                                                   r.program.Run("step", 0, 1, buffer, 1),
	} {
		testkit.WantError(t, err, want)
	}
	testkit.Must(t, errors.Join(echo(1, 127), r.Release()))
}

func TestPrograms(t *testing.T) {
	b := must(OpenHeadless(Options{}))(t)
	defer b.Close()
	_, err := b.Build("kernel void k(global int *a) {\n  a[0] = missing;\n}")
	testkit.WantError(t, err, "source:2:", "a[0] = missing;", b.Info().Device)

	p := must(b.Build("kernel void k(read_write image2d_t picture) {}"))(t)
	testkit.WantError(t, p.Run("k", 1, 1, must(b.NewTexture(1, 1, RGBA8, ReadWrite))(t)), "read_write")
	pair := must(b.Build("kernel void k(local int *a, local int *b) { a[0] = b[0]; }"))(t)
	all := Local(b.inner.CL.Device.LocalBytes)
	testkit.WantError(t, pair.Run("k", 1, 1, all, all), "bytes of local memory in all")
	testkit.Must(t, errors.Join(p.Close(), p.Close()))
	wantError(t, p.Run("k", 1, 1), ErrClosed)
}
