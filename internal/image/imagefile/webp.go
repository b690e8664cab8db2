package imagefile

// #cgo pkg-config: libwebp
// #include <webp/decode.h>
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// libwebp decodes and encodes each frame. The container is read and written here, since libwebp's own readers and writers
// need the whole file in memory.

const (
	webpStart       = 12 // the bytes before the first chunk
	webpChunkHeader = 8
	webpCanvasBytes = 10 // the body of VP8X
	webpLoopBytes   = 6  // the body of ANIM
	webpFrameHeader = 16 // the start of ANMF's body

	webpDisposes, webpReplaces = 1, 2 // in the last byte of that start
)

func sniffWebP(head []byte) bool {
	return len(head) >= webpStart && string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP"
}

// littleNumber reads a little-endian number that fills the bytes.
func littleNumber(data []byte) int {
	var word [4]byte
	copy(word[:], data)
	return int(binary.LittleEndian.Uint32(word[:]))
}

// walkRIFF calls visit with the kind of each chunk between two offsets, and with the place of its body.
func walkRIFF(file *io.SectionReader, at, end int, visit func(kind string, at, length int)) error {
	var head [webpChunkHeader]byte
	for at+len(head) <= end {
		_, err := file.ReadAt(head[:], int64(at))
		length := littleNumber(head[4:])
		if err != nil || length > end-at-len(head) {
			return fmt.Errorf("%w in the chunk at byte %d", errCut, at)
		}
		visit(string(head[:4]), at+len(head), length)
		at += len(head) + length + length%2
	}
	return nil
}

func walkWebP(file *io.SectionReader, visit func(kind string, at, length int)) error {
	var length [4]byte
	_, _ = file.ReadAt(length[:], 4) // It has been sniffed.
	end := webpChunkHeader + littleNumber(length[:])
	if end > int(file.Size()) {
		return fmt.Errorf("%w at byte %d of %d", errCut, file.Size(), end)
	}
	return walkRIFF(file, webpStart, end, visit)
}

func probeWebP(file *io.SectionReader) (info FrameInfo, err error) {
	err = walkWebP(file, func(kind string, at, length int) {
		if kind != "ANIM" && kind != "ANMF" {
			return
		}
		var body [webpFrameHeader]byte
		_, _ = file.ReadAt(body[:min(length, len(body))], int64(at)) // The chunk lies within the file.
		if kind == "ANIM" {
			info.Plays = littleNumber(body[4:webpLoopBytes])
		} else {
			info.Durations = append(info.Durations, time.Duration(littleNumber(body[12:15]))*time.Millisecond)
		}
	})
	info.Frames = max(len(info.Durations), 1)
	return info, err
}

// webpFile is the chunks of a file.
type webpFile struct {
	canvas, profile []byte
	frames          [][]byte // the bodies of ANMF
	metadata        metadata.Set
	lossy           bool
}

func readWebPChunks(data []byte) (f webpFile, err error) {
	err = walkWebP(inMemory(data), func(kind string, at, length int) {
		body := data[at : at+length]
		switch kind {
		case "VP8X":
			f.canvas = body
		case "ICCP":
			f.profile = body
		case "EXIF":
			f.metadata.AddEXIF(body)
		case "XMP ":
			f.metadata.AddXMP(body)
		case "VP8 ":
			f.lossy = true
		case "ANMF":
			f.frames = append(f.frames, body)
			// A fault in a frame is found when it is decoded.
			_ = walkRIFF(inMemory(body), webpFrameHeader, length, func(kind string, _, _ int) { f.lossy = f.lossy || kind == "VP8 " })
		}
	})
	return f, err
}

// size takes the canvas's size from the container, if that has one.
func (f *webpFile) size(data []byte) (pixel.Size, error) {
	if len(f.canvas) >= webpCanvasBytes {
		size := pixel.Size{W: 1 + littleNumber(f.canvas[4:7]), H: 1 + littleNumber(f.canvas[7:10])}
		return size, size.Check()
	}
	return webpSize(data)
}

