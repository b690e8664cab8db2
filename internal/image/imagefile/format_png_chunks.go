package imagefile

import (
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

const (
	pngMagic         = "\x89PNG\r\n\x1a\n"
	pngChunkOverhead = 12 // the bytes around a chunk's body: its length, kind and checksum
)

type pngChunk struct {
	kind string
	body []byte
}

// parts returns the chunk's header, body and checksum, as a file holds them. It does not copy the body.
func (c pngChunk) parts() [][]byte {
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(c.kind)), crc32.IEEETable, c.body)
	return [][]byte{append(bigEndianWords(len(c.body)), c.kind...), c.body, bigEndianWords(int(sum))}
}

func writePNGChunks(w io.Writer, chunks ...pngChunk) error {
	for _, chunk := range chunks {
		if err := writeAll(w, chunk.parts()...); err != nil {
			return err
		}
	}
	return nil
}

// walkPNG calls visit with the kind of each chunk before IEND, and with the offset and length of the chunk's body.
// It stops early if visit returns false.
func walkPNG(file *io.SectionReader, visit func(kind string, at, length int) bool) error {
	var head [8]byte
	for at := len(pngMagic); ; {
		_, err := file.ReadAt(head[:], int64(at))
		length := bigEndianWord(head[:], 0)
		kind := string(head[4:])
		if err != nil || int(file.Size())-at-pngChunkOverhead < length {
			return fmt.Errorf("%w in the chunk at byte %d", errTruncated, at)
		}
		if at == len(pngMagic) && kind != "IHDR" {
			return fmt.Errorf("its first chunk is %q, not IHDR", kind)
		}
		if kind == "IEND" || !visit(kind, at+len(head), length) {
			return nil
		}
		at += pngChunkOverhead + length
	}
}

// pngChunks holds the chunks of a file, in order.
type pngChunks []pngChunk

func readPNGChunks(data []byte) (chunks pngChunks, err error) {
	err = walkPNG(sectionReader(data), func(kind string, at, length int) bool {
		chunks = append(chunks, pngChunk{kind, data[at : at+length]})
		return true
	})
	return chunks, err
}

// body returns the body of the first chunk of the given kind, or nil.
func (chunks pngChunks) body(kind string) []byte {
	for _, chunk := range chunks {
		if chunk.kind == kind {
			return chunk.body
		}
	}
	return nil
}

// only returns the chunks of the given kinds.
func (chunks pngChunks) only(kinds ...string) pngChunks {
	return slices.DeleteFunc(slices.Clone(chunks), func(c pngChunk) bool { return !slices.Contains(kinds, c.kind) })
}
