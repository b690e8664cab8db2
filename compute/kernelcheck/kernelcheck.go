// Package kernelcheck finds a kernel's mistakes by looking at the bytes that it has written: pixels that were never
// written, NaNs, and writes past the end of a buffer. Each check returns a Finding.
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
	"example.com/kernelscope/internal/lang/signature"
)

// Kind is a sort of mistake.
type Kind string

// The kinds.
const (
	NeverWritten Kind = "unwritten"
	NaN          Kind = "nan"
	Overrun      Kind = "overrun"
)

// Finding is one kind of mistake in one argument, and where it first appears. A Count of zero means no mistake.
type Finding struct {
	Kind     Kind   `json:"kind"`
	Kernel   string `json:"kernel"`
	Place    string `json:"place"`
	Argument string `json:"argument"`
	Frame    int    `json:"frame"`
	Count    int    `json:"count"`
	Of       int    `json:"of"`    // how many pixels or elements the argument has
	Index    int    `json:"index"` // the first that is wrong
	Pixel    bool   `json:"pixel"` // the argument is a picture, so X and Y are valid
	X        int    `json:"x"`
	Y        int    `json:"y"`
}

func (f Finding) String() string {
	unit := "elements"
	first := fmt.Sprintf("%s[%d]", f.Argument, f.Index)
	if f.Pixel {
		unit = "pixels"
		first = fmt.Sprintf("(%d, %d)", f.X, f.Y)
	}
	what := fmt.Sprintf("writes %d element(s) past the end of %s, which has %d", f.Count, f.Argument, f.Of)
	switch f.Kind {
	case NeverWritten:
		what = fmt.Sprintf("never writes %d of the %d %s of %s", f.Count, f.Of, unit, f.Argument)
	case NaN:
		what = fmt.Sprintf("leaves NaN in %d of the %d %s of %s", f.Count, f.Of, unit, f.Argument)
	default:
	}
	return fmt.Sprintf("%s: %s %s; the first is %s, in frame %d", f.Place, f.Kernel, what, first, f.Frame)
}

// Add appends a finding, unless the list already has that mistake from an earlier frame or round.
func Add(list []Finding, f Finding) []Finding {
	if slices.ContainsFunc(list, func(g Finding) bool {
		return g.Kind == f.Kind && g.Kernel == f.Kernel && g.Place == f.Place && g.Argument == f.Argument
	}) {
		return list
	}
	return append(list, f)
}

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
func scan(kind Kind, l plan.Layout, wrong func(from, to int) bool) Finding {
	f := Finding{Kind: kind, Of: l.Size.Pixels(), Pixel: l.Format != pixel.Format{}}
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
				f.Y = i / l.Size.W
			}
		}
	}
	return f
}

func allZero(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}

// HasBlank reports whether any pixel is all zeros.
func HasBlank(data []byte, l plan.Layout) bool {
	return scan(NeverWritten, l, func(from, to int) bool { return allZero(data[from:to]) }).Count > 0
}

// Unwritten finds the pixels that the kernel left unchanged in both of two runs: one that started from zeros, and one
// that started from a pattern.
func Unwritten(fromZeros, pattern, fromPattern []byte, l plan.Layout) Finding {
	return scan(NeverWritten, l, func(from, to int) bool {
		return allZero(fromZeros[from:to]) && bytes.Equal(pattern[from:to], fromPattern[from:to])
	})
}

// NaNs finds the pixels or elements with a component that is not a number. t is the argument's type.
func NaNs(data []byte, l plan.Layout, t signature.Type) Finding {
	size := 0
	switch {
	case l.Format.Floating():
		size = l.Format.Bytes() / l.Format.Channels
	case l.Format == pixel.Format{} && t.Floating():
		size = t.ScalarBytes()
		l.Triples = t.Width == 3 && l.Stride() == t.Bytes()
	default:
		return Finding{}
	}
	return scan(NaN, l, func(from, to int) bool {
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
func Overruns(before, after []byte, end int, l plan.Layout, t signature.Type) Finding {
	size := t.Bytes()
	if size == 0 {
		size = l.Stride()
	}
	f := Finding{Kind: Overrun, Of: end / size}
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
	return f
}
