package imagefile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
)

var errRunTooLong = errors.New("a run does not fit its row")

// decodeHDR decodes a Radiance file, whose pixels are RGBE: three 8-bit mantissas and a shared exponent.
func decodeHDR(r Reader, data []byte) (*pixel.Image, error) {
	header, body, err := readHDRHeader(data)
	if err != nil {
		return nil, err
	}
	size := header.size
	orientation := header.orientation
	rgbe := make([][4]byte, size.W)

	// The old run-length encoding can store a row in a few bytes. So only a trial decoding can tell whether a suspiciously
	// small file is a flat picture or has a false header.
	if len(body) < size.Pixels()/8 {
		rest := body
		for y := range size.H {
			rest, err = readHDRRow(rgbe, rest)
			if err != nil {
				return nil, fmt.Errorf("at row %d: %w", y, err)
			}
		}
	}
	cost := decodeCost{size: size, memoryBytes: orientationCopies(orientation) * size.Pixels() * pixel.RGBA32F.Bytes()}
	if err := cost.check(); err != nil {
		return nil, err
	}

	var scales [256]float32
	for e := 1; e < len(scales); e++ {
		scales[e] = float32(math.Ldexp(1, e-136))
	}
	m := r.forStored(orientation).alloc(size, pixel.RGBA32F)
	for y := range size.H {
		body, err = readHDRRow(rgbe, body)
		if err != nil {
			return nil, fmt.Errorf("at row %d: %w", y, err)
		}
		// Radiance itself adds half a step to each mantissa. Other programs do not, which keeps 0 and 1 exact, and nor does this.
		row := viewAs[float32](m.Row(y))
		for x, p := range rgbe {
			scale := scales[p[3]]
			*(*[4]float32)(row[4*x:]) = [4]float32{float32(p[0]) * scale, float32(p[1]) * scale, float32(p[2]) * scale, 1}
		}
	}
	return header.finishPicture(r, r.upright(m, orientation)), nil
}

// hdrAllowsRLE reports whether rows of this width may be run-length encoded one channel at a time.
func hdrAllowsRLE(width int) bool { return width >= 8 && width < 1<<15 }

// readHDRRow decodes one row into rgbe, and returns the data that follows the row.
func readHDRRow(rgbe [][4]byte, data []byte) (rest []byte, err error) {
	if !hdrAllowsRLE(len(rgbe)) || len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return readOldHDRRow(rgbe, data)
	}
	if width := int(data[2])<<8 | int(data[3]); width != len(rgbe) {
		return nil, fmt.Errorf("the row has %d pixels, not %d", width, len(rgbe))
	}
	data = data[4:]

	for c := range 4 {
		for row := rgbe; len(row) > 0; {
			if len(data) == 0 {
				return nil, errTruncated
			}

			// A count above 128 starts a run of one byte. Any other count is followed by that many literal bytes.
			count := int(data[0])
			stored := int(data[0])
			step := 1
			if count > 128 {
				count -= 128
				stored = 1
				step = 0
			}
			if count > len(row) {
				return nil, errRunTooLong
			}
			if len(data) <= stored {
				return nil, errTruncated
			}
			for i := range count {
				row[i][c] = data[1+i*step]
			}
			row = row[count:]
			data = data[1+stored:]
		}
	}
	return data, nil
}

// readOldHDRRow decodes a row in the old encoding, which stores whole pixels. The pixel (1, 1, 1, n) repeats the previous
// pixel n times, and several such pixels in a row are the base-256 digits of one count.
func readOldHDRRow(rgbe [][4]byte, data []byte) (rest []byte, err error) {
	shift := 0
	for x := 0; x < len(rgbe); data = data[4:] {
		if len(data) < 4 {
			return nil, errTruncated
		}
		if data[0] != 1 || data[1] != 1 || data[2] != 1 {
			rgbe[x] = [4]byte(data)
			x++
			shift = 0
			continue
		}
		end := x + int(data[3])<<shift
		if x == 0 || shift > 8 || end > len(rgbe) {
			return nil, errRunTooLong
		}
		for ; x < end; x++ {
			rgbe[x] = rgbe[x-1]
		}
		shift += 8
	}
	return data, nil
}

// encodeHDR writes a Radiance file, which has no alpha.
func encodeHDR(w io.Writer, job *encodeJob) error {
	m := job.picture
	width := m.Size.W
	strips := make([][]byte, pictureStrips(m).count())
	var clips atomic.Bool
	parallelStrips(m, func(strip, top, bottom int) {
		out := make([]byte, 0, (bottom-top)*(4*width+width/32+8))
		planes := make([]byte, 4*width)
		for y := top; y < bottom; y++ {
			row := viewAs[float32](m.Row(y))
			if !clips.Load() && !fitsRGBE(row) {
				clips.Store(true)
			}
			if !hdrAllowsRLE(width) {
				for x := range width {
					r, g, b, e := toRGBE(row[4*x:])
					out = append(out, r, g, b, e)
				}
				continue
			}
			for x := range width {
				planes[x], planes[width+x], planes[2*width+x], planes[3*width+x] = toRGBE(row[4*x:])
			}
			out = append(out, 2, 2, byte(width>>8), byte(width))
			for c := range 4 {
				out = appendRuns(out, planes[c*width:][:width])
			}
		}
		strips[strip] = out
	})

	if clips.Load() {
		job.note("Radiance HDR holds no values that are negative, infinite or NaN, so those are clipped; an .exr or .tif output keeps them")
	}
	return writeAll(w, append([][]byte{writeHDRHeader(job)}, strips...)...)
}

// fitsRGBE reports whether RGBE can hold the pixels. It allows a negative value so small that rounding would lose it anyway.
func fitsRGBE(rgba []float32) bool {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		brightest := max(rgba[0], rgba[1], rgba[2])
		if fits := brightest <= math.MaxFloat32 && min(rgba[0], rgba[1], rgba[2]) >= -brightest/512; !fits {
			return false
		}
	}
	return true
}

// toRGBE encodes a pixel, rounding to the nearest. A negative value or a NaN becomes 0, and a value that is too large
// becomes the largest that RGBE holds.
func toRGBE(rgb []float32) (r, g, b, e byte) {
	// Positive floats sort in the order of their bits. The bits of negative floats and NaNs are above those of infinity.
	clamp := func(v float32) uint32 {
		if bits := math.Float32bits(v); bits <= 0x7f800000 {
			return min(bits, math.Float32bits(255*0x1p119))
		}
		return 0
	}
	red := clamp(rgb[0])
	green := clamp(rgb[1])
	blue := clamp(rgb[2])

	// The shared exponent is that of the brightest channel, after rounding it to 8 bits.
	exponent := (max(red, green, blue) + 1<<15) >> 23
	if exponent < 7 {
		return 0, 0, 0, 0
	}
	scale := math.Float32frombits((127 + 134 - exponent) << 23)
	round := func(bits uint32) byte { return byte(min(int32(math.Float32frombits(bits)*scale+0.5), 255)) }
	return round(red), round(green), round(blue), byte(exponent + 2)
}

// appendRuns appends one channel of a row in run-length encoding. A run starts where four bytes are equal.
func appendRuns(out, plane []byte) []byte {
	runAt := func(i int) bool {
		return i+3 < len(plane) && (plane[i]^plane[i+1])|(plane[i]^plane[i+2])|(plane[i]^plane[i+3]) == 0
	}
	for len(plane) > 0 {
		n := 1
		if runAt(0) {
			for n < min(len(plane), 127) && plane[n] == plane[0] {
				n++
			}
			out = append(out, byte(128+n), plane[0])
		} else {
			for n < min(len(plane), 128) && !runAt(n) {
				n++
			}
			out = append(append(out, byte(n)), plane[:n]...)
		}
		plane = plane[n:]
	}
	return out
}