func webpSize(data []byte) (pixel.Size, error) {
	var width, height C.int
	if len(data) == 0 || C.WebPGetInfo((*C.uint8_t)(&data[0]), C.size_t(len(data)), &width, &height) == 0 {
		return pixel.Size{}, errors.New("in the header: it is damaged, or has no picture")
	}
	return pixel.Size{W: int(width), H: int(height)}, nil
}

func openWebP(r Reader, data []byte) (FrameInfo, frameDecoder, error) {
	f, err := readWebPChunks(data)
	if err != nil {
		return FrameInfo{}, nil, err
	}
	size, err := f.size(data)
	if err != nil {
		return FrameInfo{}, nil, err
	}

	orientation := f.metadata.Orientation
	c := claim{size: size, memory: 4 * (copies(orientation) + 1) * size.Pixels(), stored: len(data)}
	pixels := func(int) (*pixel.Image, error) { return decodeWebPPixels(r.before(orientation), data, size) }
	if len(f.frames) > 0 {
		subframes, err := f.subframes(size)
		if err != nil {
			return FrameInfo{}, nil, err
		}
		c.memory += 4 * compositorPictures * size.Pixels()
		pixels = newCompositor(size, pixel.RGBA8, subframes).frame
	} else if f.lossy {
		c.fewest = size.Pixels() / (16 * 16) / 8 // Each macroblock's modes take more than a bit.
	}
	if err := c.check(); err != nil {
		return FrameInfo{}, nil, err
	}

	info, err := probeWebP(inMemory(data))
	return info, func(frame int) (*pixel.Image, error) {
		m, err := pixels(frame)
		if err != nil {
			return nil, err
		}
		extrasOf(m).metadata = f.metadata
		extrasOf(m).lossy = f.lossy
		setProfileOrEXIF(m, f.profile)
		return r.upright(m, orientation), nil
	}, err
}

// subframes start from a transparent canvas, as in libwebp and in browsers, whatever background the file suggests.
func (f *webpFile) subframes(canvas pixel.Size) (subframes []subframe, err error) {
	for i, body := range f.frames {
		if len(body) < webpFrameHeader {
			return nil, fmt.Errorf("in frame %d: %w", i, errCut)
		}
		size := pixel.Size{W: 1 + littleNumber(body[6:9]), H: 1 + littleNumber(body[9:12])}
		p := subframe{area: bounds(size).Add(image.Pt(2*littleNumber(body[0:3]), 2*littleNumber(body[3:6])))}
		if err := checkSubframe(p.area, canvas); err != nil {
			return nil, fmt.Errorf("in frame %d: %w", i, err)
		}
		if body[15]&webpDisposes != 0 {
			p.dispose = disposeClear
		}
		if body[15]&webpReplaces == 0 {
			p.blend = blendOver
		}
		p.decode = func() (*pixel.Image, error) {
			return decodeWebPPixels(Reader{}, slices.Clip(body[webpFrameHeader:]), size)
		}
		subframes = append(subframes, p)
	}
	return subframes, nil
}

// decodeWebPPixels decodes a still, or the chunks of a frame.
func decodeWebPPixels(r Reader, data []byte, size pixel.Size) (*pixel.Image, error) {
	stored, err := webpSize(data)
	if err != nil {
		return nil, err
	}
	if stored != size {
		return nil, fmt.Errorf("the header says %v, but the pixels are %v", size, stored)
	}
	m := r.alloc(size, pixel.RGBA8)
	if C.WebPDecodeRGBAInto((*C.uint8_t)(&data[0]), C.size_t(len(data)), (*C.uint8_t)(&m.Pix[0]), C.size_t(len(m.Pix)), C.int(4*size.W)) == nil {
		return nil, errors.New("in the pixels: they are damaged or cut short")
	}
	return m, nil
}
