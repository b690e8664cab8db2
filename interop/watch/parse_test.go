package watch

import (
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func appendField(data []byte, tag byte, n uint64, bytes []byte) []byte {
	data = append(data, tag)
	data = binary.NativeEndian.AppendUint64(data, n)
	return append(data, bytes...)
}

func TestRecordsAreReadWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.Uint64()).Draw(t, "numbers")
		texts := rapid.SliceOf(rapid.String()).Draw(t, "texts")
		list, _ := binary.Append(nil, binary.NativeEndian, numbers)
		data := appendField(nil, 'l', uint64(len(list)), list)
		for _, n := range numbers {
			data = appendField(data, 'n', n, nil)
		}
		for _, text := range texts {
			data = appendField(data, 's', uint64(len(text)), []byte(text))
		}
		data = appendField(data, '.', 0, nil)

		var r record
		if n := r.decode(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); n != 0 {
			t.Fatalf("a part was read as a record of %d bytes", n)
		}
		if r.decode(append(data, data...)) != len(data) ||
			!slices.Equal(r.numbers, numbers) || !slices.Equal(r.texts, texts) || !slices.Equal(r.lists[0], numbers) {
			t.Fatalf("got %+v", r)
		}
	})
}
