package imagefile

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// This file converts single samples between types. A sample is passed around as its bits, in the low end of a uint64.

var sampleTypes = [...]struct {
	largest float64 // the value that stands for 1
	signed  bool
	words   string // the type's name in messages
}{
	pixel.SamplesUint8:  {math.MaxUint8, false, "8-bit integers"},
	pixel.SamplesUint16: {math.MaxUint16, false, "16-bit integers"},
	pixel.SamplesUint32: {math.MaxUint32, false, "32-bit integers"},
	pixel.SamplesUint64: {math.MaxUint64, false, "64-bit integers"},
	pixel.SamplesInt8:   {math.MaxInt8, true, "signed 8-bit integers"},
	pixel.SamplesInt16:  {math.MaxInt16, true, "signed 16-bit integers"},
	pixel.SamplesInt32:  {math.MaxInt32, true, "signed 32-bit integers"},
	pixel.SamplesInt64:  {math.MaxInt64, true, "signed 64-bit integers"},
	pixel.SamplesHalf:   {1, true, "halves"},
	pixel.SamplesFloat:  {1, true, "floats"},
	pixel.SamplesDouble: {1, true, "doubles"},
}

// sampleTypeOf returns the type of the samples in a picture format.
func sampleTypeOf(format pixel.Format) pixel.SampleType {
	return (&pixel.Image{Format: format}).Samples()
}

// isWide reports whether a sample type is one that no picture format has: doubles, signed integers, and integers of more
// than 16 bits. A picture holds such samples as floats, which may round them.
func isWide(s pixel.SampleType) bool { return sampleTypeOf(s.Format()) != s }

// convertsLosslessly reports whether all values of one type stay distinct when they are converted to the other type.
func convertsLosslessly(from, to pixel.SampleType) bool {
	a := sampleTypes[from]
	b := sampleTypes[to]
	switch {
	case from == to:
		return true
	case from.Floating() && !to.Floating(), a.signed && !b.signed:
		return false
	}
	return from.Bytes() < to.Bytes()
}

// signExtend returns the value of a signed integer sample.
func signExtend(bits uint64, s pixel.SampleType) int64 {
	unused := 64 - 8*s.Bytes()
	return int64(bits<<unused) >> unused
}

// sampleValue returns the value of a sample. An integer is given as a fraction of its type's largest value.
func sampleValue(bits uint64, s pixel.SampleType) float64 {
	switch {
	case s == pixel.SamplesDouble:
		return math.Float64frombits(bits)
	case s.Floating():
		return float64(sampleFloat(bits, s))
	case sampleTypes[s].signed:
		return float64(signExtend(bits, s)) / sampleTypes[s].largest
	}
	return float64(bits) / sampleTypes[s].largest
}

// sampleFloat is sampleValue rounded to a float, as a picture holds it. It preserves the bits of a half's or a float's NaN.
func sampleFloat(bits uint64, s pixel.SampleType) float32 {
	switch s {
	case pixel.SamplesHalf:
		return halfTable()[uint16(bits)]
	case pixel.SamplesFloat:
		return math.Float32frombits(uint32(bits))
	}
	return float32(sampleValue(bits, s))
}

// sampleBits is the inverse of sampleValue. It also reports whether an integer type had to clip the value, or met a NaN.
func sampleBits(value float64, s pixel.SampleType) (bits uint64, clipped bool) {
	switch s {
	case pixel.SamplesHalf:
		return uint64(toHalf(float32(value))), false
	case pixel.SamplesFloat:
		return uint64(math.Float32bits(float32(value))), false
	case pixel.SamplesDouble:
		return math.Float64bits(value), false
	}

	kind := sampleTypes[s]
	mask := uint64(math.MaxUint64) >> (64 - 8*s.Bytes())
	scaled := math.Round(value * kind.largest)
	switch {
	case math.IsNaN(scaled):
		return 0, true
	case scaled >= kind.largest && kind.signed:
		return mask >> 1, scaled > kind.largest
	case scaled >= kind.largest:
		return mask, scaled > kind.largest
	case !kind.signed:
		return uint64(max(scaled, 0)), scaled < 0
	case scaled < -kind.largest-1:
		return mask>>1 + 1, true
	}
	return uint64(int64(scaled)) & mask, false
}

// convertSample converts the bits of a sample from one type to another.
func convertSample(bits uint64, from, to pixel.SampleType) uint64 {
	switch {
	case from == to:
		return bits
	case to == pixel.SamplesFloat:
		return uint64(math.Float32bits(sampleFloat(bits, from)))
	}
	bits, _ = sampleBits(sampleValue(bits, from), to)
	return bits
}
