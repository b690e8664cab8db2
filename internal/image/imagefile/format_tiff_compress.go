package imagefile

import (
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// predictor is the filter that is applied to a TIFF's rows before they are compressed.
type predictor int

// The values are those of TIFF's Predictor tag.
const (
	predictNothing predictor = iota + 1
	predictIntegers
	predictFloats
)

// predictorFor chooses the predictor. 64-bit samples get none, since many readers lack a predictor for them. Nor do floats
// that may be measurements, since Python's tifffile needs a further package for the floating-point predictor.
func predictorFor(job *encodeJob) predictor {
	switch {
	case job.samples.Bytes() == 8, job.samples.Floating() && (job.picture.SourceInfo.Data || job.grey || job.layered):
		return predictNothing
	case job.samples.Floating():
		return predictFloats
	}
	return predictIntegers
}

// compressTIFF returns the compressed strips of channels that have the same type and the same window at (0, 0).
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

// predict interleaves row y of the channels into out, and applies the predictor.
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
		differenceIntegers(viewAs[uint16](out), channels, y)
	default:
		differenceIntegers(viewAs[uint32](out), channels, y)
	}
}

// differenceIntegers is the horizontal predictor: it subtracts from each sample the same channel's sample in the pixel before.
func differenceIntegers[T sample](out []T, channels []Channel, y int) {
	count := len(channels)
	for i, c := range channels {
		row := viewAs[T](c.data)[y*c.stride:]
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

// differenceFloats is the floating-point predictor. It groups a row's bytes by significance, highest first, and subtracts
// from each byte the corresponding byte of the pixel before.
func differenceFloats[T uint16 | uint32](out []byte, channels []Channel, y int) {
	bytes := int(unsafe.Sizeof(T(0)))
	count := len(channels)
	groupBytes := len(out) / bytes
	for i, c := range channels {
		row := viewAs[T](c.data)[y*c.stride:]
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
