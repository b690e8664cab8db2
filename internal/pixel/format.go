// Package pixel describes pictures: their size, their format and their bytes in host memory.
package pixel

import (
	"fmt"
	"strings"
)

// Type is how one channel is stored.
type Type uint8

// The channel types. Uint8 and Int16 hold 0..255 for kernels that read integer images.
const (
	UNorm8 Type = iota
	UNorm16
	Half
	Float
	Uint8
	Int16
)

var types = [...]struct {
	suffix string
	bytes  int
}{
	UNorm8: {"8", 1}, UNorm16: {"16", 2}, Half: {"16f", 2}, Float: {"32f", 4}, Uint8: {"8ui", 1}, Int16: {"16i", 2},
}

var prefixes = [...]string{1: "r", 2: "rg", 4: "rgba"}

// Format is 1, 2 or 4 channels of one type. The zero value means "not chosen".
type Format struct {
	Channels int
	Type     Type
}

// The formats that files and displays use.
var (
	RGBA8   = Format{4, UNorm8}
	RGBA16  = Format{4, UNorm16}
	RGBA16F = Format{4, Half}
	RGBA32F = Format{4, Float}
)

// Bytes is the size of one pixel.
func (f Format) Bytes() int { return f.Channels * types[f.Type].bytes }

// Integer reports whether kernels see whole numbers rather than floats.
func (f Format) Integer() bool { return f.Type == Uint8 || f.Type == Int16 }

func (f Format) String() string { return prefixes[f.Channels] + types[f.Type].suffix }

// ParseFormat reads a name such as rgba16f, in any letter case.
func ParseFormat(name string) (Format, error) {
	for _, channels := range []int{1, 2, 4} {
		for t := UNorm8; t <= Float; t++ {
			if f := (Format{channels, t}); strings.EqualFold(strings.TrimSpace(name), f.String()) {
				return f, nil
			}
		}
	}
	return Format{}, fmt.Errorf("%q is not a format; write r, rg or rgba followed by 8, 16, 16f or 32f, as in rgba16f", name)
}
