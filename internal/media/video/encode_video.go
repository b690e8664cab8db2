package video

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// addVideo chooses how the frames are stored, and in which format they go through the pipe.
func (j *encodeJob) addVideo() error {
	e := j.chooseEncoding()
	tags, err := j.outputColour(e)
	if err != nil {
		return err
	}

	aspect := j.outputPixelAspect()
	j.opaque = !e.layout.Alpha
	if err := j.addPipeFormat(e, tags); err != nil {
		return err
	}
	if j.isY4M() {
		j.addY4MHeader(e, tags, aspect)
		return nil
	}

	if err := j.build.requireEncoder(e.codec.encoder); err != nil {
		return err
	}
	if e.codec == gifCodec && aspect != nil && aspect.Cmp(squarePixels) != 0 {
		j.warn("the source's pixels are not square, and a GIF's are shown so; scale it with -k resize and --size")
	}
	j.output = append(j.output, "-map", "0:0", "-vf", j.filters(e, tags, aspect), "-c:v", e.codec.encoder)
	j.addEncoderOptions(e, tags)
	return nil
}

// addPipeFormat sets up the frames on the pipe. YUV is sent as exactly the planes that the file stores, and RGB is
// sent as RGBA of 8 or 16 bits.
func (j *encodeJob) addPipeFormat(e encoderSettings, tags colourTags) error {
	piped := pixel.RGBA8
	j.fourCC = "RGBA"
	if e.layout.Depth > 8 {
		piped = pixel.RGBA16
		j.fourCC = "RBA@"
	}
	bytes := j.Size.Pixels() * piped.Bytes()
	if e.layout.YUV {
		bytes = e.layout.FrameBytes(j.Size)
	}
	if bytes > maxFrameBytes {
		return fmt.Errorf("a frame of %v in %s is past ffmpeg's limit of 256 MiB", j.Size, e.format)
	}

	if !e.layout.YUV {
		if piped != j.Format {
			j.quantized = pixel.NewImage(j.Size, piped)
		}
		return nil
	}

	filter := yuv.Downsampling
	if s := j.Source; s != nil && s.layout.YUV && s.layout.Chroma == e.layout.Chroma && s.Size == j.Size {
		filter = yuv.ExactDownsampling
	}
	format := tags.yuvFormat(j.Size, e.layout)
	format.Interlaced = e.fieldOrder != progressive
	j.planes = yuv.NewFrame(format, filter)
	j.fourCC = e.layout.FourCC()
	return nil
}

// filters returns the filter graph that tags the frames for the encoder. It changes no YUV sample.
func (j *encodeJob) filters(e encoderSettings, tags colourTags, aspect *big.Rat) string {
	filters := []string{"settb=" + j.schedule.tick.String()}
	if !e.layout.YUV {
		filters = append(filters, "scale=flags=bicubic"+accurateScaleFlags)
	}

	mode := [...]string{progressive: "prog", topFirst: "tff", bottomFirst: "bff"}[e.fieldOrder]
	sar := "0"
	if aspect != nil {
		sar = aspect.String()
	}
	filters = append(filters, "format="+e.format, tags.setparamsFilter()+":field_mode="+mode, "setsar="+sar+":max=65535")

	if e.codec.name == "dnxhr" { // this encoder reads past the last row, and piped frames have no padding
		filters = append(filters, "copy")
	}
	if e.codec == gifCodec { // each frame gets its own palette, as a shared palette would keep all frames in memory
		filters = append(filters, "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1")
	}
	return strings.Join(filters, ",")
}

func (j *encodeJob) addEncoderOptions(e encoderSettings, tags colourTags) {
	if e.codec.options != nil {
		j.output = append(j.output, e.codec.options(e)...)
	}
	if e.codec == gifCodec {
		j.output = append(j.output, "-loop", strconv.Itoa(gifLoopOption(j.Plays)))
	}
	if e.fieldOrder != progressive && !e.codec.lossless {
		j.output = append(j.output, "-flags:v", "+ildct+ilme")
	}
	if e.layout.YUV && tags.fullRange() { // without this, ffmpeg 7.1 converts to limited range for some encoders
		j.output = append(j.output, "-color_range", "pc")
	}
	if e.layout.YUV && e.layout.Chroma != yuv.Chroma444 {
		j.output = append(j.output, "-chroma_sample_location", tags.siting)
		j.pipedColour = sitingElements(sitings[tags.siting])
	}
	if e.codec.name == "hevc" && j.container.editLists { // Apple's players take no other tag
		j.output = append(j.output, "-tag:v", "hvc1")
	}

	j.pipedColour = append(j.pipedColour, j.outputHDR().matroskaElements()...)
	if e.codec.x26xOption != "" {
		j.output = append(j.output, e.codec.x26xOption, strings.Join(j.x26xSettings(e, tags), ":"))
	}
}

// x26xSettings returns the settings for x264 and x265 that not every version of ffmpeg passes on by itself.
func (j *encodeJob) x26xSettings(e encoderSettings, tags colourTags) []string {
	settings := j.outputHDR().x26xSettings(e.codec)
	settings = append(settings, fmt.Sprint("chromaloc=", max(0, slices.Index(sitingCodes, tags.siting))))
	if j.schedule.variable || j.container.muxer == "avi" { // reordered frames would lose their durations or times
		settings = append(settings, "bframes=0")
	}
	if e.codec.name == "hevc" {
		settings = append(settings, "log-level=error")
		if e.quality == bestQuality {
			settings = append(settings, "lossless=1")
		}
	}
	return settings
}
