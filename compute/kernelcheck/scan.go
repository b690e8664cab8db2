package kernelcheck

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/signature"
)

// This file finds mistakes by looking at the bytes that a kernel has written.

// FillPattern fills memory with bytes that are never zero, and that no kernel is likely to write.
func FillPattern(data []byte) {
	const period = 251
	for i := range min(len(data), period) {
		data[i] = byte(i*89%period + 1)
	}
	for n := period; n < len(data); n *= 2 {
		copy(data[n:], data[:n])
	}
}

// scan counts the pixels or elements that are wrong. It gives the test each one's range of bytes.
func scan(kind Kind, argument string, l plan.Layout, wrong func(from, to int) bool) Finding {
	f := Finding{Kind: kind, Argument: argument, Of: l.Size.Pixels(), Pixel: l.Format != pixel.Format{}}
	step := l.Stride()
	headerBytes := l.UsedBytes() - f.Of*step // An emulated read_write image starts with its size.
	width := step
	if l.Triples {
		width = step * 3 / 4
	}
	for i := range f.Of {
		if at := headerBytes + i*step; wrong(at, at+width) {
			f.Count++
			if f.Count == 1 {
				f.Index = i
				f.X = i % l.Size.W
				f.Y = i / l.Size.W % l.Size.H
				f.Z = i / l.Size.W / l.Size.H
				f.Marks = NewMarks(l.Size)
			}
			f.Marks.Set(i)
		}
	}

	amount := fmt.Sprintf("%d of the %d pixels of %s; the first is (%d, %d)", f.Count, f.Of, argument, f.X, f.Y)
	if l.Size.IsVolume() {
		amount = fmt.Sprintf("%d of the %d voxels of %s; the first is (%d, %d, %d)", f.Count, f.Of, argument, f.X, f.Y, f.Z)
		f.Marks = nil
	}
	if !f.Pixel {
		amount = fmt.Sprintf("%d of the %d elements of %s; the first is %[3]s[%[4]d]", f.Count, f.Of, argument, f.Index)
		f.Marks = nil
	}
	f.Message = "leaves NaN in " + amount
	f.Cure = "look for a division by zero, or for pow, sqrt or log of a negative number"
	if kind == NeverWritten {
		f.Message = "never writes " + amount
		f.Cure = "look for an early return, a wrong index, or a launch that is smaller than the picture"
	}
	return f
}

// Unmarked finds the pixels that an instrumented kernel has not marked as written. A pixel that is not zero in the result was
// written in a way that the checks cannot see, such as by inline assembly.
func Unmarked(argument string, written, result []byte, l plan.Layout) Finding {
	return scan(NeverWritten, argument, l, func(from, to int) bool { return written[from/l.Stride()] == 0 && allZero(result[from:to]) })
}

func allZero(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}

// HasBlank reports whether any pixel is all zeros.
func HasBlank(data []byte, l plan.Layout) bool {
	return scan(NeverWritten, "", l, func(from, to int) bool { return allZero(data[from:to]) }).Count > 0
}

// Unwritten finds the pixels that the kernel left unchanged in both of two runs: one that started from zeros, and one
// that started from a pattern.
func Unwritten(argument string, fromZeros, pattern, fromPattern []byte, l plan.Layout) Finding {
	return scan(NeverWritten, argument, l, func(from, to int) bool {
		return allZero(fromZeros[from:to]) && bytes.Equal(pattern[from:to], fromPattern[from:to])
	})
}

// NaNs finds the pixels or elements with a component that is not a number. t is the argument's type.
func NaNs(argument string, data []byte, l plan.Layout, t signature.Type) Finding {
	size := 0
	switch {
	case l.Format.Floating():
		size = l.Format.Bytes() / l.Format.Channels
	case l.Format == pixel.Format{} && t.Floating():
		size = t.ScalarBytes()
		if l.Stride() < size { // Scratch memory is laid out as plain bytes.
			l.Size = pixel.Size{W: l.UsedBytes() / t.Bytes(), H: 1}
			l.Element = t.Bytes()
		}
		if l.Stride()%size != 0 { // The buffer is plain bytes.
			l = plan.Layout{Size: pixel.Size{W: l.UsedBytes() / t.Bytes(), H: 1}, Storage: plan.Buffer, Element: t.Bytes()}
		}
		l.Triples = t.Width == 3 && l.Stride() == t.Bytes()
	default:
		return Finding{}
	}
	return scan(instrument.NaN, argument, l, func(from, to int) bool {
		for ; from < to; from += size {
			if isNaN(data[from : from+size]) {
				return true
			}
		}
		return false
	})
}

func isNaN(number []byte) bool {
	switch len(number) {
	case 2:
		return float16.Frombits(binary.NativeEndian.Uint16(number)).IsNaN()
	case 4:
		return binary.NativeEndian.Uint32(number)&^(1<<31) > 0x7f800000
	}
	return math.IsNaN(math.Float64frombits(binary.NativeEndian.Uint64(number)))
}

// Overruns finds the bytes from offset end on that have changed. It counts them in elements of the kernel's type t.
func Overruns(argument string, before, after []byte, end int, l plan.Layout, t signature.Type) Finding {
	size := t.Bytes()
	if size == 0 {
		size = l.Stride()
	}
	f := Finding{Kind: instrument.WriteOutside, Argument: argument, Cure: "test the index before the write", Of: end / size}
	if bytes.Equal(before[end:], after[end:]) {
		return f
	}

	last := -1
	for at := end; at < len(after); at++ {
		if element := at / size; before[at] != after[at] && element != last {
			f.Count++
			last = element
			if f.Count == 1 {
				f.Index = element
			}
		}
	}
	f.Message = fmt.Sprintf("writes %d element(s) past the end of %s, which has %d; the first is %[2]s[%[4]d]", f.Count, argument, f.Of, f.Index)
	return f
}
