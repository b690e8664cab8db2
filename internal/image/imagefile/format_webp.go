package imagefile

// #cgo pkg-config: libwebp
// #include <webp/decode.h>
import "C"

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// libwebp decodes and encodes each frame, including the conversion between RGB and YUV. Only the container is read and
// written here, since libwebp's own container code needs the whole file in memory.

// The sizes of parts of the container, in bytes.
const (
	webpStart       = 12 // the bytes before the first chunk
	webpChunkHeader = 8
	webpCanvasBytes = 10 // the body of VP8X
	webpLoopBytes   = 6  // the body of ANIM
	webpFrameHeader = 16 // the start of ANMF's body
)

// The flags in the last byte of a frame's header.
const (
	webpDisposes = 1
	webpReplaces = 2
)

func sniffWebP(head []byte) bool {
	return len(head) >= webpStart && string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP"
}

// walkRIFF calls visit with the kind of each chunk between two offsets, and with the offset and length of the chunk's body.
func walkRIFF(file *io.SectionReader, at, end int, visit func(kind string, at, length int)) error {
	var head [webpChunkHeader]byte
	for at+len(head) <= end {
		_, err := file.ReadAt(head[:], int64(at))
		length := readLittleEndian(head[4:])
		if err != nil || length > end-at-len(head) {
			return fmt.Errorf("%w in the chunk at byte %d", errTruncated, at)
		}
		visit(string(head[:4]), at+len(head), length)
		at += len(head) + length + length%2
	}
	return nil
}

// walkWebP is walkRIFF for all the chunks of a file.
func walkWebP(file *io.SectionReader, visit func(kind string, at, length int)) error {
	var length [4]byte
	_, _ = file.ReadAt(length[:], 4) // The file has been sniffed, so these bytes exist.
	end := webpChunkHeader + readLittleEndian(length[:])
	if end > int(file.Size()) {
		return fmt.Errorf("%w at byte %d of %d", errTruncated, file.Size(), end)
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
			info.Plays = readLittleEndian(body[4:webpLoopBytes])
		} else {
			info.Durations = append(info.Durations, time.Duration(readLittleEndian(body[12:15]))*time.Millisecond)
		}
	})
	info.Frames = max(len(info.Durations), 1)
	return info, err
}

// webpFile holds the chunks of a file.
type webpFile struct {
	canvas, profile []byte   // the bodies of the VP8X and ICCP chunks
	frames          [][]byte // the bodies of the ANMF chunks
	metadata        metadata.Set
	lossy           bool
}

func readWebPChunks(data []byte) (f webpFile, err error) {
	err = walkWebP(sectionReader(data), func(kind string, at, length int) {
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
			// This only looks for lossy data. A fault in the frame is reported when the frame is decoded.
			_ = walkRIFF(sectionReader(body), webpFrameHeader, length, func(kind string, _, _ int) { f.lossy = f.lossy || kind == "VP8 " })
		}
	})
	return f, err
}

// size returns the size of the canvas: from the VP8X chunk if there is one, and otherwise from the pixels' own header.
func (f *webpFile) size(data []byte) (pixel.Size, error) {
	if len(f.canvas) >= webpCanvasBytes {
		size := pixel.Size{W: 1 + readLittleEndian(f.canvas[4:7]), H: 1 + readLittleEndian(f.canvas[7:10])}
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
	c := decodeCost{size: size, memoryBytes: 4 * (orientationCopies(orientation) + 1) * size.Pixels(), storedBytes: len(data)}
	pixels := func(int) (*pixel.Image, error) { return decodeWebPPixels(r.forStored(orientation), data, size) }
	if len(f.frames) > 0 {
		subframes, err := f.subframes(size)
		if err != nil {
			return FrameInfo{}, nil, err
		}
		c.memoryBytes += 4 * compositorPictures * size.Pixels()
		pixels = newCompositor(size, pixel.RGBA8, subframes).frame
	} else if f.lossy {
		c.minStoredBytes = size.Pixels() / (16 * 16) / 8 // Each macroblock's modes take more than a bit.
	}
	if err := c.check(); err != nil {
		return FrameInfo{}, nil, err
	}

	info, err := probeWebP(sectionReader(data))
	return info, func(frame int) (*pixel.Image, error) {
		m, err := pixels(frame)
		if err != nil {
			return nil, err
		}
		ensureExtras(m).metadata = f.metadata
		ensureExtras(m).lossy = f.lossy
		setProfileOrEXIF(m, f.profile)
		return r.upright(m, orientation), nil
	}, err
}

// subframes returns the frames of an animation. They start from a transparent canvas whatever background colour the file
// suggests, as they do in libwebp and in browsers.
func (f *webpFile) subframes(canvas pixel.Size) (subframes []subframe, err error) {
	for i, body := range f.frames {
		if len(body) < webpFrameHeader {
			return nil, fmt.Errorf("in frame %d: %w", i, errTruncated)
		}
		size := pixel.Size{W: 1 + readLittleEndian(body[6:9]), H: 1 + readLittleEndian(body[9:12])}
		p := subframe{area: bounds(size).Add(image.Pt(2*readLittleEndian(body[0:3]), 2*readLittleEndian(body[3:6])))}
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

// decodeWebPPixels decodes a whole still file, or the chunks of one frame.
func decodeWebPPixels(r Reader, data []byte, size pixel.Size) (*pixel.Image, error) {
	stored, err := webpSize(data)
	if err != nil {
		return nil, err
	}
	if stored != size {
		return nil, fmt.Errorf("the header says %v, but the pixels are %v", size, stored)
	}
	m := r.alloc(size, pixel.RGBA8)
	rgba := C.WebPDecodeRGBAInto((*C.uint8_t)(&data[0]), C.size_t(len(data)), (*C.uint8_t)(&m.Pix[0]), C.size_t(len(m.Pix)), C.int(4*size.W))
	if rgba == nil {
		return nil, errors.New("in the pixels: they are damaged or cut short")
	}
	return m, nil
}
