package imagefile

// #include "webpshim.h"
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
	"unsafe"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/sys/files"
)

// webpQuality is for an input that was lossy itself.
const webpQuality = 92

// The flags of a VP8X chunk.
const (
	webpHasFrames  = 0x02
	webpHasXMP     = 0x04
	webpHasEXIF    = 0x08
	webpHasAlpha   = 0x10
	webpHasProfile = 0x20
)

// appendLittle adds a little-endian number of so many bytes.
func appendLittle(data []byte, value, bytes int) []byte {
	return binary.LittleEndian.AppendUint32(data, uint32(value))[:len(data)+bytes]
}

// riffChunk returns nil for an empty body.
func riffChunk(kind string, body []byte) []byte {
	if len(body) == 0 {
		return nil
	}
	return slices.Concat(appendLittle([]byte(kind), len(body), 4), body, make([]byte, len(body)%2))
}

// compressWebP returns the chunks that hold a picture's pixels.
func compressWebP(o *encodeJob) (chunks []byte, err error) {
	m := o.picture
	quality := o.Quality
	if max(m.Size.W, m.Size.H) > C.WEBP_MAX_DIMENSION {
		return nil, fmt.Errorf("WebP holds at most %d pixels a side, and the picture is %v; write a .png", C.WEBP_MAX_DIMENSION, m.Size)
	}
	if quality == 0 && o.source.lossy {
		quality = webpQuality
	}
	var file C.WebPMemoryWriter
	defer C.WebPMemoryWriterClear(&file)
	switch code := C.ks_webp_encode(&file, (*C.uint8_t)(&m.Pix[0]), C.int(m.Size.W), C.int(m.Size.H), C.int(quality)); code {
	case C.VP8_ENC_OK:
	case C.VP8_ENC_ERROR_OUT_OF_MEMORY, C.VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
		return nil, errors.New("there is not enough memory")
	case C.VP8_ENC_ERROR_PARTITION0_OVERFLOW, C.VP8_ENC_ERROR_PARTITION_OVERFLOW:
		return nil, errors.New("the picture has too much detail for a lossy WebP; lower --quality")
	default:
		return nil, fmt.Errorf("libwebp failed with error %d", code)
	}

	data := unsafe.Slice((*byte)(file.mem), file.size)
	err = walkWebP(inMemory(data), func(kind string, at, length int) {
		if kind != "VP8X" {
			chunks = append(chunks, riffChunk(kind, data[at:at+length])...)
		}
	})
	return chunks, err
}

// webpContainer is what surrounds a file's pixels.
type webpContainer struct {
	flags             byte
	width, height     int
	profile, metadata []byte // chunks, before and after the pixels
}

func newWebPContainer(o *encodeJob) (c webpContainer, err error) {
	c = webpContainer{width: o.picture.Size.W, height: o.picture.Size.H}
	profile, err := o.profile(false)
	exif := o.metadata.EXIFBlock(metadata.KindIPTC | metadata.KindResolution)
	xmp := slices.Concat(o.metadata.XMP...)
	c.profile = riffChunk("ICCP", profile)
	c.metadata = append(riffChunk("EXIF", exif), riffChunk("XMP ", xmp)...)
	for flag, present := range map[byte]bool{webpHasProfile: len(profile) > 0, webpHasEXIF: len(exif) > 0, webpHasXMP: len(xmp) > 0, webpHasAlpha: !o.opaque} {
		if present {
			c.flags |= flag
		}
	}
	return c, err
}

// start returns all that comes before so many bytes of pixels.
func (c *webpContainer) start(pixelBytes int) []byte {
	var chunks []byte
	if c.flags != 0 {
		canvas := appendLittle(appendLittle([]byte{c.flags, 0, 0, 0}, c.width-1, 3), c.height-1, 3)
		chunks = append(riffChunk("VP8X", canvas), c.profile...)
	}
	start := appendLittle([]byte("RIFF"), len("WEBP")+len(chunks)+pixelBytes+len(c.metadata), 4)
	return slices.Concat(start, []byte("WEBP"), chunks)
}

func encodeWebP(w io.Writer, o *encodeJob) error {
	container, err := newWebPContainer(o)
	if err != nil {
		return err
	}
	pixels, err := compressWebP(o)
	if err != nil {
		return err
	}
	return writeAll(w, container.start(len(pixels)), pixels, container.metadata)
}

// webpEncoder writes every frame whole, and the start of the file once more when its length is known.
type webpEncoder struct {
	file       *files.PendingFile
	plays      int
	container  webpContainer
	pixelBytes int
	elapsed    time.Duration
}

func newWebPEncoder(file *files.PendingFile, _ string, plays int) (frameEncoder, error) {
	return &webpEncoder{file: file, plays: min(plays, math.MaxUint16)}, nil
}

func (e *webpEncoder) release() {}

func (e *webpEncoder) add(o *encodeJob, duration time.Duration) error {
	pixels, err := compressWebP(o)
	if err != nil {
		return err
	}
	var chunks []byte
	if e.pixelBytes == 0 {
		e.container, err = newWebPContainer(o)
		if err != nil {
			return err
		}
		e.container.flags |= webpHasFrames
		const transparent = "\x00\x00\x00\x00"
		chunks = riffChunk("ANIM", appendLittle([]byte(transparent), e.plays, 2))
	}
	if !o.opaque {
		e.container.flags |= webpHasAlpha
	}

	// Each frame's end is rounded, so that the errors do not add up.
	const longest = 1<<24 - 1
	milliseconds := ((e.elapsed + duration).Round(time.Millisecond) - e.elapsed.Round(time.Millisecond)).Milliseconds()
	var frame []byte
	for _, value := range []int{0, 0, e.container.width - 1, e.container.height - 1, min(int(milliseconds), longest)} {
		frame = appendLittle(frame, value, 3)
	}
	chunks = append(chunks, riffChunk("ANMF", slices.Concat(frame, []byte{webpReplaces}, pixels))...)

	end := len(e.container.start(0)) + e.pixelBytes
	if end+len(chunks)+len(e.container.metadata) > math.MaxUint32 {
		return errors.New("WebP holds at most 4 GiB; write a video or a .tif")
	}
	if _, err := e.file.WriteAt(chunks, int64(end)); err != nil {
		return err
	}
	e.pixelBytes += len(chunks)
	e.elapsed += duration
	return nil
}

func (e *webpEncoder) finish() error {
	start := e.container.start(e.pixelBytes)
	if _, err := e.file.WriteAt(e.container.metadata, int64(len(start)+e.pixelBytes)); err != nil {
		return err
	}
	_, err := e.file.WriteAt(start, 0)
	return err
}
