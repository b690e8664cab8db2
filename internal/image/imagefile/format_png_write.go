package imagefile

import (
	"io"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// pngLayout says which samples a PNG stores for each pixel, and how deep they are.
type pngLayout struct {
	format       pixel.Format
	grey, opaque bool
}

func pngLayoutOf(job *encodeJob) pngLayout {
	return pngLayout{job.picture.Format, job.grey, job.opaque}
}

func (l pngLayout) header(size pixel.Size) pngChunk {
	var colorType byte
	if !l.grey {
		colorType |= pngColor
	}
	if !l.opaque {
		colorType |= pngAlpha
	}
	return pngChunk{"IHDR", append(bigEndianWords(size.W, size.H), byte(2*l.format.Bytes()), colorType, 0, 0, 0)}
}

func encodePNG(w io.Writer, job *encodeJob) error {
	layout := pngLayoutOf(job)
	if err := startPNG(w, job, layout); err != nil {
		return err
	}
	return writePNGChunks(w, append(compressPNG(job.picture, layout), pngChunk{kind: "IEND"})...)
}

// startPNG writes everything that comes before the pixels.
func startPNG(w io.Writer, job *encodeJob, layout pngLayout) error {
	colors, err := pngColorChunks(job, layout.grey)
	if err != nil {
		return err
	}
	if err := writeAll(w, []byte(pngMagic)); err != nil {
		return err
	}
	return writePNGChunks(w, slices.Concat([]pngChunk{layout.header(job.picture.Size)}, colors, pngMetadataChunks(&job.metadata))...)
}

// compressPNG returns a picture's IDAT chunks. It uses the Up filter on every row and the fastest deflate, which is ten
// times as fast as image/png and gives files a tenth larger.
func compressPNG(m *pixel.Image, layout pngLayout) (chunks []pngChunk) {
	const filterUp = 2
	slots := slotsOf(layout.grey, layout.opaque)
	stride := 1 + m.Size.W*len(slots)*m.Format.Bytes()/4
	pieces := make([]deflatePiece, pictureStrips(m).count())
	parallelStrips(m, func(strip, top, bottom int) {
		pieces[strip] = deflate((bottom-top)*stride, bottom == m.Size.H, func(raw []byte) {
			for y := top; y < bottom; y++ {
				line := raw[(y-top)*stride:][:stride]
				line[0] = filterUp
				filterPNGRow(line[1:], m, y, slots)
			}
		})
	})

	pieces[0].data = slices.Concat([]byte(zlibHeader), pieces[0].data)
	last := &pieces[len(pieces)-1]
	last.data = append(last.data, zlibTrailer(pieces...)...)
	for _, piece := range pieces {
		chunks = append(chunks, pngChunk{"IDAT", piece.data})
	}
	return chunks
}

// filterPNGRow applies the Up filter to the given slots of row y.
func filterPNGRow(out []byte, m *pixel.Image, y int, slots []int) {
	row := m.Row(y)
	above := m.Row(max(y-1, 0))
	if y == 0 {
		above = make([]byte, len(row))
	}
	if m.Format == pixel.RGBA8 {
		subtractRows(out, row, above, slots)
		return
	}

	// The filter works on bytes, so there is no borrow between the two bytes of a sample.
	samples := viewAs[uint16](row)
	base := viewAs[uint16](above)
	for i := 0; i < len(samples); i += 4 {
		for c, slot := range slots {
			now := samples[i+slot]
			before := base[i+slot]
			out[2*c] = byte(now>>8) - byte(before>>8)
			out[2*c+1] = byte(now) - byte(before)
		}
		out = out[2*len(slots):]
	}
}
