package watch

import (
	"encoding/binary"
	"time"
)

// record is one thing that a process did. Its fields of each kind are in the order of the layer's call of tell,
// and one that is missing reads as zero. It lasts until the next is decoded.
type record struct {
	what, call string
	thread     uint64
	start, end time.Duration // zero unless it belongs in the trace
	code       int

	numbers []uint64
	lists   [][]uint64
	texts   []string

	items []uint64          // of all the lists
	words map[string]string // short texts, so that most records cost no allocation
}

func nth[T any](list []T, i int) (item T) {
	if i < len(list) {
		return list[i]
	}
	return item
}

func (r *record) number(i int) uint64 { return nth(r.numbers, i) }
func (r *record) list(i int) []uint64 { return nth(r.lists, i+1) }
func (r *record) text(i int) string   { return nth(r.texts, i+2) }

// decode reads the record that starts the data, and returns its length, or zero if it is not all there.
// A field is a tag, a number, and for a text or a list that many bytes.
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
			r.thread, r.start, r.end, r.code = nth(header, 0), time.Duration(nth(header, 1)), time.Duration(nth(header, 2)), int(int32(nth(header, 3)))
			r.what, r.call = nth(r.texts, 0), nth(r.texts, 1)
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
	const short, many = 48, 4096
	if text, ok := r.words[string(bytes)]; ok {
		return text
	}
	if r.words == nil {
		r.words = map[string]string{}
	}
	text := string(bytes)
	if len(text) <= short && len(r.words) < many {
		r.words[text] = text
	}
	return text
}
