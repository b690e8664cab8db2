package imagefile

import (
	"encoding/binary"
	"io"
	"math"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// apngEncoder first writes each frame to a temporary file, as a PNG in its own layout. All frames must have one layout in the end,
// and a late frame may be the first with colour or alpha. Only the frames in another layout are compressed twice.
type apngEncoder struct {
	file, spool *files.PendingFile
	plays       int
	first       *encodeJob
	layout      pngLayout // holds all frames so far
	frames      []spooledFrame
}

type spooledFrame struct {
	start, end int64
	layout     pngLayout
	duration   time.Duration
}

func newAPNGEncoder(file *files.PendingFile, path string, plays int) (frameEncoder, error) {
	spool, err := files.NewPendingFile(path)
	return &apngEncoder{file: file, spool: spool, plays: min(plays, math.MaxInt32)}, err
}

func (e *apngEncoder) release() { e.spool.Discard() }

func (e *apngEncoder) add(o *encodeJob, duration time.Duration) (err error) {
	frame := spooledFrame{layout: pngLayoutOf(o), duration: duration}
	frame.start, err = e.spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if err := writeAll(e.spool, []byte(pngMagic)); err != nil {
		return err
	}
	chunks := append([]pngChunk{frame.layout.header(o.picture.Size)}, compressPNG(o.picture, frame.layout)...)
	if err := writePNGChunks(e.spool, append(chunks, pngChunk{kind: "IEND"})...); err != nil {
		return err
	}
	frame.end, err = e.spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}

	if e.first == nil {
		e.first = o
		e.layout = frame.layout
	}
	e.layout.grey = e.layout.grey && o.grey
	e.layout.opaque = e.layout.opaque && o.opaque
	if o.picture.Format == pixel.RGBA16 {
		e.layout.format = pixel.RGBA16
	}
	e.frames = append(e.frames, frame)
	return nil
}

func (e *apngEncoder) finish() error {
	if err := startPNG(e.file, e.first, e.layout); err != nil {
		return err
	}
	if err := writePNGChunks(e.file, pngChunk{"acTL", bigWords(len(e.frames), e.plays)}); err != nil {
		return err
	}
	size := e.first.picture.Size
	sequence := 0
	for i, frame := range e.frames {
		pixels, err := e.pixels(frame)
		if err != nil {
			return err
		}
		control := append(bigWords(sequence, size.W, size.H, 0, 0), apngDelay(frame.duration)...)
		chunks := []pngChunk{{"fcTL", append(control, byte(disposeKeep), byte(blendReplace))}}
		sequence++
		for _, chunk := range pixels {
			if i > 0 {
				chunk = pngChunk{"fdAT", append(bigWords(sequence), chunk.body...)}
				sequence++
			}
			chunks = append(chunks, chunk)
		}
		if err := writePNGChunks(e.file, chunks...); err != nil {
			return err
		}
	}
	return writePNGChunks(e.file, pngChunk{kind: "IEND"})
}

// pixels returns a frame's IDAT chunks in the layout of the whole file.
func (e *apngEncoder) pixels(frame spooledFrame) ([]pngChunk, error) {
	data := make([]byte, frame.end-frame.start)
	if _, err := e.spool.ReadAt(data, frame.start); err != nil {
		return nil, err
	}
	if frame.layout == e.layout {
		chunks, err := readPNGChunks(data)
		return chunks.only("IDAT"), err
	}
	m, err := decodePNGPixels(data)
	if err != nil {
		return nil, err
	}
	return compressPNG(inFormat(m, e.layout.format), e.layout), nil
}

// apngDelay returns the numerator and denominator of a duration in seconds, as near as 16 bits allow.
func apngDelay(duration time.Duration) []byte {
	seconds := min(duration.Seconds(), math.MaxUint16)
	numerator := math.Round(seconds)
	denominator := 1.0
	for tried := 2.0; tried <= math.MaxUint16 && tried*seconds <= math.MaxUint16; tried++ {
		gap := math.Abs(numerator/denominator - seconds)
		if gap < 2e-9 { // The duration was rounded to nanoseconds.
			break
		}
		if count := math.Round(tried * seconds); math.Abs(count/tried-seconds) < gap {
			numerator = count
			denominator = tried
		}
	}
	return binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(nil, uint16(numerator)), uint16(denominator))
}
