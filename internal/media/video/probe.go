package video

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// ErrNotVideo means that ffprobe finds no moving pictures in a file.
var ErrNotVideo = errors.New("it holds no video")

// demuxers leaves out stills, text, and playlists, which would open other files.
const demuxers = "mov,matroska,avi,gif,apng,mpegts,mpeg,flv,ogg,asf,nut,mxf,rm,dv,ivf,yuv4mpegpipe,h264,hevc,m4v,mpegvideo,obu"

// invalidSize is ffmpeg's word for a size past its own limit, which is near ours.
var invalidSize = regexp.MustCompile(`Picture size (\d+x\d+) is invalid`)

// Probe judges a file by its content, and lists its frames.
func Probe(ctx context.Context, path string) (*Clip, error) {
	c := &Clip{Path: path, Plays: 1, notes: new(remark.List)}
	var learning sync.WaitGroup // for the reader, while ffprobe leaves a core idle
	defer learning.Wait()
	learning.Go(func() { _, _ = installed(ctx) })
	if err := c.probe(ctx); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return c, nil
}

func (c *Clip) probe(ctx context.Context) error {
	f, err := c.file()
	if err != nil {
		return err
	}
	defer f.Close()
	early := listEarly(ctx, c)
	defer early.stop()
	r, err := readReport(ctx, f)
	if err != nil {
		return err
	}

	c.picture = r.Streams[slices.IndexFunc(r.Streams, stream.moving)]
	c.demuxer, _, _ = strings.Cut(r.Format.Name, ",")
	at := slices.IndexFunc(r.PixelFormats, func(f pixelFormat) bool { return f.Name == c.picture.PixelFormat })
	if at < 0 {
		return fmt.Errorf("ffmpeg cannot decode its %s video", cmp.Or(c.picture.Codec, "unknown"))
	}
	var first probedFrame
	if c.picture.needsFrame() {
		first = decodeFirstFrame(ctx, f, c.picture.Index)
	}
	if err := c.describePicture(r.PixelFormats[at], first); err != nil {
		return err
	}
	if err := c.checkLength(f, r.PixelFormats[at]); err != nil {
		return err
	}

	c.master = masterOf(f, c.picture)
	if c.Loops() {
		c.Plays = gifPlays(f)
	}
	c.describeOthers(r)

	c.time, err = index(ctx, f, c.demuxer, c.picture, c.fields, early)
	if err != nil {
		return err
	}
	c.Frames = len(c.time.pts)
	c.FPS = float(c.time.meanRate())
	return nil
}

// readReport asks ffprobe about a file, which must have moving pictures.
func readReport(ctx context.Context, f *os.File) (r report, err error) {
	text, complaint := ffprobeJSON(ctx, f, "-export_xmp", "1", "-show_pixel_formats", "-show_streams", "-show_format", "-show_chapters")
	if m := invalidSize.FindStringSubmatch(fmt.Sprint(complaint)); m != nil {
		if _, err := pixel.ParseSize(m[1]); err != nil {
			return r, err
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](complaint); ok && exit.ExitCode() == 1 {
		return r, fmt.Errorf("%w, or is damaged: %w", ErrNotVideo, complaint)
	}
	if err := json.Unmarshal(text, &r); err != nil {
		return r, cmp.Or(complaint, fmt.Errorf("cannot understand ffprobe: %w", err))
	}
	if !slices.ContainsFunc(r.Streams, stream.moving) {
		return r, cmp.Or(ctx.Err(), ErrNotVideo)
	}
	return r, complaint
}

// file opens the clip, without waiting if it is a pipe.
func (c *Clip) file() (*os.File, error) {
	f, err := os.OpenFile(c.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, e.Err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, fmt.Errorf("%w, for it is a folder, a pipe or a device", ErrNotVideo)
	}
	return f, nil
}

// input gives the options that read the nth passed file.
func input(n int) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", demuxers, "-i", passed(n)}
}

func ffprobe(ctx context.Context, f *os.File, use func(line []byte), args ...string) error {
	return eachLine(ctx, "ffprobe", append(args, input(0)...), use, f)
}

func ffprobeJSON(ctx context.Context, f *os.File, args ...string) (text []byte, complaint error) {
	complaint = ffprobe(ctx, f, func(line []byte) { text = append(text, line...) }, append(args, "-of", "json")...)
	return text, complaint
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }
