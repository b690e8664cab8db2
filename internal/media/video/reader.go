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

	"example.com/kernelscope/internal/image/pixel"
)

// Reader decodes a clip's frames in order.
type Reader struct {
	clip           *Clip
	ctx            context.Context
	build          *ffmpegBuild
	format         decodeFormat
	ffmpeg         *process
	next           int   // the frame that Read returns next
	unverifiedSeek bool  // ffmpeg started at a key frame, and no frame has yet shown that the seek worked
	letterbox      bool  // a frame of another size has been seen
	err            error // the first error, which every later Read repeats
}

// Open starts reading at a frame, counted from 0.
func (c *Clip) Open(ctx context.Context, first int) (*Reader, error) {
	if first < 0 || first >= c.Frames {
		return nil, fmt.Errorf("%s has no frame %d; its frames are 0 to %d", c.Path, first, c.Frames-1)
	}
	b, err := installedBuild(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", c.Path, err)
	}
	r := &Reader{clip: c, ctx: ctx, build: b, format: c.newDecodeFormat(b), next: first}
	if err := r.start(fromKeyFrame); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", c.Path, err)
	}
	return r, nil
}

// startPoint says where ffmpeg starts to decode, on its way to the Reader's next frame.
type startPoint int

const (
	fromFirstFrame startPoint = iota
	fromKeyFrame              // the last key frame up to the next frame, if the clip is seekable
)

// start starts an ffmpeg that sends the frames from r.next on.
func (r *Reader) start(from startPoint) error {
	c := r.clip
	f, err := c.openFile()
	if err != nil {
		return err
	}
	defer f.Close()

	// If ffmpeg rebuilt the filters at a change of size, they would lose count of the frames.
	args := []string{"-nostdin", "-xerror", "-copyts", "-noautorotate", "-reinit_filter", "0"}
	args = append(args, c.decoderOptions...)
	pick := fmt.Sprintf("trim=start_frame=%d", r.next)
	key, ok := c.timeline.keyFrameBefore(r.next)
	r.unverifiedSeek = from == fromKeyFrame && ok
	if r.unverifiedSeek {
		args = append(args, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", formatSeconds(key))
		// No frame passes the filter until the frame with exactly the wanted time arrives.
		pick = fmt.Sprintf("select='if(isnan(prev_selected_pts),eq(pts,%d),1)'", c.timeline.pts[r.next])
	}

	filters := slices.Concat([]string{pick, "settb=1/25,setpts=N", r.scaleFilter()}, c.rotation.filters)
	args = slices.Concat(args, inputOptions(0), r.build.passthroughOptions(), []string{
		"-map", "0:" + strconv.Itoa(c.video.Index), "-vf", strings.Join(filters, ","), "-enc_time_base", "1/25",
		"-c:v", "rawvideo", "-threads", "1", "-f", "rawvideo", "-avioflags", "direct", "pipe:1",
	})
	p, err := startProcess(r.ctx, "ffmpeg", args, fromChild, f)
	if err == nil {
		r.ffmpeg = p
	}
	return err
}

// scaleFilter returns the filter that brings each frame to the stored size and to the pixel format of the pipe.
func (r *Reader) scaleFilter() string {
	c := r.clip
	if !r.letterbox {
		return r.format.stretchFilter(c.storedSize())
	}
	aspect := toFloat(cmp.Or(c.pixelAspect, squarePixels))
	if c.rotation.transposed {
		aspect = 1 / aspect
	}
	return r.format.letterboxFilter(c.storedSize(), aspect)
}

// Read decodes the next frame into a picture of the clip's size and format. After the last frame, the error wraps io.EOF.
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
	if err := cmp.Or(r.ctx.Err(), checkPicture(into, c.Size, c.Format)); err != nil {
		return err
	}
	if r.next == c.Frames {
		return io.EOF
	}

	data := into.Pix
	if r.format.planes != nil {
		data = r.format.piped
	}
	err := r.receiveOrRewind(data)
	if err == nil && !r.letterbox && len(r.ffmpeg.printed) > 0 {
		err = r.handleSizeChange(data)
	}
	if err == nil && r.format.planes != nil {
		r.format.planes.ToRGB(into)
	}
	return err
}

// handleSizeChange is called when the clip changes size at this frame or soon after. It tells the user, and if possible
// reads the frame again with letterboxing, which keeps the shape of each frame.
func (r *Reader) handleSizeChange(data []byte) error {
	c := r.clip
	change := fmt.Sprintf("changes size in mid-stream; frames of another size, such as %v, are ",
		printedSize(r.ffmpeg.printed[0]))
	if !r.format.chroma.Divides(c.storedSize()) {
		c.addNote(fmt.Sprintf("%sstretched to %v", change, c.storedSize()))
		return nil
	}
	c.addNote(fmt.Sprintf("%sscaled to fit %v, with black bars if their shape differs", change, c.storedSize()))

	r.letterbox = true
	r.ffmpeg.stop()
	if err := r.start(fromKeyFrame); err != nil {
		return err
	}
	return r.receiveOrRewind(data)
}

// receiveOrRewind reads the next frame. If a seek has failed, it decodes again from the start of the clip, because
// decoding cannot start at every frame that is marked as a key frame.
func (r *Reader) receiveOrRewind(data []byte) error {
	afterSeek := r.unverifiedSeek
	r.unverifiedSeek = false
	err := r.receive(data)
	if err == nil || !afterSeek || r.ffmpeg.killed() {
		return err
	}

	r.ffmpeg.stop()
	if err := r.start(fromFirstFrame); err != nil {
		return err
	}
	return r.receive(data)
}

// receive reads one frame from the pipe. After the clip's last frame, it also checks that ffmpeg ends without an error.
func (r *Reader) receive(data []byte) error {
	if _, err := io.ReadFull(r.ffmpeg.pipe, data); err != nil {
		return cmp.Or(r.ffmpeg.wait(), fmt.Errorf("ffmpeg ended early; there should be %d frames", r.clip.Frames))
	}
	if r.next < r.clip.Frames-1 {
		return r.ffmpeg.loggedError()
	}

	if n, _ := r.ffmpeg.pipe.Read(make([]byte, 1)); n > 0 {
		return errors.New("ffmpeg decodes more frames than the file lists")
	}
	return r.ffmpeg.wait()
}

// Close ends ffmpeg. Calling it again is harmless.
func (r *Reader) Close() {
	r.err = cmp.Or(r.err, os.ErrClosed)
	r.ffmpeg.stop()
}

// checkPicture returns an error unless the picture has the video's size and format.
func checkPicture(m *pixel.Image, size pixel.Size, format pixel.Format) error {
	if m.Size != size || m.Format != format {
		return fmt.Errorf("the picture is %v %v, but the video is %v %v; "+
			"give all frames one size with --size, or write numbered pictures", m.Size, m.Format, size, format)
	}
	return nil
}
