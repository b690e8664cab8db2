package video

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/testkit"
)

const (
	cues = "1\n00:00:00,010 --> 00:00:00,050\nfirst\n\n" +
		"2\n00:00:00,100 --> 00:00:00,250\nsecond\nline\n\n" +
		"3\n00:00:00,260 --> 00:00:00,390\nthird\n\n"
	chapters = ";FFMETADATA1\ntitle=a\\=b\\; c\\\nd\nproject=mine\n" +
		"[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=120\ntitle=one\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=120\nEND=400\ntitle=two\n"
)

// tracksClip makes a clip with audio, subtitles of the given codec, chapters, tags, a font, cover art, a text attachment
// and a second video stream.
func tracksClip(t *testing.T, subtitles string) *Clip {
	t.Helper()
	dir := t.TempDir()
	options := movingPattern + tone + "-f srt -i @ -f ffmetadata -i @ -map 0 -map 1 -map 2 -map 0 -map_metadata 3" +
		" -c:a flac -c:s " + subtitles +
		" -metadata:s:a language=fra -metadata:s:s language=deu -disposition:s forced" +
		" -metadata:s:v:0 timecode=01:00:00:20" +
		" -attach @ -metadata:s:t:0 mimetype=font/ttf -metadata:s:t:0 filename=face.ttf" +
		" -attach @ -metadata:s:t:1 mimetype=image/webp" +
		" -attach @ -metadata:s:t:2 mimetype=text/plain -metadata:s:t:2 filename=notes.txt"
	return probe(t, makeFile(t, "a.mkv", options,
		testkit.Write(t, dir, "cues", cues),
		testkit.Write(t, dir, "chapters", chapters),
		testkit.Write(t, dir, "face.ttf", "the font"),
		testkit.Write(t, dir, "cover.txt", "the cover"),
		testkit.Write(t, dir, "notes.txt", "the notes")))
}

func (v inspection) chapters() (text string) {
	for _, c := range v.Chapters {
		text += fmt.Sprintf("%s %v-%v;", c.Tags.get("title"), c.Start, c.End)
	}
	return text
}

func subtitlesOf(t *testing.T, path string) string {
	t.Helper()
	return strings.ReplaceAll(string(run(t, "ffmpeg", "-copyts -i @ -map 0:s -c:s text -f srt -", path)), "\r", "")
}

func checkTimecode(t *testing.T, name string, got inspection, want string) {
	t.Helper()
	if c, _ := containerOf(name); c.editLists && needFFmpeg(t).version < ffmpeg51 {
		want = ""
	}
	checkEqual(t, "timecode", got.Streams[0].Tags.get("timecode"), want)
}

func TestTracksAndTagsAreCarried(t *testing.T) {
	t.Parallel()
	clip := tracksClip(t, "srt")
	checkWarning(t, strings.Join(clip.Notes(), "\n"), "further video stream (stream 3")
	for _, name := range []string{"b.mkv", "b.mp4", "b.mov", "b.webm"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "b.webm" {
				needEncoders(t, "libopus")
			}
			out, warnings := copyClip(t, clip, name)
			got := inspect(t, out)
			checkEqual(t, "title", got.Format.Tags.get("title"), "a=b; c\nd")
			checkEqual(t, "project", got.Format.Tags.get("project"), "mine")
			checkEqual(t, "chapters", got.chapters(), "one 0-0.12;two 0.12-0.4;")
			checkTimecode(t, name, got, "01:00:00:20")
			checkEqual(t, "the sound's language", got.Streams[1].Tags.get("language"), "fra")
			language := strings.Replace(got.Streams[2].Tags.get("language"), "ger", "deu", 1)
			checkEqual(t, "the subtitles' language", language, "deu")
			checkEqual(t, "subtitles", subtitlesOf(t, out), cues)
			checkEqual(t, "cover", bytes.Contains(fileBytes(t, out), []byte("the cover")), false)
			checkWarning(t, warnings, "cover art")
			if name == "b.mkv" {
				checkEqual(t, "forced", got.Streams[2].Disposition["forced"], 1)
				checkEqual(t, "font", bytes.Contains(fileBytes(t, out), []byte("the font")), true)
				checkEqual(t, "notes", bytes.Contains(fileBytes(t, out), []byte("the notes")), true)
			} else {
				checkWarning(t, warnings, "face.ttf")
			}
		})
	}

	_, warnings := copyClip(t, clip, "b.avi")
	for _, lost := range []string{"subtitles", "chapters", "PROJECT"} {
		checkWarning(t, warnings, lost)
	}
}

