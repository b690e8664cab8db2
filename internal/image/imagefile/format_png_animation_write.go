package imagefile

import (
	"encoding/binary"
	"io"
	"math"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// apngEncoder writes an animated PNG. All frames must share one layout, but a late frame may be the first to have colour
// or alpha. So the encoder first spools each frame to a temporary file, as a PNG in the frame's own layout. When it
// finishes, it compresses again only those frames whose layout differs from the final layout.
type apngEncoder struct {
	file, spool *files.PendingFile
	plays       int
	first       *encodeJob
	layout      pngLayout // the narrowest layout that holds all frames so far
	frames      []spooledFrame
}

// spooledFrame locates one frame's PNG in the temporary file.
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

func (e *apngEncoder) add(job *encodeJob, duration time.Duration) (err error) {
	frame := spooledFrame{layout: pngLayoutOf(job), duration: duration}
	frame.start, err = e.spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if err := writeAll(e.spool, []byte(pngMagic)); err != nil {
		return err
	}
	chunks := append([]pngChunk{frame.layout.header(job.picture.Size)}, compressPNG(job.picture, frame.layout)...)
	if err := writePNGChunks(e.spool, append(chunks, pngChunk{kind: "IEND"})...); err != nil {
		return err
	}
	frame.end, err = e.spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}

	if e.first == nil {
		e.first = job
		e.layout = frame.layout
	}
	e.layout.grey = e.layout.grey && job.grey
	e.layout.opaque = e.layout.opaque && job.opaque
	if job.picture.Format == pixel.RGBA16 {
		e.layout.format = pixel.RGBA16
	}
	e.frames = append(e.frames, frame)
	return nil
}

func (e *apngEncoder) finish() error {
	if err := startPNG(e.file, e.first, e.layout); err != nil {
		return err
	}
	if err := writePNGChunks(e.file, pngChunk{"acTL", bigEndianWords(len(e.frames), e.plays)}); err != nil {
		return err
	}

	size := e.first.picture.Size
	sequence := 0
	for i, frame := range e.frames {
		pixels, err := e.pixelChunks(frame)
		if err != nil {
			return err
		}
		control := append(bigEndianWords(sequence, size.W, size.H, 0, 0), apngDelay(frame.duration)...)
		chunks := []pngChunk{{"fcTL", append(control, byte(disposeKeep), byte(blendReplace))}}
		sequence++
		for _, chunk := range pixels {
			if i > 0 {
				chunk = pngChunk{"fdAT", append(bigEndianWords(sequence), chunk.body...)}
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

// pixelChunks returns a frame's IDAT chunks in the layout of the whole file.
func (e *apngEncoder) pixelChunks(frame spooledFrame) ([]pngChunk, error) {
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
	return compressPNG(toIntegerFormat(m, e.layout.format), e.layout), nil
}

// apngDelay encodes a duration in seconds as a numerator and a denominator, as accurately as 16 bits each allow.
func apngDelay(duration time.Duration) []byte {
	seconds := min(duration.Seconds(), math.MaxUint16)
	numerator := math.Round(seconds)
	denominator := 1.0
	for tried := 2.0; tried <= math.MaxUint16 && tried*seconds <= math.MaxUint16; tried++ {
		gap := math.Abs(numerator/denominator - seconds)
		if gap < 2e-9 { // This is exact, given that the duration was rounded to nanoseconds.
			break
		}
		if count := math.Round(tried * seconds); math.Abs(count/tried-seconds) < gap {
			numerator = count
			denominator = tried
		}
	}

	delay := binary.BigEndian.AppendUint16(nil, uint16(numerator))
	return binary.BigEndian.AppendUint16(delay, uint16(denominator))
}
