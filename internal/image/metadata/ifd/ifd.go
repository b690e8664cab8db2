// Package ifd reads and writes image file directories (IFDs), which TIFF files and EXIF blocks are made of. A Directory is a
// list of Fields. A Reader parses directories from a file, and a Layout encodes them.
package ifd

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
)

// Type is the type of a field's values.
type Type uint16

// Some of the field types, as the TIFF and BigTIFF specifications number them.
const (
	Byte           Type = 1
	ASCII          Type = 2
	Short          Type = 3
	Long           Type = 4
	Rational       Type = 5
	Undefined      Type = 7
	signedRational Type = 10
	pointer        Type = 13
	Long8          Type = 16
	pointer8       Type = 18
)

var typeSizes = [...]int{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}

// size returns the bytes of one value, or zero for an unknown type.
func (t Type) size() int {
	if int(t) >= len(typeSizes) {
		return 0
	}
	return typeSizes[t]
}

// The tags that point to further directories, and the tag of the maker note, whose value must not move within the file.
const (
	TagEXIF      = 34665
	TagGPS       = 34853
	TagInterop   = 40965
	TagMakerNote = 37500
)

// Field is one entry of a directory.
type Field struct {
	Tag  uint16
	Type Type
	Data []byte    // little-endian, whatever the file's order
	Sub  Directory // the directory that the field points to, in place of Data
	// Pin, unless it is zero, is the offset in the file at which Data must stay. Many maker notes need this, because they
	// hold offsets from the start of the file.
	Pin int
}

// Shorts makes a field of 16-bit numbers.
func Shorts(tag uint16, values ...int) Field { return integerField(tag, Short, values) }

// Longs makes a field of 32-bit numbers.
func Longs(tag uint16, values ...int) Field { return integerField(tag, Long, values) }

// Longs8 makes a field of 64-bit numbers, which only BigTIFF has.
func Longs8(tag uint16, values ...int) Field { return integerField(tag, Long8, values) }

func integerField(tag uint16, kind Type, values []int) Field {
	f := Field{Tag: tag, Type: kind}
	for _, v := range values {
		end := len(f.Data) + kind.size()
		f.Data = binary.LittleEndian.AppendUint64(f.Data, uint64(v))[:end]
	}
	return f
}

// Text makes an ASCII field.
func Text(tag uint16, text string) Field {
	return Field{Tag: tag, Type: ASCII, Data: []byte(text + "\x00")}
}

// Fraction makes a field of one positive rational number, with as many decimal places as it needs, as far as they fit.
func Fraction(tag uint16, v float64) Field {
	denominator := 1.0
	for denominator < 1e9 && 10*v*denominator < math.MaxUint32 && math.Abs(math.Round(v*denominator)/denominator-v) > v*1e-9 {
		denominator *= 10
	}
	f := Longs(tag, int(min(math.Round(v*denominator), math.MaxUint32)), int(denominator))
	f.Type = Rational
	return f
}

// Count returns the number of values in the field.
func (f Field) Count() int { return len(f.Data) / max(f.Type.size(), 1) }

// Number returns the value at an index of an unsigned integer or rational field, or zero if there is no such value.
func (f Field) Number(index int) float64 {
	if index >= f.Count() {
		return 0
	}
	var word [8]byte
	copy(word[:f.Type.size()], f.Data[index*f.Type.size():])
	value := binary.LittleEndian.Uint64(word[:])
	switch {
	case f.Type == Rational && value>>32 != 0:
		return float64(uint32(value)) / float64(value>>32)
	case slices.Contains([]Type{Byte, Short, Long, Long8, pointer, pointer8}, f.Type):
		return float64(value)
	}
	return 0
}

// String returns the field's characters up to the first zero.
func (f Field) String() string {
	text, _, _ := bytes.Cut(f.Data, []byte{0})
	return string(text)
}

// swapped returns the field's data in the other byte order.
func (f Field) swapped() []byte {
	word := f.Type.size()
	if f.Type == Rational || f.Type == signedRational {
		word = 4
	}
	if word <= 1 {
		return f.Data
	}
	data := bytes.Clone(f.Data)
	for value := range slices.Chunk(data, word) {
		slices.Reverse(value)
	}
	return data
}

// Directory is a set of fields. Its methods never modify the receiver.
type Directory []Field

// Has reports whether a field has the tag.
func (d Directory) Has(tag uint16) bool { return d.Get(tag).Type != 0 }

// Get returns the field with the tag, or the zero Field.
func (d Directory) Get(tag uint16) Field {
	for _, f := range d {
		if f.Tag == tag {
			return f
		}
	}
	return Field{}
}

// Without returns the directory without the fields that have the given tags.
func (d Directory) Without(tags ...uint16) Directory {
	return slices.DeleteFunc(slices.Clone(d), func(f Field) bool { return slices.Contains(tags, f.Tag) })
}

// With returns the directory with fields added or replaced.
func (d Directory) With(fields ...Field) Directory {
	for _, f := range fields {
		d = append(d.Without(f.Tag), f)
	}
	return d
}

// WithSub returns the directory with a subdirectory added or replaced under a tag. An empty sub removes the tag.
func (d Directory) WithSub(tag uint16, sub Directory) Directory {
	if len(sub) == 0 {
		return d.Without(tag)
	}
	return d.With(Field{Tag: tag, Type: Long, Sub: sub})
}

// Unpinned returns the directory with every Pin cleared, so that all values are free to move.
func (d Directory) Unpinned() Directory {
	d = slices.Clone(d)
	for i, f := range d {
		d[i].Pin = 0
		d[i].Sub = f.Sub.Unpinned()
	}
	return d
}

// Bytes returns roughly how much memory the directory takes.
func (d Directory) Bytes() (total int) {
	const field = 64
	for _, f := range d {
		total += field + len(f.Data) + f.Sub.Bytes()
	}
	return total
}
