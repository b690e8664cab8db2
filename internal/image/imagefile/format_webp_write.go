package imagefile

// #include "format_webp_shim.h"
import "C"

import (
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

// webpQuality is the default quality when the input was itself lossy. Other inputs are written losslessly by default.
const webpQuality = 92

// The flags of a VP8X chunk.
const (
	webpHasFrames  = 0x02
	webpHasXMP     = 0x04
	webpHasEXIF    = 0x08
	webpHasAlpha   = 0x10
	webpHasProfile = 0x20
)

// riffChunk returns a chunk with its header and padding, or nil for an empty body.
func riffChunk(kind string, body []byte) []byte {
	if len(body) == 0 {
		return nil
	}
	return slices.Concat(appendLittleEndian([]byte(kind), len(body), 4), body, make([]byte, len(body)%2))
}

// compressWebP returns the chunks that hold a picture's pixels.
func compressWebP(job *encodeJob) (chunks []byte, err error) {
	m := job.picture
	quality := job.Quality
	if max(m.Size.W, m.Size.H) > C.WEBP_MAX_DIMENSION {
		return nil, fmt.Errorf("WebP holds at most %d pixels a side, and the picture is %v; write a .png", C.WEBP_MAX_DIMENSION, m.Size)
	}
	if quality == 0 && job.source.lossy {
		quality = webpQuality
	}

	var file C.WebPMemoryWriter
	defer C.WebPMemoryWriterClear(&file)
	code := C.ks_webp_encode(&file, (*C.uint8_t)(&m.Pix[0]), C.int(m.Size.W), C.int(m.Size.H), C.int(quality))
	switch code {
	case C.VP8_ENC_OK:
	case C.VP8_ENC_ERROR_OUT_OF_MEMORY, C.VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
		return nil, errors.New("there is not enough memory")
	case C.VP8_ENC_ERROR_PARTITION0_OVERFLOW, C.VP8_ENC_ERROR_PARTITION_OVERFLOW:
		return nil, errors.New("the picture has too much detail for a lossy WebP; lower --quality")
	default:
		return nil, fmt.Errorf("libwebp failed with error %d", code)
	}

	data := unsafe.Slice((*byte)(file.mem), file.size)
	err = walkWebP(sectionReader(data), func(kind string, at, length int) {
		if kind != "VP8X" {
			chunks = append(chunks, riffChunk(kind, data[at:at+length])...)
		}
	})
	return chunks, err
}

// webpContainer holds the parts of a file that surround its pixels.
type webpContainer struct {
	flags         byte
	width, height int
	profile       []byte // the chunk that goes before the pixels
	metadata      []byte // the chunks that go after the pixels
}

func newWebPContainer(job *encodeJob) (c webpContainer, err error) {
	c = webpContainer{width: job.picture.Size.W, height: job.picture.Size.H}
	profile, err := job.iccProfile(false)
	exif := job.metadata.EXIFBlock(metadata.KindIPTC | metadata.KindResolution)
	xmp := slices.Concat(job.metadata.XMP...)
	c.profile = riffChunk("ICCP", profile)
	c.metadata = append(riffChunk("EXIF", exif), riffChunk("XMP ", xmp)...)

	flags := map[byte]bool{webpHasProfile: len(profile) > 0, webpHasEXIF: len(exif) > 0, webpHasXMP: len(xmp) > 0, webpHasAlpha: !job.opaque}
	for flag, present := range flags {
		if present {
			c.flags |= flag
		}
	}
	return c, err
}

// start returns everything that comes before the pixels, given how many bytes the pixels take.
func (c *webpContainer) start(pixelBytes int) []byte {
	var chunks []byte
	if c.flags != 0 {
		canvas := []byte{c.flags, 0, 0, 0}
		canvas = appendLittleEndian(canvas, c.width-1, 3)
		canvas = appendLittleEndian(canvas, c.height-1, 3)
		chunks = append(riffChunk("VP8X", canvas), c.profile...)
	}
	start := appendLittleEndian([]byte("RIFF"), len("WEBP")+len(chunks)+pixelBytes+len(c.metadata), 4)
	return slices.Concat(start, []byte("WEBP"), chunks)
}

func encodeWebP(w io.Writer, job *encodeJob) error {
	container, err := newWebPContainer(job)
	if err != nil {
		return err
	}
	pixels, err := compressWebP(job)
	if err != nil {
		return err
	}
	return writeAll(w, container.start(len(pixels)), pixels, container.metadata)
}

// webpEncoder writes an animated WebP. Each frame covers the whole canvas. The start of the file is written last, when
// the file's length is known.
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

func (e *webpEncoder) add(job *encodeJob, duration time.Duration) error {
	pixels, err := compressWebP(job)
	if err != nil {
		return err
	}

	var chunks []byte
	if e.pixelBytes == 0 {
		e.container, err = newWebPContainer(job)
		if err != nil {
			return err
		}
		e.container.flags |= webpHasFrames
		const transparent = "\x00\x00\x00\x00"
		chunks = riffChunk("ANIM", appendLittleEndian([]byte(transparent), e.plays, 2))
	}
	if !job.opaque {
		e.container.flags |= webpHasAlpha
	}

	// The time at which each frame ends is rounded, and not its duration, so that rounding errors do not add up.
	const longest = 1<<24 - 1
	milliseconds := ((e.elapsed + duration).Round(time.Millisecond) - e.elapsed.Round(time.Millisecond)).Milliseconds()
	var frame []byte
	for _, value := range []int{0, 0, e.container.width - 1, e.container.height - 1, min(int(milliseconds), longest)} {
		frame = appendLittleEndian(frame, value, 3)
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
