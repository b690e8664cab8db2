package imagefile

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// nativeBigEndian is true if this machine stores a number's highest byte first.
var nativeBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// swapBytes reverses the byte order of each sample, in place.
func swapBytes(data []byte, sampleBytes int) {
	for value := range slices.Chunk(data, sampleBytes) {
		slices.Reverse(value)
	}
}

// swap16 converts 16-bit samples between big-endian and native byte order, in place. It returns its argument.
func swap16(samples []byte) []byte {
	for i := 0; i+1 < len(samples); i += 2 {
		binary.NativeEndian.PutUint16(samples[i:], binary.BigEndian.Uint16(samples[i:]))
	}
	return samples
}

// bigEndianWords encodes values as big-endian 32-bit words.
func bigEndianWords(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(v))
	}
	return data
}

// bigEndianWord reads the big-endian 32-bit word at an index, which counts words and not bytes.
func bigEndianWord(data []byte, index int) int { return int(binary.BigEndian.Uint32(data[4*index:])) }

// readLittleEndian reads a little-endian number from the first four bytes of data, or from all of it if it is shorter.
func readLittleEndian(data []byte) int {
	var word [4]byte
	copy(word[:], data)
	return int(binary.LittleEndian.Uint32(word[:]))
}

// appendLittleEndian appends a value as a little-endian number of size bytes, which is at most four.
func appendLittleEndian(data []byte, value, size int) []byte {
	return binary.LittleEndian.AppendUint32(data, uint32(value))[:len(data)+size]
}

// fromLatin1 decodes Latin-1 text. It leaves valid UTF-8 as it is, since many programs write UTF-8 where a format
// specifies Latin-1.
func fromLatin1(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text strings.Builder
	for _, b := range data {
		text.WriteRune(rune(b))
	}
	return text.String()
}

// sectionReader wraps a file in memory for the functions that can also read a file on disk.
func sectionReader(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// writeAll writes the parts in order, and stops at the first error.
func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// writeRows writes a header and then uncompressed rows of rowBytes each. fill must write row y into row.
func writeRows(w io.Writer, header []byte, height, rowBytes int, fill func(row []byte, y int)) error {
	if err := writeAll(w, header); err != nil {
		return err
	}

	rows := stripsOf(height, rowBytes).rows
	buffer := make([]byte, min(rows, height)*rowBytes)
	for top := 0; top < height; top += rows {
		count := min(rows, height-top)
		for i := range count {
			fill(buffer[i*rowBytes:][:rowBytes], top+i)
		}
		if err := writeAll(w, buffer[:count*rowBytes]); err != nil {
			return err
		}
	}
	return nil
}
