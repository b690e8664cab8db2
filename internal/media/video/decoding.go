package video

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// accurateScaleFlags are the flags that make ffmpeg's scale filter round exactly and interpolate chroma in full.
const accurately = "+accurate_rnd+full_chroma_int+full_chroma_inp"

// decodeFormat is the form in which ffmpeg sends a clip's frames.
type decodeFormat struct {
	format  string // ffmpeg's name for the pixel format
	chroma  subsampling
	options string    // further options for the scale filter
	planes  *yuvFrame // nil if the frames come as RGBA
	piped   []byte    // the part of the planes that is read from the pipe
}

// storedSize returns the size of the frames before any rotation.
func (c *Clip) storedSize() pixel.Size {
	if c.turn.sideways {
		return pixel.Size{W: c.Size.H, H: c.Size.W}
	}
	return c.Size
}

// newDecodeFormat chooses the form in which ffmpeg sends the frames. Wherever possible it asks for a YUV clip's own
// planes, so that ffmpeg changes no sample.
func (c *Clip) newDecoding(b *build) decodeFormat {
	switch {
	case c.limitedGrey():
		return c.greyDecoding()
	case !c.layout.yuv && c.layout.depth > 8:
		return decodeFormat{format: "rgba64le", chroma: chroma444}
	case !c.layout.yuv:
		return decodeFormat{format: "rgba", chroma: chroma444}
	}

	f := c.colour.planeFormat(c.storedSize(), c.layout)
	if !c.keepsPlanes() {
		f.layout.chroma = chroma444
	}

	options := fmt.Sprintf(":in_color_matrix=%s:out_color_matrix=%[1]s:in_range=%s:out_range=%[2]s",
		f.matrix.name, cmp.Or(c.colour.levels, "tv"))
	options += c.sitingOptions(b, "in", c.shiftX, c.shiftY)
	shiftX, shiftY := f.layout.chroma.shifts()
	options += c.sitingOptions(b, "out", shiftX, shiftY)
	if c.fields != progressive && shiftY != c.shiftY {
		options += ":interl=1"
	}

	// The planes arrive after the rotation.
	f.size = c.Size
	f.siting = c.turn.moved(f.siting)
	f.interlaced = c.uprightFields() != progressive
	p := newYUVFrame(f, upsampling)
	return decodeFormat{format: f.layout.planar(), chroma: f.layout.chroma, options: options, planes: p, piped: p.data}
}

// keepsPlanes reports whether package yuv can convert the stored chroma planes once they have been rotated.
// If it cannot, ffmpeg upsamples them to 4:4:4.
func (c *Clip) keepsPlanes() bool {
	shiftX, shiftY := c.layout.chroma.shifts()
	switch {
	case shiftX != c.shiftX || shiftY != c.shiftY:
		return false
	case c.turn.filters == nil:
		return true
	case c.fields != progressive || c.turn.sideways && shiftX != shiftY:
		return false
	}
	return c.layout.chroma.divides(c.storedSize())
}

// sitingOptions returns the options that tell the scale filter the chroma siting of its input or its output; side is
// "in" or "out". Without them, some versions of ffmpeg assume the centre and others follow the tag.
func (c *Clip) sitingOptions(b *build, side string, shiftX, shiftY int) string {
	name := c.colour.sitingTag()
	if b.version >= ffmpeg71 {
		return fmt.Sprintf(":%s_chroma_loc=%s", side, name)
	}

	// A position is given in 256ths of a pixel. The vertical position is left out if it is the centre, since only that
	// default allows for interlaced fields.
	position := func(offset float64, shift int) int { return int(offset*256) * (1<<shift - 1) }
	options := fmt.Sprintf(":%s_h_chr_pos=%d", side, position(sitings[name].x, shiftX))
	if sitings[name].y != 0.5 {
		options += fmt.Sprintf(":%s_v_chr_pos=%d", side, position(sitings[name].y, shiftY))
	}
	return options
}

// isLimitedRangeGrey reports whether the clip is luma alone, in limited range. ffmpeg would treat it as full range.
func (c *Clip) limitedGrey() bool { return c.grey && !c.layout.alpha && c.colour.levels == "tv" }

// greyDecodeFormat reads luma into 4:4:4 planes whose chroma stays neutral.
func (c *Clip) greyDecoding() decodeFormat {
	l := pixelLayout{yuv: true, depth: c.layout.depth, chroma: chroma444}
	p := newYUVFrame(yuvFormat{size: c.Size, layout: l, matrix: bt709}, upsampling)
	format := "gray"
	neutral := []byte{128}
	if l.depth > 8 {
		format = fmt.Sprintf("gray%dle", l.depth)
		neutral = []byte{0, 1 << (l.depth - 9)}
	}

	luma := len(p.data) / 3
	copy(p.data[luma:], slices.Repeat(neutral, 2*c.Size.Pixels()))
	return decodeFormat{
		format:  format,
		chroma:  chroma444,
		options: ":in_range=tv:out_range=tv",
		planes:  p,
		piped:   p.data[:luma],
	}
}

// stretchFilter returns a filter that scales every frame to the stored size. When a frame has another size, the filter
// prints that size to ffmpeg's log.
func (d decodeFormat) scaling(stored pixel.Size) string {
	width := fmt.Sprintf("if(eq(iw,%d)*eq(ih,%d),0,0*print(iw*65536+ih,16))+%[1]d", stored.W, stored.H)
	return d.scale(width, fmt.Sprint(stored.H))
}

// printedSize decodes the number that stretchFilter prints.
func printedSize(value float64) pixel.Size {
	return pixel.Size{W: int(value) >> 16, H: int(value) & 0xffff}
}

// letterboxFilter is like stretchFilter, but keeps the shape of each frame and pads it with black. It costs a copy of
// every frame. The chroma subsampling must divide the stored size.
func (d decodeFormat) letterboxing(stored pixel.Size, aspect float64) string {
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
		width, height, accurately, d.options, d.format)
}
