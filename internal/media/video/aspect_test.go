package video

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestResizeKeepsTheDisplayShape(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		aspect        string
		size          pixel.Size
		scaled        bool
		want, warning string
	}{
		{"4/3", pixel.Size{W: 32, H: 24}, true, "4:3", ""},
		{"4/3", pixel.Size{W: 128, H: 72}, true, "1:1", ""},
		{"4/3", pixel.Size{W: 86, H: 48}, true, "1:1", ""},
		{"4/3", pixel.Size{W: 48, H: 48}, true, "16:9", "--size 85x48"},
		{"1", pixel.Size{W: 48, H: 48}, true, "4:3", "--size 64x48"},
		{"1", pixel.Size{W: 48, H: 48}, false, "1:1", ""},
		{"4/3", pixel.Size{W: 48, H: 48}, false, "4:3", "@resizes"},
	} {
		t.Run(fmt.Sprint(c.aspect, " to ", c.size, c.scaled), func(t *testing.T) {
			t.Parallel()
			clip := probe(t, makeFile(t, "a.mp4", movingPattern+"-frames:v 1 -vf setsar="+c.aspect))
			out, warnings := transcode(t, clip, "b.mp4", func(s *OutputSpec) {
				s.Size = c.size
				s.Scaled = c.scaled
			})
			checkWarning(t, warnings, c.warning)
			checkEqual(t, "aspect", inspect(t, out).Streams[0].Aspect, c.want)
		})
	}
}

func TestAChangeOfSizeKeepsEachShape(t *testing.T) {
	t.Parallel()
	var stream []byte
	for _, size := range []string{"64x48:d=0.36", "32x24:d=0.12", "24x48:d=0.12", "64x48:d=0.12"} {
		stream = append(stream, run(t, "ffmpeg", "-f lavfi -i color=white:s="+size+" -bf 0 -f h264 -")...)
	}
	clip := probe(t, makeFile(t, "a.mkv", "-fflags +genpts -r 25 -f h264 -i @ -c copy", rawFile(t, stream)))

	frames := readFrames(t, clip, 0, 18)
	for i, m := range frames {
		testkit.Must(t, testkit.Compare(m, 0.01, func(x, _ int) [4]float32 {
			if i/3 == 4 && (x < 20 || x >= 44) {
				return [4]float32{0, 0, 0, 1}
			}
			return [4]float32{1, 1, 1, 1}
		}))
	}
	checkWarning(t, strings.Join(clip.Notes(), "\n"), "a.mkv changes size in mid-stream; frames of another size, such as 32x24")
	checkEqual(t, "a part", bytes.Equal(joinedPixels(readFrames(t, clip, 13, 4)), joinedPixels(frames[13:17])), true)
}

func TestY4MKeepsRateAndAspect(t *testing.T) {
	t.Parallel()
	clip := probe(t, makeFile(t, "a.mkv", ntsc+"-vf setsar=10/11"))
	out, warnings := copyClip(t, clip, "b.Y4M")
	checkWarning(t, warnings, "")
	got := inspect(t, out)
	stream := fmt.Sprint(got.Streams[0].Rate, " ", got.Streams[0].Aspect, " ", len(got.Frames))
	checkEqual(t, "stream", stream, "30000/1001 10:11 30")
	checkEqual(t, "notes", slices.Equal(clip.Notes(), nil), true)
}
