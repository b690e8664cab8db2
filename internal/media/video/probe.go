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

// demuxers lists the input formats that ffmpeg may use. It leaves out stills and text, and also playlists, which would
// open other files.
const demuxers = "mov,matroska,avi,gif,apng,mpegts,mpeg,flv,ogg,asf,nut,mxf,rm,dv,ivf,yuv4mpegpipe," +
	"h264,hevc,m4v,mpegvideo,obu"

// invalidSize matches ffmpeg's message for a frame size past its own limit, which is close to ours.
var invalidSize = regexp.MustCompile(`Picture size (\d+x\d+) is invalid`)

// Probe examines a video file and indexes its frames. It goes by the file's contents, not by its name.
func Probe(ctx context.Context, path string) (*Clip, error) {
	c := &Clip{Path: path, Plays: 1, notes: new(remark.List)}

	// The Reader will need to know what ffmpeg can do. Find that out while ffprobe leaves a core idle.
	var prefetch sync.WaitGroup
	defer prefetch.Wait()
	prefetch.Go(func() { _, _ = installedBuild(ctx) })

	if err := c.probe(ctx); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return c, nil
}

func (c *Clip) probe(ctx context.Context) error {
	f, err := c.openFile()
	if err != nil {
		return err
	}
	defer f.Close()

	prefetch := prefetchPackets(ctx, c)
	defer prefetch.stop()
	r, err := readReport(ctx, f)
	if err != nil {
		return err
	}

	c.video = r.Streams[slices.IndexFunc(r.Streams, stream.isVideo)]
	c.demuxer, _, _ = strings.Cut(r.Format.Name, ",")
	at := slices.IndexFunc(r.PixelFormats, func(f pixelFormat) bool { return f.Name == c.video.PixelFormat })
	if at < 0 {
		return fmt.Errorf("ffmpeg cannot decode its %s video", cmp.Or(c.video.Codec, "unknown"))
	}

	var first probedFrame
	if c.video.needsFirstFrame() {
		first = decodeFirstFrame(ctx, f, c.video.Index)
	}
	if err := c.describeVideo(r.PixelFormats[at], first); err != nil {
		return err
	}
	if err := c.checkLength(f, r.PixelFormats[at]); err != nil {
		return err
	}

	c.codec = classifyCodec(f, c.video)
	if c.HasLoopCount() {
		c.Plays = gifPlays(f)
	}
	c.describeOtherStreams(r)

	c.timeline, err = c.readTimeline(ctx, f, prefetch)
	if err != nil {
		return err
	}
	c.Frames = len(c.timeline.pts)
	c.FPS = toFloat(c.timeline.meanRate())
	return nil
}

// readReport has ffprobe describe a file. It is an error if the file has no video stream.
func readReport(ctx context.Context, f *os.File) (r probeReport, err error) {
	output, probeErr := ffprobeJSON(ctx, f,
		"-export_xmp", "1", "-show_pixel_formats", "-show_streams", "-show_format", "-show_chapters")
	if m := invalidSize.FindStringSubmatch(fmt.Sprint(probeErr)); m != nil {
		if _, err := pixel.ParseSize(m[1]); err != nil {
			return r, err
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](probeErr); ok && exit.ExitCode() == 1 {
		return r, fmt.Errorf("%w, or is damaged: %w", ErrNotVideo, probeErr)
	}

	if err := json.Unmarshal(output, &r); err != nil {
		return r, cmp.Or(probeErr, fmt.Errorf("cannot understand ffprobe: %w", err))
	}
	if !slices.ContainsFunc(r.Streams, stream.isVideo) {
		return r, cmp.Or(ctx.Err(), ErrNotVideo)
	}
	return r, probeErr
}

// openFile opens the clip's file, which must be a regular file. It does not block if the file is a pipe.
func (c *Clip) openFile() (*os.File, error) {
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

// inputOptions returns the options that make ffmpeg or ffprobe read the nth inherited file.
func inputOptions(n int) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", demuxers, "-i", inheritedFile(n)}
}

// ffprobe runs ffprobe on a file, and calls use for each line that it prints.
func ffprobe(ctx context.Context, f *os.File, use func(line []byte), args ...string) error {
	return eachLine(ctx, "ffprobe", append(args, inputOptions(0)...), use, f)
}

// ffprobeJSON runs ffprobe on a file, and returns the JSON that it printed, even if it also failed.
func ffprobeJSON(ctx context.Context, f *os.File, args ...string) (text []byte, probeErr error) {
	collect := func(line []byte) { text = append(text, line...) }
	probeErr = ffprobe(ctx, f, collect, append(args, "-of", "json")...)
	return text, probeErr
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }
