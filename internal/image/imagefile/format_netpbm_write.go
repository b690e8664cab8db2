package imagefile

import (
	"fmt"
	"io"
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

func encodePGM(w io.Writer, job *encodeJob) error {
	if !isGrey(job.picture) {
		job.note("PGM holds only grey, so the colours become their luma; a .ppm output keeps them")
		job.picture = luma(job.picture)
	}
	return writeNetpbm(w, job, slotsOf(true, true), "P5\n%d %d\n%d\n")
}

func encodePPM(w io.Writer, job *encodeJob) error {
	return writeNetpbm(w, job, slotsOf(false, true), "P6\n%d %d\n%d\n")
}

func encodePNM(w io.Writer, job *encodeJob) error {
	if job.grey {
		return encodePGM(w, job)
	}
	return encodePPM(w, job)
}

func encodePAM(w io.Writer, job *encodeJob) error {
	slots := job.slots()
	kind := [...]string{1: "GRAYSCALE", 2: "GRAYSCALE_ALPHA", 3: "RGB", 4: "RGB_ALPHA"}[len(slots)]
	header := fmt.Sprintf("P7\nWIDTH %%d\nHEIGHT %%d\nDEPTH %d\nMAXVAL %%d\nTUPLTYPE %s\nENDHDR\n", len(slots), kind)
	return writeNetpbm(w, job, slots, header)
}

// luma returns a grey copy of a picture, with the colours weighted as in BT.709.
func luma(m *pixel.Image) *pixel.Image {
	out := pixel.NewImage(m.Size, m.Format)
	parallelRows(bounds(m.Size), func(y int) {
		for x := range m.Size.W {
			rgba := m.At(x, y)
			level := 0.2126*rgba[0] + 0.7152*rgba[1] + 0.0722*rgba[2]
			out.Set(x, y, [4]float32{level, level, level, 1})
		}
	})
	return out
}

// writeNetpbm writes the given slots of each pixel. header is a format string that takes the width, the height and the
// largest value.
func writeNetpbm(w io.Writer, job *encodeJob, slots []int, header string) error {
	m := job.picture
	maxValue := netpbmMaxValue(job)
	views := pictureChannels(m)
	var channels []Channel
	for _, slot := range slots {
		channels = append(channels, views[slot])
	}

	rowBytes := m.Size.W * len(slots) * m.Format.Bytes() / 4
	return writeRows(w, fmt.Appendf(nil, header, m.Size.W, m.Size.H, maxValue), m.Size.H, rowBytes, func(row []byte, y int) {
		interleaveRow(row, channels, y)
		if m.Format == pixel.RGBA8 {
			rescaleRow(row, maxValue)
			return
		}
		rescaleRow(viewAs[uint16](row), maxValue)
		swap16(row)
	})
}

func rescaleRow[T uint8 | uint16](row []T, maxValue int) {
	white := int(^T(0))
	for i := 0; i < len(row) && maxValue != white; i++ {
		row[i] = T(rescale(int(row[i]), white, maxValue))
	}
}

// netpbmMaxValue returns the largest value to declare in the header. That is the source's own largest value if every
// sample still lies on one of the source's levels, so that the original numbers come back. Otherwise it is 255 or 65535.
func netpbmMaxValue(job *encodeJob) int {
	m := job.picture
	own := job.source.maxValue
	white := job.picture.Format.White()
	if own == 0 || job.ExactDepth || (own > math.MaxUint8) != (white > math.MaxUint8) {
		return white
	}
	for i := range 4 * m.Size.Pixels() {
		level := int(loadSample(m.Pix, i, m.Format.Bytes()/4))
		if rescale(rescale(level, white, own), own, white) != level {
			return white
		}
	}
	return own
}
