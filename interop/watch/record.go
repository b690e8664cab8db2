package watch

import (
	"encoding/binary"
	"time"
)

// record is one thing that a watched process did. Its numbers, lists and texts are each in the order in which the layer
// passes them to record(), and a missing field reads as zero. A record is valid until the next one is decoded.
type record struct {
	kind, call string // the kind of record, which is a key of rules, and the name of the API call
	thread     uint64
	start, end time.Duration // zero unless the call belongs in the trace
	code       int           // the call's OpenCL error code

	numbers []uint64
	lists   [][]uint64 // the first is the header
	texts   []string   // the first two are the kind and the call

	items    []uint64          // the storage of all the lists
	interned map[string]string // interned short texts, so that most records cost no allocation
}

// nth returns list[i], or the zero value if the list is too short.
func nth[T any](list []T, i int) (item T) {
	if i < len(list) {
		return list[i]
	}
	return item
}

func (r *record) number(i int) uint64 { return nth(r.numbers, i) }
func (r *record) list(i int) []uint64 { return nth(r.lists, i+1) }
func (r *record) text(i int) string   { return nth(r.texts, i+2) }

// decode reads the record at the start of data and returns its length, or zero if the record is incomplete.
// Each field is a tag and a number. For a text ('s') or a list ('l'), that many bytes follow.
// The tag '.' ends the record.
func (r *record) decode(data []byte) int {
	const word = 8
	r.numbers = r.numbers[:0]
	r.lists = r.lists[:0]
	r.texts = r.texts[:0]
	r.items = r.items[:0]

	for rest := data; len(rest) > word; {
		tag := rest[0]
		n := binary.NativeEndian.Uint64(rest[1:])
		rest = rest[1+word:]
		switch {
		case tag == '.':
			header := nth(r.lists, 0)
			r.thread = nth(header, 0)
			r.start = time.Duration(nth(header, 1))
			r.end = time.Duration(nth(header, 2))
			r.code = int(int32(nth(header, 3)))
			r.kind = nth(r.texts, 0)
			r.call = nth(r.texts, 1)
			return len(data) - len(rest)
		case tag == 'n':
			r.numbers = append(r.numbers, n)
			continue
		case n > uint64(len(rest)):
			return 0
		case tag == 's':
			r.texts = append(r.texts, r.intern(rest[:n]))
		default:
			first := len(r.items)
			for item := rest[:n]; len(item) >= word; item = item[word:] {
				r.items = append(r.items, binary.NativeEndian.Uint64(item))
			}
			r.lists = append(r.lists, r.items[first:])
		}
		rest = rest[n:]
	}
	return 0
}

func (r *record) intern(bytes []byte) string {
	const maxLength, maxTexts = 48, 4096
	if text, ok := r.interned[string(bytes)]; ok {
		return text
	}
	if r.interned == nil {
		r.interned = map[string]string{}
	}
	text := string(bytes)
	if len(text) <= maxLength && len(r.interned) < maxTexts {
		r.interned[text] = text
	}
	return text
}
