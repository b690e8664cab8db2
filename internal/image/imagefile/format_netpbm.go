package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

var pamMagic = regexp.MustCompile(`^P7\r?\n\s*(#|WIDTH|HEIGHT|DEPTH|MAXVAL|TUPLTYPE)`)

// sniffNetpbm returns a sniff function for the formats whose magic number is P followed by one of the digits.
func sniffNetpbm(digits string) func(head []byte) bool {
	return regexp.MustCompile(`^P[` + digits + `](\s+[#\d]|#)`).Match
}

// netpbmFile parses a PBM, PGM, PPM or PAM file. It holds the header's values, and the bytes that remain to be read.
type netpbmFile struct {
	kind               byte // the digit of the magic number, from '1' to '7'
	size               pixel.Size
	channels, maxValue int
	rest               []byte
}

func (f *netpbmFile) isBitmap() bool { return f.kind == '1' || f.kind == '4' }

func (f *netpbmFile) isText() bool { return f.kind <= '3' }

// skipSpace passes over white space and comments.
func (f *netpbmFile) skipSpace() {
	for {
		f.rest = bytes.TrimLeft(f.rest, " \t\r\n\v\f")
		if !bytes.HasPrefix(f.rest, []byte("#")) {
			return
		}
		f.skipComment()
	}
}

// skipComment skips to the end of the line, and leaves the line break unread.
func (f *netpbmFile) skipComment() {
	end := bytes.IndexAny(f.rest, "\r\n")
	if end < 0 {
		end = len(f.rest)
	}
	f.rest = f.rest[end:]
}

// readNumber reads a decimal number of at most mostDigits digits.
func (f *netpbmFile) readNumber(mostDigits int) (value int, err error) {
	f.skipSpace()
	if len(f.rest) == 0 {
		return 0, errTruncated
	}
	digits := 0
	for ; digits < min(len(f.rest), mostDigits) && f.rest[digits] >= '0' && f.rest[digits] <= '9'; digits++ {
		value = 10*value + int(f.rest[digits]-'0')
	}
	if digits == 0 {
		return 0, fmt.Errorf("%.10q is not a number", f.rest)
	}
	f.rest = f.rest[digits:]
	return value, nil
}

const netpbmDigits = 18 // the most digits that always fit in an int

func (f *netpbmFile) readHeader() (err error) {
	f.channels = 1
	if f.kind == '3' || f.kind == '6' {
		f.channels = 3
	}
	f.maxValue = 1

	fields := []*int{&f.size.W, &f.size.H, &f.maxValue}
	if f.isBitmap() {
		fields = fields[:2]
	}
	for _, field := range fields {
		*field, err = f.readNumber(netpbmDigits)
		if err != nil {
			return err
		}
	}

	if bytes.HasPrefix(f.rest, []byte("#")) {
		f.skipComment()
	}
	f.rest = f.rest[min(1, len(f.rest)):] // One character of white space ends the header.
	return nil
}

func (f *netpbmFile) readPAMHeader() error {
	fields := map[string]*int{"WIDTH": &f.size.W, "HEIGHT": &f.size.H, "DEPTH": &f.channels, "MAXVAL": &f.maxValue}
	for {
		f.skipSpace()
		line, rest, whole := bytes.Cut(f.rest, []byte("\n"))
		if !whole {
			return errTruncated
		}
		f.rest = rest
		words := append(strings.Fields(string(line)), "", "")
		switch {
		case words[0] == "ENDHDR":
			return nil
		case words[0] == "TUPLTYPE" && strings.HasPrefix(words[1], "CMYK"):
			return errors.New("CMYK is not supported; convert it to RGB, or to a TIFF")
		case fields[words[0]] != nil:
			value, err := strconv.Atoi(words[1])
			if err != nil {
				return fmt.Errorf("%s %.20q is not a number", words[0], words[1])
			}
			*fields[words[0]] = value
		}
	}
}

