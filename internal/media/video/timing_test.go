package video

import (
	"bytes"
	"fmt"
	"image/gif"
	"slices"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// ffmpeg's options for generated inputs at the NTSC rate and at a variable rate.
const (
	ntsc   = "-f lavfi -i testsrc2=s=64x48:r=30000/1001 -frames:v 30 "
	uneven = "-f lavfi -i testsrc2=s=64x48:r=25:d=1 " +
		"-vf settb=1/1000,setpts=N*30+N*N+7*mod(N\\,3) PASS -enc_time_base:v 1/1000 "
)

func TestFramesAndTimesAreKept(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, in, options, out string
		slack                  float64
		rate                   string
	}{
		{
			"open GOP", "a.mp4", ntsc + "-x264-params open-gop=1:keyint=8:b-adapt=0 -vf setsar=32/27",
			"b.mp4", 2e-6, "30000/1001",
		},
		{"rounded clock", "a.mkv", ntsc + "-g 8", "b.mov", 0.0006, "30000/1001"},
		{"variable", "a.mkv", uneven + "-g 8", "b.mp4", 2e-6, ""},
		{"variable to Matroska", "a.mp4", uneven + "-g 8 -bf 0", "b.mkv", 2e-6, ""},
		{"AVI", "a.avi", ntsc + "-c:v mpeg4", "b.avi", 2e-6, "30000/1001"},
		{"GIF", "a.gif", movingPattern + "-final_delay 70", "b.gif", 2e-6, ""},
		{"edit list", "a.mp4", ntsc + "-g 10", "b.mp4", 2e-6, "30000/1001"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			in := makeFile(t, c.in, c.options)
			if c.name == "edit list" {
				in = makeFile(t, c.in, "-ss 0.1 -i @ -c copy", in)
			}
			clip := probe(t, in)
			before := inspect(t, in)
			checkEqual(t, "frames", clip.Frames, len(before.Frames))

			frames := readFrames(t, clip, 0, clip.Frames)
			for _, first := range []int{clip.Frames/2 - 1, clip.Frames - 1} {
				if !bytes.Equal(joinedPixels(readFrames(t, clip, first, clip.Frames-first)), joinedPixels(frames[first:])) {
					t.Errorf("the frames from %d on differ from those of a whole read", first)
				}
			}

			out, _ := writeFrames(t, c.out, partSpec(clip, 0, clip.Frames), frames)
			after := inspect(t, out)
			checkTimes(t, after.times(0), before.times(0), 0, c.slack)
			checkEqual(t, "aspect", after.Streams[0].Aspect, before.Streams[0].Aspect)
			if c.rate != "" {
				checkEqual(t, "rate", after.Streams[0].Rate, c.rate)
			}
			if c.rate != "" || needFFmpeg(t).version >= ffmpeg51 {
				checkNear(t, "duration", after.Format.Duration, before.Format.Duration, 0.0015)
			}
		})
	}
}

func TestPartHasItsFramesTimes(t *testing.T) {
	t.Parallel()
	in := makeFile(t, "a.mkv", uneven)
	clip := probe(t, in)
	want := inspect(t, in).times(0)
	out, _ := writeFrames(t, "b.mp4", partSpec(clip, 7, 9), readFrames(t, clip, 7, 9))
	got := inspect(t, out)
	checkTimes(t, got.times(0), want[7:16], want[7], 2e-6)
	if needFFmpeg(t).version >= ffmpeg51 {
		checkNear(t, "duration", got.Format.Duration, want[16]-want[7], 0.001)
	}
}

func TestFalseKeyFrameIsReadFromTheStart(t *testing.T) {
	t.Parallel()
	clip := probe(t, makeFile(t, "a.mp4", ntsc+"-x264-params intra-refresh=1:keyint=8:bframes=0"))
	if !bytes.Equal(joinedPixels(readFrames(t, clip, 17, 2)), joinedPixels(readFrames(t, clip, 0, 19)[17:])) {
		t.Error("the frames differ from those of a whole read")
	}
}

func redFrames(s OutputSpec, count int) []*pixel.Image {
	return slices.Repeat([]*pixel.Image{flatPicture(s.Size, s.Format, [4]float32{1, 0, 0, 1})}, count)
}

func TestGeneratedFrames(t *testing.T) {
	t.Parallel()
	s := smallSpec
	s.FPS = 60000.0 / 1001
	out, warnings := writeFrames(t, "b.MP4", s, redFrames(s, 7))
	got := inspect(t, out)
	checkEqual(t, "warnings", warnings, "")
	checkEqual(t, "frames", len(got.Frames), 7)
	checkEqual(t, "rate", got.Streams[0].Rate, "60000/1001")
	checkEqual(t, "tags", got.tags(), "yuv420p bt709 tv bt709 bt709")

	planes := run(t, "ffmpeg", "-i @ -frames:v 1 -f rawvideo -", out)
	n := s.Size.Pixels()
	checkEqual(t, "BT.709 red", fmt.Sprint(planes[0], planes[n], planes[n+n/4]), "63 102 240")
}

func TestFastestRateKeepsItsLastFrame(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	if needFFmpeg(t).version < ffmpeg51 {
		t.Skip("this ffmpeg cannot set the length of a packet")
	}
	s := smallSpec
	s.FPS = maxFPS
	for _, name := range []string{"b.mp4", "b.mov", "b.mkv"} {
		for _, count := range []int{1, 2, 9} {
			out, _ := writeFrames(t, name, s, redFrames(s, count))
			checkEqual(t, name, len(inspect(t, out).Frames), count)
		}
	}
}

func TestAnAnimationKeepsItsDurationsAndPlays(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	for plays, loop := range map[int]int{0: 0, 1: -1, 3: 2} {
		s := smallSpec
		s.Plays = plays
		s.Durations = []time.Duration{100 * time.Millisecond, 30 * time.Millisecond, 500 * time.Millisecond}
		frames := slices.Repeat([]*pixel.Image{flatPicture(s.Size, s.Format, green)}, 3)
		out, _ := writeFrames(t, "b.gif", s, frames)
		animation, err := gif.DecodeAll(bytes.NewReader(fileBytes(t, out)))
		testkit.Must(t, err)
		checkEqual(t, "the GIF", fmt.Sprint(animation.LoopCount, animation.Delay), fmt.Sprint(loop, " [10 3 50]"))

		clip := probe(t, out)
		checkEqual(t, "plays", clip.Plays, plays)
		checkEqual(t, "duration", clip.Duration(1), s.Durations[1])
		out, _ = writeFrames(t, "b.mp4", s, frames)
		checkTimes(t, inspect(t, out).times(0), []float64{0, 0.1, 0.13}, 0, 2e-6)
	}
}
