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

const noTime = math.MinInt64

// framePerPacket lists the codecs whose frames can be counted in MP4 and Matroska without decoding.
var framePerPacket = strings.Fields("h264 hevc vp9 av1 prores dnxhd ffv1 mjpeg png qtrle rawvideo utvideo huffyuv ffvhuff v210")

// entry is a packet or a frame as ffprobe lists it.
type entry struct {
	stream      int
	pts, length int64
	key, hidden bool // an edit list hides frames
}

// parseEntry reads a line such as packet|pts=512|duration=256|flags=K_.
func parseEntry(line string) (e entry, ok bool) {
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
			e.length = n
		}
	}
	return e, section == "packet" || section == "frame"
}

func list(ctx context.Context, f *os.File, stream string, use func(entry), args ...string) error {
	return ffprobe(ctx, f, func(line []byte) {
		if e, ok := parseEntry(string(line)); ok {
			use(e)
		}
	}, append(args, "-select_streams", stream, "-of", "compact")...)
}

// index finds every frame's time: from the packets where they can be trusted, or else by decoding.
func index(ctx context.Context, f *os.File, demuxer string, s stream, fields fieldOrder, early *listing) (timeline, error) {
	t := timeline{tick: parseRatio(s.Tick)}
	if t.tick == nil {
		return t, errors.New("its video has no time base")
	}
	var entries []entry
	keep := func(e entry) { entries = append(entries, e) }
	wholeFrames := s.Codec != "h264" || fields == progressive // or a packet may be a field
	if (demuxer == "mov" || demuxer == "matroska") && wholeFrames && slices.Contains(framePerPacket, s.Codec) {
		entries = early.of(s.Index)
		if entries == nil {
			if err := list(ctx, f, strconv.Itoa(s.Index), keep, "-show_entries", packetFields); err != nil {
				return t, damaged(ctx, err)
			}
		}
		t.trimmed = slices.ContainsFunc(entries, func(e entry) bool { return e.hidden })
		entries, t.keys = shown(entries)
	}
	if len(entries) == 0 {
		err := list(ctx, f, strconv.Itoa(s.Index), keep, "-threads", "0", "-skip_loop_filter", "all", "-show_entries", "frame=best_effort_timestamp,duration,pkt_duration")
		if err != nil {
			return t, damaged(ctx, err)
		}
	}
	if len(entries) == 0 {
		return t, ErrNotVideo
	}
	declared := slices.DeleteFunc([]*big.Rat{parseRatio(s.BaseRate), parseRatio(s.MeanRate)}, func(r *big.Rat) bool { return r == nil })
	t.fill(entries, declared)
	// With B-frames, an MP4 packet's duration belongs to the order of decoding; the track's end is surer.
	if end := s.Start + s.Length; demuxer == "mov" && !t.mended && end > t.pts[len(t.pts)-1] {
		t.end = end
	}
	if last := len(t.pts) - 1; demuxer == "avi" && last > 0 { // it pads frames with empty ones, which are not listed
		t.end = math.MaxInt64
		for i := range last {
			t.end = min(t.end, t.pts[last]+t.pts[i+1]-t.pts[i])
		}
	}
	t.findRate(declared)
	return t, nil
}

func damaged(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("it seems damaged or cut short: %w", err)
}

// shown puts packets in the order of display, and lists the key frames.
// It returns nothing if only the decoder can tell which packets become frames.
func shown(packets []entry) (frames []entry, keys []int64) {
	if len(packets) == 0 || !packets[0].key {
		return nil, nil
	}
	opening := packets[0].pts
	slices.SortFunc(packets, func(a, b entry) int { return cmp.Compare(a.pts, b.pts) })
	first := slices.IndexFunc(packets, func(e entry) bool { return !e.hidden })
	if first < 0 || packets[0].pts == noTime || packets[first].pts < opening {
		return nil, nil
	}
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
