package video

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
)

// checkLength refuses a file that is too short for what it says of itself, before any frame is decoded.
func (c *Clip) checkLength(f *os.File, format pixelFormat) error {
	// Codecs have no bound on how far they shrink a frame, so this holds only for frames far past 8K.
	const trusted, pixelsPerByte = 1 << 26, 8192
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case int64(c.Size.Pixels()-trusted) > info.Size()*pixelsPerByte:
		return fmt.Errorf("it seems damaged: its header says %v, and it has only %d bytes", c.Size, info.Size())
	case cutShort(io.NewSectionReader(f, 0, info.Size()), c.demuxer, format.frameBytes(c.Size)):
		return fmt.Errorf("it is cut short at byte %d", info.Size())
	}
	return nil
}

// cutShort finds the truncated files that ffmpeg reads without a word. frameBytes is the size of an uncompressed frame.
// A stream that states neither its length nor its end cannot tell of a cut between two frames.
func cutShort(f *io.SectionReader, demuxer string, frameBytes int64) bool {
	size := f.Size()
	switch demuxer {
	case "avi":
		return riffCutShort(f)
	case "mov":
		return boxesCutShort(f)
	case "gif":
		return gifCutShort(io.NewSectionReader(f, 0, size))
	case y4mMuxer:
		return y4mCutShort(f, frameBytes)
	case "ogg":
		return oggCutShort(f)
	case "mpegts": // packets
		return size%188 != 0 && size%192 != 0 && size%204 != 0
	case "dv": // frames of 525 or 625 lines
		return size%120000 != 0 && size%144000 != 0
	default:
		return size < statedLength(bytesAt(f, 0, 64<<10), demuxer)
	}
}

// bytesAt returns up to n.
func bytesAt(f io.ReaderAt, at int64, n int) []byte {
	data := make([]byte, n)
	n, _ = f.ReadAt(data, at)
	return data[:n]
}

// statedLength is the least that a file which starts so must have, or zero if it does not say.
func statedLength(head []byte, demuxer string) int64 {
	after := func(mark string, n int) []byte {
		if _, rest, _ := bytes.Cut(head, []byte(mark)); len(rest) >= n {
			return rest
		}
		return make([]byte, n)
	}
	switch demuxer {
	case "flv": // in onMetaData
		return int64(math.Float64frombits(binary.BigEndian.Uint64(after("\x00\x08filesize\x00", 8))))
	case "asf": // in the File Properties Object, unless it is a broadcast
		if properties := after("\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65", 73); properties[72]&1 == 0 {
			return int64(binary.LittleEndian.Uint64(properties[24:]))
		}
	case "mxf": // the header partition says where the footer is
		pack := after("\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01\x02", 64)[2:]
		lengthBytes := 1 + int(pack[0]>>7)*int(pack[0]&15)
		return int64(binary.BigEndian.Uint64(pack[lengthBytes+24:]))
	case "rm": // the size of the DATA chunk
		if chunk := after("DATA", 6); chunk[4]|chunk[5] == 0 { // its version, and so no word of the title
			return int64(binary.BigEndian.Uint32(chunk))
		}
	}
	return 0
}

// y4mCutShort walks the frames, each of which is a line and then its planes.
func y4mCutShort(f *io.SectionReader, frameBytes int64) bool {
	at := int64(0)
	for planes := int64(0); at < f.Size(); planes = frameBytes {
		end := bytes.IndexByte(bytesAt(f, at, 512), '\n')
		if end < 0 {
			return true
		}
		at += int64(end) + 1 + planes
	}
	return at > f.Size()
}

// oggCutShort walks the pages, the last of which must end a stream.
func oggCutShort(f *io.SectionReader) bool {
	const fixed, endOfStream = 27, 4
	for at, ended := int64(0), true; ; {
		page := bytesAt(f, at, fixed+255)
		if len(page) < fixed || string(page[:4]) != "OggS" || len(page) < fixed+int(page[fixed-1]) {
			return at > f.Size() || !ended
		}
		at = at + fixed
		ended = page[5]&endOfStream != 0
		for _, segment := range page[fixed:][:page[fixed-1]] {
			at += 1 + int64(segment)
		}
	}
}

// boxesCutShort walks the boxes of MP4 or QuickTime. Some cameras add other data after the last, so only the media's box is judged.
func boxesCutShort(f *io.SectionReader) bool {
	const headBytes, longSize = 16, 1
	for at := int64(0); ; {
		head := bytesAt(f, at, headBytes)
		if len(head) < headBytes {
			return false
		}
		size := uint64(binary.BigEndian.Uint32(head))
		if size == longSize {
			size = binary.BigEndian.Uint64(head[8:])
		}
		if size < 8 { // it runs to the end of the file
			return false
		}
		if size > uint64(f.Size()-at) {
			return string(head[4:8]) == "mdat"
		}
		at += int64(size)
	}
}

func riffCutShort(f io.ReaderAt) bool {
	var head [8]byte
	for at := int64(0); ; at += at & 1 {
		if _, err := f.ReadAt(head[:], at); err != nil || string(head[:4]) != "RIFF" {
			return false
		}
		size := binary.LittleEndian.Uint32(head[4:])
		if size == math.MaxUint32 { // written to a pipe
			return false
		}
		at += 8 + int64(size)
		if _, err := f.ReadAt(head[:1], at-1); err != nil {
			return true
		}
	}
}

// gifCutShort walks the blocks in search of the trailer.
func gifCutShort(f io.Reader) bool {
	r := bufio.NewReader(f)
	after := func(skip int) (byte, error) {
		_, _ = r.Discard(skip)
		return r.ReadByte()
	}
	palette := func(flags byte) int { return int(flags>>7) * 6 << (flags & 7) }
	flags, _ := after(10)
	for skip := 2 + palette(flags); ; skip = 0 {
		switch kind, err := after(skip); kind {
		case '!':
			skip = 1
		case ',':
			flags, _ = after(8)
			skip = palette(flags) + 1
		default:
			return err != nil
		}
		for size, _ := after(skip); size > 0; {
			size, _ = after(int(size))
		}
	}
}
