package video

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestColourIsKept(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format, tags, out string
		kr, kb            float32
	}{
		{"yuv420p", "range=unknown", "b.mp4", 0.299, 0.114},
		{"yuv420p", "range=pc:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1", "b.mp4", 0.2126, 0.0722},
		{"yuv444p", "range=tv:colorspace=bt470bg:color_primaries=bt470bg:color_trc=bt470bg", "b.mkv", 0.299, 0.114},
		{"yuv422p10le", "range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084", "b.mov", 0.2627, 0.0593},
	} {
		t.Run(c.format+c.tags, func(t *testing.T) {
			t.Parallel()
			format := c.format
			raw := bytes.Repeat([]byte{150}, 256)
			chroma := map[string]int{"yuv420p": 64, "yuv444p": 256, "yuv422p10le": 128}[format]
			raw = slices.Concat(raw, bytes.Repeat([]byte{90}, chroma), bytes.Repeat([]byte{160}, chroma))
			slack := float32(0.6 / 255)
			if strings.HasSuffix(format, "10le") {
				var wide []byte
				for _, v := range raw {
					wide = binary.LittleEndian.AppendUint16(wide, 4*uint16(v))
				}
				raw = wide
				slack = 2.0 / 65535
			}

			in := makeFile(t, "a.mp4", "-f rawvideo -s 16x16 -pix_fmt "+format+" -i @ -qp 0 -vf setparams="+c.tags, rawFile(t, raw))
			clip := probe(t, in)
			frames := readFrames(t, clip, 0, 1)

			y := float32(150-16) / 219
			u := float32(90-128) / 224
			v := float32(160-128) / 224
			if strings.Contains(c.tags, "=pc") {
				y = 150.0 / 255
				u = (90 - 128) / 255.0
				v = (160 - 128) / 255.0
			}
			r := y + 2*(1-c.kr)*v
			b := y + 2*(1-c.kb)*u
			testkit.Must(t, testkit.Compare(frames[0], slack, func(int, int) [4]float32 {
				return [4]float32{r, (y - c.kr*r - c.kb*b) / (1 - c.kr - c.kb), b, 1}
			}))

			out, _ := writeFrames(t, c.out, partSpec(clip, 0, 1), frames)
			checkEqual(t, "tags", inspect(t, out).tags(), inspect(t, in).tags())
			if got := run(t, "ffmpeg", "-i @ -f rawvideo -", out); !bytes.Equal(got, raw) {
				t.Errorf("the samples changed from %v to %v", raw, got)
			}
		})
	}
}

func TestRGBAndAlphaStayLossless(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format    pixel.Format
		name, out string
	}{{pixel.RGBA8, "rgba", "b.mkv"}, {pixel.RGBA16, "rgba64le", "b.mkv"}, {pixel.RGBA8, "rgba", "b.mov"}} {
		t.Run(c.name+c.out, func(t *testing.T) {
			t.Parallel()
			m := pixel.Pattern(pixel.Size{W: 33, H: 17}, c.format, 1)
			in := makeFile(t, "a.mov", "-f rawvideo -s 33x17 -pix_fmt "+c.name+" -i @ -c:v png", rawFile(t, m.Pix))
			out, warnings := copyClip(t, probe(t, in), c.out)
			checkEqual(t, "warnings", warnings, "")
			decoded := run(t, "ffmpeg", "-i @ -pix_fmt "+c.name+" -f rawvideo -", out)
			checkEqual(t, "unchanged", bytes.Equal(decoded, m.Pix), true)
		})
	}
}

func TestOddSizeAndLostAlpha(t *testing.T) {
	t.Parallel()
	s := OutputSpec{Size: pixel.Size{W: 33, H: 17}, Format: pixel.RGBA16, FPS: 25}
	out, warnings := writeFrames(t, "b.mp4", s, []*pixel.Image{flatPicture(s.Size, s.Format, [4]float32{1, 1, 1, 0.5})})
	got := inspect(t, out).Streams[0]
	checkEqual(t, "stream", fmt.Sprint(got.Width, got.Height, " ", got.Format), "33 17 yuv444p10le")
	checkEqual(t, "white", binary.LittleEndian.Uint16(run(t, "ffmpeg", "-i @ -f rawvideo -", out)), 940)
	checkEqual(t, "warned", strings.Contains(warnings, "alpha is lost") && strings.Contains(warnings, "odd size"), true)
}

// withDisplayMatrix copies an MP4 file, and sets the display matrix in the copy's track header.
func withDisplayMatrix(t *testing.T, path string, m [4]int32) string {
	t.Helper()
	data := fileBytes(t, path)
	matrix := data[bytes.Index(data, []byte("tkhd"))+44:]
	for i, at := range []int{0, 4, 12, 16} {
		binary.BigEndian.PutUint32(matrix[at:], uint32(m[i]<<16))
	}
	turned := t.TempDir() + "/turned.mov"
	testkit.Must(t, os.WriteFile(turned, data, 0o644))
	return turned
}

func TestFramesArriveUpright(t *testing.T) {
	t.Parallel()
	stored := pixel.Pattern(pixel.Size{W: 6, H: 4}, pixel.RGBA8, 0)
	in := makeFile(t, "a.mov", "-f rawvideo -s 6x4 -pix_fmt rgba -i @ -vf setsar=2 -c:v png", rawFile(t, stored.Pix))
	for _, m := range [][4]int32{{0, 1, -1, 0}, {0, -1, 1, 0}, {-1, 0, 0, -1}, {-1, 0, 0, 1}, {0, 1, 1, 0}} {
		t.Run(fmt.Sprint(m), func(t *testing.T) {
			t.Parallel()
			turned := withDisplayMatrix(t, in, m)
			clip := probe(t, turned)
			frames := readFrames(t, clip, 0, 1)

			// wrap applies one column of the matrix, and moves a flipped coordinate back into the picture.
			wrap := func(a, b int32, x, y, side int) int {
				return int(a)*x + int(b)*y + int(max(0, -a-b))*(side-1)
			}
			for i := range stored.Size.Pixels() {
				x := i % 6
				y := i / 6
				shownX := wrap(m[0], m[2], x, y, clip.Size.W)
				shownY := wrap(m[1], m[3], x, y, clip.Size.H)
				checkEqual(t, "pixel", frames[0].At(shownX, shownY), stored.At(x, y))
			}

			// One rotation is enough to check the written file.
			if m[1] != 1 || m[2] != -1 {
				return
			}
			out, _ := writeFrames(t, "b.mov", partSpec(clip, 0, 1), frames)
			const shown = "-i @ -pix_fmt rgba -f rawvideo -"
			checkEqual(t, "shown alike", bytes.Equal(run(t, "ffmpeg", shown, out), run(t, "ffmpeg", shown, turned)), true)
			checkEqual(t, "aspect", inspect(t, out).Streams[0].Aspect, "1:2")
		})
	}
}
