package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
)

// noTime is the timestamp of a packet or a frame that has none.
const noTime = math.MinInt64

// framePerPacket lists the codecs whose frames can be counted in MP4 and Matroska without decoding them.
var framePerPacket = strings.Fields("h264 hevc vp9 av1 prores dnxhd ffv1 mjpeg png qtrle rawvideo utvideo huffyuv " +
	"ffvhuff v210")

// indexEntry is a packet or a frame as ffprobe lists it.
type indexEntry struct {
	stream        int
	pts, duration int64 // in the stream's ticks
	key           bool  // it is a key frame
	hidden        bool  // an edit list hides it
}

// parseEntry reads a line such as packet|pts=512|duration=256|flags=K_.
func parseEntry(line string) (e indexEntry, ok bool) {
	section, fields, _ := strings.Cut(line, "|")
	e.pts = noTime
	for field := range strings.SplitSeq(fields, "|") {
		name, value, _ := strings.Cut(field, "=")
		n, err := strconv.ParseInt(value, 10, 64)
		switch {
		case name == "flags":
			e.key = strings.Contains(value, "K")
			e.hidden = strings.Contains(value, "D")
		case err != nil:
		case name == "stream_index":
			e.stream = int(n)
		case name == "pts" || name == "best_effort_timestamp":
			e.pts = n
		case name == "duration" || name == "pkt_duration":
			e.duration = n
		}
	}
	return e, section == "packet" || section == "frame"
}

// listEntries runs ffprobe on one stream, and calls use for each packet or frame that ffprobe lists.
func listEntries(ctx context.Context, f *os.File, stream string, use func(indexEntry), args ...string) error {
	parse := func(line []byte) {
		if e, ok := parseEntry(string(line)); ok {
			use(e)
		}
	}
	return ffprobe(ctx, f, parse, append(args, "-select_streams", stream, "-of", "compact")...)
}

// readTimeline finds the time of every frame: from the packets where they can be trusted, or else by decoding.
func (c *Clip) readTimeline(ctx context.Context, f *os.File, prefetch *packetPrefetch) (timeline, error) {
	s := c.video
	t := timeline{tick: parseRatio(s.TimeBase)}
	if t.tick == nil {
		return t, errors.New("its video has no time base")
	}

	var entries []indexEntry
	keep := func(e indexEntry) { entries = append(entries, e) }
	if c.packetsAreFrames() {
		entries = prefetch.packetsOf(s.Index)
		if entries == nil {
			if err := listEntries(ctx, f, strconv.Itoa(s.Index), keep, "-show_entries", packetFields); err != nil {
				return t, damagedError(ctx, err)
			}
		}
		t.trimmed = slices.ContainsFunc(entries, func(e indexEntry) bool { return e.hidden })
		entries, t.keys = displayedPackets(entries)
	}
	if len(entries) == 0 {
		err := listEntries(ctx, f, strconv.Itoa(s.Index), keep,
			"-threads", "0", "-skip_loop_filter", "all", "-show_entries", "frame=best_effort_timestamp,duration,pkt_duration")
		if err != nil {
			return t, damagedError(ctx, err)
		}
	}
	if len(entries) == 0 {
		return t, ErrNotVideo
	}

	declared := []*big.Rat{parseRatio(s.BaseRate), parseRatio(s.MeanRate)}
	declared = slices.DeleteFunc(declared, func(r *big.Rat) bool { return r == nil })
	t.setTimes(entries, declared)
	c.correctEnd(&t)
	t.findRate(declared)
	return t, nil
}

// packetsAreFrames reports whether each packet of the video stream is known to hold exactly one frame.
func (c *Clip) packetsAreFrames() bool {
	if c.video.Codec == "h264" && c.fieldOrder != progressive { // a packet may hold a single field
		return false
	}
	return (c.demuxer == "mov" || c.demuxer == "matroska") && slices.Contains(framePerPacket, c.video.Codec)
}

// correctEnd corrects the end of the timeline in the formats whose last frame may state the wrong duration.
func (c *Clip) correctEnd(t *timeline) {
	last := len(t.pts) - 1
	trackEnd := c.video.Start + c.video.Length
	switch {
	case c.demuxer == "mov" && !t.clockJumped && trackEnd > t.pts[last]:
		// With B-frames, an MP4 packet's duration refers to the decoding order, so the track's end is more reliable.
		t.end = trackEnd
	case c.demuxer == "avi" && last > 0:
		// AVI pads frames with empty frames, which ffprobe does not list. The last frame gets the shortest duration.
		t.end = math.MaxInt64
		for i := range last {
			t.end = min(t.end, t.pts[last]+t.pts[i+1]-t.pts[i])
		}
	}
}

// damagedError blames an error of ffprobe on the file, unless the context has been cancelled.
func damagedError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("it seems damaged or cut short: %w", err)
}

// displayedPackets sorts packets into display order, and returns the visible packets and the times of their key frames.
// It returns nothing if only the decoder can tell which packets become frames.
func displayedPackets(packets []indexEntry) (frames []indexEntry, keys []int64) {
	if len(packets) == 0 || !packets[0].key {
		return nil, nil
	}
	firstKey := packets[0].pts
	slices.SortFunc(packets, func(a, b indexEntry) int { return cmp.Compare(a.pts, b.pts) })
	first := slices.IndexFunc(packets, func(e indexEntry) bool { return !e.hidden })
	if first < 0 || packets[0].pts == noTime || packets[first].pts < firstKey {
		return nil, nil
	}

	// The visible packets must be one unbroken run, with no two at the same time.
	end := first + 1
	for i := end; i < len(packets); i++ {
		if packets[i].hidden {
			continue
		}
		if i != end || packets[i].pts == packets[i-1].pts {
			return nil, nil
		}
		end++
	}

	for _, e := range packets[first:end] {
		if e.key {
			keys = append(keys, e.pts)
		}
	}
	return packets[first:end], keys
}