func TestAPartHasItsShareOfTheTracks(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	for codec, name := range map[string]string{"srt": "b.mp4", "ass": "b.mkv", "webvtt": "b.mkv"} {
		t.Run(codec, func(t *testing.T) {
			t.Parallel()
			clip := tracksClip(t, codec)
			out, _ := writeFrames(t, name, partSpec(clip, 5, 3), readFrames(t, clip, 5, 3))
			got := inspect(t, out)
			checkEqual(t, "chapters", got.chapters(), "two 0-0.12;")
			checkTimecode(t, name, got, "01:00:01:00")
			checkEqual(t, "subtitles", subtitlesOf(t, out),
				"1\n00:00:00,000 --> 00:00:00,050\nsecond\nline\n\n2\n00:00:00,060 --> 00:00:00,120\nthird\n\n")
			checkNear(t, "duration", got.Format.Duration, 0.12, 0.002)
		})
	}
}

func TestALateChapterKeepsItsTime(t *testing.T) {
	t.Parallel()
	const late = ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=200\nEND=400\ntitle=late\n"
	clip := probe(t, makeFile(t, "a.mkv", movingPattern+"-f ffmetadata -i @", testkit.Write(t, t.TempDir(), "chapters", late)))
	out, _ := copyClip(t, clip, "b.mp4")
	checkEqual(t, "chapters", inspect(t, out).chapters(), " 0-0.2;late 0.2-0.4;")

	out, _ = transcode(t, clip, "b.mkv", func(s *OutputSpec) {
		s.Retime = true
		s.FPS = 50
	})
	checkEqual(t, "retimed", inspect(t, out).chapters(), "late 0.1-0.2;")
}

func TestAPartMayHaveNoCue(t *testing.T) {
	t.Parallel()
	firstCue, _, _ := strings.Cut(cues, "2\n")
	subtitles := testkit.Write(t, t.TempDir(), "cues", firstCue)
	clip := probe(t, makeFile(t, "a.mp4", movingPattern+"-f srt -i @ -c:s mov_text", subtitles))
	for _, name := range []string{"b.mkv", "b.mp4"} {
		out, _ := writeFrames(t, name, partSpec(clip, 5, 3), readFrames(t, clip, 5, 3))
		checkEqual(t, name, bytes.Contains(fileBytes(t, out), []byte("first")), false)
	}
}

func TestNoMetadataLeavesOnlyTheTracks(t *testing.T) {
	t.Parallel()
	out, warnings := transcode(t, tracksClip(t, "srt"), "b.mkv", func(s *OutputSpec) { s.Metadata = metadata.None })
	checkWarning(t, warnings, "")
	checkEqual(t, "streams", len(inspect(t, out).Streams), 4)
	for _, word := range []string{"mine", "two", "01:00:00", "a=b"} {
		checkEqual(t, word, bytes.Contains(fileBytes(t, out), []byte(word)), false)
	}
}

func TestTimecodeAdvances(t *testing.T) {
	for _, c := range []struct {
		code   string
		frames int
		fps    float64
		want   string
	}{
		{"23:59:59:24", 1, 25, "00:00:00:00"},
		{"01:00:00:00", 24, 23.976, "01:00:01:00"},
		{"00:00:59;29", 1, 29.97, "00:01:00;02"},
		{"00:09:59;29", 1, 29.97, "00:10:00;00"},
		{"00:00:00;00", 107892, 29.97, "01:00:00;00"},
		{"00:01:59;59", 1, 59.94, "00:02:00;04"},
		{"00:00:00;00", 0, 25, ""},
		{"noon", 0, 25, ""},
	} {
		got, _ := advanceTimecode(c.code, c.frames, c.fps)
		checkEqual(t, c.code, got, c.want)
	}
}

