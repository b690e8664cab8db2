package imagefile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
)

// The sizes of the bodies of the animation control (acTL) and frame control (fcTL) chunks.
const (
	apngControlBytes = 8
	apngFrameBytes   = 26
)

// probePNG counts a PNG's frames. For a still it stops at the pixels, since an animation declares itself before them.
// A default picture with no fcTL chunk before it does not count as a frame.
func probePNG(file *io.SectionReader) (FrameInfo, error) {
	var info FrameInfo
	declared := 0
	err := walkPNG(file, func(kind string, at, length int) bool {
		var body [apngFrameBytes]byte
		if kind == "acTL" && length == apngControlBytes || kind == "fcTL" && length == apngFrameBytes {
			_, _ = file.ReadAt(body[:length], int64(at)) // The chunk lies within the file.
		}
		switch kind {
		case "acTL":
			declared = bigEndianWord(body[:], 0)
			info.Plays = bigEndianWord(body[:], 1)
		case "fcTL":
			const usualDenominator = 100
			numerator := binary.BigEndian.Uint16(body[20:])
			denominator := cmp.Or(binary.BigEndian.Uint16(body[22:]), usualDenominator)
			info.Durations = append(info.Durations, time.Duration(numerator)*time.Second/time.Duration(denominator))
		}
		return kind != "IDAT" || declared > 0
	})
	if err != nil || declared == 0 {
		return FrameInfo{Frames: 1}, err
	}

	info.Frames = declared
	if len(info.Durations) != declared {
		return FrameInfo{}, fmt.Errorf("its acTL chunk says %d frames, and it has %d", declared, len(info.Durations))
	}
	return info, nil
}

// apngSubframes returns the frames of an animated PNG. Each frame is decoded by wrapping its data in a PNG file of its
// own, since image/png reads only stills.
func apngSubframes(header pngHeader, chunks pngChunks) (subframes []subframe, err error) {
	shared := chunks.only("PLTE", "tRNS")
	var pixels []pngChunks
	for _, chunk := range chunks {
		last := len(pixels) - 1
		switch {
		case chunk.kind == "fcTL":
			p, err := readFrameControl(chunk.body, header.size())
			if err != nil {
				return nil, fmt.Errorf("in frame %d: %w", len(subframes), err)
			}
			subframes = append(subframes, p)
			pixels = append(pixels, nil)
		case chunk.kind == "IDAT" && last >= 0:
			pixels[last] = append(pixels[last], chunk)
		case chunk.kind == "fdAT" && last >= 0 && len(chunk.body) >= 4:
			pixels[last] = append(pixels[last], pngChunk{"IDAT", chunk.body[4:]}) // The first four bytes are a sequence number.
		}
	}

	for i := range subframes {
		area := subframes[i].area
		start := pngChunks{{"IHDR", append(bigEndianWords(area.Dx(), area.Dy()), header[8:]...)}}
		subframes[i].decode = func() (*pixel.Image, error) {
			file := bytes.NewBufferString(pngMagic)
			_ = writePNGChunks(file, slices.Concat(start, shared, pixels[i], pngChunks{{kind: "IEND"}})...) // A Buffer never fails.
			return decodePNGPixels(file.Bytes())
		}
	}
	return subframes, nil
}

// readFrameControl parses the body of an fcTL chunk.
func readFrameControl(body []byte, canvas pixel.Size) (subframe, error) {
	if len(body) != apngFrameBytes {
		return subframe{}, fmt.Errorf("its fcTL chunk has %d bytes, not %d", len(body), apngFrameBytes)
	}
	p := subframe{dispose: disposal(body[24]), blend: blending(body[25])}
	p.area = image.Rect(0, 0, bigEndianWord(body, 1), bigEndianWord(body, 2)).Add(image.Pt(bigEndianWord(body, 3), bigEndianWord(body, 4)))
	if p.dispose > disposeRestore || p.blend > blendOver {
		return p, fmt.Errorf("disposal %d with blending %d is not valid", p.dispose, p.blend)
	}
	return p, checkSubframe(p.area, canvas)
}
