package video

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// noisySource returns the ffmpeg options for two noisy frames, which have code values inside and outside the legal range.
func noisySource(size, format string) string {
	return fmt.Sprintf("-f lavfi -i testsrc2=s=64x48:r=25:d=0.08 -strict -1 "+
		"-vf scale=%s,noise=alls=60,scale=%[1]s:flags=area,format=%s ", size, format)
}

func TestLosslessMastersRoundTripExactly(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	for _, c := range []struct{ in, format, options, out, codec string }{
		{"a.y4m", "yuv420p", "", "b.y4m", "rawvideo"},
		{"a.y4m", "yuv422p10le", "", "b.y4m", "rawvideo"},
		{"a.y4m", "yuv420p", "", "b.mkv", "ffv1"},
		{"a.mkv", "yuv444p12le", "-c:v ffv1", "b.mkv", "ffv1"},
		{"a.mkv", "yuva420p", "-c:v ffv1 -color_range pc", "b.mkv", "ffv1"},
		{"a.mkv", "yuva422p16le", "-c:v ffv1", "b.avi", "ffv1"},
		{"a.mkv", "gbrp10le", "-c:v ffv1", "b.mov", "ffv1"},
		{"a.mov", "yuv422p10le", "-c:v v210", "b.mov", "v210"},
		{"a.mov", "argb", "-c:v qtrle", "b.mov", "qtrle"},
		{"a.avi", "yuv420p", "-c:v utvideo", "b.avi", "utvideo"},
		{"a.avi", "yuv422p", "-c:v huffyuv", "b.mkv", "huffyuv"},
		{"a.mkv", "yuv420p", "-qp 0", "b.mp4", "h264"},
		{"a.mkv", "yuv420p", "-c:v libx265 -x265-params lossless=1:log-level=error", "b.mkv", "hevc"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			if c.codec == "hevc" {
				needEncoders(t, "libx265")
			}
			in := makeFile(t, c.in, noisySource("64x48", c.format)+c.options)
			out, warnings := transcode(t, probe(t, in), c.out, unchanged)
			checkWarning(t, warnings, "")
			got := inspect(t, out).Streams[0]
			checkEqual(t, "stream", got.Codec+" "+got.Format, c.codec+" "+c.format)
			checkEqual(t, "the samples are the same", bytes.Equal(rawFrames(t, out), rawFrames(t, in)), true)
		})
	}
}

func TestAnOddSizeKeepsItsChromaWhereItCan(t *testing.T) {
	t.Parallel()
	in := makeFile(t, "a.y4m", noisySource("33x19", "yuv420p"))
	for _, name := range []string{"b.y4m", "b.mkv"} {
		out, _ := transcode(t, probe(t, in), name, unchanged)
		checkEqual(t, name, bytes.Equal(rawFrames(t, out), rawFrames(t, in)), true)
	}
}

