package ifd

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func all(uint16, Type) bool { return true }

func drawDirectory(t *rapid.T) (d Directory) {
	for tag := range rapid.Uint16Range(1, 6).Draw(t, "fields") {
		kind := rapid.SampledFrom([]Type{Byte, ASCII, Short, Long, Rational, signedRational, Long8}).Draw(t, "type")
		length := kind.size() * rapid.IntRange(0, 9).Draw(t, "count")
		d = append(d, Field{Tag: tag, Type: kind, Data: rapid.SliceOfN(rapid.Byte(), length, length).Draw(t, "data")})
	}
	return d
}

func TestDirectoriesRoundTripInEveryLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := Layout{BigEndian: rapid.Bool().Draw(t, "big-endian"), BigTIFF: rapid.Bool().Draw(t, "BigTIFF")}
		first := drawDirectory(t)
		second := drawDirectory(t)
		file := layout.Header(len(layout.Header(0)))
		file = layout.AppendLinked(file, 0, first.WithSub(TagGPS, second))
		file = layout.Append(file, 0, second)

		r, err := NewReader(bytes.NewReader(file), int64(len(file)))
		if err != nil || r.Layout != layout {
			t.Fatal(err)
		}
		gotFirst, next, errFirst := r.Read(r.First, all)
		gotSecond, end, errSecond := r.Read(next, all)
		got := []Directory{gotFirst.Without(TagGPS), gotFirst.Get(TagGPS).Sub, gotSecond}
		if diff := cmp.Diff([]Directory{first, second, second}, got, cmpopts.EquateEmpty()); diff != "" || end != 0 {
			t.Fatal(diff, end, errFirst, errSecond)
		}
	})
}

func TestFieldsThatShareTheirBytesCannotMultiplyThem(t *testing.T) {
	var d Directory
	for tag := range uint16(1000) {
		d = append(d, Field{Tag: tag, Type: Byte, Data: make([]byte, 10000), Pin: HeaderRoom})
	}
	file := Layout{}.Block(d)
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	testkit.Must(t, err)
	got, _, err := r.Read(r.First, all)
	if err != nil || got.Bytes() > 3*len(file) {
		t.Errorf("%d bytes became %d: %v", len(file), got.Bytes(), err)
	}
}

func TestFractions(t *testing.T) {
	for _, value := range []float64{300, 118.11, 0.00125, 4e9} {
		if got := Fraction(0, value).Number(0); got != value {
			t.Errorf("%v became %v", value, got)
		}
	}
}
