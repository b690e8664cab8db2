// Package pixel describes pictures in host memory. An Image has a Size, a Format and bytes, and a SourceInfo that records
// what its file said about it. A SampleType is how a file stores a channel, Sampling is how a kernel reads an image, and
// a Pool recycles the memory of images.
package pixel

import (
	"fmt"
	"math"
	"strings"
)

// Type is how one channel is stored.
type Type uint8

// The channel types. In the types that kernels see as integers, such as Uint8 and Int16, white is 255.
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

var typeInfo = [...]struct {
	suffix string // the end of a format's name
	bytes  int    // the size of one channel
	texel  string // see Format.Texel
}{
	UNorm8: {"8", 1, "f"}, UNorm16: {"16", 2, "f"}, Half: {"16f", 2, "f"}, Float: {"32f", 4, "f"},
	SNorm8: {"8_snorm", 1, "f"}, SNorm16: {"16_snorm", 2, "f"},
	Uint8: {"8ui", 1, "ui"}, Uint16: {"16ui", 2, "ui"}, Uint32: {"32ui", 4, "ui"},
	Int8: {"8i", 1, "i"}, Int16: {"16i", 2, "i"}, Int32: {"32i", 4, "i"},
}

var channelPrefixes = [...]string{1: "r", 2: "rg", 3: "rgb", 4: "rgba"}

// Format is the layout of a pixel: 1, 2 or 4 channels of one type. A buffer may also have 3 channels.
// The zero value means "not chosen".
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

// Bytes returns the size of one pixel.
func (f Format) Bytes() int { return f.Channels * typeInfo[f.Type].bytes }

// Texel returns the suffix of OpenCL's read_image and write_image functions for the format: f, ui or i.
func (f Format) Texel() string { return typeInfo[f.Type].texel }

// Integer reports whether kernels see whole numbers rather than floats.
func (f Format) Integer() bool { return f.Texel() != "f" }

// Floating reports whether the channels are halves or floats. In a file, that implies linear light.
func (f Format) Floating() bool { return f.Type == Half || f.Type == Float }

// White returns the stored value of white: 65535 for UNorm16, 1 for halves and floats, and 255 for all other types.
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

// Highest returns the largest integer that the bits of one channel can hold.
func (f Format) Highest() int {
	bits := 8 * typeInfo[f.Type].bytes
	if f.Texel() == "i" {
		bits--
	}
	return 1<<bits - 1
}

func (f Format) String() string { return channelPrefixes[f.Channels] + typeInfo[f.Type].suffix }

// nameNormalizer removes the differences between the accepted ways to write a format's name.
var nameNormalizer = strings.NewReplacer("_", "", "-", "", "unorm", "", "snorm", "s")

// ParseFormat reads the name of an image format, such as rgba16f, in any letter case.
func ParseFormat(name string) (Format, error) {
	plain := nameNormalizer.Replace(strings.ToLower(strings.TrimSpace(name)))
	for _, channels := range []int{1, 2, 4} {
		for t := range typeInfo {
			if f := (Format{channels, Type(t)}); plain == nameNormalizer.Replace(f.String()) {
				return f, nil
			}
		}
	}
	return Format{}, fmt.Errorf("%q is not a format; write r, rg or rgba followed by 8, 16, 8_snorm, 16_snorm, 16f, 32f, "+
		"8ui, 16ui, 32ui, 8i, 16i or 32i, as in rgba16f", name)
}
