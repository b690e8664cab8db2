package video

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// alphaDecoders names the decoders that read alpha in VP8 and VP9. ffmpeg's own decoders leave it out.
var alphaDecoders = map[string]string{"vp8": "libvpx", "vp9": "libvpx-vp9"}

// describeVideo fills in what the video stream and its first frame say. first is zero if no frame was decoded.
func (c *Clip) describeVideo(format pixelFormat, first probedFrame) error {
	s := c.video
	c.layout = format.layout()
	c.grey = format.grey()
	c.shiftX = format.ShiftX
	c.shiftY = format.ShiftY
	c.Format = pixel.RGBA8
	if c.layout.Depth > 8 {
		c.Format = pixel.RGBA16
	}
	if decoder := alphaDecoders[s.Codec]; decoder != "" && s.Tags.get("alpha_mode") == "1" {
		c.decoderOptions = []string{"-c:v", decoder}
		c.layout.Alpha = true
	}

	if err := c.describeColour(first); err != nil {
		return err
	}
	if err := c.describeGeometry(); err != nil {
		return err
	}
	c.describeFrames(first)
	return nil
}

func (c *Clip) describeColour(first probedFrame) error {
	s := c.video
	c.colour = colourTags{
		matrix:    cmp.Or(knownTag(s.Matrix), knownTag(first.Matrix)),
		primaries: cmp.Or(knownTag(s.Primaries), knownTag(first.Primaries)),
		transfer:  cmp.Or(knownTag(s.Transfer), knownTag(first.Transfer)),
		levels:    knownTag(s.Levels),
		siting:    knownTag(s.Siting),
	}
	if strings.HasPrefix(s.PixelFormat, "yuvj") {
		c.colour.levels = "pc"
	}

	if _, known := matrices[c.colour.matrix]; c.layout.YUV && !known && c.colour.matrix != "" {
		return fmt.Errorf("its colour matrix, %s, is not supported", c.colour.matrix)
	}
	if _, known := c.colour.codePoints().Space(); !known {
		c.addNote(fmt.Sprintf("has the transfer curve %s, which is taken for sRGB wherever its colours are shown or converted",
			c.colour.transfer))
	}
	return nil
}

func (c *Clip) describeGeometry() (err error) {
	s := c.video
	for _, side := range s.SideData {
		switch side.Kind {
		case "Display Matrix":
			c.rotation, err = parseDisplayMatrix(side.Matrix)
			if err != nil {
				return err
			}
		case "Frame Cropping":
			// From 7.1 on, ffmpeg reports and applies the container's crop, but the size that it reports ignores the crop.
			c.decoderOptions = append(c.decoderOptions, "-apply_cropping", "codec")
		}
	}

	c.Size = pixel.Size{W: s.Width, H: s.Height}
	c.pixelAspect = parseRatio(s.Aspect)
	if c.rotation.transposed {
		c.Size = pixel.Size{W: s.Height, H: s.Width}
		if c.pixelAspect != nil {
			c.pixelAspect = inverse(c.pixelAspect)
		}
	}
	return c.Size.Check()
}

// needsFirstFrame reports whether a decoded frame may say more than the header does: the field order, the HDR
// metadata, or the colour tags of ProRes.
func (s stream) needsFirstFrame() bool {
	hdr := colourTags{transfer: s.Transfer}.space().IsHDR()
	untaggedProRes := s.Codec == "prores" && knownTag(s.Matrix) == ""
	return s.mayBeInterlaced() || hdr || untaggedProRes
}

// describeFrames fills in the field order and the side data.
func (c *Clip) describeFrames(first probedFrame) {
	c.fieldOrder = fieldOrderOf(c.video, first)
	if c.fieldOrder != progressive && c.rotation.transposed {
		c.addNote("is interlaced and is turned on its side, so its fields become columns and its frames count as progressive")
	}

	if c.video.Captions == 1 {
		c.addLostSideData("closed captions")
	}
	for _, side := range slices.Concat(c.video.SideData, first.SideData) {
		c.hdr.addSideData(side)
		for kind, extra := range uncarriedSideData {
			if strings.Contains(side.Kind, kind) {
				c.addLostSideData(extra)
			}
		}
		// A stereo layout that is also given by the stereo_mode tag is not lost, since the tag is carried over.
		if side.Kind == "Stereo 3D" && side.Packing != "2D" && c.video.Tags.get("stereo_mode") == "" {
			c.addLostSideData("stereo 3D layout")
		}
		if side.DolbyProfile == 5 {
			c.addNote("is Dolby Vision of profile 5, whose colours cannot be decoded and will look wrong")
		}
	}
}

// uncarriedSideData lists the side data that ffmpeg cannot attach to new frames. A key is part of ffprobe's name for
// the data, and its value is the name in our warning.
var uncarriedSideData = map[string]string{
	"Closed Captions": "closed captions",
	"DOVI":            "Dolby Vision data",
	"SMPTE2094-40":    "HDR10+ data",
	"Spherical":       "360-degree projection",
	"ICC":             "ICC profile",
}

func (c *Clip) addLostSideData(extra string) { c.lostSideData = remark.Add(c.lostSideData, extra) }

// decodeFirstFrame describes a stream's first frame. It returns the zero value if the first packet does not decode,
// and leaves it to the Reader to report any damage.
func decodeFirstFrame(ctx context.Context, f *os.File, stream int) probedFrame {
	text, _ := ffprobeJSON(ctx, f,
		"-ignore_editlist", "1", "-select_streams", strconv.Itoa(stream), "-read_intervals", "%+#1", "-show_frames")
	var r probeReport
	if json.Unmarshal(text, &r) != nil || len(r.Frames) == 0 {
		return probedFrame{}
	}
	return r.Frames[0]
}

// describeOtherStreams records the file's tags, its chapters, and every stream but the video stream.
func (c *Clip) describeOtherStreams(r probeReport) {
	c.tags = r.Format.Tags
	c.chapters = r.Chapters
	for _, s := range r.Streams {
		tick := parseRatio(s.TimeBase)
		switch {
		case s.Index == c.video.Index:
		case s.isVideo():
			c.addNote(fmt.Sprintf("has a further video stream (stream %d, %s, %dx%d), which is left out",
				s.Index, s.Codec, s.Width, s.Height))
		case s.Kind == "audio" && tick != nil:
			c.audio = append(c.audio, audioStream{s, times(s.Start, tick)})
		default:
			c.otherStreams = append(c.otherStreams, s)
		}
	}
}
