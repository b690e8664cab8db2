package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/pixel"
)

// Reader gives a clip's frames in order.
type Reader struct {
	clip   *Clip
	ctx    context.Context
	ffmpeg *process
	planes converter // nil if ffmpeg sends RGBA
	planar string    // the format that it sends then
	next   int
	sought bool // ffmpeg skipped ahead, and has yet to show that it landed well
	err    error
}

// Open starts reading at a frame, counted from 0.
func (c *Clip) Open(ctx context.Context, first int) (*Reader, error) {
	if first < 0 || first >= c.Frames {
		return nil, fmt.Errorf("%s has no frame %d; its frames are 0 to %d", c.Path, first, c.Frames-1)
	}
	r := &Reader{clip: c, ctx: ctx, next: first}
	b, err := installed(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", c.Path, err)
	}
	// Where chroma is not in the centre, a turn would move it.
	if s := newSubsampled(c.Size, c.layout, c.colour, b.siting(c.colour)); s != nil && (c.turn.filters == nil || b.siting(c.colour) == "") {
		r.planes, r.planar = s, c.layout.planar()
	} else if c.layout.yuv && c.layout.depth > 8 {
		planes := newPlanes(c.Size, c.layout, c.colour)
		r.planes, r.planar = planes, planes.planar()
	}
	if err := r.start(true); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", c.Path, err)
	}
	return r, nil
}

func (r *Reader) start(seek bool) error {
	c := r.clip
	b, err := installed(r.ctx)
	if err != nil {
		return err
	}
	f, err := c.file()
	if err != nil {
		return err
	}
	defer f.Close()

	// Filters that were set up anew for a change of size would lose count.
	args := append([]string{"-nostdin", "-xerror", "-copyts", "-noautorotate", "-reinit_filter", "0"}, c.decoding...)
	pick := fmt.Sprintf("trim=start_frame=%d", r.next)
	key, ok := c.time.keyBefore(r.next)
	if r.sought = seek && ok; r.sought {
		args = append(args, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", seconds(key))
		// Nothing passes unless the very frame comes.
		pick = fmt.Sprintf("select='if(isnan(prev_selected_pts),eq(pts,%d),1)'", c.time.pts[r.next])
	}
	filters := slices.Concat([]string{pick, "settb=1/25,setpts=N", r.conversion()}, c.turn.filters)
	args = slices.Concat(args, input(0), b.everyFrame(), []string{
		"-map", "0:" + strconv.Itoa(c.stream), "-vf", strings.Join(filters, ","), "-enc_time_base", "1/25",
		"-c:v", "rawvideo", "-threads", "1", "-f", "rawvideo", "-avioflags", "direct", "pipe:1",
	})
	p, err := start(r.ctx, "ffmpeg", args, fromChild, f)
	if err == nil {
		r.ffmpeg = p
	}
	return err
}

func (r *Reader) conversion() string {
	c := r.clip
	size := c.Size
	if c.turn.sideways {
		size = pixel.Size{W: size.H, H: size.W}
	}
	scale, format := fmt.Sprintf("scale=%d:%d:flags=bicubic%s", size.W, size.H, accurately), "rgba"
	if c.layout.yuv {
		scale += ":" + c.colour.side("in")
	}
	switch {
	case r.planes != nil:
		scale, format = scale+":"+c.colour.side("out"), r.planar
	case c.Format == pixel.RGBA16:
		format = "rgba64le"
	}
	return scale + ",format=" + format
}

// Read fills a picture of the clip's size and format. After the last frame its error wraps io.EOF.
func (r *Reader) Read(into *pixel.Image) error {
	if r.err == nil {
		r.err = r.read(into)
	}
	if r.err != nil {
		r.ffmpeg.stop()
		return fmt.Errorf("cannot read frame %d of %s: %w", r.next, r.clip.Path, r.err)
	}
	r.next++
	return nil
}

func (r *Reader) read(into *pixel.Image) error {
	c := r.clip
	if err := cmp.Or(r.ctx.Err(), matches(into, c.Size, c.Format)); err != nil {
		return err
	}
	if r.next == c.Frames {
		return io.EOF
	}
	data := into.Pix
	if r.planes != nil {
		data = r.planes.bytes()
	}
	err := r.receive(data)
	if err != nil && r.sought && !r.ffmpeg.killed() {
		// Not every frame marked as a key is one that decoding can start from.
		r.ffmpeg.stop()
		if err = r.start(false); err == nil {
			err = r.receive(data)
		}
	}
	r.sought = false
	if err == nil && r.planes != nil {
		r.planes.toRGB(into)
	}
	return err
}

func (r *Reader) receive(data []byte) error {
	if _, err := io.ReadFull(r.ffmpeg.pipe, data); err != nil {
		return cmp.Or(r.ffmpeg.wait(), fmt.Errorf("ffmpeg ended early; there should be %d frames", r.clip.Frames))
	}
	if r.next < r.clip.Frames-1 {
		return r.ffmpeg.complaint()
	}
	if n, _ := r.ffmpeg.pipe.Read(make([]byte, 1)); n > 0 {
		return errors.New("ffmpeg decodes more frames than the file lists")
	}
	return r.ffmpeg.wait()
}

// Close ends ffmpeg. It may be called again.
func (r *Reader) Close() {
	r.err = cmp.Or(r.err, os.ErrClosed)
	r.ffmpeg.stop()
}

func matches(m *pixel.Image, size pixel.Size, format pixel.Format) error {
	if m.Size != size || m.Format != format {
		return fmt.Errorf("the picture is %v %v, but the video is %v %v", m.Size, m.Format, size, format)
	}
	return nil
}