func TestLocationNeedsMetadataAll(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	const place = "+47.1234+008.5678/"
	tagged := func(name, options string) func(*testing.T) string {
		return func(t *testing.T) string {
			return makeFile(t, name, movingPattern+"-frames:v 1 -metadata title=kept "+options)
		}
	}
	withXMP := func(t *testing.T) string {
		path := tagged("a.mp4", "")(t)
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		testkit.Must(t, err)
		defer f.Close()
		testkit.Must(t, appendXMP(f, `<x:xmpmeta xmlns:x="adobe:ns:meta/">`+
			`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">`+
			`<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="47,7.404N"/>`+
			`</rdf:RDF></x:xmpmeta>`))
		return path
	}
	drone := func(t *testing.T) string {
		const cue = "1\n00:00:00,000 --> 00:00:00,200\nF/2.8, ISO 100, GPS (8.5678, 47.1234, 19)\n"
		return makeFile(t, "a.mp4", movingPattern+"-f srt -i @ -c:s mov_text -metadata title=kept",
			testkit.Write(t, t.TempDir(), "cues", cue))
	}
	attached := func(t *testing.T) string {
		const attach = "-attach @ -metadata:s:t mimetype=text/xml -metadata:s:t filename=walk.xml"
		return makeFile(t, "a.mkv", movingPattern+"-metadata title=kept "+attach,
			testkit.Write(t, t.TempDir(), "walk", `<trkpt lat="47.1234" lon="8.5678"/>`))
	}

	for name, makeSource := range map[string]func(*testing.T) string{
		"loci.mp4":    tagged("a.mp4", "-metadata location="+place),
		"xyz.mov":     tagged("a.mov", "-metadata location="+place),
		"apple.mov":   tagged("a.mov", "-movflags use_metadata_tags -metadata com.apple.quicktime.location.ISO6709="+place),
		"comment.mp4": tagged("a.mkv", "-metadata comment="+place),
		"track.mkv":   tagged("a.mkv", "-metadata:s:v RECORDING_LOCATION=47.1234"),
		"xmp.mp4":     withXMP,
		"walk.mkv":    attached,
		"drone.mp4":   drone,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clip := probe(t, makeSource(t))
			for policy, warning := range map[metadata.Policy]string{
				metadata.WithoutLocation: "--metadata all", metadata.All: "", metadata.None: "",
			} {
				out, warnings := transcode(t, clip, name, func(s *OutputSpec) { s.Metadata = policy })
				checkWarning(t, warnings, warning)
				found := string(run(t, "ffprobe", "-export_xmp 1 -show_format @", out)) + string(fileBytes(t, out))
				hasLocation := strings.Contains(found, "47.1234") || strings.Contains(found, "47,7.404")
				checkEqual(t, fmt.Sprint("location under policy ", policy), hasLocation, policy == metadata.All)
				checkEqual(t, fmt.Sprint("title under policy ", policy), strings.Contains(found, "kept"), policy != metadata.None)
			}
		})
	}
}

// withDataStream makes a clip that has a data stream with the given codec tag, by relabelling a subtitle track.
func withDataStream(t *testing.T, tag string) *Clip {
	t.Helper()
	subtitles := testkit.Write(t, t.TempDir(), "cues", cues)
	data := fileBytes(t, makeFile(t, "a.mp4", movingPattern+"-f srt -i @ -c:s mov_text", subtitles))
	relabelled := strings.NewReplacer("tx3g", tag, "sbtl", "meta").Replace(string(data))
	return probe(t, testkit.Write(t, t.TempDir(), "a.mp4", relabelled))
}

func TestTelemetryNeedsMetadataAll(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	for _, tag := range []string{"gpmd", "camm"} {
		clip := withDataStream(t, tag)
		for _, policy := range []metadata.Policy{metadata.WithoutLocation, metadata.All} {
			out, warnings := transcode(t, clip, "b.mp4", func(s *OutputSpec) { s.Metadata = policy })
			kept := tag == "gpmd" && policy == metadata.All
			checkEqual(t, fmt.Sprint(tag, " under policy ", policy), bytes.Contains(fileBytes(t, out), []byte("second")), kept)
			checkEqual(t, "warned", strings.Contains(warnings, "--metadata all"), !kept)
		}
	}
}
