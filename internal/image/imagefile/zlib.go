package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
)

const zlibHeader = "\x78\x01"

// deflatePiece is a piece of a zlib stream. Each piece is compressed independently, so pieces can be made in parallel.
type deflatePiece struct {
	data  []byte
	adler uint32 // the Adler-32 checksum of the uncompressed bytes
	size  int    // the number of uncompressed bytes
}

// deflater is a compressor with its buffers, which deflaters recycles.
type deflater struct {
	flate *flate.Writer
	raw   []byte
	out   bytes.Buffer
}

var deflaters sync.Pool

// deflate compresses size bytes, which fill must write into raw. Pieces can be concatenated if last is set only for the
// final piece.
func deflate(size int, last bool, fill func(raw []byte)) deflatePiece {
	d, ok := deflaters.Get().(*deflater)
	if !ok {
		d = &deflater{}
		d.flate, _ = flate.NewWriter(nil, flate.BestSpeed) // Only a wrong level can make it fail.
	}
	defer deflaters.Put(d)

	d.raw = slices.Grow(d.raw[:0], size)[:size]
	fill(d.raw)

	d.out.Reset()
	d.flate.Reset(&d.out)
	_, _ = d.flate.Write(d.raw) // A Buffer never fails.
	if last {
		_ = d.flate.Close()
	} else {
		_ = d.flate.Flush()
	}
	return deflatePiece{bytes.Clone(d.out.Bytes()), adler32.Checksum(d.raw), size}
}

// zlibTrailer returns the Adler-32 checksum of the concatenated pieces, which it combines from the pieces' own checksums.
func zlibTrailer(pieces ...deflatePiece) []byte {
	const prime = 65521
	a := 1
	b := 0
	for _, p := range pieces {
		b = (b + int(p.adler>>16) + p.size*(a+prime-1)) % prime
		a = (a + int(p.adler&0xffff) + prime - 1) % prime
	}
	return binary.BigEndian.AppendUint32(nil, uint32(b<<16|a))
}

// zlibStream returns a whole zlib stream of size bytes, which fill must write into raw.
func zlibStream(size int, fill func(raw []byte)) []byte {
	piece := deflate(size, true, fill)
	return slices.Concat([]byte(zlibHeader), piece.data, zlibTrailer(piece))
}

// zlibCompress returns the data as a zlib stream.
func zlibCompress(data []byte) []byte {
	return zlibStream(len(data), func(raw []byte) { copy(raw, data) })
}

// inflate decompresses a zlib stream. It returns an error if the result would have more than limit bytes.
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
