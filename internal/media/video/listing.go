package video

import (
	"context"
	"slices"
	"sync"
)

const packetFields = "packet=stream_index,pts,duration,flags"

// listing is the packets of a clip's first picture stream, asked for on a guess while another ffprobe says what the clip is.
type listing struct {
	running sync.WaitGroup
	cancel  context.CancelFunc
	packets []entry // nil if anything went wrong
}

func listEarly(ctx context.Context, c *Clip) *listing {
	l := new(listing)
	ctx, l.cancel = context.WithCancel(ctx)
	if kind, _ := containerOf(c.Path); !slices.Contains([]string{"mp4", "mov", "matroska", "webm"}, kind.muxer) {
		return l
	}
	l.running.Go(func() {
		f, err := c.file()
		if err != nil {
			return
		}
		defer f.Close()
		if list(ctx, f, "V:0", func(e entry) { l.packets = append(l.packets, e) }, "-show_entries", packetFields) != nil {
			l.packets = nil
		}
	})
	return l
}

// of returns nil unless the guess was that stream.
func (l *listing) of(stream int) []entry {
	l.running.Wait()
	if len(l.packets) == 0 || l.packets[0].stream != stream {
		return nil
	}
	return l.packets
}

func (l *listing) stop() {
	l.cancel()
	l.running.Wait()
}
