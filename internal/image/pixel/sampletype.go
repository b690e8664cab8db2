package pixel

import (
	"fmt"
	"strings"
)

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

// String returns the type's name as --depth takes it.
func (s SampleType) String() string { return samplesNames[s] }

// ParseSampleType parses the name of a sample type, in any letter case.
func ParseSampleType(name string) (SampleType, error) {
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

// Bytes returns the size of one sample.
func (s SampleType) Bytes() int { return sampleSizes[s] }

// Largest returns the largest value of an integer type, limited to the 32 bits that an image's channel has.
// It returns 0 for a floating-point type.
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

// Format returns the narrowest format in which a picture with such samples is held in memory.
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

// Samples returns the type in which the picture's file stored a channel, or in which an encoder should store it.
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
