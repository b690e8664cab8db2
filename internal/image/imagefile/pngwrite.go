package imagefile

import (
	"io"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// pngLayout is the samples that a PNG stores for a pixel.
type pngLayout struct {
	format       pixel.Format
	grey, opaque bool
}

func pngLayoutOf(o *encodeJob) pngLayout { return pngLayout{o.picture.Format, o.grey, o.opaque} }

func (l pngLayout) header(size pixel.Size) pngChunk {
	var colorType byte
	if !l.grey {
		colorType |= pngColor
	}
	if !l.opaque {
		colorType |= pngAlpha
	}
	return pngChunk{"IHDR", append(bigWords(size.W, size.H), byte(2*l.format.Bytes()), colorType, 0, 0, 0)}
}

func encodePNG(w io.Writer, o *encodeJob) error {
	layout := pngLayoutOf(o)
	if err := startPNG(w, o, layout); err != nil {
		return err
	}
	return writePNGChunks(w, append(compressPNG(o.picture, layout), pngChunk{kind: "IEND"})...)
}

// startPNG writes all that comes before the pixels.
func startPNG(w io.Writer, o *encodeJob, layout pngLayout) error {
	colors, err := pngColorChunks(o, layout.grey)
	if err != nil {
		return err
	}
	if err := writeAll(w, []byte(pngMagic)); err != nil {
		return err
	}
	return writePNGChunks(w, slices.Concat([]pngChunk{layout.header(o.picture.Size)}, colors, pngMetadataChunks(&o.metadata))...)
}

// compressPNG returns IDAT chunks. It uses the Up filter on every row and fast deflate: ten times the speed of image/png for a tenth more bytes.
func compressPNG(m *pixel.Image, layout pngLayout) (chunks []pngChunk) {
	const filterUp = 2
	slots := slotsOf(layout.grey, layout.opaque)
	stride := 1 + m.Size.W*len(slots)*m.Format.Bytes()/4
	pieces := make([]deflated, pictureStrips(m).count())
	inStrips(m, func(strip, top, bottom int) {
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

func filterPNGRow(out []byte, m *pixel.Image, y int, slots []int) {
	row := m.Row(y)
	above := m.Row(max(y-1, 0))
	if y == 0 {
		above = make([]byte, len(row))
	}
	if m.Format == pixel.RGBA8 {
		differences(out, row, above, slots)
		return
	}
	// The filter works on bytes, with no borrow between those of a sample.
	samples := view[uint16](row)
	base := view[uint16](above)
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
