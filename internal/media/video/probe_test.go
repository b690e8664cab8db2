package video

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
	"example.com/kernelscope/internal/testkit"
)

// Decoders do not notice a file that is cut between two frames.
func TestTruncatedFilesAreRefused(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	for name, options := range map[string]string{
		"a.mp4":  "-movflags faststart",
		"a.mkv":  "",
		"a.webm": "-c:v libvpx",
		"a.avi":  "",
		"a.ogv":  "-c:v libtheora -g 1",
		"a.flv":  "",
		"a.wmv":  "",
		"a.mxf":  "",
		"a.rm":   "",
		"a.y4m":  "-s 33x17 -pix_fmt yuv420p",
		"a.dv":   "-s 720x576 -pix_fmt yuv420p",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, encoder, named := strings.Cut(options, "-c:v "); named {
				needEncoders(t, strings.Fields(encoder)[0])
			}
			path := makeFile(t, name, "-f lavfi -i testsrc2=s=96x64:r=25:d=0.32 "+options)
			checkEqual(t, "frames", probe(t, path).Frames, 8)

			var listed struct{ Packets []struct{ Pos string } }
			testkit.Must(t, json.Unmarshal(run(t, "ffprobe", "-show_entries packet=pos -of json @", path), &listed))
			cut, err := strconv.Atoi(listed.Packets[5].Pos)
			testkit.Must(t, err)
			if name == "a.y4m" || name == "a.dv" { // these state no length, so only a cut within a frame can be found
				cut += 100
			}
			testkit.Must(t, os.Truncate(path, int64(cut)))

			clip, err := Probe(t.Context(), path)
			if err == nil {
				err = readAll(t.Context(), clip)
			}
			testkit.WantError(t, err, name)
		})
	}
}

func TestY4MPlanesAreMeasuredAsFFmpegWritesThem(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"gray16le", "yuv411p", "yuv422p10le", "yuva444p"} {
		if format == "yuva444p" && needFFmpeg(t).version < ffmpeg51 { // older versions cannot write this format
			continue
		}
		path := makeFile(t, "a.y4m", "-f lavfi -i testsrc=s=34x17:r=25:d=0.08 -strict -1 -pix_fmt "+format)
		checkEqual(t, format, probe(t, path).Frames, 2)
	}
}

func TestTinyVideosThatClaimHugeFrames(t *testing.T) {
	t.Parallel()
	needFFmpeg(t)
	for side, cause := range map[int]string{100000: "size 100000x100000 is past the limit", 16000: ""} {
		file := fmt.Sprintf("YUV4MPEG2 W%d H%[1]d F25:1 C444p16\nFRAME\nabcd", side)
		_, err := Probe(t.Context(), testkit.Write(t, t.TempDir(), "huge.y4m", file))
		testkit.WantError(t, err, "huge.y4m", cause)
	}

	path := makeFile(t, "huge.mov", "-f lavfi -i color=s=96x64:d=0.04 -c:v qtrle")
	data := fileBytes(t, path)
	copy(data[bytes.Index(data, []byte("stsd"))+44:], "\x3e\x80\x3e\x80")
	testkit.Must(t, os.WriteFile(path, data, 0o644))
	_, err := Probe(t.Context(), path)
	testkit.WantError(t, err, "huge.mov", "its header says 16000x16000")
}

func TestNamesAndPlaylistsOpenNothingElse(t *testing.T) {
	clip := makeFile(t, "a.ts", movingPattern)
	t.Chdir(filepath.Dir(clip))
	server, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	called := make(chan bool)
	go func() {
		defer close(called)
		if caller, err := server.Accept(); err == nil {
			_ = caller.Close()
			called <- true
		}
	}()

	url := "http://" + server.Addr().String() + "/a.ts"
	playlist := "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s\n#EXT-X-ENDLIST\n"
	for _, path := range []string{
		url, "concat:a.ts|a.ts", "file:a.ts", "cache:a.ts", "pipe:0", "subfile,,start,0,end,0,,:a.ts",
		testkit.Write(t, ".", "near.m3u8", fmt.Sprintf(playlist, clip)),
		testkit.Write(t, ".", "far.mp4", fmt.Sprintf(playlist, url)),
		testkit.Write(t, ".", "list.mkv", "ffconcat version 1.0\nfile "+clip+"\n"),
	} {
		_, err := Probe(t.Context(), path)
		testkit.WantError(t, err, "cannot read "+path)
	}
	_ = server.Close()
	if <-called {
		t.Error("ffmpeg has called the server")
	}
}

