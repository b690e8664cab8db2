package imagefile

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// WriteArray saves a buffer as a .npy or .csv file, which it replaces atomically. The samples in data are in native byte
// order. With one column, the array has one dimension.
func WriteArray(path string, columns int, samples pixel.SampleType, data []byte) error {
	if columns < 1 || !slices.Contains(allSamples, samples) || len(data)%(columns*samples.Bytes()) != 0 {
		return fmt.Errorf("cannot write %s: %d bytes are not rows of %d numbers", path, len(data), columns)
	}
	shape := []int{len(data) / (columns * samples.Bytes()), columns}
	if columns == 1 {
		shape = shape[:1]
	}

	switch strings.ToLower(filepath.Ext(path)) {
	case ".npy":
		return files.Write(path, func(w io.Writer) error { return writeAll(w, npyHeader(npyTypes[samples], shape...), data) })
	case ".csv":
		return files.Write(path, func(w io.Writer) error { return writeCSV(w, columns, samples, data) })
	}
	return fmt.Errorf("cannot tell the format in which to write %s; end its name in .npy or .csv", path)
}

func writeCSV(w io.Writer, columns int, samples pixel.SampleType, data []byte) error {
	out := bufio.NewWriter(w)
	for i := range len(data) / samples.Bytes() {
		separator := byte(',')
		if (i+1)%columns == 0 {
			separator = '\n'
		}
		number := appendNumber(out.AvailableBuffer(), loadSample(data, i, samples.Bytes()), samples)
		if _, err := out.Write(append(number, separator)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// appendNumber appends a sample as text, with the fewest digits that parse back to the same sample.
func appendNumber(text []byte, bits uint64, samples pixel.SampleType) []byte {
	switch {
	case samples == pixel.SamplesDouble:
		return strconv.AppendFloat(text, sampleValue(bits, samples), 'g', -1, 64)
	case samples == pixel.SamplesHalf:
		return strconv.AppendFloat(text, shortestHalf(uint16(bits)), 'g', -1, 64)
	case samples == pixel.SamplesFloat:
		return strconv.AppendFloat(text, sampleValue(bits, samples), 'g', -1, 32)
	case sampleTypes[samples].signed:
		return strconv.AppendInt(text, signExtend(bits, samples), 10)
	}
	return strconv.AppendUint(text, bits, 10)
}

// shortestHalf returns the number with the fewest decimal digits that rounds to the given half.
func shortestHalf(bits uint16) float64 {
	const enoughDigits = 5
	exact := float64(halfTable()[bits])
	for digits := 1; digits <= enoughDigits; digits++ {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'g', digits, 64), 64)
		if toHalf(float32(rounded)) == bits {
			return rounded
		}
	}
	return exact
}
