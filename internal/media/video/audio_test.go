package video

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// onset returns the time at which an audio stream first becomes loud, counted from the first frame.
func onset(t *testing.T, path string, v inspection, stream int) float64 {
	t.Helper()
	pcm := run(t, "ffmpeg", fmt.Sprintf("-i @ -map 0:%d -ac 1 -f s16le -", stream), path)
	for i := 0; i < len(pcm); i += 2 {
		if int16(binary.LittleEndian.Uint16(pcm[i:])) > 8000 {
			return v.times(stream)[0] + float64(i/2)/48000 - v.times(0)[0]
		}
	}
	t.Fatalf("stream %d of %s is silent", stream, path)
	return 0
}

// beep is an input that is silent for 0.2 seconds, and then loud.
const beep = "-f lavfi -i aevalsrc=gte(t\\,0.2)*sin(4000*t)/2:d=0.4:s=48000 "

func TestAudioStaysInSync(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	in := makeFile(t, "a.mov", movingPattern+beep+"-itsoffset 0.1 "+beep+"-map 0 -map 1 -map 2 -c:a:0 aac -c:a:1 pcm_s16le")
	clip := probe(t, in)
	before := inspect(t, in)
	for _, c := range []struct {
		out, codecs string
		first       int
		slack       float64
	}{
		{"b.mp4", "aac aac", 0, 0.002},
		{"b.mkv", "aac pcm_s16le", 0, 0.002},
		{"b.webm", "opus opus", 0, 0.002},
		{"b.avi", "pcm_s16le pcm_s16le", 2, 0.002},
		{"b.mov", "aac pcm_s16le", 3, 0.002},
	} {
		t.Run(c.out, func(t *testing.T) {
			t.Parallel()
			if c.out == "b.webm" {
				needEncoders(t, "libvpx-vp9", "libopus")
			}
			count := clip.Frames - c.first
			out, _ := writeFrames(t, c.out, partSpec(clip, c.first, count), readFrames(t, clip, c.first, count))
			after := inspect(t, out)
			origin := before.times(0)[c.first]
			checkTimes(t, after.times(0), before.times(0)[c.first:], origin, 2e-6)
			checkEqual(t, "codecs", after.Streams[1].Codec+" "+after.Streams[2].Codec, c.codecs)
			checkNear(t, "first beep", onset(t, out, after, 1), 0.2-origin, c.slack)
			checkNear(t, "second beep", onset(t, out, after, 2), 0.3-origin, c.slack)
		})
	}
}

func TestLosslessAudioStaysLosslessOrWarns(t *testing.T) {
	t.Parallel()
	clip := probe(t, makeFile(t, "a.mkv", movingPattern+tone+"-c:a flac -sample_fmt s32"))
	out, warnings := copyClip(t, clip, "b.mov")
	checkWarning(t, warnings, "")
	checkEqual(t, "codec", inspect(t, out).Streams[1].Codec, "pcm_s24le")
	_, warnings = copyClip(t, probe(t, out), "b.mp4")
	checkWarning(t, warnings, "sound track 1 is lossless")
}

func TestCopiedOpusStaysInSync(t *testing.T) {
	t.Parallel()
	needEncoders(t, "libopus")
	in := makeFile(t, "a.mkv", movingPattern+beep+"-c:a libopus")
	out, _ := copyClip(t, probe(t, in), "b.mkv")
	checkNear(t, "beep", onset(t, out, inspect(t, out), 1), onset(t, in, inspect(t, in), 1), 0.0015)
}

func TestAudioOfPartsJoinsUp(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	in := makeFile(t, "a.mov", movingPattern+tone+"-map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 pcm_s16le")
	clip := probe(t, in)
	frames := readFrames(t, clip, 0, clip.Frames)
	var packets, samples []byte
	for n, piece := range []OutputSpec{partSpec(clip, 0, 3), partSpec(clip, 3, 4), partSpec(clip, 7, 3)} {
		out, _ := writeFrames(t, "b.mov", piece, frames[piece.First:][:piece.Count])
		packets = append(packets, run(t, "ffmpeg", "-i @ -map 0:1 -c copy -f data -", out)...)
		pcm := run(t, "ffmpeg", "-i @ -map 0:2 -f s16le -", out)
		checkEqual(t, fmt.Sprint("samples of part ", n), len(pcm)/2, piece.Count*48000/25)
		samples = append(samples, pcm...)
	}

	sourcePackets := run(t, "ffmpeg", "-i @ -map 0:1 -c copy -f data -", in)
	sourceSamples := run(t, "ffmpeg", "-i @ -map 0:2 -f s16le -", in)
	checkEqual(t, "the AAC packets join up", bytes.Equal(packets, sourcePackets), true)
	checkEqual(t, "the samples join up", bytes.Equal(samples, sourceSamples), true)
}

func TestBroadcastClockStartsAtZero(t *testing.T) {
	t.Parallel()
	in := makeFile(t, "a.ts", movingPattern+beep+"-c:v mpeg2video -bf 2 -output_ts_offset 5000")
	out, _ := copyClip(t, probe(t, in), "b.mp4")
	before := inspect(t, in)
	after := inspect(t, out)
	checkTimes(t, after.times(0), before.times(0), slices.Min(before.times(1)), 1e-4)
	checkNear(t, "beep", onset(t, out, after, 1), onset(t, in, before, 1), 0.001)
}

func TestRetimingDropsAudio(t *testing.T) {
	t.Parallel()
	clip := probe(t, makeFile(t, "a.mp4", movingPattern+tone))
	s := partSpec(clip, 2, 3)
	s.FPS = 12.5
	s.Retime = true
	out, warnings := writeFrames(t, "b.mkv", s, readFrames(t, clip, 2, 3))
	got := inspect(t, out)
	checkTimes(t, got.times(0), []float64{0, 0.08, 0.16}, 0, 2e-6)
	checkEqual(t, "streams", len(got.Streams), 1)
	checkEqual(t, "warned", strings.Contains(warnings, "sound"), true)
}
