package meshfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/EliCDavis/polyform/formats/ply"

	"example.com/kernelscope/internal/sys/files"
)

// maxPLYHeaderBytes limits the search for the end of the header.
const maxPLYHeaderBytes = 1 << 20

var errPLYEndsEarly = errors.New("the file ends here, before all that its header lists")

// plyValues reads the numbers that follow a PLY header, one at a time. The library's own reader is not used, because it
// allocates whatever a count claims, and names no place in its errors.
type plyValues struct {
	path   string
	data   []byte
	offset int              // of the next value
	start  int              // the offset of the last value
	order  binary.ByteOrder // nil for text
}

// openPLY reads the header, and returns its elements.
func openPLY(path string, data []byte) (*plyValues, []ply.Element, error) {
	head := data[:min(len(data), maxPLYHeaderBytes)]
	if !bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(head, "\ufeff \r\n")), []byte("ply")) {
		return nil, nil, fmt.Errorf("%s is no PLY file, since it does not start with \"ply\"", path)
	}

	// The library takes only the plainest form of header, so that form is made here.
	var plain strings.Builder
	values := &plyValues{path: path, data: data}
	for line := range bytes.Lines(head) {
		values.offset += len(line)
		text, _ := files.DecodeText(line)
		text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
		keyword, _, _ := strings.Cut(text, " ")
		if keyword == "ply" || keyword == "format" || keyword == "element" || keyword == "property" || keyword == "end_header" {
			plain.WriteString(text + "\n")
		}
		if keyword != "end_header" {
			continue
		}

		header, err := parsePLYHeader(plain.String())
		if err != nil {
			return nil, nil, fmt.Errorf("%s: its header is damaged: %w", path, err)
		}
		values.order = plyByteOrders[header.Format]
		return values, header.Elements, nil
	}
	return nil, nil, fmt.Errorf("%s: its header has no end_header line", path)
}

var plyByteOrders = map[ply.Format]binary.ByteOrder{ply.BinaryLittleEndian: binary.LittleEndian, ply.BinaryBigEndian: binary.BigEndian}

// parsePLYHeader turns the library's panics into errors. It panics on an unknown type, and on a property that is misplaced.
func parsePLYHeader(text string) (header ply.Header, err error) {
	defer func() {
		switch failure := recover().(type) {
		case runtime.Error:
			err = errors.New("a property has no type, or comes before any element")
		case error:
			err = failure
		}
	}()
	return ply.ReadHeader(strings.NewReader(text))
}

// place returns the line or the byte of the last value, for messages.
func (v *plyValues) place() string {
	if v.order == nil {
		return fmt.Sprintf("%s:%d", v.path, 1+bytes.Count(v.data[:v.start], []byte("\n")))
	}
	return fmt.Sprintf("%s: byte %d", v.path, v.start)
}

// bytesLeft returns how much of the file has not been read. Each value takes at least one byte.
func (v *plyValues) bytesLeft() int { return len(v.data) - v.offset }

func (v *plyValues) next(kind ply.ScalarPropertyType) (float64, error) {
	if v.order == nil {
		return v.nextWord()
	}
	v.start = v.offset
	if v.bytesLeft() < kind.Size() {
		return 0, errPLYEndsEarly
	}
	v.offset += kind.Size()
	return decodePLYNumber(v.data[v.start:], v.order, kind), nil
}

func decodePLYNumber(data []byte, order binary.ByteOrder, kind ply.ScalarPropertyType) float64 {
	switch kind {
	case ply.Char:
		return float64(int8(data[0]))
	case ply.UChar:
		return float64(data[0])
	case ply.Short:
		return float64(int16(order.Uint16(data)))
	case ply.UShort:
		return float64(order.Uint16(data))
	case ply.Int:
		return float64(int32(order.Uint32(data)))
	case ply.UInt:
		return float64(order.Uint32(data))
	case ply.Float:
		return float64(math.Float32frombits(order.Uint32(data)))
	default:
		return math.Float64frombits(order.Uint64(data))
	}
}

func (v *plyValues) nextWord() (float64, error) {
	for v.bytesLeft() > 0 && v.data[v.offset] <= ' ' {
		v.offset++
	}
	if v.bytesLeft() == 0 {
		return 0, errPLYEndsEarly
	}
	v.start = v.offset
	for v.bytesLeft() > 0 && v.data[v.offset] > ' ' {
		v.offset++
	}

	word := string(v.data[v.start:v.offset])
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a number", word)
	}
	return value, nil
}

// endRow refuses further values on the line of a row of text. Without that check, one missing number would shift all the rest.
func (v *plyValues) endRow(rowStart int) error {
	if v.order != nil {
		return nil
	}
	restOfLine, _, _ := bytes.Cut(v.data[v.offset:], []byte("\n"))
	row := bytes.TrimSpace(v.data[rowStart:v.offset])
	if len(bytes.TrimSpace(restOfLine)) == 0 {
		return nil
	}
	if bytes.ContainsRune(row, '\n') {
		v.start = v.offset - len(row)
		return errors.New("its line has fewer numbers than the header lists")
	}
	return errors.New("its line has more numbers than the header lists")
}

// checkEnd refuses values after the last row. They mean that a count is too low, or that a binary file's line endings were converted.
func (v *plyValues) checkEnd() error {
	rest := bytes.TrimLeftFunc(v.data[v.offset:], func(r rune) bool { return r <= ' ' })
	if len(rest) == 0 {
		return nil
	}
	v.start = len(v.data) - len(rest)
	return fmt.Errorf("%s: the file goes on after all that its header lists", v.place())
}
