package ifd

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// HeaderRoom is the space to reserve for a header. It is the size of BigTIFF's header, which is larger than TIFF's.
const HeaderRoom = 16

// Layout is how a file stores its directories.
type Layout struct {
	BigEndian bool
	BigTIFF   bool // offsets and counts have 64 bits
}

// offsetSize returns the size of an offset. A field's count, and the value that fits inside a field, have the same size.
func (l Layout) offsetSize() int {
	if l.BigTIFF {
		return 8
	}
	return 4
}

// lengthSize returns the size of the count of fields at the start of a directory.
func (l Layout) lengthSize() int {
	if l.BigTIFF {
		return 8
	}
	return 2
}

func (l Layout) entrySize() int { return 4 + 2*l.offsetSize() }

// readUint reads an unsigned number that takes all of data.
func (l Layout) readUint(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	if l.BigEndian {
		slices.Reverse(word[:len(data)])
	}
	return binary.LittleEndian.Uint64(word[:])
}

// putUint writes an unsigned number that takes all of data.
func (l Layout) putUint(data []byte, value int) {
	copy(data, binary.LittleEndian.AppendUint64(nil, uint64(value)))
	if l.BigEndian {
		slices.Reverse(data)
	}
}

// Header returns the header of a file whose first directory is at the offset first.
func (l Layout) Header(first int) []byte {
	const classic, big = 42, 43
	header := make([]byte, 2*l.offsetSize())
	copy(header, "II")
	if l.BigEndian {
		copy(header, "MM")
	}
	l.putUint(header[2:4], classic)
	if l.BigTIFF {
		l.putUint(header[2:4], big)
		l.putUint(header[4:6], l.offsetSize())
	}
	l.putUint(header[l.offsetSize():], first)
	return header
}

// PlacePinned copies a directory's pinned values to their offsets in start, which is the beginning of a file. It extends
// start as needed, and pads it to an even length.
func PlacePinned(start []byte, d Directory) []byte {
	for _, f := range d {
		if f.Pin != 0 {
			start = append(start, make([]byte, max(f.Pin+len(f.Data)-len(start), 0))...)
			copy(start[f.Pin:], f.Data)
		}
		start = PlacePinned(start, f.Sub)
	}
	return padded(start)
}

func padded(data []byte) []byte { return append(data, make([]byte, len(data)%2)...) }

// AppendLinked is like Append, for a directory that the next directory follows immediately.
func (l Layout) AppendLinked(out []byte, base int, d Directory) []byte {
	link := len(out) + l.lengthSize() + len(d)*l.entrySize()
	out = l.Append(out, base, d)
	l.putUint(out[link:][:l.offsetSize()], base+len(out))
	return out
}

// Append appends a directory and its values to out, which will lie in the file at the even offset base.
// It does not write pinned values, which is the job of PlacePinned.
func (l Layout) Append(out []byte, base int, d Directory) []byte {
	start := len(out)
	word := l.offsetSize()
	out = append(out, make([]byte, l.lengthSize()+len(d)*l.entrySize()+word)...)
	l.putUint(out[start:][:l.lengthSize()], len(d))

	byTag := func(a, b Field) int { return cmp.Compare(a.Tag, b.Tag) }
	for i, f := range slices.SortedStableFunc(slices.Values(d), byTag) {
		entry := make([]byte, l.entrySize())
		value := entry[4+word:]
		data := f.Data
		if l.BigEndian {
			data = f.swapped()
		}

		count := f.Count()
		switch {
		case f.Sub != nil:
			count = 1
			f.Type = Long
			if l.BigTIFF {
				f.Type = pointer8
			}
			l.putUint(value, base+len(out))
			out = l.Append(out, base, f.Sub)
		case len(data) <= word:
			copy(value, data)
		case f.Pin != 0:
			l.putUint(value, f.Pin)
		default:
			l.putUint(value, base+len(out))
			out = padded(append(out, data...))
		}

		l.putUint(entry[0:2], int(f.Tag))
		l.putUint(entry[2:4], int(f.Type))
		l.putUint(entry[4:4+word], count)
		copy(out[start+l.lengthSize()+i*l.entrySize():], entry)
	}
	return out
}

// Block returns a whole file with one directory, which is how EXIF is stored.
func (l Layout) Block(d Directory) []byte {
	start := PlacePinned(l.Header(0), d)
	copy(start, l.Header(len(start)))
	return l.Append(start, 0, d)
}
