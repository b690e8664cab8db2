package pixel

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/image/colorspace"
)

// SourceInfo is what a picture's file said beside its pixels. A result inherits it from the input that it takes after.
type SourceInfo struct {
	Space   colorspace.Space
	Samples SampleType // how the file stored a channel; zero if Format says so
	Whole   bool       // integer samples are in memory as their own numbers, and not as fractions
	Grey    bool       // the file had one colour channel
	Data    bool       // the values are not colours
	Aspect  float64    // a pixel's width over its height, or zero if the file does not say
	Extras  Extras     `json:"-"` // nil if the file held nothing more; it does not travel to another process
}

// Extras is the rest of a picture's file, for an encoder to carry over: metadata, other layers, and samples that floats cannot hold.
// Only package imagefile looks inside.
type Extras interface {
	// Bytes is the memory that the extras take.
	Bytes() int
}

// SampleType is the type in which a file stores a channel.
type SampleType uint8

// The types of samples. Kernels get an integer as a fraction of its type's largest value, unless SourceInfo.Whole is set.
const (
	SamplesUint8 SampleType = iota + 1
	SamplesUint16
	SamplesUint32
	SamplesUint64
	SamplesInt8
	SamplesInt16
	SamplesInt32
	SamplesInt64
	SamplesHalf
	SamplesFloat
	SamplesDouble
)

var samplesNames = [...]string{
	SamplesUint8: "8", SamplesUint16: "16", SamplesUint32: "32", SamplesUint64: "64",
	SamplesInt8: "8i", SamplesInt16: "16i", SamplesInt32: "32i", SamplesInt64: "64i",
	SamplesHalf: "16f", SamplesFloat: "32f", SamplesDouble: "64f",
}

// String is the type's name as --depth takes it.
func (s SampleType) String() string { return samplesNames[s] }

// ParseSamples reads the name of a type, in any letter case.
func ParseSamples(name string) (SampleType, error) {
	for s := SamplesUint8; s <= SamplesDouble; s++ {
		if strings.EqualFold(name, s.String()) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("%q is not one of: %s", name, strings.Join(samplesNames[SamplesUint8:], ", "))
}

var sampleSizes = [...]int{
	SamplesUint8: 1, SamplesUint16: 2, SamplesUint32: 4, SamplesUint64: 8,
	SamplesInt8: 1, SamplesInt16: 2, SamplesInt32: 4, SamplesInt64: 8,
	SamplesHalf: 2, SamplesFloat: 4, SamplesDouble: 8,
}

// Bytes is the size of one sample.
func (s SampleType) Bytes() int { return sampleSizes[s] }

// Largest is the largest value of an integer type, as far as an image's 32 bits hold it. It is 0 for floats.
func (s SampleType) Largest() int {
	if s.Floating() {
		return 0
	}
	bits := 8 * min(s.Bytes(), 4)
	if s.Signed() {
		bits--
	}
	return 1<<bits - 1
}

// Signed reports whether the samples are integers that can be negative.
func (s SampleType) Signed() bool { return s >= SamplesInt8 && s <= SamplesInt64 }

// Floating reports whether the samples are halves, floats or doubles.
func (s SampleType) Floating() bool { return s >= SamplesHalf }

// Format is the narrowest format that a picture with such samples has in memory.
func (s SampleType) Format() Format {
	switch s {
	case SamplesUint8:
		return RGBA8
	case SamplesUint16:
		return RGBA16
	case SamplesHalf:
		return RGBA16F
	}
	return RGBA32F
}

// Samples is the type in which the picture's file stored a channel, or in which an encoder is to store one.
func (m *Image) Samples() SampleType {
	if m.SourceInfo.Samples != 0 {
		return m.SourceInfo.Samples
	}
	switch m.Format {
	case RGBA8:
		return SamplesUint8
	case RGBA16:
		return SamplesUint16
	case RGBA16F:
		return SamplesHalf
	}
	return SamplesFloat
}
