// Package pixel describes pictures: their size, their format and their bytes in host memory.
package pixel

import (
	"fmt"
	"math"
	"strings"
)

// Type is how one channel is stored.
type Type uint8

// The channel types. The integer ones hold white as 255.
const (
	UNorm8 Type = iota
	UNorm16
	Half
	Float
	Uint8
	Int16
	Uint16
	Uint32
	Int8
	Int32
	SNorm8
	SNorm16
)

var types = [...]struct {
	suffix string
	bytes  int
	texel  string
}{
	UNorm8: {"8", 1, "f"}, UNorm16: {"16", 2, "f"}, Half: {"16f", 2, "f"}, Float: {"32f", 4, "f"},
	SNorm8: {"8_snorm", 1, "f"}, SNorm16: {"16_snorm", 2, "f"},
	Uint8: {"8ui", 1, "ui"}, Uint16: {"16ui", 2, "ui"}, Uint32: {"32ui", 4, "ui"},
	Int8: {"8i", 1, "i"}, Int16: {"16i", 2, "i"}, Int32: {"32i", 4, "i"},
}

var prefixes = [...]string{1: "r", 2: "rg", 3: "rgb", 4: "rgba"}

// Format is 1, 2 or 4 channels of one type, or in a buffer 3. The zero value means "not chosen".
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

// Texel is the suffix of the calls that read and write an image of the format: f, ui or i.
func (f Format) Texel() string { return types[f.Type].texel }

// Integer reports whether kernels see whole numbers rather than floats.
func (f Format) Integer() bool { return f.Texel() != "f" }

// Floating reports whether the channels are halves or floats, which in a file means linear light.
func (f Format) Floating() bool { return f.Type == Half || f.Type == Float }

// White is the stored value of white: 255 in integers, unless they are fractions of 65535.
func (f Format) White() int {
	switch f.Type {
	case UNorm16:
		return math.MaxUint16
	case Half, Float:
		return 1
	default:
		return math.MaxUint8
	}
}

// Highest is the largest value that the bits of a channel hold as an integer.
func (f Format) Highest() int {
	bits := 8 * types[f.Type].bytes
	if f.Texel() == "i" {
		bits--
	}
	return 1<<bits - 1
}

func (f Format) String() string { return prefixes[f.Channels] + types[f.Type].suffix }

var spellings = strings.NewReplacer("_", "", "-", "", "unorm", "", "snorm", "s")

// ParseFormat reads the name of an image format, such as rgba16f, in any letter case.
func ParseFormat(name string) (Format, error) {
	plain := spellings.Replace(strings.ToLower(strings.TrimSpace(name)))
	for _, channels := range []int{1, 2, 4} {
		for t := range types {
			if f := (Format{channels, Type(t)}); plain == spellings.Replace(f.String()) {
				return f, nil
			}
		}
	}
	return Format{}, fmt.Errorf("%q is not a format; write r, rg or rgba followed by 8, 16, 8_snorm, 16_snorm, 16f, 32f, "+
		"8ui, 16ui, 32ui, 8i, 16i or 32i, as in rgba16f", name)
}
