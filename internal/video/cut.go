package video

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"os"
)

// cutShort finds the truncated files that ffmpeg reads without a word.
func cutShort(f *os.File, demuxer string) bool {
	switch demuxer {
	case "avi":
		return riffCutShort(f)
	case "gif":
		return gifCutShort(io.NewSectionReader(f, 0, math.MaxInt64))
	case "mpegts":
		info, err := f.Stat()
		return err == nil && info.Size()%188 != 0 && info.Size()%192 != 0 && info.Size()%204 != 0
	}
	return false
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