func parseNetpbm(data []byte) (*netpbmFile, error) {
	f := &netpbmFile{kind: data[1], rest: data[2:]}
	read := f.readHeader
	if f.kind == '7' {
		read = f.readPAMHeader
	}
	if err := read(); err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}
	if f.maxValue < 1 || f.maxValue > math.MaxUint16 {
		return nil, fmt.Errorf("its largest value %d is not from 1 to %d", f.maxValue, math.MaxUint16)
	}
	if f.channels < 1 || f.channels > 4 {
		return nil, fmt.Errorf("its depth %d is not from 1 to 4; convert it to a TIFF", f.channels)
	}
	return f, f.size.Check()
}

// rowBytes returns the fewest bytes that a row can take in the file, which is the exact number for the binary formats.
func (f *netpbmFile) rowBytes() int {
	switch {
	case f.kind == '4':
		return (f.size.W + 7) / 8
	case f.maxValue > math.MaxUint8 && !f.isText():
		return 2 * f.size.W * f.channels
	}
	return f.size.W * f.channels
}

func decodeNetpbm(r Reader, data []byte) (*pixel.Image, error) {
	f, err := parseNetpbm(data)
	if err != nil {
		return nil, err
	}
	if len(f.rest) < f.rowBytes()*f.size.H {
		return nil, fmt.Errorf("%w: its header says %v, which cannot fit in %d bytes", errTruncated, f.size, len(f.rest))
	}
	format := pixel.RGBA8
	if f.maxValue > math.MaxUint8 {
		format = pixel.RGBA16
	}
	cost := decodeCost{size: f.size, memoryBytes: f.size.Pixels() * format.Bytes()}
	if err := cost.check(); err != nil {
		return nil, err
	}

	m := r.alloc(f.size, format)
	if format == pixel.RGBA8 {
		err = readNetpbmRows[uint8](f, m)
	} else {
		err = readNetpbmRows[uint16](f, m)
	}
	if err != nil {
		return nil, err
	}

	m.SourceInfo.Grey = f.channels < 3
	if f.maxValue != format.White() && !f.isBitmap() {
		ensureExtras(m).maxValue = f.maxValue
	}
	f.skipSpace()
	if bytes.HasPrefix(f.rest, []byte("P")) {
		ensureExtras(m).note("only the first of its pictures is read; Netpbm's pamsplit makes a file of each")
	}
	return m, nil
}

func readNetpbmRows[T uint8 | uint16](f *netpbmFile, m *pixel.Image) error {
	white := ^T(0)
	scaled := make([]T, f.maxValue+1)
	for level := range scaled {
		scaled[level] = T(rescale(level, f.maxValue, int(white)))
	}
	if f.isBitmap() { // A bitmap's 1 is black.
		scaled = []T{white, 0}
	}

	levels := make([]int, f.size.W*f.channels)
	row := make([]T, f.size.W*f.channels)
	for y := range f.size.H {
		if err := f.readRow(levels); err != nil {
			return fmt.Errorf("at row %d: %w", y, err)
		}
		for i, level := range levels {
			if level > f.maxValue {
				return fmt.Errorf("at row %d: %d is above its largest value, %d", y, level, f.maxValue)
			}
			row[i] = scaled[level]
		}
		expandToRGBA(viewAs[T](m.Row(y)), row, f.channels, white)
	}
	return nil
}

// readRow reads the samples of the next row into levels.
func (f *netpbmFile) readRow(levels []int) (err error) {
	if f.isText() {
		digits := netpbmDigits
		if f.isBitmap() {
			digits = 1
		}
		for i := 0; i < len(levels) && err == nil; i++ {
			levels[i], err = f.readNumber(digits)
		}
		return err
	}

	raw := f.rest[:f.rowBytes()]
	f.rest = f.rest[len(raw):]
	for i := range levels {
		switch {
		case f.kind == '4':
			levels[i] = int(raw[i/8] >> (7 - i%8) & 1)
		case f.maxValue > math.MaxUint8:
			levels[i] = int(raw[2*i])<<8 | int(raw[2*i+1])
		default:
			levels[i] = int(raw[i])
		}
	}
	return nil
}
