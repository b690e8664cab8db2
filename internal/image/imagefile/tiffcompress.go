package imagefile

import (
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// predictor is what is done to a TIFF's rows before they are compressed.
type predictor int

// The values are TIFF's.
const (
	predictNothing predictor = iota + 1
	predictIntegers
	predictFloats
)

// predictorFor leaves samples of 64 bits alone, since many readers lack a predictor for them.
// It does the same with floats that may be measurements, since tifffile needs a further package for that predictor.
func predictorFor(o *encodeJob) predictor {
	switch {
	case o.samples.Bytes() == 8, o.samples.Floating() && (o.picture.SourceInfo.Data || o.grey || o.layered):
		return predictNothing
	case o.samples.Floating():
		return predictFloats
	}
	return predictIntegers
}

// compressTIFF returns the strips of channels that have one type and one window at (0, 0).
func compressTIFF(channels []Channel, p predictor, division strips) [][]byte {
	stride := channels[0].Window.Dx() * len(channels) * channels[0].Samples.Bytes()
	compressed := make([][]byte, division.count())
	division.each(func(strip, top, bottom int) {
		compressed[strip] = zlibStream((bottom-top)*stride, func(raw []byte) {
			for y := top; y < bottom; y++ {
				p.predict(raw[(y-top)*stride:][:stride], channels, y)
			}
		})
	})
	return compressed
}

func (p predictor) predict(out []byte, channels []Channel, y int) {
	samples := channels[0].Samples
	switch {
	case p == predictNothing:
		interleaveRow(out, channels, y)
	case samples == pixel.SamplesHalf:
		differenceFloats[uint16](out, channels, y)
	case samples == pixel.SamplesFloat:
		differenceFloats[uint32](out, channels, y)
	case samples.Bytes() == 1:
		differenceIntegers(out, channels, y)
	case samples.Bytes() == 2:
		differenceIntegers(view[uint16](out), channels, y)
	default:
		differenceIntegers(view[uint32](out), channels, y)
	}
}

// differenceIntegers takes from each sample the one a pixel before it.
func differenceIntegers[T sample](out []T, channels []Channel, y int) {
	count := len(channels)
	for i, c := range channels {
		row := view[T](c.data)[y*c.stride:]
		from := 0
		step := c.step
		var before T
		for to := i; to < len(out); to += count {
			now := row[from]
			out[to] = now - before
			before = now
			from += step
		}
	}
}

// differenceFloats groups a row's bytes by significance, highest first, and takes from each the one a pixel before it.
func differenceFloats[T uint16 | uint32](out []byte, channels []Channel, y int) {
	bytes := int(unsafe.Sizeof(T(0)))
	count := len(channels)
	groupBytes := len(out) / bytes
	for i, c := range channels {
		row := view[T](c.data)[y*c.stride:]
		step := c.step
		var before byte
		for group := range bytes {
			part := out[group*groupBytes:][:groupBytes]
			from := 0
			shift := uint(8*(bytes-1-group)) & 31
			for to := i; to < len(part); to += count {
				now := byte(uint32(row[from]) >> shift)
				part[to] = now - before
				before = now
				from += step
			}
		}
	}
}
