package ifd

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// Reader reads the directories of one file. It is safe for concurrent use if its source is.
type Reader struct {
	Layout
	First  uint64 // the offset of the first directory
	source io.ReaderAt
	size   uint64
}

// NewReader reads a file's header.
func NewReader(source io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{source: source, size: uint64(size)}
	head, err := r.readBytes(0, 8)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, string(head[:4])) {
		return nil, errors.New("it does not start as TIFF does")
	}

	r.BigEndian = head[0] == 'M'
	r.BigTIFF = head[2] == '+' || head[3] == '+'
	first, err := r.readBytes(uint64(r.offsetSize()), uint64(r.offsetSize()))
	r.First = r.readUint(first)
	return r, err
}

func (r *Reader) readBytes(offset, count uint64) ([]byte, error) {
	if offset > r.size || count > r.size-offset {
		return nil, fmt.Errorf("the file is cut short at byte %d", r.size)
	}
	data := make([]byte, count)
	if n, err := r.source.ReadAt(data, int64(offset)); n < len(data) {
		return nil, err
	}
	return data, nil
}

// Read returns the wanted fields of the directory at an offset, and the offset of the next directory, or zero if it is the
// last. If the EXIF, GPS or interoperability directory is wanted, all its fields are read. A damaged field is skipped.
func (r *Reader) Read(offset uint64, wanted func(tag uint16, kind Type) bool) (d Directory, next uint64, err error) {
	budget := 2 * r.size // This limits the bytes that are read, since many fields could point to the same bytes.
	return r.read(offset, wanted, &budget, 0)
}

func (r *Reader) read(offset uint64, wanted func(uint16, Type) bool, budget *uint64, depth int) (d Directory, next uint64, err error) {
	const mostFields = 1 << 16
	length, err := r.readBytes(offset, uint64(r.lengthSize()))
	if err != nil {
		return nil, 0, err
	}
	offset += uint64(len(length))
	entries, err := r.readBytes(offset, min(r.readUint(length), mostFields)*uint64(r.entrySize()))
	if err != nil {
		return nil, 0, err
	}
	if link, err := r.readBytes(offset+uint64(len(entries)), uint64(r.offsetSize())); err == nil {
		next = r.readUint(link)
	}

	seen := map[uint16]bool{}
	for entry := range slices.Chunk(entries, r.entrySize()) {
		f := Field{Tag: uint16(r.readUint(entry[0:2])), Type: Type(r.readUint(entry[2:4]))}
		if f.Type.size() == 0 || !wanted(f.Tag, f.Type) || seen[f.Tag] {
			continue
		}
		seen[f.Tag] = true
		if r.readValues(&f, entry, budget) && r.readSubdirectory(&f, budget, depth) {
			d = append(d, f)
		}
	}
	return d, next, nil
}

// readValues reads a field's values, and reports whether they lie within the file and the budget.
func (r *Reader) readValues(f *Field, entry []byte, budget *uint64) bool {
	const furthestPin = 1 << 16
	count := r.readUint(entry[4 : 4+r.offsetSize()])
	value := entry[4+r.offsetSize():]
	if count > *budget/uint64(f.Type.size()) {
		return false
	}

	length := count * uint64(f.Type.size())
	if length <= uint64(len(value)) {
		f.Data = value[:length:length]
	} else {
		at := r.readUint(value)
		var err error
		f.Data, err = r.readBytes(at, length)
		if err != nil {
			return false
		}
		*budget -= length
		if f.Tag == TagMakerNote && f.Type.size() == 1 && at >= HeaderRoom && at < furthestPin {
			f.Pin = int(at)
		}

	}
	if r.BigEndian {
		f.Data = f.swapped()
	}
	return true
}

// readSubdirectory reads the directory that a field points to, if it points to one. It reports whether the field can be kept,
// which is false for a pointer that would dangle in a copy.
func (r *Reader) readSubdirectory(f *Field, budget *uint64, depth int) bool {
	if f.Tag != TagEXIF && f.Tag != TagGPS && f.Tag != TagInterop {
		return f.Type != pointer && f.Type != pointer8
	}
	const deepest = 2
	if depth >= deepest || f.Number(0) == 0 {
		return false
	}
	all := func(uint16, Type) bool { return true }
	f.Sub, _, _ = r.read(uint64(f.Number(0)), all, budget, depth+1)
	f.Data = nil
	return f.Sub != nil
}
