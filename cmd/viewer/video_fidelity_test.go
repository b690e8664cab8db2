package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// movingPattern has FFmpeg make three frames whose saturated edges decode to colours outside the RGB cube.
const movingPattern = "-v error -f lavfi -i testsrc2=s=64x48:r=25:d=0.12 "

// storedSamples returns a video's frames in its own pixel format, with no colour conversion.
func storedSamples(t *testing.T, dir, name string) string {
	t.Helper()
	return runTool(t, dir, "ffmpeg", "-v error -i "+name+" -map 0:v:0 -f rawvideo -")
}

// expectProbe checks that ffprobe's report on a file has each of the lines.
func expectProbe(t *testing.T, dir, name string, lines ...string) {
	t.Helper()
	report := runTool(t, dir, "ffprobe", "-v error -show_frames -show_streams -show_format -show_chapters", name)
	for _, line := range lines {
		if !slices.Contains(strings.Split(report, "\n"), line) {
			t.Errorf("ffprobe does not say %q of %s:\n%s", line, name, report)
		}
	}
}

func TestVideoLevelsOutsideTheLegalRangeSurvive(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	testkit.Need(t, "ffprobe")
	dir, _ := sampleFolder(t)
	const neutral = "\x80\x80\x80\x80"
	testkit.Write(t, dir, "in.y4m", "YUV4MPEG2 W2 H2 F25:1 C422\nFRAME\n\xfa\xfa\x05\x05"+neutral)
	for options, luma := range map[string]string{
		"":                     "\xfa\xfa\x05\x05",
		"-k invert -k invert":  "\xfa\xfa\x05\x05",
		"-k my.cl --unclamped": "\xfa\xfa\x05\x05",
		"-k my.cl":             "\xeb\xeb\x10\x10",
	} {
		launch(t, dir, "render -i in.y4m -o out.y4m "+options).exits(t, 0)
		if got := storedSamples(t, dir, "out.y4m"); got != luma+neutral {
			t.Errorf("with %q the samples are %v", options, []byte(got))
		}
	}
}

func TestVideoThroughABuiltInIsWhatFFmpegAloneWrites(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", movingPattern+"in.mp4")
	runTool(t, dir, "ffmpeg", "-v error -i in.mp4 -crf 16 theirs.mp4")
	launch(t, dir, "render -i in.mp4 -k copy -o ours.mp4").exits(t, 0)
	if storedSamples(t, dir, "ours.mp4") != storedSamples(t, dir, "theirs.mp4") {
		t.Error("the frames differ")
	}
}

func TestVideoWithoutTagsIsBT709InHD(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "ffprobe")
	dir := t.TempDir()
	const width = 1280
	testkit.Write(t, dir, "in.y4m", fmt.Sprintf("YUV4MPEG2 W%d H1 F25:1 C444\nFRAME\n", width)+
		strings.Repeat("\x7d", width)+strings.Repeat("\x60", width)+strings.Repeat("\x4f", width))
	launch(t, dir, "render -i in.y4m -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1.01/255, solid(fromBytes(40, 160, 60))))
}

func TestVideoKeepsItsFieldsAndHDR(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", movingPattern+"-flags +ildct+ilme "+
		"-vf format=yuv420p10le,setparams=field_mode=bff:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 in.mp4")
	launch(t, dir, "render -i in.mp4 -k copy -o out.mp4").exits(t, 0)
	expectProbe(t, dir, "out.mp4",
		"interlaced_frame=1", "top_field_first=0", "pix_fmt=yuv420p10le", "color_transfer=smpte2084", "color_primaries=bt2020")
}

func TestVideoMasterKeepsItsCodecUnlessTold(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", movingPattern+"-pix_fmt yuv444p12le -c:v ffv1 in.mkv")
	launch(t, dir, "render -i in.mkv -k copy -o out.mkv").exits(t, 0)
	expectProbe(t, dir, "out.mkv", "codec_name=ffv1", "pix_fmt=yuv444p12le")
	if storedSamples(t, dir, "out.mkv") != storedSamples(t, dir, "in.mkv") {
		t.Error("the frames differ")
	}

	launch(t, dir, "render -i in.mkv -o out.mp4").exits(t, 0).said(t, "lossy h264", "--codec")
	launch(t, dir, "render -i in.mkv -o out.mov --codec prores --quality 100").exits(t, 0)
	expectProbe(t, dir, "out.mov", "codec_tag_string=ap4x")
	launch(t, dir, "render -i in.mkv -o out.webm --codec prores").exits(t, exitUsage).said(t, "cannot hold --codec prores")
}

func TestVideoKeepsItsTracksAndTagsButNotItsLocation(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, dir, "cues.srt", "1\n00:00:00,000 --> 00:00:00,100\nhello\n")
	testkit.Write(t, dir, "tags.txt",
		";FFMETADATA1\ntitle=Walk\nlocation=+47.1234+008.5678/\n[CHAPTER]\nTIMEBASE=1/100\nSTART=0\nEND=12\ntitle=Start\n")
	runTool(t, dir, "ffmpeg", movingPattern+
		"-i cues.srt -i tags.txt -map 0 -map 0 -map 1 -map_metadata 2 -c:s mov_text -timecode 01:00:00:00 in.mov")
	located := func(name string) bool { return strings.Contains(runTool(t, dir, "exiftool", "-ee -a", name), "47 deg") }

	launch(t, dir, "render -i in.mov -o auto.mp4 --frames 1-2").exits(t, 0).said(t, "further video stream", "--metadata all")
	expectProbe(t, dir, "auto.mp4", "TAG:title=Walk", "TAG:title=Start", "TAG:timecode=01:00:00:01", "codec_name=mov_text")
	launch(t, dir, "render -i in.mov -o all.mp4 --metadata all").exits(t, 0)
	launch(t, dir, "render -i in.mov -o none.mp4 --metadata none").exits(t, 0)
	if located("auto.mp4") || !located("all.mp4") || located("none.mp4") {
		t.Error("the location is not in just the file that was made with --metadata all")
	}
	if bare := testkit.Read(t, dir+"/none.mp4"); strings.Contains(bare, "Walk") || strings.Contains(bare, "Start") {
		t.Error("--metadata none left a title")
	}
}

func TestVideoGIFKeepsItsLoopCount(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", movingPattern+"-loop 2 in.gif")
	launch(t, dir, "render -i in.gif -k invert -o out.gif").exits(t, 0)
	if !strings.Contains(testkit.Read(t, dir+"/out.gif"), "NETSCAPE2.0\x03\x01\x02\x00") {
		t.Error("the GIF does not repeat twice")
	}
}

func TestVideoThatChangesSizeSaysSo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const part = "-v error -f lavfi -i testsrc2=d=0.4:s=%s -f h264 -"
	wide := runTool(t, dir, "ffmpeg", fmt.Sprintf(part, "64x48"))
	narrow := runTool(t, dir, "ffmpeg", fmt.Sprintf(part, "32x48"))
	testkit.Write(t, dir, "in.h264", wide+narrow)
	launch(t, dir, "render -i in.h264 -o out.mp4").exits(t, 0).said(t, "changes size", "32x48")
	expectProbe(t, dir, "out.mp4", "width=64", "nb_frames=20")
}
