package video

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
	"example.com/kernelscope/internal/testkit"
)

var green = [4]float32{40.0 / 255, 160.0 / 255, 60.0 / 255, 1}

// greenCodes gives the Y, U and V of green under each matrix.
var greenCodes = map[yuv.Matrix][3]byte{yuv.BT601: {113, 102, 82}, yuv.BT709: {125, 96, 79}}

func greenY4M(t *testing.T, size pixel.Size, m yuv.Matrix) string {
	t.Helper()
	text := fmt.Sprintf("YUV4MPEG2 W%d H%d F25:1 A1:1 C444\nFRAME\n", size.W, size.H)
	for _, code := range greenCodes[m] {
		text += string(bytes.Repeat([]byte{code}, size.Pixels()))
	}
	return testkit.Write(t, t.TempDir(), "a.y4m", text)
}

func TestUntaggedMatrixGoesBySize(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	sizes := map[pixel.Size]yuv.Matrix{
		{W: 1278, H: 16}: yuv.BT601,
		{W: 1280, H: 16}: yuv.BT709,
		{W: 16, H: 576}:  yuv.BT601,
		{W: 16, H: 578}:  yuv.BT709,
	}
	for size, m := range sizes {
		t.Run(size.String(), func(t *testing.T) {
			t.Parallel()
			needFFmpeg(t)
			clip := probe(t, greenY4M(t, size, m))
			checkEqual(t, "tagged", clip.SourceInfo().Space.Tagged(), false)
			allGreen := func(int, int) [4]float32 { return green }
			testkit.Must(t, testkit.Compare(readFrames(t, clip, 0, 1)[0], 1.1/255, allGreen))

			for outSize, outMatrix := range sizes {
				out, _ := transcode(t, clip, "b.y4m", func(s *OutputSpec) { s.Size = outSize })
				_, planes, _ := bytes.Cut(fileBytes(t, out), []byte("FRAME\n"))
				want := greenCodes[outMatrix]
				got := []byte{planes[0], planes[outSize.Pixels()], planes[2*outSize.Pixels()]}
				checkBytes(t, outSize.String(), got, want[:], 1)
			}
		})
	}
}

func TestEveryCodecKeepsTheColour(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg for each of many cases")
	t.Parallel()
	// Neither this matrix nor this range is what an untagged file of the size would have.
	clip := probe(t, makeFile(t, "a.mp4", "-f lavfi -i color=c=0x28a03c:s=256x120:d=0.04 "+
		"-vf scale=out_color_matrix=bt2020:out_range=pc,setparams=colorspace=bt2020nc:range=pc"))
	m := readFrames(t, clip, 0, 1)[0]
	const outputs = "ffv1.avi ffv1.mov ffv1.mkv v210.mov utvideo.avi huffyuv.avi prores.mov prores.mkv dnxhr.mov " +
		"h264.avi vp9.mp4 .y4m"
	for _, name := range strings.Fields(outputs) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := partSpec(clip, 0, 1)
			s.Codec, _, _ = strings.Cut(name, ".")
			out, _ := writeFrames(t, "b"+name, s, []*pixel.Image{m})
			testkit.Must(t, testkit.Compare(readFrames(t, probe(t, out), 0, 1)[0], 2.1/255, m.At))
		})
	}
}

func TestGreyInVideoRange(t *testing.T) {
	t.Parallel()
	needFFmpeg(t)
	const file = "YUV4MPEG2 W3 H1 F25:1 Cmono XCOLORRANGE=LIMITED\nFRAME\n\x10\xeb\xfa"
	clip := probe(t, testkit.Write(t, t.TempDir(), "a.y4m", file))
	checkEqual(t, "grey", clip.SourceInfo().Grey, true)
	testkit.Must(t, testkit.Compare(readFrames(t, clip.Unclamped(), 0, 1)[0], 1e-5, func(x, _ int) [4]float32 {
		v := []float32{0, 1, 234.0 / 219}[x]
		return [4]float32{v, v, v, 1}
	}))
}

func TestSpaceIsTagged(t *testing.T) {
	t.Parallel()
	p3, _ := colorspace.CodePoints{Primaries: 12, Transfer: 13}.Space()
	hlg := colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.HLG}
	for _, c := range []struct {
		out, codec string
		space      colorspace.Space
		want       string
	}{
		{"b.mp4", "", p3, "yuv420p bt709 tv smpte432 bt709"},
		{"b.webm", "", hlg, "yuv420p bt2020nc tv bt2020 arib-std-b67"},
		{"b.mkv", "ffv1", p3, "bgr0 gbr pc smpte432 bt709"},
		{"b.mov", "png", p3, "rgb24 gbr pc smpte432 bt709"},
	} {
		s := smallSpec
		s.Space = c.space
		s.Codec = c.codec
		checkEqual(t, "Tags", SupportedTags(c.out, nil, c.codec), colorspace.TagCodePoints)
		out, _ := writeFrames(t, c.out, s, []*pixel.Image{flatPicture(s.Size, s.Format, green)})
		checkEqual(t, c.out, inspect(t, out).tags(), c.want)
	}
	for _, name := range []string{"b.gif", "b.y4m", "b.avi"} {
		checkEqual(t, name, SupportedTags(name, nil, ""), 0)
	}
	checkEqual(t, "H.264 in AVI", SupportedTags("b.avi", nil, "h264"), colorspace.TagCodePoints)
}

func TestHDRKeepsItsMasteringData(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	t.Parallel()
	needEncoders(t, "libx265")
	clip := probe(t, makeFile(t, "a.mp4", "-f lavfi -i testsrc2=s=64x48:d=0.08 -c:v libx265 "+
		"-vf format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 "+
		"-x265-params log-level=error:max-cll=800,400:"+
		"master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"))
	pq := colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ, Peak: 800}
	checkEqual(t, "space", clip.SourceInfo().Space, pq)
	checkEqual(t, "samples", clip.Unclamped().SourceInfo().Samples, pixel.SamplesUint16)

	for _, name := range []string{"h264.mp4", "hevc.mov", "vp9.webm", "ffv1.mkv"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, warnings := transcode(t, clip, name, func(s *OutputSpec) { s.Codec, _, _ = strings.Cut(name, ".") })
			checkWarning(t, warnings, "")
			checkEqual(t, "tags", inspect(t, out).tags(), "yuv420p10le bt2020nc tv bt2020 smpte2084")
			got := probe(t, out).hdr
			checkEqual(t, "display", got.display.ApproxEqual(clip.hdr.display), true)
			light := fmt.Sprintf("%.3f %.0f %d %d", got.minLuminance, got.maxLuminance, got.maxCLL, got.maxFALL)
			checkEqual(t, "light", light, "0.005 1000 800 400")
		})
	}

	out, _ := transcode(t, clip, "b.mkv", func(s *OutputSpec) { s.Space = colorspace.Space{} })
	checkEqual(t, "tone mapped", inspect(t, out).tags(), "yuv420p10le bt709 tv bt709 bt709")
	described := run(t, "ffprobe", "-show_streams -show_frames @", out)
	checkEqual(t, "side data", bytes.Contains(described, []byte("Mastering")), false)
}
