package compute

import (
	"cmp"
	"encoding/binary"
	"errors"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/kernels"
)

// This file shows the values of a probe without a copy through the host.

// valuesLayout tells kernels.DrawValues where the values are in the debugger's buffer, and what type they have.
type valuesLayout struct {
	Pixels                                                                pixelMap
	Writers, WritersAt, ReachedAt, ValuesAt, MostRoundsAt                 uint32
	LeastRounds, ValueBytes, Components, ScalarBytes, ScalarKind, NoValue uint32
}

// The values of valuesLayout.ScalarKind.
const (
	unsignedScalar = iota
	signedScalar
	floatingScalar
)

// Evaluate is like Answer for a probe or for counts, but leaves the values on the device for Draw.
func (d *Debugger) Evaluate(id kerneldebug.LaunchID, request kerneldebug.ValuesRequest, status *child.StatusPage) (*kerneldebug.PixelValues, error) {
	s, err := d.begin(id, status)
	if err == nil {
		err = d.buildDrawKernel()
	}
	if err != nil {
		return nil, err
	}
	l, values, err := d.evaluateRequest(s, request)
	if err == nil {
		d.evaluated = l
	}
	return values, err
}

func (d *Debugger) buildDrawKernel() error {
	if d.drawKernel != (cl.Kernel{}) {
		return nil
	}
	program, err := d.context.Build(source.ForDriver("the debugger's picture", kernels.DrawValues))
	if err != nil {
		return err
	}
	defer program.Close() // The kernel keeps the program alive.
	d.drawKernel, err = program.newKernel("draw_values")
	return err
}

// Draw writes the values of the last Evaluate into an image of floats, as PixelValues.Picture would, and returns their Rounds.
func (d *Debugger) Draw(picture *Memory) (rounds int, err error) {
	l := d.evaluated
	if l == nil {
		return 0, errors.New("there are no values to draw")
	}
	mem, err := picture.Handle()
	if err != nil {
		return 0, err
	}

	size := picture.layout.Size
	layout, _ := binary.Append(nil, binary.NativeEndian, l.layout())
	err = cmp.Or(
		d.drawKernel.SetMem(0, d.buffer.mem),
		d.drawKernel.SetMem(1, mem),
		d.drawKernel.SetBytes(2, layout),
		d.context.Queue.Launch(d.drawKernel, 2, [2]int{size.W, size.H}, [2]int{}, nil),
	)
	if err != nil {
		return 0, err
	}
	most, err := l.read(l.mostRoundsAt, 1)
	return int(wordAt(most, 0)), err
}

func (l *probeLaunch) layout() valuesLayout {
	h := &l.header
	layout := valuesLayout{
		Pixels: l.pixels, Writers: h.Pixels, WritersAt: h.WritersAt, ReachedAt: h.ReachedAt, ValuesAt: h.ValuesAt, MostRoundsAt: l.mostRoundsAt,
		LeastRounds: l.leastRounds(), ValueBytes: uint32(l.stored.Bytes), Components: uint32(l.stored.Len),
		ScalarBytes: uint32(l.stored.Scalar().Bytes), ScalarKind: signedScalar, NoValue: pixel.NoValueBits,
	}
	switch {
	case l.stored.IsFloat():
		layout.ScalarKind = floatingScalar
	case l.stored.IsUnsigned():
		layout.ScalarKind = unsignedScalar
	}
	return layout
}