func TestCodecIsChosen(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	const prores = "-c:v prores_ks -profile:v 1"
	for _, c := range []struct {
		in, format, options, out, codec string
		quality                         int
		want, warning                   string
	}{
		{"a.mov", "yuv422p10le", prores, "b.mov", "", 0, "prores yuv422p10le LT", ""},
		{"a.mov", "yuv422p10le", prores, "b.mkv", "", 90, "prores yuv422p10le", ""},
		{"a.mov", "yuv422p10le", prores, "b.mp4", "", 0, "h264 yuv422p10le", "--codec"},
		{"a.mov", "yuv422p10le", prores, "b.avi", "", 0, "ffv1 yuv422p10le", ""},
		{"a.mov", "yuv422p", "-c:v dnxhd -profile:v dnxhr_sq", "b.mov", "", 0, "dnxhd yuv422p DNXHR SQ", ""},
		{"a.mkv", "yuv444p12le", "-c:v ffv1", "b.mp4", "", 0, "h264 yuv444p10le", "--codec"},
		{"a.mkv", "yuv444p12le", "-c:v ffv1", "b.mkv", "", 50, "h264 yuv444p10le", "12 bits"},
		{"a.y4m", "yuv420p", "", "b.mov", "", 0, "prores yuv422p10le HQ", "--codec"},
		{"a.mp4", "yuv420p", "", "b.mkv", "", 0, "h264 yuv420p High", ""},
		{"a.mp4", "yuv420p", "", "b.mp4", "hevc", 40, "hevc yuv420p", ""},
		{"a.mp4", "yuv420p", "", "b.mp4", "vp9", 0, "vp9 yuv420p", ""},
		{"a.mp4", "yuv420p", "", "b.webm", "av1", 0, "av1 yuv420p", ""},
		{"a.mp4", "yuv420p", "", "b.mov", "png", 0, "png rgb24", ""},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			if c.codec != "" {
				needEncoders(t, codecNamed(c.codec).encoder)
			}
			size := "64x48"
			if strings.Contains(c.options, "dnxhd") {
				size = "256x120"
			}
			clip := probe(t, makeFile(t, c.in, noisySource(size, c.format)+c.options))
			out, warnings := transcode(t, clip, c.out, func(s *OutputSpec) {
				s.Codec = c.codec
				s.Quality = c.quality
			})
			checkWarning(t, warnings, c.warning)
			s := inspect(t, out).Streams[0]
			got := s.Codec + " " + s.Format + " " + s.Profile
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestQualityRisesToLossless(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	for _, name := range []string{"h264", "hevc", "vp9", "av1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needEncoders(t, codecNamed(name).encoder)
			in := makeFile(t, "a.y4m", noisySource("64x48", "yuv420p"))
			clip := probe(t, in)
			var out string
			last := 0
			for _, quality := range []int{1, 80, bestQuality} {
				out, _ = transcode(t, clip, "b.mkv", func(s *OutputSpec) {
					s.Codec = name
					s.Quality = quality
				})
				size := len(fileBytes(t, out))
				checkEqual(t, fmt.Sprint("the file grows at quality ", quality), size > last, true)
				last = size
			}
			checkEqual(t, "the samples are the same", bytes.Equal(rawFrames(t, out), rawFrames(t, in)), true)
		})
	}
}

func TestDepthFollowsSamples(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	for _, c := range []struct {
		out, codec string
		samples    pixel.SampleType
		want       string
	}{
		{"b.mp4", "", pixel.SamplesUint8, "yuv420p"},
		{"b.mp4", "", pixel.SamplesUint16, "yuv420p10le"},
		{"b.mkv", "ffv1", pixel.SamplesUint8, "bgr0"},
		{"b.mkv", "ffv1", pixel.SamplesUint16, "gbrp16le"},
	} {
		s := OutputSpec{Size: smallSpec.Size, Format: pixel.RGBA16F, FPS: 25, Codec: c.codec, Samples: c.samples}
		m := flatPicture(s.Size, s.Format, [4]float32{0.25, 0.5, 0.75, 1})
		out, _ := writeFrames(t, c.out, s, []*pixel.Image{m})
		checkEqual(t, fmt.Sprint(c), inspect(t, out).Streams[0].Format, c.want)
		testkit.Must(t, testkit.Compare(readFrames(t, probe(t, out), 0, 1)[0], 0.006, m.At))
	}
}

func TestCheckCodec(t *testing.T) {
	testkit.Must(t, CheckCodec("a.MKV", "ffv1", 0))
	testkit.Must(t, CheckCodec("a.gif", "", 0))
	testkit.WantError(t, CheckCodec("a.mp4", "prores", 0), ".mp4", "h264, hevc")
	testkit.WantError(t, CheckCodec("a.mp4", "-i", 0), "no --codec")
	testkit.WantError(t, CheckCodec("a.mp4", "", 101), "1 to 100")
	testkit.WantError(t, CheckCodec("a.mkv", "ffv1", 50), "lossless")
	testkit.WantError(t, CheckCodec("a.y4m", "", 50), "no choice")
}
