package imagefile

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// A sample is passed around as its bits, in the low end of a uint64.

var sampleTypes = [...]struct {
	largest float64 // the integer that stands for 1
	signed  bool
	words   string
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

// samplesOf is the type of a picture format's channels.
func samplesOf(format pixel.Format) pixel.SampleType { return (&pixel.Image{Format: format}).Samples() }

// isWide reports whether no picture format has channels of the type.
func isWide(s pixel.SampleType) bool { return samplesOf(s.Format()) != s }

// keepsApart reports whether all values of one type stay different from each other in another.
func keepsApart(from, to pixel.SampleType) bool {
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

// signedOf extends the sign of an integer sample.
func signedOf(bits uint64, s pixel.SampleType) int64 {
	unused := 64 - 8*s.Bytes()
	return int64(bits<<unused) >> unused
}

// valueOf gives an integer as a fraction of its type's largest value.
func valueOf(bits uint64, s pixel.SampleType) float64 {
	switch {
	case s == pixel.SamplesDouble:
		return math.Float64frombits(bits)
	case s.Floating():
		return float64(floatOf(bits, s))
	case sampleTypes[s].signed:
		return float64(signedOf(bits, s)) / sampleTypes[s].largest
	}
	return float64(bits) / sampleTypes[s].largest
}

// floatOf is valueOf as a picture holds it. It keeps the bits of a half's or a float's NaN.
func floatOf(bits uint64, s pixel.SampleType) float32 {
	switch s {
	case pixel.SamplesHalf:
		return halves()[uint16(bits)]
	case pixel.SamplesFloat:
		return math.Float32frombits(uint32(bits))
	}
	return float32(valueOf(bits, s))
}

// bitsOf undoes valueOf. It reports whether an integer type had to clip the value, or had no value for a NaN.
func bitsOf(value float64, s pixel.SampleType) (bits uint64, clipped bool) {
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

// convertSample takes a sample to another type.
func convertSample(bits uint64, from, to pixel.SampleType) uint64 {
	switch {
	case from == to:
		return bits
	case to == pixel.SamplesFloat:
		return uint64(math.Float32bits(floatOf(bits, from)))
	}
	bits, _ = bitsOf(valueOf(bits, from), to)
	return bits
}
