package ifd

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// HeaderRoom is the size of BigTIFF's header, which is the larger one.
const HeaderRoom = 16

// Layout is how a file stores its directories.
type Layout struct {
	BigEndian bool
	BigTIFF   bool // offsets and counts have 64 bits
}

// offsetSize is the bytes of an offset, of a field's count, and of the value that fits in a field.
func (l Layout) offsetSize() int {
	if l.BigTIFF {
		return 8
	}
	return 4
}

// lengthSize is the bytes of a directory's number of fields.
func (l Layout) lengthSize() int {
	if l.BigTIFF {
		return 8
	}
	return 2
}

func (l Layout) entrySize() int { return 4 + 2*l.offsetSize() }

// get reads a number that fills the bytes.
func (l Layout) get(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	if l.BigEndian {
		slices.Reverse(word[:len(data)])
	}
	return binary.LittleEndian.Uint64(word[:])
}

// put fills the bytes with a number.
func (l Layout) put(data []byte, value int) {
	copy(data, binary.LittleEndian.AppendUint64(nil, uint64(value)))
	if l.BigEndian {
		slices.Reverse(data)
	}
}

// Header returns the start of a file whose first directory lies at an offset.
func (l Layout) Header(first int) []byte {
	const classic, big = 42, 43
	header := make([]byte, 2*l.offsetSize())
	copy(header, "II")
	if l.BigEndian {
		copy(header, "MM")
	}
	l.put(header[2:4], classic)
	if l.BigTIFF {
		l.put(header[2:4], big)
		l.put(header[4:6], l.offsetSize())
	}
	l.put(header[l.offsetSize():], first)
	return header
}

// PlacePinned extends the start of a file until it holds the directory's pinned values, and leaves its length even.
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

// AppendLinked is Append for a directory that the next one follows at once.
func (l Layout) AppendLinked(out []byte, base int, d Directory) []byte {
	link := len(out) + l.lengthSize() + len(d)*l.entrySize()
	out = l.Append(out, base, d)
	l.put(out[link:][:l.offsetSize()], base+len(out))
	return out
}

// Append adds a directory, with its values, to bytes that will lie at the even offset base. Pinned values are left to PlacePinned.
func (l Layout) Append(out []byte, base int, d Directory) []byte {
	start := len(out)
	word := l.offsetSize()
	out = append(out, make([]byte, l.lengthSize()+len(d)*l.entrySize()+word)...)
	l.put(out[start:][:l.lengthSize()], len(d))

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
			l.put(value, base+len(out))
			out = l.Append(out, base, f.Sub)
		case len(data) <= word:
			copy(value, data)
		case f.Pin != 0:
			l.put(value, f.Pin)
		default:
			l.put(value, base+len(out))
			out = padded(append(out, data...))
		}
		l.put(entry[0:2], int(f.Tag))
		l.put(entry[2:4], int(f.Type))
		l.put(entry[4:4+word], count)
		copy(out[start+l.lengthSize()+i*l.entrySize():], entry)
	}
	return out
}

// Block returns a whole file of one directory, as EXIF is stored.
func (l Layout) Block(d Directory) []byte {
	start := PlacePinned(l.Header(0), d)
	copy(start, l.Header(len(start)))
	return l.Append(start, 0, d)
}
