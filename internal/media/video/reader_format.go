package video

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// accurateScaleFlags are the flags that make ffmpeg's scale filter round exactly and interpolate chroma in full.
const accurateScaleFlags = "+accurate_rnd+full_chroma_int+full_chroma_inp"

// decodeFormat is the form in which ffmpeg sends a clip's frames.
type decodeFormat struct {
	format  string // ffmpeg's name for the pixel format
	chroma  yuv.Subsampling
	options string     // further options for the scale filter
	planes  *yuv.Frame // nil if the frames come as RGBA
	piped   []byte     // the part of the planes that is read from the pipe
}

// storedSize returns the size of the frames before any rotation.
func (c *Clip) storedSize() pixel.Size {
	if c.rotation.transposed {
		return pixel.Size{W: c.Size.H, H: c.Size.W}
	}
	return c.Size
}

// newDecodeFormat chooses the form in which ffmpeg sends the frames. Wherever possible it asks for a YUV clip's own
// planes, so that ffmpeg changes no sample.
func (c *Clip) newDecodeFormat(b *ffmpegBuild) decodeFormat {
	switch {
	case c.isLimitedRangeGrey():
		return c.greyDecodeFormat()
	case !c.layout.YUV && c.layout.Depth > 8:
		return decodeFormat{format: "rgba64le", chroma: yuv.Chroma444}
	case !c.layout.YUV:
		return decodeFormat{format: "rgba", chroma: yuv.Chroma444}
	}

	f := c.colour.yuvFormat(c.storedSize(), c.layout)
	if !c.keepsPlanes() {
		f.Layout.Chroma = yuv.Chroma444
	}

	options := fmt.Sprintf(":in_color_matrix=%s:out_color_matrix=%[1]s:in_range=%s:out_range=%[2]s",
		f.Matrix.Name, cmp.Or(c.colour.levels, "tv"))
	options += c.sitingOptions(b, "in", c.shiftX, c.shiftY)
	shiftX, shiftY := f.Layout.Chroma.Shifts()
	options += c.sitingOptions(b, "out", shiftX, shiftY)
	if c.fieldOrder != progressive && shiftY != c.shiftY {
		options += ":interl=1"
	}

	// The planes arrive after the rotation.
	f.Size = c.Size
	f.Siting = c.rotation.rotateSiting(f.Siting)
	f.Interlaced = c.uprightFieldOrder() != progressive
	planes := yuv.NewFrame(f, yuv.Upsampling)
	return decodeFormat{
		format:  f.Layout.PlanarName(),
		chroma:  f.Layout.Chroma,
		options: options,
		planes:  planes,
		piped:   planes.Data,
	}
}

// keepsPlanes reports whether package yuv can convert the stored chroma planes once they have been rotated.
// If it cannot, ffmpeg upsamples them to 4:4:4.
func (c *Clip) keepsPlanes() bool {
	shiftX, shiftY := c.layout.Chroma.Shifts()
	switch {
	case shiftX != c.shiftX || shiftY != c.shiftY:
		return false
	case c.rotation.filters == nil:
		return true
	case c.fieldOrder != progressive || c.rotation.transposed && shiftX != shiftY:
		return false
	}
	return c.layout.Chroma.Divides(c.storedSize())
}

// sitingOptions returns the options that tell the scale filter the chroma siting of its input or its output; side is
// "in" or "out". Without them, some versions of ffmpeg assume the centre and others follow the tag.
func (c *Clip) sitingOptions(b *ffmpegBuild, side string, shiftX, shiftY int) string {
	name := c.colour.sitingTag()
	if b.version >= ffmpeg71 {
		return fmt.Sprintf(":%s_chroma_loc=%s", side, name)
	}

	// A position is given in 256ths of a pixel. The vertical position is left out if it is the centre, since only that
	// default allows for interlaced fields.
	position := func(offset float64, shift int) int { return int(offset*256) * (1<<shift - 1) }
	options := fmt.Sprintf(":%s_h_chr_pos=%d", side, position(sitings[name].X, shiftX))
	if sitings[name].Y != 0.5 {
		options += fmt.Sprintf(":%s_v_chr_pos=%d", side, position(sitings[name].Y, shiftY))
	}
	return options
}

// isLimitedRangeGrey reports whether the clip is luma alone, in limited range. ffmpeg would treat it as full range.
func (c *Clip) isLimitedRangeGrey() bool { return c.grey && !c.layout.Alpha && c.colour.levels == "tv" }

// greyDecodeFormat reads luma into 4:4:4 planes whose chroma stays neutral.
func (c *Clip) greyDecodeFormat() decodeFormat {
	l := yuv.Layout{YUV: true, Depth: c.layout.Depth, Chroma: yuv.Chroma444}
	planes := yuv.NewFrame(yuv.Format{Size: c.Size, Layout: l, Matrix: yuv.BT709}, yuv.Upsampling)
	format := "gray"
	neutral := []byte{128}
	if l.Depth > 8 {
		format = fmt.Sprintf("gray%dle", l.Depth)
		neutral = []byte{0, 1 << (l.Depth - 9)}
	}

	luma := len(planes.Data) / 3
	copy(planes.Data[luma:], slices.Repeat(neutral, 2*c.Size.Pixels()))
	return decodeFormat{
		format:  format,
		chroma:  yuv.Chroma444,
		options: ":in_range=tv:out_range=tv",
		planes:  planes,
		piped:   planes.Data[:luma],
	}
}

// stretchFilter returns a filter that scales every frame to the stored size. When a frame has another size, the filter
// prints that size to ffmpeg's log.
func (d decodeFormat) stretchFilter(stored pixel.Size) string {
	width := fmt.Sprintf("if(eq(iw,%d)*eq(ih,%d),0,0*print(iw*65536+ih,16))+%[1]d", stored.W, stored.H)
	return d.scale(width, fmt.Sprint(stored.H))
}

// printedSize decodes the number that stretchFilter prints.
func printedSize(value float64) pixel.Size {
	return pixel.Size{W: int(value) >> 16, H: int(value) & 0xffff}
}

// letterboxFilter is like stretchFilter, but keeps the shape of each frame and pads it with black. It costs a copy of
// every frame. The chroma subsampling must divide the stored size.
func (d decodeFormat) letterboxFilter(stored pixel.Size, aspect float64) string {
	// A side that would come within 2% of the stored length gets the whole length.
	side := func(whole int, share string) string {
		return fmt.Sprintf("if(gt(%s,0.98)+eq(iw,%d)*eq(ih,%d),%d,2*max(1,round(%[4]d*%[1]s/2)))",
			share, stored.W, stored.H, whole)
	}
	shape := aspect * float64(stored.W) / float64(stored.H)
	width := side(stored.W, fmt.Sprintf("dar/%f", shape))
	height := side(stored.H, fmt.Sprintf("%f/dar", shape))
	scale := d.scale(width, height)
	return fmt.Sprintf("%s,pad=%d:%d:(ow-iw)/2:(oh-ih)/2:eval=frame", scale, stored.W, stored.H)
}

func (d decodeFormat) scale(width, height string) string {
	return fmt.Sprintf("scale=w='%s':h='%s':eval=frame:flags=bicubic%s%s,format=%s",
		width, height, accurateScaleFlags, d.options, d.format)
}
