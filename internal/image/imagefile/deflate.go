package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

const zlibHeader = "\x78\x01"

// deflated is a piece of a zlib stream, compressed without regard to the others.
type deflated struct {
	data  []byte
	adler uint32
	size  int // before compression
}

type deflater struct {
	flate *flate.Writer
	raw   []byte
	out   bytes.Buffer
}

var deflaters sync.Pool

// deflate compresses the size bytes that fill writes. Pieces can be joined if only the final one is last.
func deflate(size int, last bool, fill func(raw []byte)) deflated {
	d, ok := deflaters.Get().(*deflater)
	if !ok {
		d = &deflater{}
		d.flate, _ = flate.NewWriter(nil, flate.BestSpeed) // only a level can be wrong
	}
	defer deflaters.Put(d)
	d.raw = slices.Grow(d.raw[:0], size)[:size]
	fill(d.raw)
	d.out.Reset()
	d.flate.Reset(&d.out)
	_, _ = d.flate.Write(d.raw) // a Buffer never fails
	if last {
		_ = d.flate.Close()
	} else {
		_ = d.flate.Flush()
	}
	return deflated{bytes.Clone(d.out.Bytes()), adler32.Checksum(d.raw), size}
}

// zlibTrailer is the checksum of the pieces joined.
func zlibTrailer(pieces ...deflated) []byte {
	const prime = 65521
	a := 1
	b := 0
	for _, p := range pieces {
		b = (b + int(p.adler>>16) + p.size*(a+prime-1)) % prime
		a = (a + int(p.adler&0xffff) + prime - 1) % prime
	}
	return binary.BigEndian.AppendUint32(nil, uint32(b<<16|a))
}

// zlibStream compresses the size bytes that fill writes into a stream of their own.
func zlibStream(size int, fill func(raw []byte)) []byte {
	piece := deflate(size, true, fill)
	return slices.Concat([]byte(zlibHeader), piece.data, zlibTrailer(piece))
}
