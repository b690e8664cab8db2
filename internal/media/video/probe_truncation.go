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

// checkLength returns an error if the file is too short for what its headers say. It decodes no frame.
func (c *Clip) checkLength(f *os.File, format pixelFormat) error {
	// There is no bound on how far a codec can compress a frame, so the ratio is checked only for frames far past 8K.
	const trusted, pixelsPerByte = 1 << 26, 8192
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case int64(c.Size.Pixels()-trusted) > info.Size()*pixelsPerByte:
		return fmt.Errorf("it seems damaged: its header says %v, and it has only %d bytes", c.Size, info.Size())
	case isTruncated(io.NewSectionReader(f, 0, info.Size()), c.demuxer, format.frameBytes(c.Size)):
		return fmt.Errorf("it is cut short at byte %d", info.Size())
	}
	return nil
}

// isTruncated detects the truncated files that ffmpeg reads without an error. FrameBytes is the size of an
// uncompressed frame. A cut between two frames cannot be detected if the format states neither its length nor its end.
func isTruncated(f *io.SectionReader, demuxer string, frameBytes int64) bool {
	size := f.Size()
	switch demuxer {
	case "avi":
		return riffIsTruncated(f)
	case "mov":
		return mp4IsTruncated(f)
	case "gif":
		return gifIsTruncated(io.NewSectionReader(f, 0, size))
	case y4mMuxer:
		return y4mIsTruncated(f, frameBytes)
	case "ogg":
		return oggIsTruncated(f)
	case "mpegts": // a whole number of packets, which come in three sizes
		return size%188 != 0 && size%192 != 0 && size%204 != 0
	case "dv": // a whole number of frames, of 525 or 625 lines
		return size%120000 != 0 && size%144000 != 0
	default:
		return size < statedLength(bytesAt(f, 0, 64<<10), demuxer)
	}
}

// bytesAt reads n bytes at an offset, or fewer if the file ends first.
func bytesAt(f io.ReaderAt, at int64, n int) []byte {
	data := make([]byte, n)
	n, _ = f.ReadAt(data, at)
	return data[:n]
}

// statedLength returns the least length that a file with this header must have, or zero if the header does not say.
func statedLength(head []byte, demuxer string) int64 {
	// after returns the bytes that follow a marker, or n zeros if fewer than n bytes follow it.
	after := func(mark string, n int) []byte {
		if _, rest, _ := bytes.Cut(head, []byte(mark)); len(rest) >= n {
			return rest
		}
		return make([]byte, n)
	}

	switch demuxer {
	case "flv": // onMetaData has the file's size.
		size := binary.BigEndian.Uint64(after("\x00\x08filesize\x00", 8))
		return int64(math.Float64frombits(size))
	case "asf": // The File Properties Object has the file's size, unless the file is a broadcast.
		properties := after("\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65", 73)
		if broadcast := properties[72]&1 != 0; !broadcast {
			return int64(binary.LittleEndian.Uint64(properties[24:]))
		}
	case "mxf": // The header partition has the offset of the footer.
		pack := after("\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01\x02", 64)[2:]
		lengthBytes := 1 + int(pack[0]>>7)*int(pack[0]&15) // the length is BER-encoded
		return int64(binary.BigEndian.Uint64(pack[lengthBytes+24:]))
	case "rm": // The DATA chunk states its size. Its version of 0 tells it from the word DATA in a title.
		if chunk := after("DATA", 6); chunk[4]|chunk[5] == 0 {
			return int64(binary.BigEndian.Uint32(chunk))
		}
	}
	return 0
}

// y4mIsTruncated walks the header line and then the frames, each of which is a line of text followed by its planes.
func y4mIsTruncated(f *io.SectionReader, frameBytes int64) bool {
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

// oggIsTruncated walks the pages. The last page must be complete, and must be marked as the end of a stream.
func oggIsTruncated(f *io.SectionReader) bool {
	const headerBytes, endOfStream = 27, 4 // the header's last byte is the number of segments
	at := int64(0)
	ended := true
	for {
		page := bytesAt(f, at, headerBytes+255)
		if len(page) < headerBytes || string(page[:4]) != "OggS" || len(page) < headerBytes+int(page[headerBytes-1]) {
			return at > f.Size() || !ended
		}
		at += headerBytes
		ended = page[5]&endOfStream != 0
		segments := page[headerBytes-1]
		for _, segment := range page[headerBytes:][:segments] {
			at += 1 + int64(segment)
		}
	}
}

// mp4IsTruncated walks the boxes of an MP4 or QuickTime file. Some cameras append other data after the last box, so
// only the media data box counts if it runs past the end of the file.
func mp4IsTruncated(f *io.SectionReader) bool {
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
		if size < 8 { // a size of 0 means that the box runs to the end of the file
			return false
		}
		if size > uint64(f.Size()-at) {
			return string(head[4:8]) == "mdat"
		}
		at += int64(size)
	}
}

// riffIsTruncated walks the RIFF chunks of an AVI file, each of which is padded to an even length.
func riffIsTruncated(f io.ReaderAt) bool {
	var head [8]byte
	for at := int64(0); ; at += at & 1 {
		if _, err := f.ReadAt(head[:], at); err != nil || string(head[:4]) != "RIFF" {
			return false
		}
		size := binary.LittleEndian.Uint32(head[4:])
		if size == math.MaxUint32 { // the file was written to a pipe, so its size is unknown
			return false
		}
		at += 8 + int64(size)
		if _, err := f.ReadAt(head[:1], at-1); err != nil {
			return true
		}
	}
}

// gifIsTruncated walks the blocks, and reports whether the file ends before its trailer.
func gifIsTruncated(f io.Reader) bool {
	r := bufio.NewReader(f)
	byteAfter := func(skip int) (byte, error) {
		_, _ = r.Discard(skip)
		return r.ReadByte()
	}
	paletteBytes := func(flags byte) int { return int(flags>>7) * 6 << (flags & 7) }

	flags, _ := byteAfter(10) // of the logical screen descriptor
	for skip := 2 + paletteBytes(flags); ; skip = 0 {
		kind, err := byteAfter(skip)
		switch kind {
		case '!': // an extension
			skip = 1
		case ',': // an image
			flags, _ = byteAfter(8)
			skip = paletteBytes(flags) + 1
		default:
			return err != nil
		}

		// Skip the data sub-blocks, each of which starts with its size.
		size, _ := byteAfter(skip)
		for size > 0 {
			size, _ = byteAfter(int(size))
		}
	}
}
