package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

const (
	pngMagic      = "\x89PNG\r\n\x1a\n"
	pngChunkFrame = 12 // a chunk's length, kind and checksum
)

type pngChunk struct {
	kind string
	body []byte
}

// parts returns the chunk as a file holds it, without copying its body.
func (c pngChunk) parts() [][]byte {
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(c.kind)), crc32.IEEETable, c.body)
	return [][]byte{append(bigWords(len(c.body)), c.kind...), c.body, bigWords(int(sum))}
}

func writePNGChunks(w io.Writer, chunks ...pngChunk) error {
	for _, chunk := range chunks {
		if err := writeAll(w, chunk.parts()...); err != nil {
			return err
		}
	}
	return nil
}

// bigWords returns big-endian numbers of 32 bits.
func bigWords(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(v))
	}
	return data
}

// bigWord reads one of the big-endian numbers of 32 bits that the bytes begin with.
func bigWord(data []byte, index int) int { return int(binary.BigEndian.Uint32(data[4*index:])) }

// walkPNG calls visit with the kind of each chunk before IEND and with the place of its body, for as long as visit returns true.
func walkPNG(file *io.SectionReader, visit func(kind string, at, length int) bool) error {
	var head [8]byte
	for at := len(pngMagic); ; {
		_, err := file.ReadAt(head[:], int64(at))
		length := bigWord(head[:], 0)
		kind := string(head[4:])
		if err != nil || int(file.Size())-at-pngChunkFrame < length {
			return fmt.Errorf("%w in the chunk at byte %d", errCut, at)
		}
		if at == len(pngMagic) && kind != "IHDR" {
			return fmt.Errorf("its first chunk is %q, not IHDR", kind)
		}
		if kind == "IEND" || !visit(kind, at+len(head), length) {
			return nil
		}
		at += pngChunkFrame + length
	}
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// pngChunks is the chunks of a file, in order.
type pngChunks []pngChunk

func readPNGChunks(data []byte) (chunks pngChunks, err error) {
	err = walkPNG(inMemory(data), func(kind string, at, length int) bool {
		chunks = append(chunks, pngChunk{kind, data[at : at+length]})
		return true
	})
	return chunks, err
}

// body returns the body of the first chunk of a kind, or nil.
func (chunks pngChunks) body(kind string) []byte {
	for _, chunk := range chunks {
		if chunk.kind == kind {
			return chunk.body
		}
	}
	return nil
}

// only returns the chunks of some kinds.
func (chunks pngChunks) only(kinds ...string) pngChunks {
	return slices.DeleteFunc(slices.Clone(chunks), func(c pngChunk) bool { return !slices.Contains(kinds, c.kind) })
}

// inflate decompresses at most limit bytes.
func inflate(compressed []byte, limit int) ([]byte, error) {
	inflater, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(inflater, int64(limit)+1))
	if len(data) > limit {
		return data, fmt.Errorf("it has more than %d bytes", limit)
	}
	return data, err
}

func compress(data []byte) []byte {
	return zlibStream(len(data), func(raw []byte) { copy(raw, data) })
}
