package imagefile

import (
	"encoding/binary"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestWriteDataKeepsNumbersOrSaysWhatIsLost(t *testing.T) {
	picture := func(samples pixel.SampleType, channels string, values any) *DataPicture {
		data, err := binary.Append(nil, binary.NativeEndian, values)
		testkit.Must(t, err)
		return &DataPicture{Size: pixel.Size{W: 1, H: 1}, Channels: strings.Fields(channels), Samples: samples, Data: data}
	}
	signed := picture(pixel.SamplesInt32, "R G B reached", []int32{-3, 300, 1 << 24, 1})
	wide := picture(pixel.SamplesInt64, "Y", []int64{1<<60 + 1})
	floats := picture(pixel.SamplesFloat, "R G B A", []float32{-2, 0.2, float32(math.Inf(1)), 0.4})
	bytes := picture(pixel.SamplesUint8, "R G B A", []uint8{0, 51, 255, 255})
	bytes.Meaning = Fractions

	for _, c := range []struct {
		name    string
		picture *DataPicture
		want    [4]float32
		notes   []string
	}{
		{"signed.exr", signed, [4]float32{-3, 300, 1 << 24, 1}, nil},
		{"signed.tif", signed, [4]float32{-3, 300, 1 << 24, 1}, nil},
		{"signed.png", signed, [4]float32{0, 300.0 / 65535, 1, 1}, []string{"clipped", "lacks reached"}},
		{"wide.exr", wide, [4]float32{1 << 60, 1 << 60, 1 << 60, 1}, []string{"rounded"}},
		{"floats.tif", floats, [4]float32{-2, 0.2, float32(math.Inf(1)), 0.4}, nil},
		{"floats.png", floats, [4]float32{0, 0.2, 1, 0.4}, []string{"from 0 to 1"}},
		{"bytes.exr", bytes, [4]float32{0, 0.2, 1, 1}, nil},
		{"bytes.png", bytes, [4]float32{0, 0.2, 1, 1}, nil},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		notes, err := WriteData(path, c.picture, 0)
		testkit.Must(t, err)
		read, err := Read(path)
		testkit.Must(t, err)
		if got := read.At(0, 0); got != c.want || len(notes) != len(c.notes) {
			t.Fatalf("%s holds %v, with the notes %q; want %v and %q", c.name, got, notes, c.want, c.notes)
		}
		for i, words := range c.notes {
			if !strings.Contains(notes[i], words) {
				t.Errorf("%s: the note %q does not say %q", c.name, notes[i], words)
			}
		}
	}
}