func FuzzIsTruncated(f *testing.F) {
	f.Add([]byte("YUV4MPEG2 W1 H1\nFRAME\nabcFRAME Ip\ndef"), uint8(3))
	f.Add([]byte("OggS\x00\x04"+strings.Repeat("\x00", 20)+"\x01\x02ab"), uint8(1))
	f.Add([]byte("RIFF\x02\x00\x00\x00ab"), uint8(1))
	f.Add([]byte("GIF89a\x01\x00\x01\x00\x00\x00\x00!\xf9\x01a\x00;"), uint8(1))
	f.Add([]byte("FLV\x00\x08filesize\x00\x40\x59\x00\x00\x00\x00\x00\x00DATA\x00\x00\x01\x00"), uint8(1))
	f.Add([]byte("\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01\x02\x04\x00\x83"+strings.Repeat("\x00", 70)), uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, side uint8) {
		cut := func(data []byte, demuxer string) bool {
			return isTruncated(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), demuxer, int64(side)+1)
		}
		for demuxer := range strings.SplitSeq(demuxers, ",") {
			cut(data, demuxer)
		}

		// Whatever the planes hold, only a file that ends with a frame is whole.
		frame := append([]byte("FRAME\n"), slices.Concat(data, make([]byte, 256))[:int(side)+1]...)
		y4m := slices.Concat([]byte("YUV4MPEG2\n"), frame, frame)
		lost := len(data) % len(frame)
		if cut(y4m[:len(y4m)-lost], y4mMuxer) != (lost > 0) {
			t.Fatalf("a Y4M file without its last %d bytes is misjudged", lost)
		}
	})
}

func FuzzFFprobeOutput(f *testing.F) {
	f.Add(`{"width":4,"height":2,"sample_aspect_ratio":"4:3","time_base":"1/1000","r_frame_rate":"30000/1001",`+
		`"side_data_list":[{"side_data_type":"Display Matrix",`+
		`"displaymatrix":"\n00000000: 0 65536 0\n00000001: -65536 0 0\n00000002: 0 0 1073741824\n"}]}`,
		"packet|pts=0|duration=33|flags=K_\npacket|pts=33|flags=__\nframe|pts=N/A")
	f.Fuzz(func(t *testing.T, description, listing string) {
		c := Clip{notes: new(remark.List)}
		if json.Unmarshal([]byte(description), &c.video) != nil || c.describeVideo(pixelFormat{}, probedFrame{}) != nil {
			return
		}
		s := c.video
		if c.Size.Check() != nil || c.Size.Pixels() != (pixel.Size{W: s.Width, H: s.Height}).Pixels() {
			t.Fatalf("%dx%d became %v", s.Width, s.Height, c.Size)
		}

		var entries []indexEntry
		for line := range strings.Lines(listing) {
			if e, ok := parseEntry(strings.TrimSpace(line)); ok {
				entries = append(entries, e)
			}
		}
		line := timeline{tick: parseRatio(s.TimeBase)}
		if line.tick == nil || entries == nil {
			return
		}
		declared := slices.DeleteFunc([]*big.Rat{parseRatio(s.BaseRate)}, func(r *big.Rat) bool { return r == nil })
		line.setTimes(entries, declared)
		line.findRate(declared)
		times := append(slices.Clone(line.pts), line.end)
		if !slices.IsSorted(times) || len(slices.Compact(times)) != len(entries)+1 || line.meanRate().Sign() <= 0 {
			t.Fatalf("the times are %v, to %d", line.pts, line.end)
		}
	})
}
