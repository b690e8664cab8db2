package video

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color/palette"
	"image/gif"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHasExtension(t *testing.T) {
	for name, want := range map[string]bool{
		"a.mp4": true, "b/A.MKV": true, "a.gif": true, "a.png": false, "mp4": false, "a.mp4/b": false,
	} {
		checkEqual(t, name, HasExtension(name), want)
	}
}

func TestRatesRoundTripThroughFloats(t *testing.T) {
	checkEqual(t, "29.97", exactRate(29.97).String(), "30000/1001")
	rapid.Check(t, func(t *rapid.T) {
		numerator := rapid.Int64Range(1, 240).Draw(t, "n") * 1000
		denominator := rapid.SampledFrom([]int64{1000, 1001, 2000, 3000, 7000}).Draw(t, "d")
		rate := big.NewRat(numerator, denominator)
		if got := exactRate(toFloat(rate)); got.Cmp(rate) != 0 || parseRatio(rate.String()).Cmp(rate) != 0 {
			t.Fatalf("%v became %v", rate, got)
		}
		fps := rapid.Float64Range(minFPS, maxFPS).Draw(t, "fps")
		if got := exactRate(fps); math.Abs(toFloat(got)/fps-1) > 3e-6 || parseRatio(got.String()) == nil {
			t.Fatalf("%v became %v", fps, got)
		}
	})
}

func TestParsersTakeAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(-?[0-9]{1,11}|[ /:|=\n]|pts|N/A){0,24}`).Draw(t, "text")
		if r := parseRatio(text); r != nil && r.Sign() <= 0 {
			t.Fatalf("the ratio is %v", r)
		}
		if turn, err := parseDisplayMatrix(text); err == nil && len(turn.filters) > 3 {
			t.Fatalf("the turn is %v", turn)
		}
		if _, ok := parseEntry(text); ok {
			t.Fatal("it is taken for a packet")
		}

		want := indexEntry{pts: rapid.Int64().Draw(t, "pts"), duration: rapid.Int64().Draw(t, "length"), key: true}
		line := fmt.Sprintf("packet|pts=%d|duration=%d|flags=K__|side_data|", want.pts, want.duration)
		if got, ok := parseEntry(line); !ok || got != want {
			t.Fatalf("got %v", got)
		}
	})
}

func TestTimesAlwaysRise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frames := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) indexEntry {
			return indexEntry{
				pts:      rapid.OneOf(rapid.Int64Range(-500, 500), rapid.Just[int64](noTime)).Draw(t, "pts"),
				duration: rapid.Int64Range(-1, 50).Draw(t, "length"),
			}
		}), 1, 20).Draw(t, "frames")
		line := timeline{tick: big.NewRat(1, 1000)}
		line.setTimes(frames, nil)
		all := append(slices.Clone(line.pts), line.end)
		if !slices.IsSorted(all) || len(slices.Compact(all)) != len(frames)+1 {
			t.Fatalf("got %v, ending at %d", line.pts, line.end)
		}
	})
}

func TestEveryTruncationIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.SliceOfN(rapid.Byte(), 1, 600).Draw(t, "body")
		riff := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
		frame := image.NewPaletted(image.Rect(0, 0, len(body), 1), palette.Plan9)
		frame.Pix = body
		var file bytes.Buffer
		if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{4, 4}}); err != nil {
			t.Fatal(err)
		}

		lost := rapid.IntRange(0, len(body)).Draw(t, "lost")
		riffTruncated := riffIsTruncated(bytes.NewReader(riff[:len(riff)-lost]))
		gifTruncated := gifIsTruncated(bytes.NewReader(file.Bytes()[:file.Len()-lost]))
		if riffTruncated != (lost > 0) || gifTruncated != (lost > 0) {
			t.Fatal("a file is misjudged")
		}
	})
}
